"""Fixtures of the HDFS and Kerberos tests."""

import itertools

import pytest
from rig import LEVELS, SMALL_BLOCKS, client_conf, wait_for_datanodes

from cluster import Cluster, Options
from program import Program


@pytest.fixture(scope="package")
def lab(tmp_path_factory):
    """Two NameNodes and three DataNodes that offer every level. Tests mend what they break."""
    levels = ",".join(LEVELS)
    options = Options(
        hive="none", ha=True, datanodes=3, rpc=levels, data=levels, aes=True, webhdfs=True
    )
    cluster = Cluster.start(tmp_path_factory.mktemp("lab"), options)
    try:
        wait_for_datanodes(cluster)
        yield cluster
    finally:
        cluster.stop()


@pytest.fixture
def client(beehaul, tmp_path):
    """client(cluster, {key: value}, keytab=...) is the program with its own settings."""
    numbers = itertools.count()

    def make(cluster, settings=None, keytab="etl.keytab"):
        folder = tmp_path / f"conf{next(numbers)}"
        conf = client_conf(cluster, folder, SMALL_BLOCKS | (settings or {}))
        login = ["--keytab", cluster.home.root / keytab] if keytab else []
        program = Program(beehaul.command, tmp_path, flags=["--conf", conf, *login])
        program.conf = conf
        return program

    return make


@pytest.fixture
def folder(unique):
    """An HDFS path of this test's own."""
    return f"/tmp/{unique}"
