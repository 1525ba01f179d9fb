"""The ways to log in, and each way that a login fails, provoked on a real KDC and NameNode."""

import socket
import time

import pytest
from rig import failure, hadoop_tool, kadmin, new_keytab


def listing_fails(program, *flags, **options):
    return program("fs", "ls", "hdfs:/", "--json", *flags, code=None, **options)


def edit_krb5_conf(program, old, new):
    path = program.conf / "krb5.conf"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def owner_of_new_file(lab, program, path, **env):
    program("fs", "put", "-", f"hdfs:{path}", stdin="x", env=env)
    return lab.dfs("-stat", "%u", path).strip()


def test_ticket_cache(lab, client, folder):
    program = client(lab, keytab=None)
    assert failure(listing_fails(program)) == (10, "kerberos.no_ticket")
    assert owner_of_new_file(lab, program, folder, KRB5CCNAME=lab.ticket_cache()) == "etl"


def test_a_keytab_leaves_no_ticket_behind(lab, client, tmp_path):
    client(lab)("fs", "ls", "hdfs:/")
    assert not (tmp_path / "no-tickets").exists()


def test_expired_ticket(lab, client, tmp_path):
    cache = f"FILE:{tmp_path}/short"
    lab.home.run(["kinit", "-l", "1s", "-c", cache, "-kt", lab.keytab, "etl"])
    time.sleep(1.1)
    run = listing_fails(client(lab, keytab=None), env={"KRB5CCNAME": cache})
    assert failure(run) == (10, "kerberos.ticket_expired")


def test_clock_skew(lab, client):
    program = client(lab)
    program.command = ["faketime", "-f", "-1h", *program.command]
    program.env["ASAN_OPTIONS"] = "verify_asan_link_order=0"
    edit_krb5_conf(program, "[libdefaults]", "[libdefaults]\nkdc_timesync = 0")
    assert failure(listing_fails(program)) == (10, "kerberos.clock_skew")


def test_missing_key(lab, client):
    run = listing_fails(client(lab), "--principal", "ann")
    assert failure(run) == (10, "kerberos.no_key")
    assert run.result["error"]["hint"] == "add --principal etl@EXAMPLE.COM"


def test_unusable_keytabs(lab, client, tmp_path):
    (tmp_path / "text").write_text("not a keytab")
    for name in ("text", "absent"):
        run = listing_fails(client(lab, keytab=tmp_path / name))
        assert failure(run) == (10, "kerberos.bad_keytab")
    for user in ("one", "two"):
        both = new_keytab(lab, tmp_path / "both", user)
    assert failure(listing_fails(client(lab, keytab=both))) == (2, "kerberos.several_principals")


@pytest.mark.parametrize("preauth", ["+requires_preauth", "-requires_preauth"])
def test_stale_key_and_removed_user(lab, client, tmp_path, unique, preauth):
    program = client(lab, keytab=new_keytab(lab, tmp_path / "old", unique, preauth))
    program("fs", "ls", "hdfs:/")
    kadmin(lab, f"ktadd -k {tmp_path}/new {unique}")
    assert failure(listing_fails(program)) == (10, "kerberos.stale_key")
    kadmin(lab, f"delprinc -force {unique}")
    assert failure(listing_fails(program)) == (10, "kerberos.unknown_user")


def test_no_common_encryption_type(lab, client):
    program = client(lab)
    edit_krb5_conf(program, "[libdefaults]", "[libdefaults]\npermitted_enctypes = camellia128-cts")
    assert failure(listing_fails(program)) == (10, "kerberos.no_common_encryption")


def test_unknown_service(lab, client):
    run = listing_fails(client(lab, {"dfs.namenode.kerberos.principal": "hdfs/_HOST@example.com"}))
    assert failure(run) == (10, "kerberos.unknown_service")
    assert "hdfs/localhost@example.com" in run.result["error"]["message"]


def test_kdc_down(lab, client):
    program = client(lab)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        edit_krb5_conf(program, f":{lab.home.port}\n", f":{unused.getsockname()[1]}\n")
        assert failure(listing_fails(program)) == (13, "kerberos.kdc_unreachable")


def test_realm_missing_from_krb5_conf(lab, client):
    program = client(lab)
    edit_krb5_conf(program, "EXAMPLE.COM = {", "OTHER.EXAMPLE = {")
    assert failure(listing_fails(program)) == (2, "kerberos.bad_config")


def test_the_servers_principal_is_checked(lab, client):
    key = "dfs.namenode.kerberos.principal"
    client(lab, {key: "hdfs/_HOST@EXAMPLE.COM"})("fs", "ls", "hdfs:/")
    client(lab, {key: "nn/x@EXAMPLE.COM", f"{key}.pattern": "hdfs/*"})("fs", "ls", "hdfs:/")
    for wrong in ({key: "nn/_HOST@EXAMPLE.COM"}, {f"{key}.pattern": "nn/*"}):
        assert failure(listing_fails(client(lab, wrong))) == (10, "hdfs.wrong_server")


def test_proxy_user(lab, client, folder):
    hive = client(lab, keytab="hive.keytab")
    assert owner_of_new_file(lab, hive, folder, HADOOP_PROXY_USER="ann") == "ann"
    run = listing_fails(client(lab), env={"HADOOP_PROXY_USER": "ann"})
    assert failure(run) == (11, "hdfs.proxy_refused")


def test_delegation_token(lab, client, folder, tmp_path):
    token = tmp_path / "token"
    fetcher = "hdfs.tools.DelegationTokenFetcher"
    hadoop_tool(lab, fetcher, "--renewer", "etl", token, user="etl")
    env = {"HADOOP_TOKEN_FILE_LOCATION": token}
    for level in ("authentication", "privacy"):
        program = client(lab, {"hadoop.rpc.protection": level}, keytab=None)
        assert owner_of_new_file(lab, program, f"{folder}/{level}", **env) == "etl"
    hadoop_tool(lab, fetcher, "--cancel", token, user="etl")
    assert failure(listing_fails(program, env=env)) == (10, "token.refused")
