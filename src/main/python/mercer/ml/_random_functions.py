"""Draws of functions."""

from __future__ import annotations

from pyspark.sql import DataFrame

from . import _jvm
from ._gaussian_process import GaussianProcessModel


class RandomFunctions(_jvm.Tool):
    """Seeded draws without noise, appended as the vector ``draws``. Instances are immutable.

    >>> RandomFunctions.posterior(model).withSeed(7).pathwise(candidates, draws=20)
    """

    @classmethod
    def prior(cls, kernel: str, *featuresCols: str) -> RandomFunctions:
        """The zero-mean prior of a kernel expression, on these columns or on ``features``."""
        return cls._make("prior", kernel, _jvm.strings(featuresCols))

    @classmethod
    def posterior(cls, model: GaussianProcessModel) -> RandomFunctions:
        """The posterior of a model, on the columns that the model reads."""
        return cls._make("posterior", model)

    def withSeed(self, value: int) -> RandomFunctions:
        """The seed of the draws."""
        return self._with("withSeed", value)

    def withOutputCol(self, name: str) -> RandomFunctions:
        """Another name for the column of draws."""
        return self._with("withOutputCol", name)

    def joint(self, rows: DataFrame, draws: int) -> DataFrame:
        """Exact draws at up to 10,000 rows, which depend on the rows given and their order."""
        return self._call("joint", rows, draws)

    def pathwise(self, rows: DataFrame, draws: int) -> DataFrame:
        """Draws of whole functions, evaluated lazily at any number of rows."""
        return self._call("pathwise", rows, draws)
