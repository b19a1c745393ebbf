"""Kernel ridge regression and RBF networks: weighted sums of kernels about some centres."""

from __future__ import annotations

from collections.abc import Sequence

from pyspark import keyword_only
from pyspark.ml.linalg import DenseMatrix, Vector

from ._declare import flag, getter, number, setter, text, whole
from ._models import KernelModel
from ._params import InputParams, InterceptParams, InterceptSetters, SolverParams, SolverSetters
from ._stages import MercerEstimator


class KernelRidgeParams(InputParams, SolverParams, InterceptParams):
    regParam = number(
        "regParam", None, "Lambda over the rows' total weight; if unset, it is learned."
    )
    getRegParam = getter(regParam)


class KernelRidgeSetters(KernelRidgeParams, SolverSetters, InterceptSetters):
    setRegParam = setter(KernelRidgeParams.regParam)


class RbfNetworkParams(KernelRidgeParams):
    centers = text("centers", "auto", "Where the basis functions are: auto, all, kmeans or random.")
    getCenters = getter(centers)

    numCenters = whole("numCenters", 500, "How many centres kmeans and random place.")
    getNumCenters = getter(numCenters)

    normalize = flag("normalize", False, "Whether the basis functions are divided by their sum.")
    getNormalize = getter(normalize)


class NetworkModel(KernelModel):
    @property
    def intercept(self) -> float:
        """The constant term."""
        return self._call("intercept")

    @property
    def learnedKernel(self) -> str:
        """The kernel, with what was learned."""
        return self._call("learnedKernel")

    @property
    def learnedRegParam(self) -> float:
        """The ``regParam`` that was given or learned, plus any jitter that the solve needed."""
        return self._call("learnedRegParam")


class KernelRidgeModel(NetworkModel, KernelRidgeParams):
    """A fitted kernel ridge regression, which predicts the intercept plus Σ aᵢ k(x, xᵢ)."""

    @property
    def dualCoefficients(self) -> Vector:
        """The aᵢ, in the order of the rows that were fitted."""
        return self._call("dualCoefficients")

    @property
    def primalWeights(self) -> Vector:
        """The weight of each input or function, if the kernel is one ``linear`` or ``basis``."""
        return self._call("primalWeights")


class RbfNetworkModel(NetworkModel, RbfNetworkParams):
    """A fitted RBF network."""

    @property
    def weights(self) -> Vector:
        """The weight of each centre."""
        return self._call("weights")

    @property
    def centerMatrix(self) -> DenseMatrix:
        """A row for each centre, and a column for each numeric input."""
        return self._call("centerMatrix")


class KernelRidgeRegressor(MercerEstimator[KernelRidgeModel], KernelRidgeSetters):
    """Kernel ridge regression. What is not given is chosen by the evidence.

    A param left as None keeps its default; ``explainParams()`` describes them all.
    """

    _model = KernelRidgeModel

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
        kernel: str | None = None,
        regParam: float | None = None,
        fitIntercept: bool | None = None,
        maxIter: int | None = None,
        tol: float | None = None,
        seed: int | None = None,
        solver: str | None = None,
        kernelBlocks: str | None = None,
        grid: str | None = None,
        maxExactRows: int | None = None,
    ) -> None:
        super().__init__()


class RbfNetworkRegressor(MercerEstimator[RbfNetworkModel], RbfNetworkParams, KernelRidgeSetters):
    """An RBF network. With a centre on every row and ``regParam=0`` it interpolates.

    A param left as None keeps its default; ``explainParams()`` describes them all.
    """

    _model = RbfNetworkModel

    setCenters = setter(RbfNetworkParams.centers)
    setNumCenters = setter(RbfNetworkParams.numCenters)
    setNormalize = setter(RbfNetworkParams.normalize)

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
        kernel: str | None = None,
        centers: str | None = None,
        numCenters: int | None = None,
        normalize: bool | None = None,
        regParam: float | None = None,
        fitIntercept: bool | None = None,
        maxIter: int | None = None,
        tol: float | None = None,
        seed: int | None = None,
        solver: str | None = None,
        kernelBlocks: str | None = None,
        grid: str | None = None,
        maxExactRows: int | None = None,
    ) -> None:
        super().__init__()
