"""Files from our writer, as Apache's C++ reader sees them."""

import random
from datetime import UTC, datetime
from decimal import Decimal

import pyarrow.orc
import pyorc
import pytest
from pyorc.predicates import PredicateColumn

from random_table import COLUMNS, SCHEMA, random_rows, write_csv

CODECS = ["zlib", "zstd", "snappy", "lz4", "none"]
STRIDE = 1001  # Not a multiple of eight, so that row groups start inside a byte of flags.


@pytest.fixture
def load(beehaul, tmp_path):
    """load(schema, rows, *flags) gives the path of the ORC file."""

    def run(schema, rows, *flags, name="out.orc", **options):
        write_csv(tmp_path / "in.csv", rows)
        text = ["--no-header", "--delimiter", ","]
        beehaul("load", "in.csv", name, "--schema", schema, *text, *flags, **options)
        return tmp_path / name

    return run


@pytest.fixture
def opened(request):
    def reader(path, **options):
        file = path.open("rb")
        request.addfinalizer(file.close)
        return pyorc.Reader(file, **options)

    return reader


def comparable(rows):
    """NaN equals NaN, the two zeros differ, and char is padded."""

    def cell(value, kind):
        if isinstance(value, float):
            return repr(value)
        return value.ljust(5) if kind == "char(5)" and value is not None else value

    return [[cell(v, kind) for v, (kind, _) in zip(row, COLUMNS, strict=True)] for row in rows]


def check_seed(load, opened, seed):
    rows = random_rows(seed, 7000)
    flags = ["--codec", CODECS[seed % 5], "--index-stride", STRIDE, "--buffer-size", "4k"]
    flags += ["--stripe-size", "150k"] if seed % 2 else []
    path = load(SCHEMA, rows, *flags, "--threads", 1)
    many = load(SCHEMA, rows, *flags, "--threads", 7, name="many.orc")
    assert many.read_bytes() == path.read_bytes()

    expected = comparable(rows)
    reader = opened(path)
    assert reader.compression.name.lower() == CODECS[seed % 5]
    assert comparable(reader) == expected
    for start in range(0, len(rows), STRIDE):
        reader = opened(path)  # Seeking backwards from a row group of NULLs can crash this reader.
        reader.seek(start)
        assert comparable(reader.read(20)) == expected[start : start + 20]


@pytest.mark.parametrize("seed", range(5))
def test_random_rows_read_back_equal_from_any_row_group(load, opened, seed):
    check_seed(load, opened, seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5, 35))
def test_more_random_rows(load, opened, seed):
    check_seed(load, opened, seed)


def test_statistics_are_true_at_file_and_stripe_level(load, opened):
    rng = random.Random(1)
    rows = [
        (rng.randint(-(10**9), 10**9), Decimal(rng.randint(-999, 999)) / 100, f"k{rng.random()}")
        for _ in range(5000)
    ]
    rows[4321], rows[12] = (None, None, "k"), (0, Decimal(0), None)
    flags = ["--stripe-size", "40k", "--index-stride", 1000]
    reader = opened(load("n int, d decimal(5,2), s string", rows, *flags))
    assert reader.num_of_stripes > 1
    parts = [(reader, rows)]
    parts += [(s, rows[s.row_offset : s.row_offset + len(s)]) for s in reader.iter_stripes()]
    for part, its_rows in parts:
        for column in range(3):
            values = [row[column] for row in its_rows if row[column] is not None]
            found = part[column + 1].statistics
            assert (found["minimum"], found["maximum"]) == (min(values), max(values))
            assert found["number_of_values"] == len(values)
            assert found["has_null"] == (len(values) < len(its_rows))
            assert column == 2 or found["sum"] == sum(values)


@pytest.mark.parametrize(
    ("kind", "make", "literal"),
    [
        ("bigint", lambda n: n * 1_000_003 - 10**9, {"type_kind": pyorc.TypeKind.LONG}),
        ("double", lambda n: n / 8, {"type_kind": pyorc.TypeKind.DOUBLE}),
        ("string", lambda n: f"clé {n}" * (n % 4 + 1), {"type_kind": pyorc.TypeKind.STRING}),
        (
            "decimal(12,3)",
            lambda n: Decimal(n) / 10,
            {"type_kind": pyorc.TypeKind.DECIMAL, "precision": 12, "scale": 3},
        ),
    ],
)
def test_bloom_filters_keep_every_match_and_skip_most_groups(load, opened, kind, make, literal):
    values = [make(n) for n in random.Random(2).sample(range(10_000), 10_000)]
    flags = ["--bloom", "c", "--index-stride", 1000, "--codec", "zstd"]
    path = load(f"c {kind}", [(v,) for v in values], *flags)
    rows_read = 0
    for wanted in values[::250]:
        found = list(opened(path, predicate=PredicateColumn(name="c", **literal) == wanted))
        assert (wanted,) in found
        rows_read += len(found)
    assert rows_read < 40 * 2500


def test_nested_types_survive_a_copy(beehaul, tmp_path, opened):
    rng = random.Random(3)

    def maybe(value):
        return None if rng.random() < 0.2 else value

    def some(make):
        return maybe([maybe(make()) for _ in range(rng.randrange(4))])

    rows = [
        (
            maybe((maybe(rng.random() < 0.5), some(lambda: f"w{rng.randrange(9)}"))),
            maybe({key: some(lambda: rng.randbytes(3)) for key in range(rng.randrange(3))}),
            rng.choice([row, f"row {row}"]),
        )
        for row in range(3500)
    ]
    schema = (
        "struct<s:struct<b:boolean,l:array<string>>,m:map<int,array<binary>>,"
        "u:uniontype<int,string>>"
    )
    with (tmp_path / "in.orc").open("wb") as file, pyorc.Writer(file, schema) as writer:
        writer.writerows(rows)
    beehaul("load", "in.orc", "out.orc", "--index-stride", STRIDE)
    reader = opened(tmp_path / "out.orc")
    assert str(reader.schema) == schema
    assert list(reader) == rows
    reader.seek(2 * STRIDE)
    assert list(reader) == rows[2 * STRIDE :]


def test_wide_characters_and_large_texts_are_intact(load):
    rows = [("中文字", "😀", "长" * 350_000), ("中", "", "x")]
    table = pyarrow.orc.read_table(load("a char(3), b varchar(1), c string", rows))
    assert table.to_pydict() == {"a": ["中文字", "中  "], "b": ["😀", ""], "c": [rows[0][2], "x"]}


def test_decimals_never_pass_through_a_double(load, opened):
    rows = [(Decimal("99999999999999.99"), Decimal("9" * 38)), (None, Decimal("-" + "9" * 38))]
    assert list(opened(load("a decimal(17,2), b decimal(38,0)", rows))) == rows


def test_the_file_does_not_depend_on_the_writers_zone(load):
    rows = [(datetime(2024, 10, 9, 20),), (datetime(1988, 4, 17, 2, 30),)]
    utc = load("t timestamp", rows, env={"TZ": "UTC"})
    china = load("t timestamp", rows, env={"TZ": "Asia/Shanghai"}, name="china.orc")
    assert china.read_bytes() == utc.read_bytes()
    assert pyarrow.orc.read_table(china)["t"].to_pylist() == [row[0] for row in rows]


def test_a_time_that_orc_would_shift_is_rejected(beehaul, tmp_path, opened):
    (tmp_path / "in.csv").write_text("t\n1969-01-01 00:00:00.5\n1969-12-31 23:59:59.5\n")
    command = ["load", "in.csv", "out.orc", "--schema", "t timestamp"]
    refused = beehaul(*command, code=4)
    assert "a second late" in refused.err
    assert "1969-12-31 23:59:59.5" in refused.err
    assert not (tmp_path / "out.orc").exists()

    assert beehaul(*command, "--max-rejects", 1, "--json").result["rows_rejected"] == 1
    assert list(opened(tmp_path / "out.orc")) == [(datetime(1969, 1, 1, 0, 0, 0, 500_000, UTC),)]


@pytest.mark.parametrize(
    "flags",
    [
        ["--buffer-size", "1k"],
        ["--buffer-size", "8m"],
        ["--stripe-size", "0"],
        ["--index-stride", "10"],
        ["--index-stride", "4294977296"],
        ["--index-stride", "0", "--bloom", "n"],
        ["--bloom", "absent"],
        ["--bloom", "t"],
        ["--codec", "lzo"],
    ],
)
def test_bad_settings_are_refused(load, flags):
    assert not load("n int, t timestamp", [(1, None)], *flags, code=2).exists()
