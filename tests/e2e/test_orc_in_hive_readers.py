"""Files from our writer, as the readers of Hive 1.2 to 4 see them, with filters pushed down."""

import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest

from cluster.read_orc import READERS
from program import Program
from random_table import field, integers, write_csv

STRIDE = 1000
SCHEMA = (
    "id int, name string, price decimal(20,3), part decimal(2,2), day date, moment timestamp, "
    "ratio double, wild bigint, flag boolean, small tinyint, early string, code char(4), "
    "shuffled int, tag string"
)
NAMES = [column.split()[0] for column in SCHEMA.split(", ")]
START = datetime(2024, 8, 29, 4)


def make_rows():
    """Sorted columns, so that one row group holds each value, beside ones that strain the runs."""
    rng, count = random.Random(1), 5 * STRIDE
    wild = integers(rng, count, -(2**63), 2**63 - 1)
    small = integers(rng, count, -128, 127)
    shuffled = rng.sample(range(count), count)
    rows = [
        [
            n,
            f"名{n // 10:04}",
            Decimal(n - 1) / 1000,
            Decimal(n % 99 + 1) / 100,
            date(1990, 1, 1) + timedelta(n),
            START + timedelta(hours=n // STRIDE * 1000, seconds=n % STRIDE * 60),
            n + 0.5,
            wild[n],
            None if n % 7 == 0 else n % 3 == 0,
            small[n],
            f"only {n}" if n < 1500 else None,
            f"c{n // STRIDE}",
            shuffled[n],
            f"tag {shuffled[n]}",
        ]
        for n in range(count)
    ]
    rows[0][5] = datetime(1969, 1, 1, 0, 0, 0, 500_000)
    rows[1][5] = datetime(1988, 4, 17, 2, 30)
    rows[-1][2] = Decimal("123.12")
    rows[3500][1], rows[3501][1] = "名0399，", "名0399😀"
    return rows


ROWS = make_rows()


def spelled(value):
    if value is None or isinstance(value, bool):
        return {None: "NULL", True: "true", False: "false"}[value]
    return value if isinstance(value, str) else field(value)


def plain(line):
    """Releases differ in the zeros and the padding that they print."""
    return [
        cell.rstrip("0").rstrip(".") if "." in cell else cell.rstrip() for cell in line.split("\t")
    ]


def lines_of(rows):
    return [plain("\t".join(map(spelled, row))) for row in rows]


@pytest.fixture(scope="module")
def make_file(program_path, tmp_path_factory):
    def make(*flags, rows=ROWS):
        folder = tmp_path_factory.mktemp("orc")
        write_csv(folder / "in.csv", rows)
        load = ["load", "in.csv", "out.orc", "--no-header", "--schema", SCHEMA]
        Program([program_path], folder)(*load, *flags)
        return folder / "out.orc"

    return make


@pytest.fixture(scope="module")
def indexed(make_file):
    return make_file("--index-stride", STRIDE, "--bloom", "shuffled,tag,name,price,day,ratio")


@pytest.fixture
def found(read_orc):
    return lambda *args, **options: list(map(plain, read_orc(*args, **options).splitlines()))


def filter_on(column, row):
    return f"{column}={spelled(ROWS[row][NAMES.index(column)])}"


def group_of(row):
    start = row // STRIDE * STRIDE
    return lines_of(ROWS[start : start + STRIDE])


@pytest.mark.parametrize("reader", READERS)
def test_every_value_reads_back(found, indexed, reader):
    assert found(reader, indexed) == lines_of(ROWS)


@pytest.mark.parametrize("reader", READERS)
def test_a_groups_first_time_is_found_east_of_greenwich(found, indexed, reader):
    where = "moment=2024-10-09 20:00:00"
    assert where == filter_on("moment", STRIDE)
    assert found(reader, indexed, where, "Asia/Shanghai") == group_of(STRIDE)


@pytest.mark.slow
@pytest.mark.parametrize("reader", READERS)
def test_filters_keep_exactly_the_group_that_matches(found, indexed, reader):
    rows = {"id": 4999, "name": 3500, "price": 2000, "day": 2999, "ratio": 1000}
    for column, row in rows.items():
        assert found(reader, indexed, filter_on(column, row)) == group_of(row), column
    last = 3 * STRIDE - 1
    assert found(reader, indexed, filter_on("moment", last), "America/Los_Angeles") == group_of(
        last
    )


@pytest.mark.slow
@pytest.mark.parametrize("reader", READERS)
def test_a_time_that_the_readers_zone_skipped_is_found(found, indexed, reader):
    rows = found(reader, indexed, filter_on("moment", 1), "Asia/Shanghai")
    assert [row[0] for row in rows] == [str(n) for n in range(STRIDE)]
    # Earlier releases cannot hold a time that summer time left out.
    shown = "02:30:00" if reader in ("hive3", "hive4") else ":30:00"
    assert rows[1][5].endswith(shown)


@pytest.mark.slow
@pytest.mark.parametrize("reader", READERS)
def test_bloom_filters_skip_groups_and_lose_no_row(found, indexed, reader):
    for column in ("shuffled", "tag"):
        rows = found(reader, indexed, filter_on(column, 2500))
        assert lines_of(ROWS)[2500] in rows
        assert len(rows) < len(ROWS)


@pytest.mark.slow
@pytest.mark.parametrize("reader", READERS)
def test_zero_in_a_decimal_with_no_whole_digits(found, make_file, reader):
    rows = [[*row[:3], part, *row[4:]] for row, part in zip(ROWS, ["0.00", "0.01"], strict=False)]
    # Hive 1.2 counts the 0 before the point as a digit too many, whoever wrote the file.
    zero = "NULL" if reader == "hive1.2" else "0"
    assert [row[3] for row in found(reader, make_file(rows=rows))] == [zero, "0.01"]


@pytest.mark.slow
@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("codec", ["none", "snappy"])
def test_seeking_across_small_stripes_and_chunks(found, make_file, reader, codec):
    sizes = ["--stripe-size", "60k", "--buffer-size", "4k", "--index-stride", STRIDE]
    file = make_file("--codec", codec, *sizes)
    assert found(reader, file, filter_on("id", 3000)) == group_of(3000)


@pytest.mark.slow
@pytest.mark.parametrize(("reader", "codec"), [("hive2.3", "lz4"), ("hive4", "zstd")])
def test_newer_codecs(found, make_file, reader, codec):
    file = make_file("--codec", codec, "--bloom", "tag", "--index-stride", STRIDE)
    assert found(reader, file) == lines_of(ROWS)
    assert found(reader, file, filter_on("tag", 2500)) == group_of(2500)


@pytest.mark.parametrize("reader", READERS)
def test_one_row_with_the_defaults(found, make_file, reader):
    assert found(reader, make_file(rows=ROWS[:1])) == lines_of(ROWS[:1])
