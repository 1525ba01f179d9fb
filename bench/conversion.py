"""The comparison that most scenarios make: CSV to one ORC file."""

import sys
from collections.abc import Sequence
from pathlib import Path

import peers
from harness import Bench


def compare_conversion(
    bench: Bench,
    job: str,
    source: Path,
    schema: str,
    codec: str = "zlib",
    nullable: bool = False,
    flags: Sequence[str] = (),
) -> None:
    """Times beehaul and each peer, and stops if their files do not hold the same rows."""
    ours, theirs = bench.scratch / "ours.orc", bench.scratch / "theirs.orc"
    load = [bench.program, "load", source, ours, "--schema", schema, "--codec", codec, *flags]
    bench.time_command(job, "beehaul", load, ours)
    if not bench.with_peers:
        return
    expected = peers.orc_digest(ours, schema)
    for tool in peers.CONVERTERS:
        command = peers.command(tool, source, theirs, schema, codec, "nullable" if nullable else "")
        bench.time_command(job, tool, command, theirs, times_itself=True)
        if peers.orc_digest(theirs, schema) != expected:
            sys.exit(f"{job}: beehaul and {tool} wrote different rows")
