"""WebHDFS on real NameNodes and DataNodes, over HTTP and HTTPS, and a real HttpFS."""

import pytest
from rig import MIB, assert_round_trip, failure, hadoop_reads, noise, reconfigure

from cluster import jars
from cluster.hdfs import NAMENODE_HTTP
from cluster.home import REALM

HTTPFS, NAMENODE_HTTPS, DATANODE_HTTPS = 7, 8, 9  # Spare ports of the cluster's block.


def assert_contract(gtest, cluster, url):
    gtest("fs_hdfs_live_test", cluster, "--gtest_filter=Web*", env={"WEBHDFS_URL": url})


def test_file_system_contract(lab, gtest):
    assert_contract(gtest, lab, "webhdfs://ns1")


def test_put_and_cat(lab, client, folder):
    beehaul, data, path = client(lab), noise(2 * MIB + 1), f"{folder}/a+b;c &d=%2F?#中"
    beehaul("fs", "put", "-", f"webhdfs://ns1{path}", stdin=data)
    assert beehaul("fs", "cat", f"webhdfs://ns1{path}").stdout == data
    assert beehaul("fs", "cat", f"hdfs:{path}").stdout == hadoop_reads(lab, f"{folder}/*") == data


def test_failures(lab, client, beehaul, folder):
    def put(program, place):
        return failure(program("fs", "put", "-", place, "--json", stdin=noise(MIB), code=None))

    assert put(client(lab), "webhdfs://ns1/denied") == (11, "fs.permission")
    client(lab)("fs", "mkdir", f"webhdfs://ns1{folder}")
    lab.dfsadmin("-setSpaceQuota", 1000, folder)
    assert put(client(lab), f"webhdfs://ns1{folder}/f") == (11, "fs.quota")
    assert lab.dfs("-ls", folder) == ""


@pytest.mark.slow
def test_https_and_logins(special_cluster, client, folder, tmp_path):
    cluster = special_cluster(hive="none", webhdfs=True)
    home, store = cluster.home, tmp_path / "keys.jks"
    home.run(
        [
            "keytool",
            "-genkeypair",
            "-keyalg",
            "RSA",
            "-dname",
            "CN=localhost",
            "-ext",
            "san=dns:localhost",
            "-storetype",
            "JKS",
            "-keystore",
            store,
            "-storepass",
            "changeit",
            "-keypass",
            "changeit",
        ]
    )
    home.write_site(
        "ssl-server.xml",
        {
            f"ssl.server.keystore.{key}": value
            for key, value in {
                "location": store,
                "password": "changeit",
                "keypassword": "changeit",
            }.items()
        },
    )
    home.write_site("ssl-client.xml", {"ssl.client.truststore.location": store})
    address = f"localhost:{home.port + NAMENODE_HTTPS}"
    reconfigure(
        cluster,
        {
            "dfs.http.policy": "HTTP_AND_HTTPS",
            "dfs.namenode.https-address": address,
            "dfs.datanode.https.address": f"localhost:{home.port + DATANODE_HTTPS}",
        },
    )
    beehaul = client(
        cluster, {f"beehaul.gateway.{cluster.default_fs[7:]}": f"swebhdfs://{address}"}
    )
    assert failure(beehaul("fs", "ls", "hdfs:/", "--json", code=None)) == (10, "tls.untrusted")
    (beehaul.conf / "ssl-client.xml").write_text((cluster.conf / "ssl-client.xml").read_text())
    assert_round_trip(cluster, beehaul, folder)

    anonymous = client(cluster, {"hadoop.security.authentication": "simple"}, keytab=None)
    run = anonymous(
        "fs", "ls", f"webhdfs://localhost:{home.port + NAMENODE_HTTP}/", "--json", code=None
    )
    assert failure(run) == (10, "webhdfs.unauthorized")


@pytest.mark.slow
def test_httpfs(special_cluster, client, gtest, folder):
    cluster = special_cluster(hive="none")
    home, port = cluster.home, cluster.home.port + HTTPFS
    keytab = home.root / "hdfs.keytab"
    reconfigure(cluster, {"hadoop.proxyuser.hdfs.hosts": "*", "hadoop.proxyuser.hdfs.users": "*"})
    (home.conf / "secret").write_text("signs cookies")
    home.write_site(
        "httpfs-site.xml",
        {
            "httpfs.http.hostname": "localhost",
            "httpfs.http.port": port,
            "hadoop.http.authentication.type": "kerberos",
            "hadoop.http.authentication.kerberos.principal": f"HTTP/localhost@{REALM}",
            "hadoop.http.authentication.kerberos.keytab": keytab,
            "hadoop.http.authentication.signature.secret.file": home.conf / "secret",
            "httpfs.hadoop.authentication.type": "kerberos",
            "httpfs.hadoop.authentication.kerberos.principal": f"hdfs/localhost@{REALM}",
            "httpfs.hadoop.authentication.kerberos.keytab": keytab,
        },
    )
    java, *rest = jars.java(
        home, "httpfs", "org.apache.hadoop.fs.http.server.HttpFSServerWebServer"
    )
    folders = {
        "home": home.root,
        "config": home.conf,
        "log": home.root / "log",
        "temp": home.root / "tmp",
    }
    home.start(
        "httpfs", [java, *(f"-Dhttpfs.{k}.dir={v}" for k, v in folders.items()), *rest], port
    )

    url = f"webhdfs://localhost:{port}"
    assert_contract(gtest, cluster, url)
    assert_round_trip(
        cluster, client(cluster, {f"beehaul.gateway.{cluster.default_fs[7:]}": url}), folder
    )
