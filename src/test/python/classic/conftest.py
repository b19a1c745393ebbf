import pytest
from pyspark.sql import SparkSession

from mercer.ml import GaussianProcessRegressor


@pytest.fixture(scope="session")
def spark(settings):
    with SparkSession.builder.config(map=settings).getOrCreate() as session:
        yield session


@pytest.fixture(scope="session")
def model(runs):
    return GaussianProcessRegressor(featuresCols=["x", "y"]).fit(runs)
