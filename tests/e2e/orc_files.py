"""ORC files, written and read by Apache's C++ library."""

import pyorc


def write_orc(path, rows, schema, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file, pyorc.Writer(file, schema, **options) as writer:
        writer.writerows(rows)
    return path


def read_orc_rows(path):
    with path.open("rb") as file:
        return list(pyorc.Reader(file))
