"""The library's Writer takes streams from pyarrow, and Apache's reader gives the values back."""

import ctypes
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.orc
import pytest

from prerequisites import built

MOMENTS = [datetime(1960, 1, 1, 0, 0, 1, 500000), datetime(2024, 10, 9, 20)]
COLUMNS = [
    (pa.null(), [None, None]),
    (pa.bool_(), [True, False]),
    (pa.int8(), [-128, 127]),
    (pa.uint8(), [0, 255]),
    (pa.int16(), [-32768, 1]),
    (pa.uint16(), [0, 65535]),
    (pa.int32(), [-(2**31), 1]),
    (pa.uint32(), [0, 2**32 - 1]),
    (pa.int64(), [-(2**63), 2**63 - 1]),
    (pa.uint64(), [0, 2**64 - 1]),
    (pa.float32(), [0.5, float("inf")]),
    (pa.float64(), [0.1, -1e300]),
    (pa.decimal64(9, 2), [Decimal("-12.50"), Decimal("0.01")]),
    (pa.decimal128(17, 2), [Decimal("99999999999999.99"), Decimal("-0.01")]),
    (pa.decimal128(38, 0), [Decimal("9" * 38), Decimal(-1)]),
    (pa.string(), ["中文", ""]),
    (pa.large_string(), ["a", "b"]),
    (pa.string_view(), ["short", "longer than twelve bytes"]),
    (pa.binary(), [b"\xff\x00", b""]),
    (pa.binary(2), [b"ab", b"cd"]),
    (pa.date32(), [date(1, 1, 1), date(9999, 12, 31)]),
    (pa.date64(), [date(1969, 12, 31), date(2024, 2, 29)]),
    (pa.timestamp("ms"), MOMENTS),
    (pa.timestamp("us"), MOMENTS),
    (pa.timestamp("ns"), MOMENTS),
    (pa.dictionary(pa.int8(), pa.string()), ["x", "y"]),
    (pa.list_(pa.int32()), [[1, None], []]),
    (pa.large_list(pa.string()), [["a"], ["b", "c"]]),
    (pa.list_(pa.int32(), 2), [[1, 2], [3, 4]]),
    (pa.map_(pa.string(), pa.int64()), [[("k", 1), ("l", None)], []]),
    (
        pa.struct({"a": pa.int32(), "b": pa.list_(pa.bool_())}),
        [{"a": 1, "b": [True]}, {"a": None, "b": None}],
    ),
]


@pytest.fixture
def write(tmp_path):
    """Gives the rows read back, or the error's text."""
    call = ctypes.CDLL(str(built("TEST_BUILD", "write_arrow.so"))).WriteArrow
    call.restype = ctypes.c_char_p

    def run(table, schema=""):
        stream = (ctypes.c_void_p * 5)()
        table.to_reader(max_chunksize=700)._export_to_c(ctypes.addressof(stream))
        error = call(stream, schema.encode(), bytes(tmp_path / "t.orc")).decode()
        return error or pyarrow.orc.read_table(tmp_path / "t.orc").to_pylist()

    return run


def test_every_type_with_nulls_and_offsets(write):
    table = pa.table(
        {f"c{i}": pa.array([*values, None] * 500, kind) for i, (kind, values) in enumerate(COLUMNS)}
    )
    assert write(table.slice(5)) == table.slice(5).to_pylist()


def test_columns_match_by_name_and_convert_exactly(write):
    schema = "id int, price decimal(5,2)"
    error = write(pa.table({"price": ["1.5", "2"], "id": [1, 2**40]}), schema)
    assert "row 2, column id" in error
    assert write(pa.table({"price": ["1.5"], "ID": [1]}), schema) == [
        {"id": 1, "price": Decimal("1.50")}
    ]


def test_a_type_that_hive_lacks_is_refused_by_name(write):
    assert "elapsed" in write(pa.table({"elapsed": pa.array([1], pa.duration("s"))}))
