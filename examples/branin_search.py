"""Minimises the Branin function in few runs: design, fit, validate, explain and suggest.

spark-submit --jars target/mercer.jar --py-files target/mercer.jar examples/branin_search.py
"""

from math import pi

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.functions import col, cos

from mercer.ml import (
    Bounds,
    Designs,
    GaussianProcessRegressor,
    ProbabilisticEvaluator,
    SensitivityAnalysis,
    Suggester,
)


def simulate(design: DataFrame) -> DataFrame:
    """In your own work this is the expensive simulator."""
    x, y = col("x"), col("y")
    valley = y - 5.1 / (4 * pi**2) * x**2 + 5 / pi * x - 6
    cost = valley**2 + 10 * (1 - 1 / (8 * pi)) * cos(x) + 10
    return design.select(x, y, cost.alias("cost"))


def main() -> None:
    spark = SparkSession.builder.appName("Branin search").getOrCreate()
    bounds = Bounds.none().real("x", -5, 10).real("y", 0, 15)
    runs = simulate(Designs.latinHypercube(spark, bounds, runs=24))
    model = GaussianProcessRegressor(featuresCols=["x", "y"], labelCol="cost").fit(runs)

    print(f"Kernel: {model.summary.kernel}")
    scores = ProbabilisticEvaluator(labelCol="cost").metrics(model.leaveOneOut(runs))
    print(f"Leave-one-out RMSE {scores['rmse']:.3g}, 95% coverage {scores['coverage']:.0%}")
    for index in SensitivityAnalysis.of(model).withBounds(bounds).run().indices:
        print(f"{index.input} has a part in {index.total:.0%} of the variance")

    for _ in range(3):
        runs = runs.union(simulate(Suggester.of(model).within(bounds, runs=3)))
        model = model.relearn(runs)
    best = runs.orderBy("cost").take(1)[0]
    print(f"Least cost {best.cost:.3f} at ({best.x:.2f}, {best.y:.2f}); the true one is 0.398")
    spark.stop()


if __name__ == "__main__":
    main()
