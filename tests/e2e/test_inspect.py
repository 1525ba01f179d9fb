"""inspect, on files from Apache's C++ writer."""

import datetime
from decimal import Decimal

import pyorc

ROWS = [
    (i, None if i % 4 == 0 else f"名{i:04}", Decimal(i) / 4, datetime.date(2024, 1, 1 + i % 9))
    for i in range(1, 3001)
]


def write_orders(path):
    schema = "struct<id:int,name:string,price:decimal(9,2),day:date>"
    with path.open("wb") as file, pyorc.Writer(file, schema) as writer:
        writer.set_user_metadata(made_by=b"a test")
        writer.writerows(ROWS[:1000])
        writer.write_intermediate_footer()
        writer.writerows(ROWS[1000:])
    return path


def test_json_agrees_with_apaches_reader(beehaul, tmp_path):
    path = write_orders(tmp_path / "orders.orc")
    run = beehaul("inspect", path, "--json", "--rows", 4)
    of_type = lambda name: [record for record in run.records if record["type"] == name]  # noqa: E731
    with path.open("rb") as file:
        stripes = [
            (len(stripe), stripe.bytes_offset) for stripe in pyorc.Reader(file).iter_stripes()
        ]
    assert [(stripe["rows"], stripe["offset"]) for stripe in of_type("stripe")] == stripes
    assert [
        (column["name"], column["data_type"], column["nulls"], column["minimum"], column["maximum"])
        for column in of_type("column")
    ] == [
        ("id", "int", 0, "1", "3000"),
        ("name", "string", 750, "名0001", "名2999"),
        ("price", "decimal(9,2)", 0, "0.25", "750"),
        ("day", "date", 0, "2024-01-01", "2024-01-09"),
    ]
    assert of_type("row")[3:] == [{"type": "row", "values": ["4", None, "1.00", "2024-01-05"]}]
    assert of_type("metadata") == [{"type": "metadata", "name": "made_by", "value": "a test"}]
    assert run.result["writer"].startswith("ORC C++")
    assert (run.result["rows"], run.result["bytes"]) == (3000, path.stat().st_size)


def test_text_shows_the_first_rows(beehaul, tmp_path):
    out = beehaul("inspect", write_orders(tmp_path / "orders.orc")).out
    assert "名0005" in out
    assert "名0006" not in out
    assert "3,000 rows of 4 columns" in out


def test_files_that_cannot_be_shown_are_named(beehaul, tmp_path):
    (tmp_path / "cut.orc").write_bytes(write_orders(tmp_path / "orders.orc").read_bytes()[:200])
    (tmp_path / "text.csv").write_text("a,b\n")
    for name, code, words in [
        ("cut.orc", 4, "cut short"),
        ("text.csv", 4, "not an ORC file"),
        ("missing.orc", 12, "no such file"),
        (".", 2, "folder"),
    ]:
        error = beehaul("inspect", name, code=code).err
        assert words in error
        assert name in error
