"""Finds Mercer's classes in the JVM, and carries values there and back."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from pyspark.ml.common import _java2py, _py2java
from pyspark.ml.linalg import Vector
from pyspark.ml.wrapper import JavaParams, JavaWrapper
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.utils import is_remote

from ._records import RECORDS

if TYPE_CHECKING:
    from typing_extensions import Self

PACKAGE = "mercer.ml"


def session() -> Any:
    """The running classic session."""
    if is_remote():
        raise NotImplementedError(
            "Over Spark Connect, Mercer can fit, transform, evaluate, save and load, from Spark 4 "
            "on. This call needs a classic session; save the model and load it in one."
        )
    found = SparkSession.getActiveSession() or SparkSession._instantiatedSession
    if found is None:
        raise RuntimeError("Mercer runs in Spark's JVM; start a SparkSession first")
    return found


def java_class(wrapper: type) -> Any:
    """The JVM's counterpart of one of this package's classes, or of a user's subclass of one."""
    name = java_name(wrapper)
    found = getattr(session()._jvm, name)
    # Py4J takes a name that it cannot find for that of a package.
    if type(found).__name__ != "JavaClass":
        raise RuntimeError(
            f"Spark's JVM has no class {name}. Start Spark with --jars mercer.jar, or set "
            "spark.jars before the first SparkSession of this process; the jar and this package "
            "must be of one version."
        )
    return found


def java_name(wrapper: type) -> str:
    own = next(base for base in wrapper.__mro__ if base.__module__ == PACKAGE)
    return f"{PACKAGE}.{own.__name__}"


def call(target: Any, method: str, *arguments: Any) -> Any:
    """Calls a JVM method with Python values. The result stays as Py4J gives it."""
    return getattr(target, method)(*map(_to_java, arguments))


def strings(values: Iterable[str]) -> Any:
    """A ``String[]``, which Py4J needs for variable arguments."""
    return JavaWrapper._new_java_array(list(values), session()._jvm.java.lang.String)


def doubles(values: Iterable[float]) -> Any:
    """The same for a ``double[]``."""
    return JavaWrapper._new_java_array([float(v) for v in values], session()._jvm.double)


def _to_java(value: Any) -> Any:
    if isinstance(value, (JavaParams, Tool)):
        return value._to_java()
    if isinstance(value, (DataFrame, Vector)):
        return _py2java(session().sparkContext, value)
    if isinstance(value, SparkSession):
        return value._jsparkSession
    return value.item() if isinstance(value, np.generic) else value


def to_python(value: Any) -> Any:
    """A result as plain Python values, records, vectors, matrices, DataFrames or a model."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, Mapping):
        return {key: to_python(value[key]) for key in value}
    if isinstance(value, Sequence):
        return [to_python(entry) for entry in value]
    name = value.getClass().getName()
    if name in RECORDS:
        fields = dataclasses.fields(RECORDS[name])
        return RECORDS[name](*(to_python(call(value, field.name)) for field in fields))
    if name.startswith(PACKAGE):
        return JavaParams._from_java(value)
    if name.endswith(".Dataset"):
        return DataFrame(value, session())
    return _java2py(session().sparkContext, value)


class Tool:
    """An immutable JVM object, made by one of its class's static methods."""

    def __init__(self, java: Any) -> None:
        self._java = java

    @classmethod
    def _make(cls, factory: str, *arguments: Any) -> Self:
        return cls(call(java_class(cls), factory, *arguments))

    def _with(self, method: str, *arguments: Any) -> Self:
        return type(self)(call(self._java, method, *arguments))

    def _call(self, method: str, *arguments: Any) -> Any:
        return to_python(call(self._java, method, *arguments))

    def _to_java(self) -> Any:
        return self._java
