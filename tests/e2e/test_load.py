"""`load` into local files: matching columns, rejects, partitions, and what the user is told."""

import json
import signal
import stat
import time
from decimal import Decimal

import pyarrow.dataset
import pyarrow.orc
import pytest

PEOPLE = "id,name,age\n1,zhangsan,20\n2,lisi,25\n"
SCHEMA = "id int, name string, age int"


@pytest.fixture
def people(tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    return "people.csv"


def rows(path):
    table = pyarrow.dataset.dataset(path, format="orc", partitioning="hive").to_table()
    return [tuple(row.values()) for row in table.to_pylist()]


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_loads_one_file_and_reports_it(beehaul, people, tmp_path):
    result = beehaul("load", people, "p.orc", "--json").result
    wanted = {"type": "result", "status": "ok", "exit_code": 0, "files": 1}
    wanted |= {"rows_read": 2, "rows_written": 2, "rows_rejected": 0}
    assert result.items() >= wanted.items()
    assert result["schema"] == "id bigint, name string, age bigint"
    assert rows(tmp_path / "p.orc") == [(1, "zhangsan", 20), (2, "lisi", 25)]
    assert names(tmp_path) == ["p.orc", "people.csv"]


def test_dry_run_shows_rows_and_changes_nothing(beehaul, people, tmp_path):
    shown = beehaul("load", people, "out", "--dry-run").out
    assert "id bigint" in shown and "zhangsan" in shown
    assert names(tmp_path) == ["people.csv"]


@pytest.mark.parametrize("source", ["late.csv", "-"])
def test_a_late_row_widens_the_inferred_types(beehaul, tmp_path, source):
    text = "a,b\n" + "".join(f"{n},{n}\n" for n in range(1_500_000)) + "000010,12.50\n"
    (tmp_path / "late.csv").write_text(text)
    beehaul("load", source, "late.orc", stdin=text if source == "-" else "")
    table = pyarrow.orc.read_table(tmp_path / "late.orc")
    assert table.num_rows == 1_500_001
    assert table.slice(1_500_000).to_pylist() == [{"a": "000010", "b": Decimal("12.50")}]


def test_columns_match_by_name_in_any_case_and_order(beehaul, tmp_path):
    beehaul(
        "load",
        "-",
        "p.orc",
        "--schema",
        "ID int, `first name` string",
        stdin="First Name,id\nAnn,1\n",
    )
    assert pyarrow.orc.read_table(tmp_path / "p.orc").to_pylist() == [
        {"id": 1, "first name": "Ann"}
    ]


def test_columns_without_names_match_by_position(beehaul, tmp_path):
    beehaul("load", "-", "p.orc", "--no-header", "--schema", SCHEMA, stdin="1,Ann,30\n")
    assert rows(tmp_path / "p.orc") == [(1, "Ann", 30)]


def test_mismatched_columns_are_listed_with_the_ways_out(beehaul, people, tmp_path):
    load = ("load", people, "p.orc", "--schema", "id int, city string, name string")
    error = beehaul(*load, code=4).err
    for word in ("city", "age", "--missing-columns", "--new-columns", "Nothing was written."):
        assert word in error
    beehaul(*load, "--missing-columns", "null", "--new-columns", "add")
    assert rows(tmp_path / "p.orc")[0] == (1, None, "zhangsan", 20)


def test_columns_picks_and_orders(beehaul, people, tmp_path):
    beehaul("load", people, "p.orc", "--columns", "AGE, id")
    assert rows(tmp_path / "p.orc") == [(20, 1), (25, 2)]
    assert "nope" in beehaul("load", people, "q.orc", "--columns", "nope", code=2).err


def test_a_bad_value_names_file_line_and_column(beehaul, tmp_path):
    (tmp_path / "in.csv").write_text('id,name,age\n1,"a\nb",20\n2,c,3000000000\n')
    run = beehaul("load", "in.csv", "p.orc", "--schema", SCHEMA, "--json", code=4)
    assert "in.csv, line 4, column age" in run.err and "3000000000" in run.err
    assert run.result["status"] == "error" and run.result["exit_code"] == 4
    assert names(tmp_path) == ["in.csv"]


def test_rejects_are_kept_as_they_were_and_load_again(beehaul, tmp_path):
    bad = ["x,2024-01-01 00:00:00\r\n", '3,"1969-12-31 23:59:59.5"\r\n']
    (tmp_path / "in.csv").write_bytes("".join(["id,at\r\n", "1,\r\n", *bad]).encode())
    (tmp_path / "bad.csv").write_text("from yesterday")
    load = ("load", "in.csv", "p.orc", "--schema", "id int, at timestamp", "--rejects", "bad.csv")
    beehaul(*load, "--max-rejects", 1, code=4)
    result = beehaul(*load, "--max-rejects", 2, "--json").result
    assert (result["rows_read"], result["rows_written"], result["rows_rejected"]) == (3, 1, 2)
    assert (tmp_path / "bad.csv").read_bytes().decode() == "id,at\r\n" + "".join(bad)
    assert (tmp_path / "bad.csv.1").read_text() == "from yesterday"
    reasons = (tmp_path / "bad.csv.reasons").read_text().splitlines()
    assert "line 3, column id" in reasons[0] and "line 4, column at" in reasons[1]
    for name in ("bad.csv", "bad.csv.reasons"):
        assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600
    again = beehaul("load", "bad.csv", "again.orc", "--schema", "id string, at string", "--json")
    assert again.result["rows_written"] == 2


def test_short_and_empty_deliveries_are_refused(beehaul, people, tmp_path):
    assert "3 were expected" in beehaul("load", people, "p.orc", "--expect-rows", 3, code=4).err
    assert "--allow-empty" in beehaul("load", "-", "p.orc", stdin="id,name\n", code=4).err
    beehaul("load", "-", "p.orc", "--schema", SCHEMA, code=4)
    assert names(tmp_path) == ["people.csv"]
    beehaul("load", "-", "p.orc", "--schema", SCHEMA, "--allow-empty")
    assert pyarrow.orc.read_table(tmp_path / "p.orc").schema.names == ["id", "name", "age"]


def test_partitions_are_fixed_or_taken_from_the_data(beehaul, people, tmp_path):
    beehaul("load", people, "out", "--partition", "dt=2026-03-01", "--partition", "age", "--verify")
    assert names(tmp_path / "out/dt=2026-03-01") == ["age=20", "age=25"]
    assert rows(tmp_path / "out") == [
        (1, "zhangsan", "2026-03-01", 20),
        (2, "lisi", "2026-03-01", 25),
    ]


def test_five_thousand_unsorted_partitions_get_one_file_each(beehaul, tmp_path):
    text = "id,note,k\n" + "".join(f"{n},note {n},{n * 7919 % 5000}\n" for n in range(600_000))
    result = beehaul(
        "load", "-", "out", "--partition", "k", "--memory", "32M", "--json", stdin=text
    ).result
    assert (result["files"], result["partitions"], result["rows_written"]) == (5000, 5000, 600_000)
    assert rows(tmp_path / "out/k=0") == [(n, f"note {n}") for n in range(0, 600_000, 5000)]


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_removes_the_staging(beehaul, tmp_path, stop, code):
    with beehaul.start("load", "-", "out", "--schema", "id int", "--json") as process:
        process.stdin.write(b"id\n" + b"1234567\n" * 3_000_000)
        process.stdin.flush()
        while not names(tmp_path):
            time.sleep(0.01)
        process.send_signal(stop)
        assert process.wait() == code
        assert json.loads(process.stdout.read())["exit_code"] == code
    assert names(tmp_path) == []
