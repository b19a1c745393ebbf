"""Gaussian process classification."""

from __future__ import annotations

from collections.abc import Sequence

from pyspark import keyword_only
from pyspark.ml.classification import ProbabilisticClassificationModel, ProbabilisticClassifier
from pyspark.ml.linalg import Vector

from ._models import Features, Releasable
from ._params import InputParams, SolverParams, SolverSetters
from ._records import GaussianProcessSummary
from ._stages import MercerEstimator


class GaussianProcessClassifierModel(
    Releasable, InputParams, SolverParams, ProbabilisticClassificationModel
):
    """A fitted classifier. ``rawPrediction`` holds the log odds of each class."""

    @property
    def summary(self) -> GaussianProcessSummary:
        """What the fit found. Its evidence is the Laplace approximation's, and its noise is 0."""
        return self._call("summary")

    @property
    def numClasses(self) -> int:
        """Always 2."""
        return self._call("numClasses")

    def predict(self, value: Features) -> float:
        """The class at one row."""
        return self._at("predict", value)

    def predictRaw(self, value: Features) -> Vector:
        """The log odds of each class at one row."""
        return self._at("predictRaw", value)

    def predictProbability(self, value: Features) -> Vector:
        """The probability of each class at one row."""
        return self._at("predictProbability", value)


class GaussianProcessClassifier(
    MercerEstimator[GaussianProcessClassifierModel],
    InputParams,
    SolverSetters,
    ProbabilisticClassifier,
):
    """Classification of the labels 0 and 1. For more classes, put it in Spark's ``OneVsRest``.

    A param left as None keeps its default; ``explainParams()`` describes them all.
    """

    _model = GaussianProcessClassifierModel

    @keyword_only
    def __init__(
        self,
        *,
        featuresCol: str | None = None,
        featuresCols: Sequence[str] | None = None,
        labelCol: str | None = None,
        weightCol: str | None = None,
        predictionCol: str | None = None,
        handleInvalid: str | None = None,
        rawPredictionCol: str | None = None,
        probabilityCol: str | None = None,
        thresholds: Sequence[float] | None = None,
        kernel: str | None = None,
        maxIter: int | None = None,
        tol: float | None = None,
        seed: int | None = None,
        solver: str | None = None,
        kernelBlocks: str | None = None,
        grid: str | None = None,
        maxExactRows: int | None = None,
    ) -> None:
        super().__init__()
