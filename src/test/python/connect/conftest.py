import socket
import subprocess
import time
from pathlib import Path

import pyspark
import pytest
from pyspark.sql import SparkSession


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="session")
def spark(settings, tmp_path_factory):
    """A client of a Connect server that runs on loopback for these tests."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    binding = {"spark.connect.grpc.binding.address": "127.0.0.1"}
    binding["spark.connect.grpc.binding.port"] = port
    command = [Path(pyspark.__file__).parent / "bin" / "spark-submit"]
    command += [f"--conf={name}={value}" for name, value in {**settings, **binding}.items()]
    command += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    folder = tmp_path_factory.mktemp("server")
    with open(folder / "log", "w") as log:
        server = subprocess.Popen([*command, "spark-internal"], cwd=folder, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while not listens(port):
            starting = server.poll() is None and time.monotonic() < deadline
            assert starting, (folder / "log").read_text()
            time.sleep(0.2)
        session = SparkSession.builder.remote(f"sc://127.0.0.1:{port}").getOrCreate()
        yield session
        session.stop()
    finally:
        server.terminate()
        server.wait()
