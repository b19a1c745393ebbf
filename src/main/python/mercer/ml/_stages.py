"""What PySpark asks of every estimator, model and evaluator."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from pyspark import __version__ as spark_version
from pyspark.ml.param import Param, Params
from pyspark.ml.util import JavaMLReadable, JavaMLReader, JavaMLWritable
from pyspark.ml.wrapper import JavaEstimator, JavaModel, JavaParams
from pyspark.sql.utils import is_remote

from . import _jvm
from ._declare import Declared

if TYPE_CHECKING:
    from typing_extensions import Self

M = TypeVar("M", bound=JavaModel)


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


class MercerEstimator(Configurable, JavaEstimator[M]):
    """An estimator of the model class ``_model``."""

    _model: ClassVar[type[Any]]

    def _create_model(self, java_model: Any) -> M:
        return self._model(java_model)
