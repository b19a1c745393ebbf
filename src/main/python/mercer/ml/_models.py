"""What the models have in common."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Union

from numpy.typing import NDArray
from pyspark.ml.linalg import Vector
from pyspark.ml.param import TypeConverters
from pyspark.ml.wrapper import JavaModel

from ._stages import Stage

if TYPE_CHECKING:
    from typing_extensions import Self

#: One row of inputs, in the order of the model's ``inputs``.
Features = Union[Vector, Sequence[float], NDArray[Any]]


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
