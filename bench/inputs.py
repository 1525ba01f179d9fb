"""Generates the CSV inputs, once each."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import Bench
from peers import clickhouse_query

LINEITEM_SCHEMA = (
    "l_orderkey bigint, l_partkey bigint, l_suppkey bigint, l_linenumber int, "
    "l_quantity decimal(15,2), l_extendedprice decimal(15,2), l_discount decimal(15,2), "
    "l_tax decimal(15,2), l_returnflag string, l_linestatus string, l_shipdate date, "
    "l_commitdate date, l_receiptdate date, l_shipinstruct string, l_shipmode string, "
    "l_comment string"
)


def lineitem(bench: Bench, scale: float = 1) -> Path:
    """TPC-H's largest table, with a header: 6,001,215 rows and 766 MB at scale 1."""
    path = bench.data / f"lineitem-{scale}.csv"
    if not path.exists():
        flags = ["-s", str(scale), "--tables", "lineitem", "--output-dir", str(bench.scratch)]
        subprocess.run(["tpchgen-cli", "csv", *flags], check=True, capture_output=True)
        (bench.scratch / "lineitem.csv").rename(path)
    return path


@dataclass
class Shape:
    """Rows made by ClickHouse expressions, in which R is a new random number for each column."""

    name: str
    rows: int
    columns: list[tuple[str, str]]  # Hive type, expression
    has_nulls: bool = False

    @property
    def schema(self) -> str:
        return ", ".join(f"c{i} {kind}" for i, (kind, _) in enumerate(self.columns))

    def csv(self, bench: Bench) -> Path:
        path = bench.data / f"{self.name.replace(' ', '-')}-{self.rows}.csv"
        if not path.exists():
            values = ", ".join(
                f"{expression.replace('R', f'sipHash64(number, {i})')} AS c{i}"
                for i, (_, expression) in enumerate(self.columns)
            )
            partial = bench.scratch / path.name
            clickhouse_query(
                f"INSERT INTO FUNCTION file('{partial}', CSVWithNames) SELECT {values} "
                f"FROM numbers({self.rows}) SETTINGS format_csv_null_representation = ''"
            )
            partial.rename(path)
        return path


_WORD = "['alpha', 'bravo', 'charlie', 'delta', 'echo', 'foxtrot', 'golf'][R % 7 + 1]"
_HAN = (
    "arrayStringConcat(arrayMap(i -> char(229 + sipHash64(R, i) % 3, 128 + sipHash64(R, i) % 23,"
    " 128 + sipHash64(R, i) % 41), range(100 + R % 200)))"
)
_MIXED = [
    ("int", "R % 100000"),
    ("string", _WORD),
    ("decimal(9,2)", "toDecimal64(R % 99999, 2) / 100"),
]
_DIGITS = f"concat(R % {9 * 10**17} + {10**17}, R % 90 + 10, '.', intHash64(R) % {10**18})"

SHAPES = [
    Shape("500 columns", 60_000, (_MIXED * 167)[:500]),
    Shape("3 columns", 10_000_000, [("int", "number"), ("string", _WORD), ("int", "R % 80")]),
    Shape("long Chinese text", 300_000, [("bigint", "number"), ("string", _HAN)]),
    Shape(
        "mostly NULLs",
        3_000_000,
        [("bigint", "number")]
        + [(kind, f"if(intHash64(R) % 20 = 0, {value}, NULL)") for kind, value in _MIXED * 13],
        has_nulls=True,
    ),
    Shape("random doubles", 1_500_000, [("double", "R / 1e16")] * 8),
    Shape(
        "timestamps",
        2_000_000,
        [("timestamp", "fromUnixTimestamp64Micro(toInt64(1.7e15 + R % 30000000000000), 'UTC')")]
        * 4,
    ),
    Shape("38-digit decimals", 1_200_000, [("decimal(38,18)", _DIGITS)] * 4),
    Shape("UUIDs", 2_500_000, [("string", "toString(reinterpretAsUUID(MD5(toString(R))))")] * 2),
    Shape("sorted keys", 8_000_000, [("bigint", f"intDiv(number * 7, {n})") for n in (1, 20, 900)]),
    Shape(
        "quoted line breaks",
        3_000_000,
        [
            ("bigint", "number"),
            ("string", f"concat({_WORD}, '\\n\"', toString(R), '\", and\\n', {_WORD})"),
        ],
    ),
]
