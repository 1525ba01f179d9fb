"""Erasure-coded folders and encryption zones."""

import pytest
from rig import MIB, assert_round_trip, failure, hadoop_tool, noise, reconfigure


@pytest.mark.slow
def test_erasure_coded_folder(lab, client, folder, tmp_path):
    beehaul = client(lab)
    beehaul("fs", "mkdir", f"hdfs:{folder}")
    policy = ["-policy", "XOR-2-1-1024k"]
    hadoop_tool(lab, "hdfs.tools.ECAdmin", "-enablePolicy", *policy)
    hadoop_tool(lab, "hdfs.tools.ECAdmin", "-setPolicy", "-path", folder, *policy)

    data = noise(3 * MIB)
    assert "written replicated" in beehaul("fs", "put", "-", f"hdfs:{folder}/ours", stdin=data).err
    assert lab.call("dfs", "-cat", f"{folder}/ours").stdout == data
    assert "replicated: replication=3" in lab.fsck(f"{folder}/ours", "-files")

    lab.dfs("-cp", f"{folder}/ours", f"{folder}/striped")
    run = beehaul("fs", "get", f"hdfs:{folder}/striped", tmp_path, "--json", code=None)
    assert failure(run) == (2, "hdfs.erasure_coded")


@pytest.mark.slow
def test_encryption_zone(special_cluster, client, folder, tmp_path):
    cluster = special_cluster(hive="none")
    provider = f"jceks://file{tmp_path}/keys.jceks"
    hadoop_tool(cluster, "crypto.key.KeyShell", "create", "zonekey", "-provider", provider)
    reconfigure(cluster, {"hadoop.security.key.provider.path": provider})
    beehaul, zone = client(cluster), f"{folder}/zone"
    beehaul("fs", "mkdir", f"hdfs:{zone}")
    hadoop_tool(
        cluster, "hdfs.tools.CryptoAdmin", "-createZone", "-keyName", "zonekey", "-path", zone
    )
    assert_round_trip(cluster, beehaul, f"{folder}/outside")
    cluster.dfs("-cp", f"{folder}/outside/ours", f"{zone}/sealed")

    for command in (
        ("put", "theirs", f"hdfs:{zone}"),
        ("get", f"hdfs:{zone}/sealed", "sealed"),
        ("mv", f"hdfs:{folder}/outside/ours", f"hdfs:{zone}"),
    ):
        assert failure(beehaul("fs", *command, "--json", code=None)) == (2, "hdfs.encryption_zone")
    assert cluster.dfs("-ls", "-C", zone).split() == [f"{zone}/.Trash", f"{zone}/sealed"]
