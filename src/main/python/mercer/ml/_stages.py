"""What PySpark asks of every estimator, model and evaluator."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, Union

from numpy.typing import NDArray
from pyspark import __version__ as spark_version
from pyspark.ml.linalg import Vector
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.util import JavaMLReadable, JavaMLReader, JavaMLWritable
from pyspark.ml.wrapper import JavaEstimator, JavaModel, JavaParams
from pyspark.sql.utils import is_remote

from . import _jvm
from ._declare import Declared

if TYPE_CHECKING:
    from typing_extensions import Self

#: One row of inputs, in the order of the model's ``inputs``.
Features = Union[Vector, Sequence[float], NDArray[Any]]

M = TypeVar("M", bound="MercerModel")


def _over_connect() -> bool:
    """Spark 3.5's Connect has no ML, so there the search for a JVM gives the error."""
    return is_remote() and not spark_version.startswith("3.")


class Stage(JavaParams, JavaMLReadable[Any], JavaMLWritable):
    """A stage whose params live in Python, and are sent to its JVM object before each use."""

    _input_kwargs: dict[str, Any]
    # PySpark 3.5 reads it in __del__, even after a constructor refused its keywords.
    _java_obj: Any = None

    def __init__(self, java_obj: Any = None) -> None:
        super().__init__(java_obj)
        for param in self.params:
            if isinstance(param, Declared) and param.default is not None:
                self._setDefault(**{param.name: param.default})

    @classmethod
    def read(cls) -> JavaMLReader[Self]:
        """A reader of stages that Python or Java saved."""
        if not _over_connect():
            _jvm.java_class(cls)
        return super().read()

    @classmethod
    def load(cls, path: str) -> Self:
        """Loads a stage that Python or Java saved."""
        return cls.read().load(path)

    def clear(self, param: Param[Any]) -> None:
        """Returns a param to its default."""
        # Over Connect, PySpark's own method does nothing.
        Params.clear(self, param)
        super().clear(param)

    def _transfer_params_to_java(self) -> None:
        # The JVM has the same defaults, and sending them would cost a hundred calls a prediction.
        for param, value in self._paramMap.items():
            _jvm.call(self._java_obj, "set", self._make_java_param_pair(param, value))

    def _call(self, method: str, *arguments: Any) -> Any:
        _jvm.session()
        return _jvm.to_python(_jvm.call(self._to_java(), method, *arguments))


class Configurable(Stage):
    """A stage that users construct, in an ``__init__`` marked ``keyword_only``."""

    def __init__(self) -> None:
        super().__init__()
        self._java_obj = (
            _jvm.java_name(type(self)) if _over_connect() else _jvm.java_class(type(self))(self.uid)
        )
        self.setParams(**self._input_kwargs)

    def setParams(self, **params: Any) -> Self:
        """Sets several params, as the constructor does. One given as None stays as it is."""
        for name, value in params.items():
            if not self.hasParam(name):
                raise TypeError(f"{type(self).__name__} has no param {name!r}; see explainParams()")
            if value is not None:
                self._set(**{name: value})
        return self


class MercerModel(Stage, JavaModel):
    """What all of Mercer's models tell of themselves."""

    @property
    def inputs(self) -> list[str]:
        """The names of the inputs, in order."""
        return self._call("inputs")

    @property
    def inputTypes(self) -> list[str]:
        """For each input: number, time, category, text, items, graph or sparse."""
        return self._call("inputTypes")

    @property
    def numFeatures(self) -> int:
        """The number of inputs, with every entry of a sparse vector counted."""
        return self._call("numFeatures")

    @property
    def findings(self) -> dict[str, Any]:
        """What the fit found, by name."""
        return self._call("findings")

    @property
    def outputCols(self) -> dict[str, list[str]]:
        """The columns that ``transform`` appends, each with its entries' names if a vector."""
        return self._call("outputCols")

    def _at(self, method: str, features: Features, *arguments: Any) -> Any:
        return self._call(method, TypeConverters.toVector(features), *arguments)


class KernelModel(MercerModel):
    """A regression model. ``transform`` is lazy, and works on streams."""

    @property
    def outputs(self) -> list[str]:
        """The names of what it predicts: the label, or each of several outputs."""
        return self._call("outputs")

    def predict(self, features: Features) -> float:
        """The mean at one row."""
        return self._at("predict", features)


class VarianceModel(KernelModel):
    """A regression model that has a variance."""

    def predictVariance(self, features: Features) -> float:
        """The variance of a new observation at one row."""
        return self._at("predictVariance", features)


class Releasable(MercerModel):
    """A model that holds a factor. ``with model:`` closes it at the end."""

    def close(self) -> None:
        """Frees the factor, caches and broadcasts. Later use reads or computes them again."""
        self._call("close")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class MercerEstimator(Configurable, JavaEstimator[M]):
    """An estimator of the model class ``_model``."""

    _model: ClassVar[type[Any]]

    def _create_model(self, java_model: Any) -> M:
        return self._model(java_model)
