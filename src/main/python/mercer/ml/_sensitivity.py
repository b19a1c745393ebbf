"""Which inputs matter."""

from __future__ import annotations

from . import _jvm
from ._designs import Bounds
from ._models import KernelModel
from ._records import Sensitivity


class SensitivityAnalysis(_jvm.Tool):
    """Finds the Sobol indices and main effects of a model of one output. Instances are immutable.

    >>> SensitivityAnalysis.of(model).withBounds(bounds).run().indices
    """

    @classmethod
    def of(cls, model: KernelModel) -> SensitivityAnalysis:
        """Within the ranges of the training rows, to a sampling error of 0.002."""
        return cls._make("of", model)

    def withBounds(self, value: Bounds) -> SensitivityAnalysis:
        """Where the inputs vary."""
        return self._with("withBounds", value)

    def withTolerance(self, value: float) -> SensitivityAnalysis:
        """Points are added until every index's sampling error is below this."""
        return self._with("withTolerance", float(value))

    def withSeed(self, value: int) -> SensitivityAnalysis:
        """The seed of the points and the draws."""
        return self._with("withSeed", value)

    def run(self) -> Sensitivity:
        """Runs the analysis on the executors."""
        return self._call("run")
