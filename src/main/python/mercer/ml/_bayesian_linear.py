"""Bayesian linear regression."""

from __future__ import annotations

from collections.abc import Sequence

from pyspark import keyword_only
from pyspark.ml.linalg import DenseMatrix, Vector
from pyspark.sql import DataFrame

from ._declare import flag, getter, number, numbers, setter, text
from ._models import VarianceModel
from ._params import InterceptParams, InterceptSetters, VarianceParams
from ._stages import MercerEstimator


class BayesianLinearParams(VarianceParams, InterceptParams):
    basis = text("basis", "identity()", "The basis functions, such as monomials(3).")
    getBasis = getter(basis)

    alpha = number("alpha", None, "The precision of each weight; if unset, it is learned.")
    getAlpha = getter(alpha)

    beta = number("beta", None, "The precision of the noise; if unset, it is learned.")
    getBeta = getter(beta)

    standardization = flag(
        "standardization", True, "Whether a learned alpha is for functions scaled to unit variance."
    )
    getStandardization = getter(standardization)

    priorMean = numbers(
        "priorMean", None, "The prior mean of each weight, any intercept first; if unset, 0."
    )
    getPriorMean = getter(priorMean)

    priorCovariance = numbers(
        "priorCovariance",
        None,
        "Instead of alpha: the prior covariance of all weights, row by row.",
    )
    getPriorCovariance = getter(priorCovariance)


class BayesianLinearModel(VarianceModel, BayesianLinearParams):
    """A fitted Bayesian linear regression. Any intercept comes first among its weights."""

    @property
    def posteriorMean(self) -> Vector:
        """The mean of the weights."""
        return self._call("posteriorMean")

    @property
    def posteriorCovariance(self) -> DenseMatrix:
        """The covariance of the weights."""
        return self._call("posteriorCovariance")

    @property
    def maximumLikelihoodWeights(self) -> Vector:
        """The least-squares weights."""
        return self._call("maximumLikelihoodWeights")

    @property
    def learnedAlpha(self) -> float:
        """The alpha that was given or learned; 1 with a ``priorCovariance``."""
        return self._call("learnedAlpha")

    @property
    def learnedBeta(self) -> float:
        """The beta that was given or learned."""
        return self._call("learnedBeta")

    @property
    def logMarginalLikelihood(self) -> float:
        """The log evidence; with an intercept that has no prior, the restricted likelihood."""
        return self._call("logMarginalLikelihood")

    def update(self, newRows: DataFrame) -> BayesianLinearModel:
        """The model of the earlier rows and these together. It reads only these."""
        return self._call("update", newRows)

    def equivalentKernel(self, rows: DataFrame, columns: DataFrame) -> DenseMatrix:
        """beta φ(x)' S φ(y), for x in ``rows`` and y in ``columns``."""
        return self._call("equivalentKernel", rows, columns)

    def draws(self, rows: DataFrame, count: int, seed: int = 0) -> DataFrame:
        """Appends ``draws``: this many functions from the posterior, the same in any DataFrame."""
        return self._call("draws", rows, count, seed)


class BayesianLinearRegressor(
    MercerEstimator[BayesianLinearModel], BayesianLinearParams, InterceptSetters
):
    """Bayesian linear regression on basis functions, from one pass over any number of rows.

    A param left as None keeps its default; ``explainParams()`` describes them all.
    """

    _model = BayesianLinearModel

    setBasis = setter(BayesianLinearParams.basis)
    setAlpha = setter(BayesianLinearParams.alpha)
    setBeta = setter(BayesianLinearParams.beta)
    setStandardization = setter(BayesianLinearParams.standardization)
    setPriorMean = setter(BayesianLinearParams.priorMean)
    setPriorCovariance = setter(BayesianLinearParams.priorCovariance)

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
        basis: str | None = None,
        fitIntercept: bool | None = None,
        alpha: float | None = None,
        beta: float | None = None,
        standardization: bool | None = None,
        priorMean: Sequence[float] | None = None,
        priorCovariance: Sequence[float] | None = None,
        maxIter: int | None = None,
        tol: float | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__()
