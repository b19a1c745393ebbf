"""The models' own methods, against closed forms and their DataFrames."""

import math
from datetime import date

import numpy as np
import pytest
from pyspark.ml.linalg import Vectors
from pytest import approx

from mercer import ml

XY = {"featuresCols": ["x", "y"]}
FIXED = {**XY, "kernel": "rbf(length=0.5)", "mean": "zero", "noiseVariance": 0.01, "maxIter": 0}


def table(rows, *columns):
    return np.array(rows.select(*columns).collect())


def rbf(left, right):
    return np.exp(-((left[:, None] - right[None]) ** 2).sum(axis=2) / (2 * 0.5**2))


def test_a_gaussian_process_matches_the_textbook(runs):
    inputs, labels, query = table(runs, "x", "y"), table(runs, "label")[:, 0], np.array([[1, 0.2]])
    gram, cross = rbf(inputs, inputs), rbf(query, inputs)[0]
    inverse = np.linalg.inv(gram + 0.01 * np.eye(40))
    with ml.GaussianProcessRegressor(**FIXED).fit(runs) as model:
        for features in (
            [1, 0.2],
            query[0],
            Vectors.dense(1, 0.2),
            Vectors.sparse(2, [0, 1], *query),
        ):
            assert model.predict(features) == approx(cross @ inverse @ labels)
        assert model.predictLatentVariance(query[0]) == approx(1 - cross @ inverse @ cross)
        assert model.predictVariance(query[0]) == approx(1.01 - cross @ inverse @ cross)
        assert model.covariance(runs).toArray() == approx(gram - gram @ inverse @ gram, abs=1e-9)
        left_out = labels - inverse @ labels / np.diag(inverse)
        assert table(model.leaveOneOut(runs), "prediction")[:, 0] == approx(left_out)
        assert sorted(table(model.leaveOneOut(), "prediction")[:, 0]) == approx(sorted(left_out))
        summary = model.summary
        assert (summary.rows, summary.inputs, summary.approximation) == (40, ["x", "y"], None)


def test_methods_see_params_that_were_set_on_the_model(model, runs):
    assert "low" in model.copy().setLowerCol("low").leaveOneOut(runs).columns
    assert "low" not in model.transform(runs).columns


def test_a_known_mean_is_added(runs):
    model = ml.GaussianProcessRegressor(**FIXED, priorMeanCol="cost").fit(runs)
    assert model.predict([0, 1], priorMean=3) == approx(model.predict([0, 1], priorMean=0) + 3)


def test_update_equals_a_refit_and_relearn_starts_afresh(model, runs):
    regressor = ml.GaussianProcessRegressor(**FIXED, varianceCol="spread")
    updated = regressor.fit(runs.where("site = 0")).update(runs.where("site = 1"))
    assert updated.predict([0.3, 0.3]) == approx(regressor.fit(runs).predict([0.3, 0.3]))
    assert updated.getVarianceCol() == "spread"
    assert model.relearn(runs.where("site = 0")).summary.rows == 20


def test_outputs_are_found_by_name_or_index(runs):
    model = ml.GaussianProcessRegressor(**XY, labelCols=["label", "cost"]).fit(runs)
    assert model.outputs == model.outputCols["prediction"] == ["label", "cost"]
    assert model.output("cost").predict([0.3, 0.4]) == approx(0.7, abs=0.01)
    assert model.output(0).predict([0.3, 0.4]) == approx(math.sin(0.9) + 0.2, abs=0.01)
    assert model.output(1).getLabelCol() == "cost"


@pytest.mark.parametrize(
    ("column", "key"),
    [("site", np.int64(1)), ("date_add(date'2020-01-01', site)", date(2020, 1, 2))],
)
def test_a_group_is_the_model_of_its_rows(runs, column, key):
    keyed = runs.selectExpr("*", f"{column} AS key")
    model = ml.GaussianProcessRegressor(**FIXED, groupCol="key").fit(keyed)
    alone = ml.GaussianProcessRegressor(**FIXED).fit(runs.where("site = 1"))
    assert model.group(key).predict([0.3, 0.3]) == approx(alone.predict([0.3, 0.3]))
    assert model.group(key).getGroupCol() == ""
    assert table(model.groupSummaries(), "rows").tolist() == [[20], [20]]


def test_an_approximation_reports_its_trials(spark):
    rows = spark.range(600).selectExpr(
        "id / 600 AS x", "id * 0.618D % 1 AS y", "sin(id / 99) label"
    )
    found = ml.GaussianProcessRegressor(**FIXED, solver="inducing").fit(rows).summary.approximation
    assert found.size > 0
    assert found.trials[0].solver == "inducing"
    assert found.trials[0].random.rmse < 0.2


def test_bayesian_linear_regression_matches_the_textbook(runs):
    inputs, labels = table(runs, "x", "y"), table(runs, "cost")[:, 0]
    covariance = np.linalg.inv(2 * np.eye(2) + 50 * inputs.T @ inputs)
    regressor = ml.BayesianLinearRegressor(
        **XY, labelCol="cost", alpha=2, beta=50, fitIntercept=False
    )
    model = regressor.fit(runs.where("site = 0")).update(runs.where("site = 1"))
    assert (model.learnedAlpha, model.learnedBeta) == approx((2, 50))
    assert model.posteriorCovariance.toArray() == approx(covariance)
    assert model.posteriorMean.toArray() == approx(50 * covariance @ inputs.T @ labels)
    assert model.maximumLikelihoodWeights.toArray() == approx([1, 1])
    assert model.predictVariance([1, 0]) == approx(1 / 50 + covariance[0, 0])
    assert model.logMarginalLikelihood == model.findings["logMarginalLikelihood"]
    smoother = model.equivalentKernel(runs.limit(3), runs).toArray()
    assert smoother == approx(50 * inputs[:3] @ covariance @ inputs.T)
    assert len(model.draws(runs, count=3).first().draws) == 3


def test_ridge_and_networks_give_their_weights(runs):
    linear = {**XY, "labelCol": "cost", "kernel": "linear()", "regParam": 1e-8, "maxIter": 0}
    ridge = ml.KernelRidgeRegressor(**linear).fit(runs)
    assert [ridge.intercept, *ridge.primalWeights] == approx([0, 1, 1], abs=1e-4)
    assert ridge.dualCoefficients.toArray() @ table(runs, "x", "y") == approx([1, 1], abs=1e-4)
    assert ridge.learnedRegParam == approx(1e-8)
    assert "linear" in ridge.learnedKernel
    network = ml.RbfNetworkRegressor(**XY, centers="kmeans", numCenters=5).fit(runs)
    assert (len(network.weights), network.centerMatrix.toArray().shape) == (5, (5, 2))


def test_nadaraya_watson_is_a_mixture_about_the_labels(runs):
    model = ml.NadarayaWatsonRegressor(**XY, bandwidth=[0.5], labelBandwidth=1).fit(runs)
    shares = rbf(np.zeros((1, 2)), table(runs, "x", "y"))[0]
    shares /= shares.sum()
    normals = np.exp(-(table(runs, "label")[:, 0] ** 2) / 2) / math.sqrt(2 * math.pi)
    assert model.weights([0, 0]).toArray() == approx(shares)
    assert model.predictDensity([0, 0], labels=[0])[0] == approx(shares @ normals)
    assert len(model.setQuantileProbabilities([0.1, 0.9]).predictQuantiles([0, 0])) == 2
    assert model.learnedLabelBandwidth == 1
    assert "0.5" in model.learnedKernel


def test_the_classifier_gives_probabilities_and_obeys_thresholds(runs):
    model = ml.GaussianProcessClassifier(**XY, labelCol="high", kernel="rbf()").fit(runs)
    assert (model.numClasses, model.summary.rows, model.predict([0.7, 0.5])) == (2, 40, 1)
    assert model.predictProbability([0.7, 0.5])[1] > 0.6
    assert model.setThresholds([1e-9, 1]).predict([0.7, 0.5]) == 0


def test_the_evaluator_scores_a_standard_normal(spark):
    scored = spark.sql("SELECT 1D AS label, 0D AS prediction, 1D AS spread")
    evaluator = ml.ProbabilisticEvaluator(varianceCol="spread")
    assert evaluator.evaluate(scored) == approx((1 + math.log(2 * math.pi)) / 2)
    metrics = evaluator.setIntervalLevel(0.5).metrics(scored)
    assert (metrics["rows"], metrics["rmse"], metrics["coverage"]) == (1, 1, 0)
