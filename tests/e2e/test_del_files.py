"""Files in the style of Db2's EXPORT, against what Python's own parsers make of them."""

import csv
import datetime
from decimal import Decimal

import pytest

from orc_files import read_orc_rows

READ_AS = {
    "int": int,
    "string": str,
    "double": float,
    "decimal(30,5)": Decimal,
    "date": lambda text: datetime.datetime.strptime(text, "%Y%m%d").date(),
    "timestamp": lambda text: datetime.datetime.strptime(text + "Z", "%Y-%m-%d-%H.%M.%S.%f%z"),
}
FILES = [
    ("derby_db2ttypes", "&%", ["date", "string", "timestamp"]),
    ("derby_position_info", ',"', None),
    ("ibm_customers_double", ',"', ["int", *["string"] * 5, *["double"] * 5]),
    ("ibm_flights_real_excerpt", ',"', [*["int"] * 5, *["string"] * 3, *["double"] * 11]),
    (
        "ibm_gosales_decimal_excerpt",
        ',"',
        ["int", "string", "int", "string", "string", "decimal(30,5)"],
    ),
    ("ibm_xmldata_xds", ',"', ["int", "string"]),
]


@pytest.mark.parametrize(("name", "marks", "types"), FILES)
def test_an_export_loads_with_its_values(beehaul, tmp_path, shared_data, name, marks, types):
    path = shared_data / f"db2-del/{name}.del"
    with path.open(newline="") as file:
        records = list(csv.reader(file, delimiter=marks[0], quotechar=marks[1]))
    types = types or ["string"] * len(records[0])
    schema = ", ".join(f"c{i} {kind}" for i, kind in enumerate(types))
    beehaul(
        "load", path, "out.orc", "--schema", schema, "--delimiter", marks[0], "--quote", marks[1]
    )

    # Python's reader cannot tell "" from nothing.
    loaded = [
        [None if value == "" else value for value in row]
        for row in read_orc_rows(tmp_path / "out.orc")
    ]
    assert loaded == [
        [READ_AS[kind](text) if text else None for kind, text in zip(types, record, strict=True)]
        for record in records
    ]
