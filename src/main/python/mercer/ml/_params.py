"""The params that several stages share. Only an estimator has setters for those of a fit."""

from __future__ import annotations

from pyspark.ml.param.shared import HasFeaturesCol, HasLabelCol, HasPredictionCol, HasWeightCol

from ._declare import flag, getter, number, setter, text, texts, whole


class InputParams(HasFeaturesCol, HasPredictionCol):
    """The columns of every estimator, which can still be changed on its model."""

    setFeaturesCol = setter(HasFeaturesCol.featuresCol, clears="featuresCols")
    setPredictionCol = setter(HasPredictionCol.predictionCol)

    featuresCols = texts("featuresCols", "Instead of featuresCol: several columns of inputs.")
    getFeaturesCols = getter(featuresCols)
    setFeaturesCols = setter(featuresCols, clears="featuresCol")

    handleInvalid = text(
        "handleInvalid",
        "error",
        "What a null, NaN or infinite value causes: error, skip (a dropped row) or keep (null "
        "results).",
    )
    getHandleInvalid = getter(handleInvalid)
    setHandleInvalid = setter(handleInvalid)


class VarianceParams(InputParams):
    """The columns of a model that has a variance."""

    varianceCol = text(
        "varianceCol", "variance", "The variance of a new observation; empty skips it and its cost."
    )
    getVarianceCol = getter(varianceCol)
    setVarianceCol = setter(varianceCol)


class LabelsParams(HasLabelCol):
    """The labels of a stage that takes several outputs."""

    labelCols = texts("labelCols", "Instead of labelCol: a column for each output.")
    getLabelCols = getter(labelCols)


class LabelsSetters(LabelsParams):
    setLabelCol = setter(HasLabelCol.labelCol, clears="labelCols")
    setLabelCols = setter(LabelsParams.labelCols, clears="labelCol")


class FitParams(HasLabelCol, HasWeightCol):
    """The params of every fit. A model keeps them as they were given."""

    weightCol = text("weightCol", "", "How many copies of itself each row stands for.")

    maxIter = whole(
        "maxIter", 200, "The most iterations in each stage of learning; 0 learns nothing."
    )
    getMaxIter = getter(maxIter)

    tol = number(
        "tol", 1e-05, "Learning stops when a step gains less log evidence per row than this."
    )
    getTol = getter(tol)

    seed = whole("seed", 0, "The seed of the samples that learning draws.")
    getSeed = getter(seed)


class FitSetters(FitParams):
    setLabelCol = setter(FitParams.labelCol)
    setWeightCol = setter(FitParams.weightCol)
    setMaxIter = setter(FitParams.maxIter)
    setTol = setter(FitParams.tol)
    setSeed = setter(FitParams.seed)


class KernelParams(FitParams):
    """The params of a fit that has a kernel."""

    kernel = text("kernel", "auto", "A kernel expression, or auto.")
    getKernel = getter(kernel)


class KernelSetters(KernelParams, FitSetters):
    setKernel = setter(KernelParams.kernel)


class SolverParams(KernelParams):
    """The params of a fit that factors the kernel matrix."""

    solver = text(
        "solver",
        "auto",
        "auto, exact, driver or distributed; for Gaussian process regression also neighbors or "
        "inducing.",
    )
    getSolver = getter(solver)

    kernelBlocks = text(
        "kernelBlocks",
        "auto",
        "Where the driver solver's kernel blocks are computed: auto, driver or executors.",
    )
    getKernelBlocks = getter(kernelBlocks)

    grid = text("grid", "auto", "The distributed solver's grid of tasks, such as 8x4, or auto.")
    getGrid = getter(grid)

    maxExactRows = whole("maxExactRows", 30000, "The most rows that solver=auto fits exactly.")
    getMaxExactRows = getter(maxExactRows)


class SolverSetters(SolverParams, KernelSetters):
    setSolver = setter(SolverParams.solver)
    setKernelBlocks = setter(SolverParams.kernelBlocks)
    setGrid = setter(SolverParams.grid)
    setMaxExactRows = setter(SolverParams.maxExactRows)


class InterceptParams(FitParams):
    """The params of a fit that may have an intercept."""

    fitIntercept = flag(
        "fitIntercept", True, "Whether the model has a constant term, which is not penalised."
    )
    getFitIntercept = getter(fitIntercept)


class InterceptSetters(InterceptParams, FitSetters):
    setFitIntercept = setter(InterceptParams.fitIntercept)
