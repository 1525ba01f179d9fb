"""Apache's example files, against the rows that Apache's own reader prints for them."""

import ctypes
import gzip
import json
import re
from decimal import Decimal

EXACT_JSON = json.JSONDecoder(parse_float=Decimal, strict=False)
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[^\[\]{}:,]+')


def leaves(value):
    """The plain values and field names of a nested value, in order, as Hive prints them."""
    if isinstance(value, list):
        return [leaf for item in value for leaf in leaves(item)]
    if not isinstance(value, dict):
        return [value]
    if list(value) in (["key", "value"], ["tag", "value"]):
        return leaves(list(value.values()))
    return leaves([list(item) for item in value.items()])


def matches(kind, text, expected):
    if text is None or expected is None:
        return text is expected
    if "<" in kind:
        found = [EXACT_JSON.decode(token) for token in TOKEN.findall(text)]
        return found == leaves(expected)
    if kind == "binary":
        return text == bytes(expected).hex()
    if kind == "boolean":
        return text == json.dumps(expected)
    if kind == "timestamp":
        return text == expected.rstrip("0").rstrip(".")
    if kind.startswith("char"):
        return text == expected.rstrip(" ")
    if isinstance(expected, str):
        return text == expected
    if kind == "float":  # Apache prints 7 digits of a float, and 14 of a double
        return Decimal(f"{ctypes.c_float(float(text)).value:.7g}") == expected
    if kind == "double":
        return Decimal(f"{float(text):.14g}") == expected
    if kind == "decimal(38,18)" and expected.as_tuple().exponent == -6:
        # A decimal of no stated precision, which Apache cuts to six places.
        return Decimal(text[:-12]) == expected
    return Decimal(text) == expected


def test_every_example_reads_to_its_expected_rows(beehaul, shared_data):
    files = sorted((shared_data / "orc-examples").glob("*.orc"))
    assert len(files) == 27
    for file in files:
        records = beehaul("inspect", file, "--rows", 10**9, "--json", env={"TZ": "UTC"}).records
        columns = [record for record in records if record["type"] == "column"]
        rows = [record["values"] for record in records if record["type"] == "row"]
        lines = gzip.decompress((file.parent / f"expected/{file.stem}.jsn.gz").read_bytes())
        assert len(rows) == len(lines.splitlines()) == records[-1]["rows"], file.name
        for number, (row, line) in enumerate(zip(rows, lines.splitlines(), strict=True)):
            expected = EXACT_JSON.decode(line.decode())
            if not isinstance(expected, dict):
                expected = {"_col0": expected}
            assert list(expected) == [column["name"] for column in columns]
            for column, text, value in zip(columns, row, expected.values(), strict=True):
                assert matches(column["data_type"], text, value), (
                    file.name,
                    number,
                    column["name"],
                    text,
                    value,
                )
