"""Nadaraya-Watson regression."""

from __future__ import annotations

from collections.abc import Sequence

from pyspark import keyword_only
from pyspark.ml.linalg import Vector

from . import _jvm
from ._declare import getter, number, numbers, setter, text
from ._models import Features, VarianceModel
from ._params import KernelParams, KernelSetters, VarianceParams
from ._stages import MercerEstimator


class NadarayaWatsonParams(VarianceParams, KernelParams):
    bandwidth = numbers(
        "bandwidth",
        None,
        "The known noise deviation of all inputs or of each; if unset, it is learned.",
    )
    getBandwidth = getter(bandwidth)

    labelBandwidth = number(
        "labelBandwidth",
        None,
        "The deviation of each component along the label; if unset, it is learned.",
    )
    getLabelBandwidth = getter(labelBandwidth)

    quantilesCol = text("quantilesCol", "", "A vector of conditional quantiles.")
    getQuantilesCol = getter(quantilesCol)
    setQuantilesCol = setter(quantilesCol)

    quantileProbabilities = numbers(
        "quantileProbabilities", [0.05, 0.5, 0.95], "The probabilities of those quantiles."
    )
    getQuantileProbabilities = getter(quantileProbabilities)
    setQuantileProbabilities = setter(quantileProbabilities)

    densityCol = text("densityCol", "", "A vector of conditional densities.")
    getDensityCol = getter(densityCol)
    setDensityCol = setter(densityCol)

    densityPoints = numbers("densityPoints", [], "The labels at which those densities are taken.")
    getDensityPoints = getter(densityPoints)
    setDensityPoints = setter(densityPoints)


class NadarayaWatsonModel(VarianceModel, NadarayaWatsonParams):
    """A fitted Nadaraya-Watson model: at each input, a mixture of normals about the labels."""

    @property
    def learnedKernel(self) -> str:
        """The kernel, whose lengths are the bandwidths."""
        return self._call("learnedKernel")

    @property
    def learnedLabelBandwidth(self) -> float:
        """The ``labelBandwidth`` that was given or learned."""
        return self._call("learnedLabelBandwidth")

    def predictDensity(self, features: Features, labels: Sequence[float]) -> Vector:
        """The conditional density at one row, at each of the labels."""
        return self._at("predictDensity", features, _jvm.doubles(labels))

    def predictQuantiles(self, features: Features) -> Vector:
        """The conditional quantiles at one row, for ``quantileProbabilities``."""
        return self._at("predictQuantiles", features)

    def weights(self, features: Features) -> Vector:
        """The share of each training row in the prediction at one row."""
        return self._at("weights", features)


class NadarayaWatsonRegressor(
    MercerEstimator[NadarayaWatsonModel], NadarayaWatsonParams, KernelSetters
):
    """Kernel averages of the labels, and their whole conditional density.

    A param left as None keeps its default; ``explainParams()`` describes them all.
    """

    _model = NadarayaWatsonModel

    setBandwidth = setter(NadarayaWatsonParams.bandwidth)
    setLabelBandwidth = setter(NadarayaWatsonParams.labelBandwidth)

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
        varianceCol: str | None = None,
        quantilesCol: str | None = None,
        quantileProbabilities: Sequence[float] | None = None,
        densityCol: str | None = None,
        densityPoints: Sequence[float] | None = None,
        kernel: str | None = None,
        bandwidth: Sequence[float] | None = None,
        labelBandwidth: float | None = None,
        maxIter: int | None = None,
        tol: float | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__()
