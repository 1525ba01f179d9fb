"""Each way to reach a HiveServer2, against a real one that is started for the purpose."""

import subprocess

import pytest

from cluster import hive
from cluster.sql_servers import free_port, hive_server, zookeeper

KERBEROS = f";principal={hive.PRINCIPAL}"
STORE_PASSWORD = "store-secret"
LONG_TEXT = "0123456789" * 12_000


def check_session(run, url):
    """The statement is longer than one SASL frame or TLS record, and so is the reply."""
    rows = run("sql", f"select '{LONG_TEXT}'", "select logged_in_user()", "--hive-url", url)
    assert rows.out == f"{LONG_TEXT}\netl\n"


def refusal(run, url, exit_code):
    failed = run("sql", "select 1", "--hive-url", url, "--json", code=exit_code)
    assert STORE_PASSWORD not in failed.out + failed.err
    return failed.result["error"]["code"]


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    """A key store for localhost, its certificate in each kind of trust store, and a stranger's."""
    folder = tmp_path_factory.mktemp("stores")

    def keytool(words):
        command = ["keytool", "-noprompt", "-storepass", STORE_PASSWORD, *words.split()]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    for name in ("server", "stranger"):
        keytool(
            f"-genkeypair -keystore {name}.p12 -keyalg EC -dname CN={name} -ext san=dns:localhost"
        )
    keytool("-exportcert -rfc -keystore server.p12 -file trust.pem")
    keytool("-importcert -file trust.pem -keystore trust.jks -storetype JKS")
    keytool("-importcert -file trust.pem -keystore trust.p12")
    keytool("-J-Dkeystore.pkcs12.legacy -importcert -file trust.pem -keystore java8.p12")
    return folder


def tls_settings(stores):
    return {
        "hive.server2.use.SSL": "true",
        "hive.server2.keystore.path": stores / "server.p12",
        "hive.server2.keystore.password": STORE_PASSWORD,
    }


def trusting(store, password=STORE_PASSWORD):
    return f";ssl=true;sslTrustStore={store};trustStorePassword={password}"


@pytest.mark.slow
def test_every_sasl_level_and_discovery_through_zookeeper(beehaul, hive4):
    run = beehaul.on(hive4)
    with zookeeper(hive4.home) as keeper:
        discover = f"jdbc:hive2://localhost:{free_port()},localhost:{keeper}/;serviceDiscoveryMode=zooKeeper"
        assert refusal(run, discover, 13) == "zookeeper.no_server"
        settings = {
            "hive.server2.thrift.sasl.qop": "auth-conf",
            "hive.server2.support.dynamic.service.discovery": "true",
            "hive.zookeeper.quorum": f"localhost:{keeper}",
            "hive.zookeeper.kerberos.enabled": "false",
        }
        with hive_server(hive4.home, settings) as port:
            url = f"jdbc:hive2://localhost:{port}/{KERBEROS}"
            check_session(run, url)
            assert refusal(run, url + ";saslQop=auth", 10) == "sasl.protection_mismatch"
            check_session(run, discover)
    with hive_server(hive4.home, {"hive.server2.thrift.sasl.qop": "auth-int"}) as port:
        check_session(run, f"jdbc:hive2://localhost:{port}/{KERBEROS};saslQop=auth-int")


@pytest.mark.slow
def test_nosasl_over_tls_with_each_kind_of_trust_store(beehaul, hive4, stores):
    run = beehaul.on(hive4)
    with hive_server(
        hive4.home, {"hive.server2.authentication": "NOSASL", **tls_settings(stores)}
    ) as port:
        url = f"jdbc:hive2://localhost:{port}/;auth=noSasl;user=etl"
        for name in ("trust.pem", "trust.jks", "trust.p12", "java8.p12"):
            check_session(run, url + trusting(stores / name))
        check_session(run, url + trusting(stores / "trust.jks", password=""))
        for name in ("trust.jks", "trust.p12"):
            assert refusal(run, url + trusting(stores / name, "wrong"), 2) == "tls.bad_trust_store"
        assert refusal(run, url + ";ssl=true", 10) == "tls.untrusted"
        assert refusal(run, url + trusting(stores / "stranger.p12"), 10) == "tls.untrusted"
        by_address = url.replace("localhost", "127.0.0.1") + trusting(stores / "trust.pem")
        assert refusal(run, by_address, 10) == "tls.untrusted"
        assert refusal(run, url, 2) == "hive.wrong_transport"
        with_sasl = url.replace(";auth=noSasl", "") + trusting(stores / "trust.pem")
        assert refusal(run, with_sasl, 2) == "hive.wrong_transport"


def test_kerberos_over_https(beehaul, hive4, stores):
    run = beehaul.on(hive4)
    with hive_server(
        hive4.home, {"hive.server2.transport.mode": "http", **tls_settings(stores)}
    ) as port:
        url = f"jdbc:hive2://localhost:{port}/;transportMode=http{trusting(stores / 'trust.jks')}"
        check_session(run, url + KERBEROS)
        check_session(run, url + KERBEROS + ";cookieAuth=false;httpPath=cliservice")
        assert refusal(run, url, 10) == "hive.login_refused"
        assert refusal(run, url + KERBEROS + ";httpPath=elsewhere", 2) == "hive.wrong_transport"


@pytest.mark.slow
def test_a_password_over_http(beehaul, hive4):
    settings = {"hive.server2.transport.mode": "http", "hive.server2.authentication": "NONE"}
    with hive_server(hive4.home, settings) as port:
        url = f"jdbc:hive2://localhost:{port}/;user=etl"
        check_session(beehaul, url + ";transportMode=http")
        assert refusal(beehaul, url, 2) == "hive.wrong_transport"
