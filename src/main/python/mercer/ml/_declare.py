"""Declares params, and their typed getters and setters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Generic, Protocol, TypeVar, cast

from pyspark.ml.param import Param, Params, TypeConverters

T = TypeVar("T")
Stage = TypeVar("Stage")
Given = TypeVar("Given", contravariant=True)
Got = TypeVar("Got", covariant=True)


class Declared(Param[T], Generic[T]):
    """A param that carries its default, which is None if it has none."""

    def __init__(self, name: str, default: T | None, doc: str, convert: Callable[[Any], T]) -> None:
        super().__init__(Params._dummy(), name, doc, convert)
        self.default = default


class Getter(Protocol[Got]):
    def __get__(self, stage: Any, owner: Any = None) -> Callable[[], Got]: ...


class Setter(Protocol[Given]):
    def __get__(self, stage: Stage, owner: Any = None) -> Callable[[Given], Stage]: ...


def text(name: str, default: str, doc: str) -> Param[str]:
    return Declared(name, default, doc, TypeConverters.toString)


def flag(name: str, default: bool, doc: str) -> Param[bool]:
    return Declared(name, default, doc, TypeConverters.toBoolean)


def whole(name: str, default: int, doc: str) -> Param[int]:
    return Declared(name, default, doc, TypeConverters.toInt)


def number(name: str, default: float | None, doc: str) -> Param[float]:
    return Declared(name, default, doc, TypeConverters.toFloat)


def texts(name: str, doc: str) -> Param[Sequence[str]]:
    return Declared(name, [], doc, TypeConverters.toListString)


def numbers(name: str, default: Sequence[float] | None, doc: str) -> Param[Sequence[float]]:
    return Declared(name, default, doc, TypeConverters.toListFloat)


def getter(param: Param[T]) -> Getter[T]:
    def method(self: Params) -> Any:
        return self.getOrDefault(param.name)

    return cast("Getter[T]", _describe(method, "get", param))


def setter(param: Param[T], clears: str | None = None) -> Setter[T]:
    """``clears`` names the param that this one stands instead of."""

    def method(self: Params, value: T) -> Params:
        self._set(**{param.name: value})
        if clears:
            self.clear(self.getParam(clears))
        return self

    return cast("Setter[T]", _describe(method, "set", param))


def _describe(method: Callable[..., Any], verb: str, param: Param[T]) -> Callable[..., Any]:
    method.__name__ = method.__qualname__ = verb + param.name[0].upper() + param.name[1:]
    method.__doc__ = f"{verb.title()}s ``{param.name}``. {param.doc}"
    return method
