"""The next runs of a simulator."""

from __future__ import annotations

import math

from pyspark.sql import DataFrame

from . import _jvm
from ._designs import Bounds
from ._gaussian_process import GaussianProcessModel


class Suggester(_jvm.Tool):
    """Chooses the next runs from a Gaussian process of the results. Instances are immutable.

    >>> Suggester.of(model).maximize().withLimit("stress", high=250).within(bounds, runs=4)
    """

    @classmethod
    def of(cls, model: GaussianProcessModel) -> Suggester:
        """Minimises the first output by expected improvement."""
        return cls._make("of", model)

    def minimize(self) -> Suggester:
        """Looks for the least value of the objective."""
        return self._with("minimize")

    def maximize(self) -> Suggester:
        """Looks for its greatest value."""
        return self._with("maximize")

    def withObjective(self, output: str) -> Suggester:
        """The output to minimise or maximise, by its name among the model's ``outputs``."""
        return self._with("withObjective", output)

    def withCriterion(self, name: str) -> Suggester:
        """Log expected ``improvement``, the confidence ``bound`` or the latent ``variance``."""
        return self._with("withCriterion", name)

    def withDeviations(self, value: float) -> Suggester:
        """How many standard deviations the confidence bound lies from the mean; 2 by default."""
        return self._with("withDeviations", float(value))

    def withLimit(self, output: str, low: float = -math.inf, high: float = math.inf) -> Suggester:
        """Asks for runs whose output is likely to lie in this range."""
        return self._with("withLimit", output, float(low), float(high))

    def withPending(self, runs: DataFrame) -> Suggester:
        """Runs that have started, in the model's feature columns. New ones keep away from them."""
        return self._with("withPending", runs)

    def withSeed(self, value: int) -> Suggester:
        """The seed of the search."""
        return self._with("withSeed", value)

    def next(self, runs: int) -> DataFrame:
        """The next runs within the ranges of the training rows."""
        return self._call("next", runs)

    def within(self, bounds: Bounds, runs: int) -> DataFrame:
        """The next runs, best first: the model's feature columns, and what it predicts there."""
        return self._call("within", bounds, runs)

    def among(self, candidates: DataFrame, runs: int) -> DataFrame:
        """The next runs among candidates, best first, with their columns and predictions."""
        return self._call("among", candidates, runs)
