"""Holds the wrappers to the JVM's classes, params, methods and records."""

import dataclasses
import inspect
import re
from importlib import metadata

import pytest
from pyspark.ml.param import TypeConverters
from pyspark.ml.wrapper import JavaEstimator, JavaParams

from mercer import ml
from mercer.ml._records import RECORDS

# Python writes kernels as expressions, and the others are bases that it has no use for.
JAVA_ONLY = {"InputMap", "Kernel", "Kernels", "NamedKernel", "KernelEstimator", "NetworkModel"}
SPARK_HOOKS = {"transformSchema", "train", "raw2probabilityInPlace", "findSummaryModel", "toString"}
CONVERTERS = {
    "Param": TypeConverters.toString,
    "BooleanParam": TypeConverters.toBoolean,
    "IntParam": TypeConverters.toInt,
    "LongParam": TypeConverters.toInt,
    "DoubleParam": TypeConverters.toFloat,
    "StringArrayParam": TypeConverters.toListString,
    "DoubleArrayParam": TypeConverters.toListFloat,
}


def java_class(spark, name):
    return spark._jvm.java.lang.Thread.currentThread().getContextClassLoader().loadClass(name)


def assert_same_params(stage):
    java = stage._java_obj
    expected = {}
    for param in java.params():
        convert = CONVERTERS[param.getClass().getSimpleName()]
        default = java.getDefault(param).get() if java.hasDefault(param) else None
        if default is not None and "List" in convert.__name__:
            default = list(default)
        expected[param.name()] = (convert, default)
    declared = type(stage)()
    assert {
        param.name: (param.typeConverter, declared._defaultParamMap.get(param))
        for param in declared.params
    } == expected


def assert_keywords_are_the_params(stage):
    keywords = set(inspect.signature(type(stage)).parameters)
    assert keywords == {param.name for param in stage.params}


def test_estimators_and_models_have_the_params_and_defaults_of_the_jvm(estimator, runs):
    assert_same_params(estimator)
    assert_keywords_are_the_params(estimator)
    assert_same_params(estimator.setMaxIter(0).fit(runs))


def test_the_evaluator_has_the_params_and_directions_of_the_jvm(spark):
    evaluator = ml.ProbabilisticEvaluator()
    assert_same_params(evaluator)
    assert_keywords_are_the_params(evaluator)
    names = evaluator._java_obj.metricName().doc().split("One of: ")[1]
    for name in re.findall(r"\w+", names):
        evaluator.setMetricName(name)
        assert evaluator.isLargerBetter() == evaluator._to_java().isLargerBetter(), name


def test_each_accessor_belongs_to_the_param_of_its_name(estimator):
    for name, method in inspect.getmembers(type(estimator), inspect.isfunction):
        assert not name.startswith(("get", "set")) or method.__name__ == name


def test_every_public_class_is_wrapped(root):
    sources = (root / "src/main/java/mercer/ml").glob("*.java")
    public = {file.stem for file in sources if re.search("^public ", file.read_text("utf-8"), re.M)}
    assert {name for name in public if not name.endswith("Params")} - JAVA_ONLY == set(ml.__all__)


@pytest.mark.parametrize("name", [n for n in ml.__all__ if f"mercer.ml.{n}" not in RECORDS])
def test_every_public_method_is_wrapped(spark, name):
    methods = {
        method.getName()
        for method in java_class(spark, f"mercer.ml.{name}").getMethods()
        if method.getDeclaringClass().getName().startswith("mercer.") and not method.isSynthetic()
    }
    wanted = {method for method in methods if "$" not in method} - SPARK_HOOKS - {"uid"}
    assert wanted and wanted - set(dir(getattr(ml, name))) == set()


@pytest.mark.parametrize("name", RECORDS)
def test_records_have_the_fields_of_the_jvm(spark, name):
    components = [part.getName() for part in java_class(spark, name).getRecordComponents()]
    assert [field.name for field in dataclasses.fields(RECORDS[name])] == components


def test_every_stage_is_registered_for_connect(root):
    stages = [getattr(ml, name) for name in ml.__all__]
    stages = [stage for stage in stages if issubclass(stage, JavaParams)]
    estimators = {stage for stage in stages if issubclass(stage, JavaEstimator)}
    for service, classes in {
        "Estimator": estimators,
        "Transformer": {estimator._model for estimator in estimators},
        "evaluation.Evaluator": {ml.ProbabilisticEvaluator},
    }.items():
        listed = root / f"src/main/resources/META-INF/services/org.apache.spark.ml.{service}"
        assert set(listed.read_text().split()) == {f"mercer.ml.{c.__name__}" for c in classes}


def test_the_package_has_the_version_of_the_jar(root):
    version = re.search("<version>(.*?)</version>", (root / "pom.xml").read_text("utf-8"))[1]
    assert metadata.version("mercer") == version.replace("-SNAPSHOT", ".dev0")
