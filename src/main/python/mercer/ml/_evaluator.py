"""Scores of means and variances together."""

from __future__ import annotations

from collections.abc import Sequence

from pyspark import keyword_only
from pyspark.ml.evaluation import JavaEvaluator
from pyspark.ml.param.shared import HasPredictionCol
from pyspark.sql import DataFrame

from ._declare import getter, number, setter, text, whole
from ._params import LabelsSetters
from ._stages import Configurable


class ProbabilisticEvaluator(Configurable, JavaEvaluator, LabelsSetters, HasPredictionCol):
    """Scores means and variances together, for ``CrossValidator`` or on its own.

    A param left as None keeps its default; ``explainParams()`` describes them all.
    """

    setPredictionCol = setter(HasPredictionCol.predictionCol)

    metricName = text(
        "metricName",
        "nll",
        "What evaluate returns: nll, crps, coverage, coverageError, rmse, mae or nullPredictions.",
    )
    getMetricName = getter(metricName)
    setMetricName = setter(metricName)

    varianceCol = text("varianceCol", "variance", "The predicted variance.")
    getVarianceCol = getter(varianceCol)
    setVarianceCol = setter(varianceCol)

    intervalLevel = number(
        "intervalLevel", 0.95, "The probability of the central interval whose coverage is measured."
    )
    getIntervalLevel = getter(intervalLevel)
    setIntervalLevel = setter(intervalLevel)

    outputIndex = whole(
        "outputIndex",
        -1,
        "The output to score, counted from 0; -1 takes the mean of all outputs' scores.",
    )
    getOutputIndex = getter(outputIndex)
    setOutputIndex = setter(outputIndex)

    handleInvalid = text(
        "handleInvalid", "error", "What a null prediction or label causes: error, or skip."
    )
    getHandleInvalid = getter(handleInvalid)
    setHandleInvalid = setter(handleInvalid)

    @keyword_only
    def __init__(
        self,
        *,
        metricName: str | None = None,
        labelCol: str | None = None,
        labelCols: Sequence[str] | None = None,
        predictionCol: str | None = None,
        varianceCol: str | None = None,
        intervalLevel: float | None = None,
        outputIndex: int | None = None,
        handleInvalid: str | None = None,
    ) -> None:
        super().__init__()

    def metrics(self, scored: DataFrame) -> dict[str, float]:
        """Every metric by its name, and ``rows``, from one job."""
        return self._call("metrics", scored)

    def isLargerBetter(self) -> bool:
        """True for coverage alone."""
        # Spark Connect cannot ask the JVM.
        return self.getMetricName() == "coverage"
