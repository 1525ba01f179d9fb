"""Reads a local ORC file with one Hive release's own reader. Needs no cluster."""

import os
import subprocess
from pathlib import Path

from cluster import jars
from cluster.home import ClusterError

READERS = {
    "hive1.2": "1.2.2",
    "hive2.1": "2.1.1",
    "hive2.3": "2.3.10",
    "hive3": "3.1.3",
    "hive4": "4.0.1",
}


def class_path(reader: str) -> str:
    """Fetches and compiles what is missing."""
    version = READERS[reader]
    folder = jars.fetch(f"read-orc-{version}", "read-orc", f"-Dhive={version}")
    # Hive before 2.3 refuses to start on a Hadoop that calls itself 3.
    resources = ["quiet", "hadoop2"] if reader in ("hive1.2", "hive2.1") else ["quiet"]
    parts = [
        jars.compiled("ReadOrc", folder),
        *(jars.HERE / "java" / name for name in resources),
        folder / f"hive-exec-{version}.jar",
        folder / "*",
    ]
    return ":".join(map(str, parts))


def read_orc(reader: str, file: Path, where: str | None = None, zone: str = "UTC") -> str:
    """The file's rows as tab-separated lines, in Hive's spelling.

    `where` is COLUMN=VALUE. It is pushed down and nothing is filtered afterwards, so the result
    is every row group that the reader kept: a matching row missing here is missing from a query.
    """
    if file.name.startswith(("_", ".")):
        raise ClusterError("Hive skips files whose names start with _ or .")
    command = [jars.java8(), *jars.QUICK_START, "-cp", class_path(reader), "ReadOrc", file]
    done = subprocess.run(
        [*map(str, command), *([where] if where else [])],
        env={**os.environ, "LC_ALL": "C.UTF-8", "TZ": zone},
        capture_output=True,
    )
    if done.returncode:
        raise ClusterError(f"{reader} cannot read {file}: {done.stderr.decode()}")
    return done.stdout.decode()
