"""The test clusters themselves work, so that a failure elsewhere is the program's."""


def test_hadoops_own_clients_write_and_hive_reads(any_hive, unique, tmp_path):
    (tmp_path / "rows").write_text("1\x01one\n2\x01\\N\n")
    any_hive.dfs("-mkdir", f"/tmp/{unique}")
    any_hive.dfs("-chmod", "777", f"/tmp/{unique}")
    any_hive.dfs("-put", tmp_path / "rows", f"/tmp/{unique}")
    assert "is HEALTHY" in any_hive.fsck(f"/tmp/{unique}")
    assert any_hive.sql(
        f"create external table {unique}(id int, name string) location '/tmp/{unique}'",
        f"select * from {unique}",
    ) == [["1", "one"], ["2", "NULL"]]
