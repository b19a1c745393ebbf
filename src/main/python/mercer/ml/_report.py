"""The HTML report."""

from __future__ import annotations

import os

from pyspark.sql import DataFrame

from . import _jvm
from ._designs import Bounds
from ._models import KernelModel


class SurrogateReport(_jvm.Tool):
    """One self-contained page on whether a model can be trusted. Instances are immutable.

    >>> SurrogateReport.of(model).withRows(heldOut).save("report.html")
    """

    @classmethod
    def of(cls, model: KernelModel) -> SurrogateReport:
        """Checked on the training rows, if the model holds them."""
        return cls._make("of", model)

    def withRows(self, value: DataFrame) -> SurrogateReport:
        """Labelled rows to check on. Training rows are recognised, and left out or held out."""
        return self._with("withRows", value)

    def withBounds(self, value: Bounds) -> SurrogateReport:
        """Where importance and main effects are taken."""
        return self._with("withBounds", value)

    def withTime(self, input: str) -> SurrogateReport:
        """A numeric input that is time, such as a year. A date needs no naming."""
        return self._with("withTime", input)

    def html(self) -> str:
        """The page."""
        return self._call("html")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page to a file of any Hadoop file system, replacing one that is there."""
        self._call("save", os.fspath(path))
