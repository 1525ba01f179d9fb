"""Files into HDFS, beside Hadoop's own shell: one big file at each level, and many small ones."""

import random
from collections.abc import Sequence
from pathlib import Path

from cluster import Cluster, Options, jars
from cluster.clients import TOOLS
from harness import Bench
from inputs import lineitem

TARGET = "/tmp/upload"
# What an expert would pass for small files: no renames, threads, and quick retries of `complete`.
TUNED = [
    "-Ddfs.client.block.write.locateFollowingBlock.initial.delay.ms=10",
    "-put",
    "-d",
    "-t",
    "16",
]
# A name, the level, whether AES is offered, and lineitem's scale: 3DES is too slow for all of it.
LEVELS = (
    ("authentication", "authentication", False, 1),
    ("integrity", "integrity", False, 1),
    ("privacy with AES", "privacy", True, 1),
    ("privacy with 3DES", "privacy", False, 0.1),
)


def _cluster(bench: Bench, level: str, aes: bool = False) -> Cluster:
    return bench.cluster(Options(hive="none", rpc=level, data=level, aes=aes, full_speed=True))


def _small_files(bench: Bench) -> Path:
    folder = bench.data / "small-files"
    if not (folder / "1999").exists():
        folder.mkdir(exist_ok=True)
        for n in range(2000):
            (folder / f"{n:04}").write_bytes(random.Random(n).randbytes(28_500))
    return folder


def _compare(bench: Bench, job: str, cluster: Cluster, source: Path, put: Sequence[str]) -> None:
    def clear() -> None:
        cluster.dfs("-rm", "-r", "-f", TARGET)

    login = ["--conf", cluster.conf, "--keytab", cluster.keytab]
    ours = [bench.program, "fs", "put", source, f"hdfs:{TARGET}", *login]
    bench.time_command(job, "beehaul", ours, before=clear)
    if bench.with_peers:
        theirs = jars.java(cluster.home, "hdfs", TOOLS["dfs"], *put, str(source), TARGET)
        tool = "hdfs dfs -put" + (", tuned" if put == TUNED else "")
        bench.time_command(job, tool, theirs, before=clear, env=cluster.home.environment("etl"))


def run(bench: Bench) -> None:
    if bench.wants(job := "upload 2,000 files"):
        _compare(bench, job, _cluster(bench, "authentication"), _small_files(bench), TUNED)
    for name, level, aes, scale in LEVELS:
        if bench.wants(job := f"upload lineitem at scale {scale}, {name}"):
            _compare(bench, job, _cluster(bench, level, aes), lineitem(bench, scale), ["-put"])
