"""The stages in PySpark's pipelines, tuning and persistence."""

import os
import subprocess
import sys

import numpy as np
import pytest
from pyspark.errors import IllegalArgumentException
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.classification import OneVsRest
from pyspark.ml.feature import VectorAssembler
from pyspark.ml.tuning import CrossValidator, CrossValidatorModel, ParamGridBuilder
from pyspark.sql import DataFrame

from mercer.ml import (
    GaussianProcessClassifier,
    GaussianProcessModel,
    GaussianProcessRegressor,
    NadarayaWatsonRegressor,
    ProbabilisticEvaluator,
)


def predictions(scored):
    return [row.prediction for row in scored.select("prediction").collect()]


def assembler():
    return VectorAssembler(inputCols=["x", "y"], outputCol="features")


def test_every_model_fits_scores_and_reloads(estimator, runs, tmp_path):
    model = estimator.fit(runs)
    rows = model.transform(runs).collect()
    labels = [row[estimator.getLabelCol()] for row in rows]
    assert np.corrcoef(labels, [row.prediction for row in rows])[0, 1] > 0.4
    assert (model.uid, model.inputs, model.numFeatures) == (estimator.uid, ["x", "y"], 2)
    assert (model.inputTypes, model.findings["rows"]) == (["number", "number"], 40)
    assert [*runs.columns, *model.outputCols] == list(rows[0].asDict())

    model.save(str(tmp_path / "model"))
    loaded = type(model).load(str(tmp_path / "model"))
    assert loaded.extractParamMap() == model.extractParamMap()
    assert loaded.predict([rows[7].x, rows[7].y]) == pytest.approx(rows[7].prediction, abs=1e-6)


def test_an_estimator_reloads_with_lists_and_a_long_seed(spark, tmp_path):
    saved = NadarayaWatsonRegressor(featuresCols=("x",), bandwidth=np.array([1, 2]), seed=2**40)
    saved.save(str(tmp_path / "stage"))
    loaded = NadarayaWatsonRegressor.load(str(tmp_path / "stage"))
    assert loaded.getFeaturesCols() == ["x"]
    assert (loaded.getBandwidth(), loaded.getSeed()) == ([1, 2], 2**40)


def test_a_pipeline_saved_in_python_loads_in_java(spark, runs, tmp_path):
    fitted = Pipeline(stages=[assembler(), GaussianProcessRegressor(mean="linear")]).fit(runs)
    fitted.stages[1].setLowerCol("low")
    fitted.save(str(tmp_path / "model"))
    java = spark._jvm.org.apache.spark.ml.PipelineModel.load(str(tmp_path / "model"))
    stage = java.stages()[1]
    assert [stage.getOrDefault(stage.getParam(name)) for name in ("mean", "lowerCol")] == [
        "linear",
        "low",
    ]
    scored = DataFrame(java.transform(runs._jdf), spark)
    assert predictions(scored) == pytest.approx(predictions(fitted.transform(runs)))


def test_a_pipeline_saved_in_java_loads_in_python(spark, runs, tmp_path):
    jvm, rows = spark._jvm, assembler().transform(runs)
    stages = spark.sparkContext._gateway.new_array(jvm.org.apache.spark.ml.PipelineStage, 1)
    stages[0] = jvm.mercer.ml.GaussianProcessRegressor().setMean("zero").setNoiseVariance(0.1)
    java = jvm.org.apache.spark.ml.Pipeline().setStages(stages).fit(rows._jdf)
    java.save(str(tmp_path / "model"))
    loaded = PipelineModel.load(str(tmp_path / "model"))
    assert isinstance(loaded.stages[0], GaussianProcessModel)
    assert (loaded.stages[0].getMean(), loaded.stages[0].getNoiseVariance()) == ("zero", 0.1)
    scored = DataFrame(java.transform(rows._jdf), spark)
    assert predictions(loaded.transform(rows)) == pytest.approx(predictions(scored))


def test_cross_validation_picks_the_kernel_that_fits_and_reloads(runs, tmp_path):
    regressor = GaussianProcessRegressor(featuresCols=["x", "y"])
    tuned = CrossValidator(
        estimator=regressor,
        estimatorParamMaps=ParamGridBuilder()
        .addGrid(regressor.kernel, ["linear()", "rbf()"])
        .build(),
        evaluator=ProbabilisticEvaluator(metricName="crps"),
        numFolds=2,
        parallelism=2,
        seed=1,
    ).fit(runs)
    assert tuned.bestModel.getKernel() == "rbf()"
    assert not regressor.isSet("kernel")
    tuned.save(str(tmp_path / "tuned"))
    loaded = CrossValidatorModel.load(str(tmp_path / "tuned"))
    assert loaded.bestModel.summary.kernel == tuned.bestModel.summary.kernel
    assert loaded.getEvaluator().getMetricName() == "crps"


def test_one_vs_rest_separates_three_classes(runs):
    rows = assembler().transform(runs.selectExpr("x", "y", "double(floor(x * 2.99)) AS label"))
    fitted = OneVsRest(classifier=GaussianProcessClassifier(kernel="rbf()")).fit(rows)
    for x, expected in (0.1, 0), (0.5, 1), (0.9, 2):
        assert np.argmax([m.predictRaw([x, 0.5])[1] for m in fitted.models]) == expected


def test_a_setter_clears_the_param_that_it_stands_instead_of(runs):
    regressor = GaussianProcessRegressor(featuresCol="x", labelCols=["cost"], maxIter=0)
    assert regressor.fit(runs).inputs == ["x"]
    model = regressor.setFeaturesCols(["y", "x"]).setLabelCol("label").fit(runs)
    assert (model.inputs, model.outputs) == (["y", "x"], ["label"])


def test_a_subclass_runs_as_the_stage_that_it_extends(runs):
    class Mine(GaussianProcessRegressor):
        pass

    assert Mine(featuresCol="x", maxIter=0).fit(runs).summary.rows == 40


def test_bad_params_are_named(runs):
    with pytest.raises(TypeError, match="kernal"):
        GaussianProcessRegressor(kernal="rbf()")
    with pytest.raises(TypeError, match="no param 'kernal'"):
        GaussianProcessRegressor().setParams(kernal="rbf()")
    with pytest.raises(TypeError, match="featuresCols"):
        GaussianProcessRegressor(featuresCols="x")
    with pytest.raises(IllegalArgumentException, match="mean cannot be 'liner'"):
        GaussianProcessRegressor(mean="liner").fit(runs)


WITHOUT_THE_JAR = """
import pytest
from pyspark.sql import SparkSession
from mercer.ml import Bounds, GaussianProcessModel, GaussianProcessRegressor

with pytest.raises(RuntimeError, match="start a SparkSession"):
    GaussianProcessRegressor()
with SparkSession.builder.master("local[1]").config("spark.ui.enabled", False).getOrCreate():
    for use in GaussianProcessRegressor, GaussianProcessModel.read, Bounds.none:
        with pytest.raises(RuntimeError, match="--jars mercer.jar"):
            use()
"""


def test_a_missing_session_or_jar_is_explained(tmp_path):
    run = subprocess.run(
        [sys.executable, "-c", WITHOUT_THE_JAR],
        cwd=tmp_path,
        env={**os.environ, "SPARK_LOCAL_IP": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
