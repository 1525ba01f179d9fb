"""The MIT Kerberos realm: its server, principals and keytabs."""

import os

from cluster.home import REALM, Home

KEYTAB_OF = {"hdfs/localhost": "hdfs", "HTTP/localhost": "hdfs", "hive/localhost": "hive"}


def login(home: Home, user: str) -> None:
    """Fills the ticket cache of "etl", "hive" or "hdfs"."""
    principal = user if user == "etl" else f"{user}/localhost"
    home.run(["kinit", "-kt", home.root / f"{user}.keytab", principal], user)


def start(home: Home) -> None:
    address = f"127.0.0.1:{home.port}"
    (home.conf / "krb5.conf").write_text(
        f"[libdefaults]\ndefault_realm = {REALM}\ndns_lookup_kdc = false\n"
        "dns_lookup_realm = false\nrdns = false\nudp_preference_limit = 1\n"
        f"[realms]\n{REALM} = {{\nkdc = {address}\n}}\n"
    )
    (home.conf / "kdc.conf").write_text(
        f"[realms]\n{REALM} = {{\ndatabase_name = {home.root}/principal\n"
        f"key_stash_file = {home.root}/stash\n"
        f"kdc_listen = {address}\nkdc_tcp_listen = {address}\n}}\n"
        f"[logging]\nkdc = FILE:{home.root}/log/kdc.log\n"
    )
    home.run(["kdb5_util", "create", "-P", os.urandom(12).hex(), "-s"])
    for principal, keytab in {**KEYTAB_OF, "etl": "etl"}.items():
        life = home.options.ticket_life if principal == "etl" else "1d"
        home.run(["kadmin.local", "-q", f"addprinc -randkey -maxlife {life} {principal}"])
        home.run(["kadmin.local", "-q", f"ktadd -k {home.root}/{keytab}.keytab {principal}"])
    home.start("kdc", ["krb5kdc", "-n"], home.port)
    login(home, "hdfs")
