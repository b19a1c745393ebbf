"""Times the PySpark wrappers on the tables of Survey.java, as a Markdown table.

spark-submit --jars target/mercer.jar --py-files target/mercer.jar benchmark/survey.py
"""

import timeit
from collections.abc import Callable

from pyspark.ml.functions import array_to_vector
from pyspark.sql import DataFrame, SparkSession

from mercer.ml import GaussianProcessModel, GaussianProcessRegressor, SensitivityAnalysis, Suggester

Work = Callable[[], object]
INPUTS = "transform(sequence(1, 6), i -> xxhash64(id, i, {0}) / pow(2, 64) + 0.5) as x"
LABEL = (
    "10 * sin(pi() * x[0] * x[1]) + 20 * pow(x[2] - 0.5, 2) + 10 * x[3] + 5 * x[4]"
    " + 0.5 * randn({0} * 7919L) as label"
)
spark = SparkSession.builder.master("local[2]").config("spark.ui.enabled", False).getOrCreate()


def table(rows: int) -> DataFrame:
    inputs = spark.range(0, rows, 1, 2).selectExpr(INPUTS.format(rows))
    labelled = inputs.selectExpr("x", LABEL.format(rows))
    return labelled.select(array_to_vector(labelled.x).alias("features"), "label").localCheckpoint()


def model(rows: int) -> GaussianProcessModel:
    fixed = GaussianProcessRegressor(kernel="100 * matern52(2)", noiseVariance=0.25, maxIter=0)
    return fixed.fit(table(rows))


def fit(rows: int) -> Work:
    runs = table(rows)
    return lambda: GaussianProcessRegressor().fit(runs).close()


def variance(rows: int) -> Work:
    fitted, queries = model(2000), table(rows)
    return lambda: fitted.transform(queries).write.format("noop").mode("overwrite").save()


def suggest(rows: int) -> Work:
    fitted = model(rows)
    return lambda: Suggester.of(fitted).next(4).collect()


def sensitivity(rows: int) -> Work:
    return SensitivityAnalysis.of(model(rows)).run


def one_mean(rows: int) -> Work:
    fitted = model(rows)
    return lambda: fitted.predict([0.5] * 6)


def milliseconds(work: Work) -> str:
    """The best of as many runs as fit in a second, and at least two."""
    times = timeit.repeat(work, number=1, repeat=2)
    while sum(times) < 1:
        times.append(timeit.timeit(work, number=1))
    return f"{1e3 * min(times):,.1f} ms"


spark.sparkContext.setLogLevel("ERROR")
print("| Work | Usual n | n = 50 | Usual | Ten times |\n|---|---|---|---|---|")
for prepare in (fit, variance, suggest, sensitivity, one_mean):
    usual = 10_000 if prepare is variance else 1000
    cells = " | ".join(milliseconds(prepare(rows)) for rows in (50, usual, 10 * usual))
    print(f"| {prepare.__name__.replace('_', ' ')} | {usual:,} | {cells} |", flush=True)
