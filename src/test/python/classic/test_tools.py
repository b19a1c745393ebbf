"""Kernel matrices, draws and the surrogate tools."""

import math

import numpy as np
import pytest
from pytest import approx

from mercer import ml


def test_kernel_matrices_hold_the_kernel(model, runs):
    inputs = np.array(runs.select("x", "y").collect())
    matrix = ml.KernelMatrix.of("linear()").on("x", "y").withBlockSize(16)
    gram = matrix.gram(runs)
    assert gram.numRowBlocks == 3
    assert gram.toLocalMatrix().toArray() == approx(inputs @ inputs.T)
    assert matrix.cross(runs.limit(2), runs).toLocalMatrix().toArray() == approx(
        inputs[:2] @ inputs.T
    )
    check = ml.KernelMatrix.of(model).check(runs)
    assert (check.isValid, check.rows, check.problems) == (True, 40, [])


def test_draws_follow_their_seed_and_the_posterior_follows_the_labels(model, runs):
    prior = ml.RandomFunctions.prior("rbf()", "x", "y").withOutputCol("f")
    first, again, other = (prior.withSeed(s).joint(runs, draws=2).first().f for s in (1, 1, 2))
    assert first == again != other
    for row in ml.RandomFunctions.posterior(model).pathwise(runs, draws=2).collect():
        assert list(row.draws) == approx([row.label] * 2, abs=0.05)


def test_designs_keep_to_their_bounds(spark):
    bounds = ml.Bounds.parse("a=0:8:real").real("b", 0, 1).logarithmic("c", 1, 100)
    bounds = bounds.integer("d", 1, 2).oneOf("e", "tin", "zinc").oneOf("f", 2.5).range("g", 2, 3)
    rows = ml.Designs.latinHypercube(spark, bounds, runs=8, seed=3).collect()
    assert sorted(int(row.a) for row in rows) == list(range(8))
    assert all(0 <= row.b <= 1 <= row.c <= 100 and 2 <= row.g <= 3 for row in rows)
    assert [{row[name] for row in rows} for name in "def"] == [{1, 2}, {"tin", "zinc"}, {2.5}]
    rows = ml.Designs.sobol(spark, ml.Bounds.none().real("a", 0, 8), runs=8).collect()
    assert sorted(int(row.a) for row in rows) == list(range(8))


def test_suggestions_go_to_the_optimum(model, runs):
    suggester = ml.Suggester.of(model).maximize().withSeed(1)
    best = suggester.within(ml.Bounds.parse("x=0:1:real,y=0:1:real"), runs=1).first()
    assert (best.x, best.y) == approx((math.pi / 6, 1), abs=0.05)
    bound = suggester.minimize().withCriterion("bound").withDeviations(1)
    candidates = runs.selectExpr("x + 0.001 AS x", "y", "label AS nearest")
    assert bound.among(candidates, runs=1).first().nearest == 0
    assert suggester.withPending(runs.limit(1)).next(runs=2).count() == 2


def test_a_limit_may_be_open_at_one_end(runs):
    model = ml.GaussianProcessRegressor(featuresCols=["x", "y"], labelCols=["cost", "label"])
    suggester = ml.Suggester.of(model.fit(runs)).withObjective("label").maximize()
    best = suggester.withLimit("cost", high=1).next(runs=1).first()
    assert best.x + best.y == approx(1, abs=0.05)


def test_sensitivity_matches_the_closed_form(runs):
    model = ml.GaussianProcessRegressor(featuresCols=["x", "y"], labelCol="cost").fit(runs)
    bounds = ml.Bounds.none().real("x", 0, 1).real("y", 0, 0.5)
    found = (
        ml.SensitivityAnalysis.of(model).withBounds(bounds).withTolerance(0.01).withSeed(1).run()
    )
    assert {i.input: i.total for i in found.indices} == approx({"x": 0.8, "y": 0.2}, abs=0.03)
    for point in found.mainEffects[0].points:
        assert point.mean == approx(point.value + 0.25, abs=0.02)


def test_the_report_is_one_page(model, runs, tmp_path):
    report = ml.SurrogateReport.of(model).withRows(runs).withBounds(ml.Bounds.parse("y=0:0.5"))
    report.save(tmp_path / "report.html")
    assert "</html>" in (tmp_path / "report.html").read_text("utf-8")
    with pytest.raises(Exception, match="epoch"):
        report.withTime("epoch").html()
