"""Every level of protection, against Hadoop's own client in both directions."""

import pytest
from rig import LEVELS, assert_round_trip, failure, reconfigure


def test_file_system_contract(lab, gtest):
    gtest("fs_hdfs_live_test", lab, "--gtest_filter=-Web*")


@pytest.mark.parametrize("level", LEVELS)
def test_level(lab, client, folder, level):
    only = {"hadoop.rpc.protection": level, "dfs.data.transfer.protection": level}
    assert_round_trip(lab, client(lab, only), folder)


def test_a_keytab_and_an_address_are_enough(lab, beehaul, folder):
    login = {"env": {"KRB5_CONFIG": lab.conf / "krb5.conf", "BEEHAUL_KEYTAB": lab.keytab}}
    active = 0 if "active" in lab.haadmin("-getServiceState", "nn0") else 1
    place = f"hdfs://localhost:{lab.home.port + 10 + active}{folder}"
    beehaul("fs", "put", "-", place, stdin="five rows", **login)
    assert beehaul("fs", "cat", place, **login).out == "five rows"
    assert failure(beehaul("fs", "ls", place, "--json", code=None)) == (10, "hdfs.needs_kerberos")


@pytest.mark.slow
def test_each_cipher_when_the_servers_demand_privacy(special_cluster, client, folder):
    cluster = special_cluster(hive="none", rpc="privacy", data="privacy")
    assert_round_trip(cluster, client(cluster), f"{folder}/3des")
    for key in ("hadoop.rpc.protection", "dfs.data.transfer.protection"):
        run = client(cluster, {key: "integrity"})(
            "fs", "put", "-", f"hdfs:{folder}/x", "--json", stdin="x", code=None
        )
        assert failure(run) == (10, "sasl.protection_mismatch")
        assert key in run.result["error"]["hint"]

    aes = {"dfs.encrypt.data.transfer.cipher.suites": "AES/CTR/NoPadding"}
    for name, settings in {
        "key-3des": {"dfs.encrypt.data.transfer": "true"},
        "key-rc4": {"dfs.encrypt.data.transfer.algorithm": "rc4"},
        "key-rc4-aes256": aes | {"dfs.encrypt.data.transfer.cipher.key.bitlength": 256},
    }.items():
        reconfigure(cluster, settings)
        assert_round_trip(cluster, client(cluster), f"{folder}/{name}")


@pytest.mark.slow
def test_hadoop_2(special_cluster, client, folder, gtest):
    levels = ",".join(LEVELS)
    cluster = special_cluster(hive="none", hadoop="2", rpc=levels, data=levels, aes=True)
    for level in LEVELS:
        test_level(cluster, client, f"{folder}/{level}", level)
    # Hadoop 2 applies the umask even under a default ACL.
    gtest("fs_hdfs_live_test", cluster, "--gtest_filter=-*DefaultAcls*:Web*")


@pytest.mark.slow
def test_a_cluster_without_kerberos(special_cluster, client, folder):
    cluster = special_cluster(hive="none")
    expecting_kerberos = client(cluster)
    allowing_less = client(cluster, {"ipc.client.fallback-to-simple-auth-allowed": "true"})
    reconfigure(
        cluster,
        {
            "hadoop.security.authentication": "simple",
            "dfs.block.access.token.enable": "false",
            "dfs.data.transfer.protection": None,
            "dfs.checksum.type": "CRC32",
            "dfs.permissions.enabled": "false",
        },
    )
    plain = client(cluster, keytab=None)
    plain.env["HADOOP_USER_NAME"] = "ann"
    assert_round_trip(cluster, plain, folder)
    assert cluster.dfs("-stat", "%u", f"{folder}/ours") == "ann\n"

    refused = expecting_kerberos("fs", "ls", "hdfs:/", "--json", code=None)
    assert failure(refused) == (10, "hdfs.downgrade")
    assert_round_trip(cluster, allowing_less, f"{folder}/fallback")
