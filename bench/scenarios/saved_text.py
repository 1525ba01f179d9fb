"""CSV as people save it: compressed, fully quoted, or in GB18030."""

import csv
import gzip
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import peers
from conversion import compare_conversion
from harness import Bench
from inputs import LINEITEM_SCHEMA, lineitem

# A quarter of scale 1 keeps the peers' runs short.
SCALE = 0.25
IN_CHINESE = {
    "DELIVER IN PERSON": "当面交付",
    "COLLECT COD": "货到付款",
    "TAKE BACK RETURN": "退货取回",
    "NONE": "无",
    "TRUCK": "卡车",
    "carefully": "仔细地",
    "furiously": "猛烈地",
    "packages": "包裹",
    "accounts": "账户",
}


def _gzip(source: Path, target: Path) -> None:
    with source.open("rb") as plain, gzip.open(target, "wb", compresslevel=6) as packed:
        shutil.copyfileobj(plain, packed)


def _quote_all(source: Path, target: Path) -> None:
    with source.open(newline="") as plain, target.open("w", newline="") as quoted:
        csv.writer(quoted, quoting=csv.QUOTE_ALL).writerows(csv.reader(plain))


def _gb18030(source: Path, target: Path) -> None:
    text = source.read_text()
    for english, chinese in IN_CHINESE.items():
        text = text.replace(english, chinese)
    target.write_text(text, encoding="gb18030")


def _saved(bench: Bench, ending: str, save: Callable[[Path, Path], None]) -> Path:
    path = bench.data / f"lineitem-{SCALE}-{ending}"
    if not path.exists():
        save(lineitem(bench, SCALE), bench.scratch / path.name)
        (bench.scratch / path.name).rename(path)
    return path


def _compare_encoded(bench: Bench, job: str, source: Path) -> None:
    """ClickHouse reads no other encoding than UTF-8, so pyarrow is the one peer."""
    ours, theirs = bench.scratch / "ours.orc", bench.scratch / "theirs.orc"
    flags = ["--schema", LINEITEM_SCHEMA, "--encoding", "GB18030"]
    bench.time_command(job, "beehaul", [bench.program, "load", source, ours, *flags], ours)
    if not bench.with_peers:
        return
    command = peers.command("pyarrow", source, theirs, LINEITEM_SCHEMA, "zlib")
    bench.time_command(job, "pyarrow", command, theirs, times_itself=True)
    if peers.orc_digest(theirs, LINEITEM_SCHEMA) != peers.orc_digest(ours, LINEITEM_SCHEMA):
        sys.exit(f"{job}: beehaul and pyarrow wrote different rows")


def run(bench: Bench) -> None:
    if bench.wants(job := "plain CSV"):
        compare_conversion(bench, job, lineitem(bench, SCALE), LINEITEM_SCHEMA)
    if bench.wants(job := "gzip CSV"):
        compare_conversion(bench, job, _saved(bench, "packed.csv.gz", _gzip), LINEITEM_SCHEMA)
    if bench.wants(job := "fully quoted CSV"):
        compare_conversion(bench, job, _saved(bench, "quoted.csv", _quote_all), LINEITEM_SCHEMA)
    if bench.wants(job := "GB18030 CSV"):
        _compare_encoded(bench, job, _saved(bench, "gb18030.csv", _gb18030))
