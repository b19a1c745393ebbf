"""What works through a Spark Connect server, and what is refused."""

import pytest
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.feature import VectorAssembler
from pyspark.ml.tuning import CrossValidator
from pytest import approx

from mercer import ml

XY = {"featuresCols": ["x", "y"]}


def column(rows, name="prediction"):
    return [row[0] for row in rows.select(name).collect()]


def test_every_model_fits_scores_and_reloads(estimator, runs, tmp_path):
    model = estimator.fit(runs).setPredictionCol("guess")
    scored = model.transform(runs)
    assert scored.corr("guess", estimator.getLabelCol()) > 0.4
    model.save(str(tmp_path / "model"))
    loaded = type(model).load(str(tmp_path / "model"))
    assert loaded.getFeaturesCols() == ["x", "y"]
    assert column(loaded.transform(runs), "guess") == approx(column(scored, "guess"))


@pytest.mark.parametrize(
    "params",
    [{}, {"solver": "distributed"}, {"solver": "neighbors"}, {"groupCol": "site"}],
    ids=str,
)
def test_a_model_survives_the_servers_moving_it_to_disk(spark, runs, params):
    model = ml.GaussianProcessRegressor(**XY, maxIter=0, **params).fit(runs)
    before = sorted(column(model.transform(runs), "variance"))
    assert spark.client._delete_ml_cache([model._java_obj.ref_id], evict_only=True)
    assert sorted(column(model.transform(runs), "variance")) == approx(before)


def test_a_pipeline_reloads(runs, tmp_path):
    assembler = VectorAssembler(inputCols=["x", "y"], outputCol="features")
    Pipeline(stages=[assembler, ml.GaussianProcessRegressor()]).fit(runs).save(str(tmp_path / "p"))
    loaded = PipelineModel.load(str(tmp_path / "p"))
    assert column(loaded.transform(runs)) == approx(column(runs, "label"), abs=0.01)


def test_cross_validation_picks_the_kernel_that_fits(runs):
    regressor = ml.GaussianProcessRegressor(**XY)
    tuned = CrossValidator(
        estimator=regressor,
        estimatorParamMaps=[{regressor.kernel: kernel} for kernel in ("linear()", "rbf()")],
        evaluator=ml.ProbabilisticEvaluator(metricName="crps"),
        numFolds=2,
        seed=1,
    ).fit(runs)
    assert tuned.bestModel.getKernel() == "rbf()"


def test_other_methods_and_the_tools_ask_for_a_classic_session(runs):
    model = ml.GaussianProcessRegressor(**XY, maxIter=0).fit(runs)
    assert "GaussianProcessModel" in repr(model) and "kernel=" in repr(model)
    for use in (
        lambda: model.summary,
        lambda: model.predict([0, 0]),
        lambda: model.leaveOneOut(runs),
        lambda: ml.Suggester.of(model),
        lambda: ml.ProbabilisticEvaluator().metrics(runs),
    ):
        with pytest.raises(NotImplementedError, match="classic session"):
            use()
