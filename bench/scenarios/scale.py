"""Time and memory at ten times the size."""

from harness import Bench, remove
from inputs import LINEITEM_SCHEMA, lineitem


def run(bench: Bench) -> None:
    for scale in (1, 10):
        if bench.wants(job := f"lineitem at scale {scale}"):
            output = bench.scratch / "scaled"
            source = lineitem(bench, scale)
            load = [bench.program, "load", source, output, "--schema", LINEITEM_SCHEMA]
            bench.time_command(job, "beehaul", load, output)
            remove(output)
