"""The space of inputs, and runs that fill it."""

from __future__ import annotations

from pyspark.sql import DataFrame, SparkSession

from . import _jvm


class Bounds(_jvm.Tool):
    """The values that inputs may take, by name. Instances are immutable.

    Beside a model, an input that is not named keeps the range or categories of the training rows.

    >>> Bounds.none().range("speed", 1, 20).integer("blades", 2, 8).oneOf("alloy", "steel", "tin")
    """

    @classmethod
    def none(cls) -> Bounds:
        """Bounds that name no input yet."""
        return cls._make("none")

    @classmethod
    def parse(cls, text: str) -> Bounds:
        """Reads entries such as ``speed=1:20,blades=2:8:int,rate=1e-3:1:log,alloy=steel|tin``."""
        return cls._make("parse", text)

    def range(self, name: str, low: float, high: float) -> Bounds:
        """Numbers from low to high: whole ones if both ends and a model's training values are."""
        return self._with("range", name, float(low), float(high))

    def real(self, name: str, low: float, high: float) -> Bounds:
        """Any numbers from low to high."""
        return self._with("real", name, float(low), float(high))

    def logarithmic(self, name: str, low: float, high: float) -> Bounds:
        """Positive numbers, spread evenly in their logarithms."""
        return self._with("logarithmic", name, float(low), float(high))

    def integer(self, name: str, low: int, high: int) -> Bounds:
        """Whole numbers, both ends included."""
        return self._with("integer", name, low, high)

    def oneOf(self, name: str, *values: str | float) -> Bounds:
        """These categories or numbers alone. One value holds the input fixed."""
        return self._with("oneOf", name, _jvm.strings(map(str, values)))


class Designs:
    """Runs that fill a space evenly, with a column for each input."""

    @classmethod
    def latinHypercube(
        cls, spark: SparkSession, bounds: Bounds, runs: int, seed: int = 0
    ) -> DataFrame:
        """One run in each of ``runs`` equal slices of every input, with close runs kept apart."""
        return cls._design("latinHypercube", spark, bounds, runs, seed)

    @classmethod
    def sobol(cls, spark: SparkSession, bounds: Bounds, runs: int, seed: int = 0) -> DataFrame:
        """The first runs of a Sobol sequence. Powers of two are the most even."""
        return cls._design("sobol", spark, bounds, runs, seed)

    @classmethod
    def _design(cls, method: str, *arguments: object) -> DataFrame:
        return _jvm.to_python(_jvm.call(_jvm.java_class(cls), method, *arguments))
