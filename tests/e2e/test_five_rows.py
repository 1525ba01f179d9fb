"""The README's first job, on each kind of cluster, as Hive's own JDBC driver reads it."""

import pytest

from prerequisites import PROJECT, built
from program import Program

PEOPLE = PROJECT / "examples/people.csv"
FIVE_ROWS = [line.split(",") for line in PEOPLE.read_text().splitlines()[1:]]


def assert_healthy_and_closed(cluster, path):
    report = cluster.fsck(path, "-files", "-openforwrite")
    assert "is HEALTHY" in report and "OPENFORWRITE" not in report


@pytest.mark.parametrize("flags", [[], ["--schema", "id int, name string, age int"]])
def test_a_file_on_hdfs_under_an_external_table(beehaul, any_hive, unique, flags):
    folder = f"/user/etl/{unique}"
    beehaul.on(any_hive)("load", PEOPLE, f"hdfs:{folder}/output.orc", *flags)
    create = (
        f"create external table {unique}(id int, name string, age int) "
        f"stored as orc location '{folder}'"
    )
    select = f"select * from {unique}"
    shown = beehaul.on(any_hive)("sql", create, select, "--hive-url", any_hive.hive_url).out
    assert [line.split("\t") for line in shown.splitlines()][-5:] == FIVE_ROWS
    assert any_hive.sql(select) == FIVE_ROWS
    assert_healthy_and_closed(any_hive, folder)


def test_a_table_in_one_step(beehaul, any_hive, unique):
    shown = beehaul.on(any_hive)("load", PEOPLE, f"hive:{unique}").out
    assert "CREATE EXTERNAL TABLE" in shown
    assert any_hive.sql(f"select * from {unique}") == FIVE_ROWS
    [[file]] = any_hive.sql(f"select input__file__name from {unique} limit 1")
    assert_healthy_and_closed(any_hive, file)


def test_the_library_example(hive4, unique, tmp_path):
    example = Program([built("TEST_BUILD", "five_rows")], tmp_path)
    assert example(f"hive:{unique}", hive4.conf, hive4.keytab).out == "5 rows written\n"
    assert hive4.sql(f"select * from {unique}") == FIVE_ROWS
