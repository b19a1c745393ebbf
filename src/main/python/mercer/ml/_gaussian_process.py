"""Gaussian process regression."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from pyspark import keyword_only
from pyspark.ml.linalg import DenseMatrix
from pyspark.sql import DataFrame

from ._declare import flag, getter, number, setter, text, whole
from ._models import Features, Releasable, VarianceModel
from ._params import LabelsParams, LabelsSetters, SolverParams, SolverSetters, VarianceParams
from ._records import GaussianProcessSummary
from ._stages import MercerEstimator


class GaussianProcessParams(VarianceParams, SolverParams, LabelsParams):
    priorMeanCol = text(
        "priorMeanCol", "", "A known mean of the label, needed both to fit and to score."
    )
    getPriorMeanCol = getter(priorMeanCol)
    setPriorMeanCol = setter(priorMeanCol)

    noiseCol = text(
        "noiseCol", "", "The known noise variance of each row, added to the shared noise."
    )
    getNoiseCol = getter(noiseCol)
    setNoiseCol = setter(noiseCol)

    latentVarianceCol = text("latentVarianceCol", "", "The variance without noise.")
    getLatentVarianceCol = getter(latentVarianceCol)
    setLatentVarianceCol = setter(latentVarianceCol)

    lowerCol = text("lowerCol", "", "The lower end of the central interval of a new observation.")
    getLowerCol = getter(lowerCol)
    setLowerCol = setter(lowerCol)

    upperCol = text("upperCol", "", "The upper end of that interval.")
    getUpperCol = getter(upperCol)
    setUpperCol = setter(upperCol)

    intervalLevel = number("intervalLevel", 0.95, "The probability of that interval.")
    getIntervalLevel = getter(intervalLevel)
    setIntervalLevel = setter(intervalLevel)

    gradientCol = text("gradientCol", "", "The derivatives of the mean by the inputs.")
    getGradientCol = getter(gradientCol)
    setGradientCol = setter(gradientCol)

    varianceGradientCol = text(
        "varianceGradientCol", "", "The derivatives of the variance by the inputs."
    )
    getVarianceGradientCol = getter(varianceGradientCol)
    setVarianceGradientCol = setter(varianceGradientCol)

    groupCol = text("groupCol", "", "A key; each of its values gets an independent model.")
    getGroupCol = getter(groupCol)

    mean = text("mean", "constant", "The estimated trend: zero, constant, linear or quadratic.")
    getMean = getter(mean)

    noiseVariance = number(
        "noiseVariance", None, "The shared noise variance, or its start; if unset, from the data."
    )
    getNoiseVariance = getter(noiseVariance)

    learnNoise = flag("learnNoise", True, "Whether the shared noise is learned.")
    getLearnNoise = getter(learnNoise)

    noiseModel = text(
        "noiseModel", "constant", "The shared noise: constant, or varying with the inputs."
    )
    getNoiseModel = getter(noiseModel)

    labelTransform = text("labelTransform", "none", "none, or log to model the label's logarithm.")
    getLabelTransform = getter(labelTransform)

    outputKernel = text(
        "outputKernel", "auto", "The kernel of several outputs: auto, shared or separate."
    )
    getOutputKernel = getter(outputKernel)

    numNeighbors = whole(
        "numNeighbors", 0, "The neighbours of each query; 0 chooses their number on held-out rows."
    )
    getNumNeighbors = getter(numNeighbors)

    numInducingPoints = whole(
        "numInducingPoints", 0, "The most inducing points; 0 chooses their number on held-out rows."
    )
    getNumInducingPoints = getter(numInducingPoints)


class GaussianProcessModel(VarianceModel, Releasable, GaussianProcessParams):
    """A fitted Gaussian process: exact, approximate, of groups or of several outputs."""

    @property
    def summary(self) -> GaussianProcessSummary:
        """What the fit found."""
        return self._call("summary")

    def predict(self, features: Features, priorMean: float | None = None) -> float:
        """The posterior mean at one row. A model with ``priorMeanCol`` needs its value there."""
        return self._at("predict", features, *([] if priorMean is None else [float(priorMean)]))

    def predictLatentVariance(self, features: Features) -> float:
        """The variance at one row, without noise."""
        return self._at("predictLatentVariance", features)

    def covariance(self, rows: DataFrame) -> DenseMatrix:
        """The joint covariance of the function at up to 10,000 rows, without noise."""
        return self._call("covariance", rows)

    def leaveOneOut(self, trainingRows: DataFrame | None = None) -> DataFrame:
        """Scores each training row as if it had been left out; adds ``standardizedResidual``.

        By default the rows are those that the model holds, in no set order.
        """
        return self._call("leaveOneOut", *([] if trainingRows is None else [trainingRows]))

    def update(self, newRows: DataFrame) -> GaussianProcessModel:
        """The exact model of the earlier rows and these together, at the same hyperparameters."""
        return self._call("update", newRows)

    def relearn(self, rows: DataFrame) -> GaussianProcessModel:
        """A new fit of these rows alone, which starts from this model's kernel and noise."""
        return self._call("relearn", rows)

    def output(self, which: int | str) -> GaussianProcessModel:
        """The model of one of the ``outputs``, by its name or counted from 0."""
        return self._call("output", which)

    def group(self, key: str | float | Decimal | date) -> GaussianProcessModel:
        """The model of one key of ``groupCol``, as an ordinary model."""
        return self._call("group", key)

    def groupSummaries(self) -> DataFrame:
        """A row for each key: what its fit found, or the error that prevented it."""
        return self._call("groupSummaries")


class GaussianProcessRegressor(
    MercerEstimator[GaussianProcessModel], GaussianProcessParams, LabelsSetters, SolverSetters
):
    """Gaussian process regression: exact, approximate for many rows, or one for each group.

    With no settings it chooses a kernel, and learns a length for each input and the noise. Inputs
    and labels need no scaling.

    A param left as None keeps its default; ``explainParams()`` describes them all.
    """

    _model = GaussianProcessModel

    setGroupCol = setter(GaussianProcessParams.groupCol)
    setMean = setter(GaussianProcessParams.mean)
    setNoiseVariance = setter(GaussianProcessParams.noiseVariance)
    setLearnNoise = setter(GaussianProcessParams.learnNoise)
    setNoiseModel = setter(GaussianProcessParams.noiseModel)
    setLabelTransform = setter(GaussianProcessParams.labelTransform)
    setOutputKernel = setter(GaussianProcessParams.outputKernel)
    setNumNeighbors = setter(GaussianProcessParams.numNeighbors)
    setNumInducingPoints = setter(GaussianProcessParams.numInducingPoints)

    @keyword_only
    def __init__(
        self,
        *,
        featuresCol: str | None = None,
        featuresCols: Sequence[str] | None = None,
        labelCol: str | None = None,
        labelCols: Sequence[str] | None = None,
        weightCol: str | None = None,
        predictionCol: str | None = None,
        handleInvalid: str | None = None,
        groupCol: str | None = None,
        priorMeanCol: str | None = None,
        noiseCol: str | None = None,
        varianceCol: str | None = None,
        latentVarianceCol: str | None = None,
        lowerCol: str | None = None,
        upperCol: str | None = None,
        intervalLevel: float | None = None,
        gradientCol: str | None = None,
        varianceGradientCol: str | None = None,
        kernel: str | None = None,
        mean: str | None = None,
        noiseVariance: float | None = None,
        learnNoise: bool | None = None,
        noiseModel: str | None = None,
        labelTransform: str | None = None,
        outputKernel: str | None = None,
        maxIter: int | None = None,
        tol: float | None = None,
        seed: int | None = None,
        solver: str | None = None,
        kernelBlocks: str | None = None,
        grid: str | None = None,
        maxExactRows: int | None = None,
        numNeighbors: int | None = None,
        numInducingPoints: int | None = None,
    ) -> None:
        super().__init__()
