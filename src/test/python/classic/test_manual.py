"""Runs the Python blocks of the manual."""

import re
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession


def test_every_block_runs(root: Path, spark: SparkSession, runs: DataFrame) -> None:
    pages = [root / "README.md", *sorted((root / "docs").glob("*.md"))]
    blocks = [
        compile(block, page, "exec")
        for page in pages
        for block in re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    ]
    assert blocks
    table = runs.selectExpr("20 * x as speed", "y as load", "label as stress")
    for block in blocks:
        names = {"spark": spark, "runs": table, "candidates": table.drop("stress")}
        exec(block, names)
        assert all(value.collect() for value in names.values() if isinstance(value, DataFrame))
