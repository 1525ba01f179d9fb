"""Splitting, snapshots, increments and logins, on real servers."""

import os
import pty
import socket
import subprocess
import threading
from contextlib import contextmanager

import pyarrow.dataset
import pytest

from databases import PASSWORD


def series(server, count):
    """A FROM item with the column seq."""
    return f"seq_1_to_{count}" if server.scheme == "mysql" else f"generate_series(1, {count}) seq"


@contextmanager
def session(server):
    """Gives a function that runs statements in one session and waits for them."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(server.client(), **pipes) as client:

        def run(statements):
            print(statements, "; select 'done';", file=client.stdin, flush=True)
            assert client.stdout.readline() == "done\n"

        yield run


@pytest.mark.parametrize(
    "keys", [[1, 2, None, 100], [None, None], [], [-(2**63), 0, 2**63 - 1], [*range(500), 2**62]]
)
def test_every_row_comes_once_whatever_the_split_keys(any_database, unique, fetch, keys):
    values = ", ".join(f"({n}, {'null' if key is None else key})" for n, key in enumerate(keys))
    any_database.sql(
        f"create table {unique} (n int, k bigint);"
        + (keys and f"insert into {unique} values {values}" or "")
    )
    for place in (any_database.url, any_database.odbc):
        rows = fetch(place, "--table", unique, "--split-by", "K", "--parallel", 3, "--allow-empty")[
            1
        ]
        assert sorted(rows) == list(enumerate(keys))


def test_an_unsigned_primary_key_splits(mariadb, unique, fetch):
    mariadb.sql(
        f"create table {unique} (k bigint unsigned primary key);"
        f"insert into {unique} values (0), (4294967295), (18446744073709551615)"
    )
    result, rows = fetch(mariadb.url, "--table", unique, "--parallel", 2)
    assert sorted(rows) == [(0,), (2**32 - 1,), (2**64 - 1,)]
    assert result["input"] == {"connections": "2", "consistency": "one snapshot"}
    assert fetch(mariadb.url, "--table", unique)[0]["input"]["connections"] == "1"


def test_balances_being_moved_arrive_with_the_right_total(any_database, unique, fetch):
    count = 150_000
    any_database.sql(
        f"create table {unique} (id int primary key, balance int);"
        f"insert into {unique} select seq, 100 from {series(any_database, count)}"
    )
    done, moves = threading.Event(), []

    def move():
        with session(any_database) as run:
            while not done.is_set():
                n = len(moves) * 7919 % (count // 2) + 1
                run(
                    f"begin; update {unique} set balance = balance - 7 where id = {n};"
                    f"update {unique} set balance = balance + 7 where id = {count - n}; commit"
                )
                moves.append(n)

    mover = threading.Thread(target=move)
    mover.start()
    try:
        for place, flags in [(any_database.url, ["--parallel", 3])] * 2 + [(any_database.odbc, [])]:
            result, rows = fetch(place, "--table", unique, *flags)
            assert (len(rows), sum(balance for _, balance in rows)) == (count, 100 * count)
            assert result["input"] == {
                "connections": "3" if flags else "1",
                "consistency": "one snapshot",
            }
    finally:
        done.set()
        mover.join()
    assert len(moves) > 10


def test_a_query_that_changes_between_ranges_is_refused(postgres, etl):
    query = "select n from generate_series(1, 9) n where current_query() like 'COPY%' or n <> 5"
    load = ("load", postgres.url, "t.orc", "--query", query, "--split-by", "n", "--parallel", 2)
    assert "database.unstable_query" in etl(*load, code=4).err


def test_names_stay_names(postgres, fetch, etl):
    postgres.sql('create schema "My S"; create table "My S"."user" as select 1 "A b", 2 "se""lect"')
    result, rows = fetch(postgres.url, "--table", '"My S".USER', "--where", '"A b" = 1 -- why')
    assert (result["schema"], rows) == ("a_b int, se_lect int", [(1, 2)])
    etl("load", postgres.url, "t.orc", "--table", "pg_class; drop table x", code=12)


def test_a_connection_lost_midway_is_an_error(postgres, etl, tmp_path):
    query = (
        "select n, n = 90000 and pg_terminate_backend(pg_backend_pid()) "
        "from generate_series(1, 1000000) n"
    )
    for place in (postgres.url, postgres.odbc):
        assert etl("load", place, "t.orc", "--query", query, code=None).code == 13
    assert list(tmp_path.iterdir()) == []


def test_unload_and_verify_read_databases(any_database, unique, etl):
    any_database.sql(f"create table {unique} as select seq id from {series(any_database, 3)}")
    assert etl("unload", any_database.url, "-", "--table", unique).out == "id\n1\n2\n3\n"
    etl("load", any_database.url, "t.orc", "--table", unique)
    etl("verify", any_database.url, "t.orc", "--table", unique)
    etl("verify", any_database.url, "t.orc", "--table", unique, "--where", "id > 1", code=5)


@pytest.mark.parametrize("route", ["url", "odbc"])
def test_failures_have_their_exit_codes_and_keep_the_password(any_database, route, etl, tmp_path):
    place, load = getattr(any_database, route), ("t.orc", "--table", "no_such_table", "--json")
    etl("load", place, *load, code=12)
    etl("load", place, "t.orc", "--query", "selec 1", code=2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        etl(
            "load",
            place.replace(str(any_database.port), str(closed.getsockname()[1])),
            *load,
            code=13,
        )
    (tmp_path / "pw").write_text("wrong-word\n")
    run = etl("load", place, *load, "--password-file", "pw", code=10)
    assert "wrong-word" not in run.out + run.err
    inline = f"{place};PWD=wrong-word" if route == "odbc" else place.replace("@", ":wrong-word@")
    run = etl("load", inline, *load, env={"BEEHAUL_PASSWORD": ""}, code=10)
    assert "wrong-word" not in run.out + run.err


def test_the_password_is_asked_for_on_a_terminal(postgres, beehaul):
    keyboard, terminal = pty.openpty()
    with beehaul.start(
        "load", postgres.url, "t.orc", "--query", "select 1 a", stdin=terminal
    ) as process:
        assert process.stderr.read(13) == b"Password for "
        os.write(keyboard, PASSWORD.encode() + b"\n")
        assert process.wait() == 0


@pytest.fixture
def increments(etl, tmp_path):
    """increments(place, table, column) loads once more, and gives the ids in the target."""

    def run(place, table, column, *flags, code=0):
        done = etl(
            "load", place, "out", "--table", table, "--incremental", column, *flags, code=code
        )
        if code:
            return done.err
        return sorted(
            pyarrow.dataset.dataset(tmp_path / "out", format="orc").to_table()["id"].to_pylist()
        )

    return run


@pytest.mark.parametrize("route", ["url", "odbc"])
def test_increments_neither_repeat_nor_skip(any_database, route, unique, increments):
    place = getattr(any_database, route)
    any_database.sql(f"create table {unique} (id int); insert into {unique} values (1), (5)")
    assert increments(place, unique, "id") == [1, 5]
    assert increments(place, unique, "id") == [1, 5]
    any_database.sql(f"insert into {unique} values (8)")
    increments(place, unique, "id", "--expect-rows", 2, code=4)
    assert increments(place, unique, "ID") == [1, 5, 8]

    any_database.sql(f"insert into {unique} values (7), (9)")
    assert "incremental.late_rows" in increments(place, unique, "id", code=4)
    assert increments(place, unique, "id", "--mode", "overwrite") == [1, 5, 7, 8, 9]
    any_database.sql(f"insert into {unique} values (null)")
    assert "incremental.null" in increments(place, unique, "id", code=4)


def test_an_increment_waits_for_a_row_that_commits_late(any_database, unique, etl, increments):
    any_database.sql(
        f"create table {unique} (id int, at timestamp(6) null);"
        f"insert into {unique} values (2, '2024-01-01 10:00:00.000002')"
    )
    with session(any_database) as run:
        run(f"begin; insert into {unique} values (1, '2024-01-01 10:00:00.000001')")
        with etl.start(
            "load", any_database.url, "out", "--table", unique, "--incremental", "at"
        ) as load:
            assert b"waiting for open transactions" in load.stderr.readline()
            run("commit")
            assert load.wait() == 0
    assert increments(any_database.url, unique, "at") == [1, 2]


def test_the_newest_day_waits_for_the_next(postgres, unique, increments):
    postgres.sql(
        f"create table {unique} (id int, day date);"
        f"insert into {unique} values (1, '2024-01-01'), (2, '2024-01-02')"
    )
    assert increments(postgres.odbc, unique, "day") == [1]
    postgres.sql(f"insert into {unique} values (3, '2024-01-02'), (4, '2024-01-03')")
    assert increments(postgres.odbc, unique, "day") == [1, 2, 3]


@pytest.mark.slow
@pytest.mark.parametrize("route", ["url", "odbc"])
def test_five_gigabytes_stream_through_half_a_gigabyte(any_database, route, unique, etl):
    any_database.sql(
        f"create table {unique}_keys (id int primary key);"
        f"insert into {unique}_keys select seq from {series(any_database, 1_000_000)}"
    )
    query = f"select id, repeat('x', 5000) filler from {unique}_keys"
    with etl.start(
        "load", getattr(any_database, route), "t.orc", "--query", query, "--expect-rows", 1_000_000
    ) as load:
        _, status, usage = os.wait4(load.pid, 0)
        assert status == 0, load.stderr.read()
    assert usage.ru_maxrss < 512 * 1024
