"""What the tests of a classic session and of Spark Connect share. Each needs its own process."""

import math
from pathlib import Path

import pytest

from mercer import ml


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[3]


@pytest.fixture(scope="session")
def settings(root, tmp_path_factory):
    return {
        "spark.master": "local[1]",
        "spark.jars": str(root / "target" / "mercer.jar"),
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }


@pytest.fixture(scope="session")
def runs(spark):
    """label is sin(3 x) + y / 2, cost is x + y, and high tells whether x is above a half."""
    points = [(index / 39, index * 0.618 % 1) for index in range(40)]
    rows = ", ".join(
        f"({x}D, {y}D, {math.sin(3 * x) + y / 2}D, {x + y}D, {int(x > 0.5)}D, {index % 2})"
        for index, (x, y) in enumerate(points)
    )
    return spark.sql(f"SELECT * FROM VALUES {rows} AS runs(x, y, label, cost, high, site)")


@pytest.fixture(params=[name for name in ml.__all__ if name.endswith(("Regressor", "Classifier"))])
def estimator(request, spark):
    """Each estimator in turn, set up for ``runs``."""
    label = "high" if request.param.endswith("Classifier") else "label"
    return getattr(ml, request.param)(featuresCols=["x", "y"], labelCol=label, maxIter=20)
