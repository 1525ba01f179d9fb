"""Seeded rows of every plain type, in stretches of every shape that an ORC run can take."""

import random
import struct
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
LETTERS = 'az \0"\n,中，😀'


def integers(rng, count, least, most):
    values = []
    while len(values) < count:
        bits = rng.randint(0, rng.choice([11, (most - least).bit_length()]))
        base = rng.choice([0, least, most, rng.randint(least, most) >> rng.randint(0, 60)])
        values += stretch(rng, rng.randint(1, rng.choice([14, 1200])), base, bits, least, most)
    return [min(max(value, least), most) for value in values[:count]]


def stretch(rng, length, base, bits, least, most):
    step, sign, odds = rng.getrandbits(bits), rng.choice([-1, 1]), rng.uniform(0.002, 0.06)
    following = rng.choice(
        [
            lambda last: last,
            lambda last: last + sign * step,
            lambda last: last + sign * rng.getrandbits(bits),
            lambda last: base + rng.getrandbits(bits),
            lambda last: base + rng.getrandbits(bits + 20 * (rng.random() < odds)),
            lambda last: rng.choice([least, most]),
            lambda last: base + step * rng.randrange(5),
            lambda last: last if rng.random() < 0.8 else rng.getrandbits(bits),
        ]
    )
    return [base := following(base) for _ in range(length)]


def signed(bits):
    return lambda rng, count: integers(rng, count, -(1 << bits - 1), (1 << bits - 1) - 1)


def decimals(precision, scale):
    most = 10**precision - 1
    return lambda rng, count: [Decimal(f"{n}e-{scale}") for n in integers(rng, count, -most, most)]


def reals(form):
    size = struct.calcsize(form)

    def make(rng, count):
        patterns = integers(rng, count, 0, (1 << 8 * size) - 1)
        return [struct.unpack(form, n.to_bytes(size, "little"))[0] for n in patterns]

    return make


def texts(length, distinct):
    def text(number):
        digits = str(number * 7**20)[-length:].lstrip("0")
        return "".join(LETTERS[int(digit)] for digit in digits) * (1 + 60 * (length > 30 > number))

    def make(rng, count):
        shaped = distinct < count
        numbers = (
            integers(rng, count, 0, distinct) if shaped else rng.sample(range(distinct), count)
        )
        return [text(number) for number in numbers]

    return make


def moments(rng, count):
    seconds = integers(rng, count, -12_000_000_000, 250_000_000_000)
    micros = [0, 1, 100, 999, 1000, 500_000, 999_999]
    return [EPOCH + timedelta(0, n, rng.choice(micros) if n != -1 else 0) for n in seconds]


def days(rng, count):
    return [date.fromordinal(n) for n in integers(rng, count, 1, date.max.toordinal())]


COLUMNS = [
    ("boolean", lambda rng, count: [n == 1 for n in integers(rng, count, 0, 1)]),
    ("tinyint", signed(8)),
    ("smallint", signed(16)),
    ("int", signed(32)),
    ("bigint", signed(64)),
    ("float", reals("<f")),
    ("double", reals("<d")),
    ("decimal(2,2)", decimals(2, 2)),
    ("decimal(18,3)", decimals(18, 3)),
    ("decimal(38,10)", decimals(38, 10)),
    ("string", texts(40, 300)),
    ("string", texts(25, 10**9)),
    ("char(5)", texts(5, 50)),
    ("varchar(9)", texts(9, 10**9)),
    ("date", days),
    ("timestamp", moments),
]
SCHEMA = ", ".join(f"c{i} {kind}" for i, (kind, _) in enumerate(COLUMNS))


def with_nulls(rng, values):
    cut = rng.randrange(len(values))
    is_null = rng.choice(
        [
            lambda row: False,
            lambda row: rng.random() < 0.1,
            lambda row: rng.random() < 0.99,
            lambda row: row >= cut,
            lambda row: row < cut,
        ]
    )
    return [None if is_null(row) else value for row, value in enumerate(values)]


def random_rows(seed, count):
    rng = random.Random(seed)
    return list(zip(*(with_nulls(rng, make(rng, count)) for _, make in COLUMNS), strict=True))


def field(value):
    if value is None:
        return ""
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    if isinstance(value, float):
        return f"{value:.17g}"
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat(" ")
    return format(value, "f") if isinstance(value, Decimal) else str(value)


def write_csv(path, rows):
    """With no header. NULL is an empty field, and every string is quoted."""
    path.write_bytes("".join(",".join(map(field, row)) + "\n" for row in rows).encode())
