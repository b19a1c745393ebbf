"""Distributed kernel matrices."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyspark.sql import DataFrame

from . import _jvm
from ._gaussian_process import GaussianProcessModel
from ._records import KernelCheck

if TYPE_CHECKING:
    from pyspark.mllib.linalg.distributed import BlockMatrix


class KernelMatrix(_jvm.Tool):
    """Kernel matrices whose blocks the executors compute. Instances are immutable.

    >>> KernelMatrix.of("rbf(length=0.5)").on("speed", "load").gram(runs)
    """

    @classmethod
    def of(cls, kernel: str | GaussianProcessModel) -> KernelMatrix:
        """For an expression on the column ``features``, or for a model's learned kernel."""
        return cls._make("of", kernel)

    def on(self, *featuresCols: str) -> KernelMatrix:
        """The same on other columns."""
        return self._with("on", _jvm.strings(featuresCols))

    def withBlockSize(self, size: int) -> KernelMatrix:
        """The same with this many rows and columns in a block; 1,024 by default."""
        return self._with("withBlockSize", size)

    def gram(self, rows: DataFrame) -> BlockMatrix:
        """The symmetric matrix k(rows, rows), with both of its triangles."""
        return self._blocks("gram", rows)

    def cross(self, rows: DataFrame, columns: DataFrame) -> BlockMatrix:
        """The matrix k(rows, columns)."""
        return self._blocks("cross", rows, columns)

    def check(self, rows: DataFrame) -> KernelCheck:
        """Looks for asymmetry and negative eigenvalues on up to 500 of the rows."""
        return self._call("check", rows)

    def _blocks(self, method: str, *frames: DataFrame) -> BlockMatrix:
        # The Connect-only PySpark client has no mllib.
        from pyspark.mllib.linalg.distributed import BlockMatrix

        matrix = _jvm.call(self._java, method, *frames)
        return BlockMatrix(matrix, matrix.rowsPerBlock(), matrix.colsPerBlock())
