"""Plain copies of the JVM's records, which outlive the Spark session."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class ApproximationSummary:
    """The approximation that a fit used, and all that was tried on held-out rows."""

    @dataclass(frozen=True)
    class Score:
        """Means over some held-out rows; all 0 if there are none."""

        rows: int
        rmse: float
        nll: float
        coverage95: float

    @dataclass(frozen=True)
    class Attempt:
        """How one choice did, on rows held out at random and in contiguous holes."""

        solver: str
        size: int
        farNeighbors: bool
        rows: int
        random: ApproximationSummary.Score
        holes: ApproximationSummary.Score

    size: int
    farNeighbors: bool
    latentScale: float
    noiseScale: float
    trials: list[ApproximationSummary.Attempt]


@dataclass(frozen=True)
class GaussianProcessSummary:
    """What a fit found, in the data's own units.

    ``kernel`` and ``noiseVariance``, with ``maxIter=0``, refit to the same model.
    ``approximation`` is None for an exact fit and for groups.
    """

    rows: int
    inputs: list[str]
    inputTypes: list[str]
    kernel: str
    noiseVariance: float
    logMarginalLikelihood: float
    solver: str
    jitter: float
    stopReason: str
    iterations: int
    learningRows: int
    learningBlocks: int
    seconds: float
    approximation: ApproximationSummary | None


@dataclass(frozen=True)
class KernelCheck:
    """Whether a kernel's matrix on some rows is that of a valid kernel: evidence, not proof."""

    rows: int
    asymmetry: float
    smallestEigenvalue: float
    problems: list[str]

    @property
    def isValid(self) -> bool:
        """Whether no problem was found."""
        return not self.problems


@dataclass(frozen=True)
class Sensitivity:
    """How a prediction depends on each input, where inputs are independent and uniform.

    ``fromDraws`` tells whether errors and bands come from posterior draws.
    """

    @dataclass(frozen=True)
    class Index:
        """An input's Sobol indices, with their standard errors."""

        input: str
        firstOrder: float
        firstOrderError: float
        total: float
        totalError: float

    @dataclass(frozen=True)
    class Point:
        """A point of a main effect, with its 95% band. A time is in days since 1970."""

        value: float | str
        mean: float
        lower: float
        upper: float

    @dataclass(frozen=True)
    class MainEffect:
        """The prediction along one input, averaged over the others."""

        input: str
        dated: bool
        points: list[Sensitivity.Point]

    indices: list[Sensitivity.Index]
    mainEffects: list[Sensitivity.MainEffect]
    variance: float
    samples: int
    fromDraws: bool


#: Each record by the name of its JVM class.
RECORDS: dict[str, type] = {
    "mercer.ml." + record.__qualname__.replace(".", "$"): record
    for record in (
        ApproximationSummary,
        ApproximationSummary.Attempt,
        ApproximationSummary.Score,
        GaussianProcessSummary,
        KernelCheck,
        Sensitivity,
        Sensitivity.Index,
        Sensitivity.MainEffect,
        Sensitivity.Point,
    )
}
