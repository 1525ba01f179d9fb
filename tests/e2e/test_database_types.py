"""Every database type arrives exactly, natively and through ODBC, or is refused by name."""

import socket
import struct
from datetime import date, datetime
from decimal import Decimal
from importlib.util import find_spec
from pathlib import Path

import pytest

from prerequisites import built

ROUTES = pytest.mark.parametrize("route", ["url", "odbc"])
LONG = "中😀" * 150_000
NOON = datetime(2024, 10, 9, 12, 0, 0, 123456)


def single(number):
    return struct.unpack("f", struct.pack("f", number))[0]


# The column's type, a literal, the value, and Hive's type when it is read natively.
COMMON = [
    ("smallint", "-32768", -32768, "smallint"),
    ("int", "2147483647", 2**31 - 1, "int"),
    ("bigint", "-9223372036854775808", -(2**63), "bigint"),
    ("float4", "16777215", 16777215.0, "float"),
    ("float4", "0.1", single(0.1), "float"),
    ("float8", "0.30000000000000004", 0.1 + 0.2, "double"),
    ("decimal(17,2)", "99999999999999.99", Decimal("99999999999999.99"), "decimal(17,2)"),
    ("decimal(38,0)", "-" + "9" * 38, Decimal("-" + "9" * 38), "decimal(38,0)"),
    ("decimal(38,37)", "9." + "9" * 37, Decimal("9." + "9" * 37), "decimal(38,37)"),
    ("decimal(20,9)", "-0.00000001", Decimal("-0.00000001"), "decimal(20,9)"),
    ("decimal(9,2)", "10000", Decimal(10000), "decimal(9,2)"),
    ("decimal(2,2)", "0", Decimal(0), "decimal(2,2)"),
    ("decimal(50,1)", "1" * 49, "1" * 49 + ".0", "string"),
    ("char(3)", "'中文字'", "中文字", "char(3)"),
    ("varchar(9)", "'😀\n'", "😀\n", "varchar(9)"),
    ("varchar(9)", "''", "", "varchar(9)"),
    ("date", "'1582-10-10'", date(1582, 10, 10), "date"),
    ("time", "'23:59:58'", "23:59:58", "string"),
]
OWN = {
    "postgresql": [
        ("boolean", "true", True, "boolean"),
        ("text", "repeat('中😀', 150000)", LONG, "string"),
        ("varchar", "repeat('x', 9000)", "x" * 9000, "string"),
        ("bytea", r"'\x00ff'", b"\x00\xff", "binary"),
        ("numeric", "1e30", "1" + "0" * 30, "string"),
        ("numeric", "1e-25", "0." + "0" * 24 + "1", "string"),
        ("timestamp", f"'{NOON}'", NOON, "timestamp"),
        (
            "timestamp",
            "'1969-01-01 00:00:00.5'",
            datetime(1969, 1, 1, 0, 0, 0, 500000),
            "timestamp",
        ),
        ("timestamptz", "'2024-10-09 20:00:00.123456+08'", NOON, "timestamp"),
        ("int[]", "'{1,NULL}'", "{1,NULL}", "string"),
        ("jsonb", "'[1]'", "[1]", "string"),
    ],
    "mysql": [
        ("tinyint(1)", "127", 127, "tinyint"),
        ("tinyint(1)", "-1", -1, "tinyint"),
        ("tinyint unsigned", "255", 255, "smallint"),
        ("int unsigned", "4294967295", 2**32 - 1, "bigint"),
        ("bigint unsigned", "18446744073709551615", 2**64 - 1, "decimal(20,0)"),
        ("longtext", "repeat('中😀', 150000)", LONG, "string"),
        ("blob", "x'00ff'", b"\x00\xff", "binary"),
        ("datetime(6)", f"'{NOON}'", NOON, "timestamp"),
        ("enum('a','b')", "'b'", "b", "string"),
        ("year", "2024", 2024, "smallint"),
        ("time", "'-838:59:59'", "-838:59:59", "string"),
    ],
}


@ROUTES
def test_every_type(any_database, route, unique, fetch):
    columns = COMMON + OWN[any_database.scheme]
    kinds, literals, values, hive_types = zip(*columns, strict=True)
    any_database.sql(
        f"create table {unique} ({', '.join(f'c{i} {kind}' for i, kind in enumerate(kinds))});"
        f"insert into {unique} values ({', '.join(literals)}), ({', '.join(['null'] * len(kinds))})"
    )
    for what in (["--table", unique], ["--query", f"select * from {unique};"]):
        result, rows = fetch(getattr(any_database, route), *what)
        assert [
            (k, v) for k, v, want in zip(kinds, rows[0], values, strict=True) if v != want
        ] == []
        assert rows[1] == (None,) * len(kinds)
        if route == "url":
            assert result["schema"] == ", ".join(f"c{i} {t}" for i, t in enumerate(hive_types))


@ROUTES
def test_dates_that_do_not_exist_are_rejected_by_name(mariadb, route, unique, etl, fetch):
    mariadb.sql(
        f"set sql_mode = ''; create table {unique} (id int, day date);"
        f"insert into {unique} values (1, '0000-00-00'), (2, '2025-00-15'), (3, '2025-01-15')"
    )
    place = getattr(mariadb, route)
    error = etl("load", place, "t.orc", "--table", unique, code=4).err
    assert "column day" in error and "0000-00-00" in error and 'id is "1"' in error
    result, rows = fetch(place, "--table", unique, "--max-rejects", 2)
    assert (rows, result["rows_rejected"]) == ([(3, date(2025, 1, 15))], 2)


@ROUTES
@pytest.mark.parametrize(
    "value", ["'NaN'::numeric(5,2)", "'infinity'::date", "'-infinity'::timestamp"]
)
def test_values_that_hive_lacks_are_rejected(postgres, route, value, etl):
    query = f"select 1 id, {value} odd"
    assert (
        "column odd" in etl("load", getattr(postgres, route), "t.orc", "--query", query, code=4).err
    )


def test_a_byte_that_is_not_utf8_names_its_row_and_column(postgres, etl):
    postgres.sql(
        "create database bytes encoding 'SQL_ASCII' template template0;\n\\c bytes\n"
        r"create table t as values ('ok'), (E'\xc3')"
    )
    error = etl(
        "load", postgres.url.replace("/shop", "/bytes"), "t.orc", "--table", "t", code=4
    ).err
    assert "row 2, column column1" in error


@pytest.fixture
def mock(tmp_path):
    """The place of a table behind tests/mock_odbc."""

    def make(dbms, columns, *rows):
        lines = [dbms, "\t".join(columns), *("\t".join(row) for row in rows)]
        (tmp_path / "table").write_text("\n".join(lines) + "\n")
        return f"odbc:DRIVER={built('TEST_BUILD', 'mock_odbc.so')};DATABASE={tmp_path}/table"

    return make


def test_four_byte_lengths_in_a_block(mock, fetch):
    rows = [("7", r"\N"), (r"\N", ""), ("8", "abc")] * 3001
    place = mock("DB2/LINUXX8664", ["N,4,10,0,INTEGER", "T,12,3,0,VARCHAR"], *rows)
    assert fetch(place, "--table", "t")[1] == [(7, None), (None, ""), (8, "abc")] * 3001


def test_db2_types(mock, fetch):
    columns = {
        "D,3,9,2,DECIMAL": ("-,50", Decimal("-0.50")),
        "F,-360,34,0,DECFLOAT": (
            "1,234567890123456789012345678901234E+6000",
            "1.234567890123456789012345678901234E+6000",
        ),
        "G,-95,3,0,GRAPHIC": ("中文字", "中文字"),
        "C,-99,2147483647,0,CLOB": (LONG, LONG),
        "B,-98,2147483647,0,BLOB": ("x" * 70_000, b"x" * 70_000),
        "X,-370,0,0,XML": ("<a/>", "<a/>"),
        "O,16,1,0,BOOLEAN": ("1", True),
        "T,93,26,6,TIMESTAMP": ("2020-01-31 24:00:00", datetime(2020, 2, 1)),
        "P,93,32,12,TIMESTAMP": ("2020-01-31 24:00:00.000000000000", datetime(2020, 2, 1)),
    }
    texts, values = zip(*columns.values(), strict=True)
    place = mock("DB2/LINUXX8664", columns, texts, [r"\N"] * len(texts))
    assert fetch(place, "--table", "t")[1] == [values, (None,) * len(texts)]


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("T,93,26,6,TIMESTAMP", "9999-12-31 24:00:00"),
        ("T,12,3,0,VARCHAR", "far longer than declared"),
    ],
)
def test_db2_values_that_cannot_be_kept_stop_the_load(mock, etl, column, value):
    assert (
        " T"
        in etl("load", mock("DB2/NT64", [column], [value]), "t.orc", "--table", "t", code=4).err
    )


def test_oracle_numbers_and_dates(mock, fetch):
    columns = ["A,8,15,0,NUMBER", "B,3,38,-127,NUMBER", "C,8,15,0,BINARY_DOUBLE", "D,91,19,0,DATE"]
    digits = "12345678901234567890.123456789012345678"
    place = mock("Oracle", columns, [digits, digits, "0.1", "2024-10-09 20:00:01"])
    assert fetch(place, "--table", "t")[1] == [
        (digits, digits, 0.1, datetime(2024, 10, 9, 20, 0, 1))
    ]


def test_ibms_own_driver_reports_a_refused_connection(etl):
    driver = Path(find_spec("ibm_db").origin).parent / "clidriver/lib/libdb2.so"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        place = f"odbc:DRIVER={driver};HOSTNAME=127.0.0.1;PORT={closed.getsockname()[1]};DATABASE=S"
        error = etl("load", place, "t.orc", "--table", "t", "--user", "db2inst1", code=13).err
    assert "SQL30081N" in error and "database.unreachable" in error
