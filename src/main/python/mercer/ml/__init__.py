"""Gaussian processes and kernel methods for PySpark. Spark needs ``mercer.jar`` to run them.

>>> model = GaussianProcessRegressor(featuresCols=["speed", "load"], labelCol="stress").fit(runs)
>>> scored = model.transform(candidates)  # adds prediction and variance
"""

from ._bayesian_linear import BayesianLinearModel, BayesianLinearRegressor
from ._classifier import GaussianProcessClassifier, GaussianProcessClassifierModel
from ._designs import Bounds, Designs
from ._evaluator import ProbabilisticEvaluator
from ._gaussian_process import GaussianProcessModel, GaussianProcessRegressor
from ._kernel_matrix import KernelMatrix
from ._models import KernelModel, MercerModel
from ._nadaraya_watson import NadarayaWatsonModel, NadarayaWatsonRegressor
from ._networks import KernelRidgeModel, KernelRidgeRegressor, RbfNetworkModel, RbfNetworkRegressor
from ._random_functions import RandomFunctions
from ._records import ApproximationSummary, GaussianProcessSummary, KernelCheck, Sensitivity
from ._report import SurrogateReport
from ._sensitivity import SensitivityAnalysis
from ._suggester import Suggester

__all__ = [
    "ApproximationSummary",
    "BayesianLinearModel",
    "BayesianLinearRegressor",
    "Bounds",
    "Designs",
    "GaussianProcessClassifier",
    "GaussianProcessClassifierModel",
    "GaussianProcessModel",
    "GaussianProcessRegressor",
    "GaussianProcessSummary",
    "KernelCheck",
    "KernelMatrix",
    "KernelModel",
    "KernelRidgeModel",
    "KernelRidgeRegressor",
    "MercerModel",
    "NadarayaWatsonModel",
    "NadarayaWatsonRegressor",
    "ProbabilisticEvaluator",
    "RandomFunctions",
    "RbfNetworkModel",
    "RbfNetworkRegressor",
    "Sensitivity",
    "SensitivityAnalysis",
    "Suggester",
    "SurrogateReport",
]

# PySpark takes a stage's JVM class from the module and the name of its Python class.
for _name in __all__:
    globals()[_name].__module__ = __name__
