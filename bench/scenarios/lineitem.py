"""The headline: TPC-H lineitem from CSV to a local ORC file."""

from conversion import compare_conversion
from harness import Bench
from inputs import LINEITEM_SCHEMA, lineitem


def run(bench: Bench) -> None:
    for codec in ("zlib", "zstd"):
        if bench.wants(job := f"lineitem to {codec} ORC"):
            compare_conversion(bench, job, lineitem(bench), LINEITEM_SCHEMA, codec)

    if bench.wants(job := "lineitem to zlib ORC"):
        output = bench.scratch / "ours.orc"
        load = [bench.program, "load", lineitem(bench), output]
        bench.time_command(job, "beehaul, inferring types", load, output)
        one_thread = [*load, "--schema", LINEITEM_SCHEMA, "--threads", "1"]
        bench.time_command(job, "beehaul, one thread", one_thread, output)
