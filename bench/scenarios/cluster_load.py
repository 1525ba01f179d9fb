"""Loads onto a Kerberized cluster that shares this machine's cores."""

from cluster import Options, jars
from cluster.clients import TOOLS
from harness import PROJECT, Bench
from inputs import LINEITEM_SCHEMA, lineitem

KIND = Options(full_speed=True)


def _five_rows(bench: Bench, job: str) -> None:
    cluster, people = bench.cluster(KIND), PROJECT / "examples/people.csv"
    login = ["--conf", cluster.conf, "--keytab", cluster.keytab]

    def clear() -> None:
        cluster.dfs("-rm", "-r", "-f", "/tmp/five")
        cluster.dfs("-mkdir", "/tmp/five")

    target = "hdfs:/tmp/five/people.orc"
    bench.time_command(
        job, "beehaul", [bench.program, "load", people, target, *login], before=clear
    )
    library = [bench.build / "five_rows", target, cluster.conf, cluster.keytab]
    bench.time_command(job, "beehaul library", library, before=clear)
    if bench.with_peers:
        put = jars.java(cluster.home, "hdfs", TOOLS["dfs"], "-put", str(people), "/tmp/five")
        env = cluster.home.environment("etl")
        bench.time_command(job, "hdfs dfs -put", put, before=clear, env=env)


def _into_table(bench: Bench, job: str) -> None:
    cluster, source = bench.cluster(KIND), lineitem(bench)

    def empty_table() -> None:
        cluster.sql(
            "drop table if exists lineitem",
            f"create external table lineitem ({LINEITEM_SCHEMA}) stored as orc "
            "tblproperties ('external.table.purge'='true')",
        )

    def totals() -> list[list[str]]:
        return cluster.sql("select count(l_comment), sum(l_extendedprice) from lineitem")

    def through_hive() -> None:
        cluster.dfs("-put", "-f", source, "/tmp/lineitem_text")
        cluster.sql("insert overwrite table lineitem select * from lineitem_text")

    login = ["--conf", cluster.conf, "--keytab", cluster.keytab]
    load = [bench.program, "load", source, "hive:lineitem", *login]
    bench.time_command(job, "beehaul", load, before=empty_table)
    if not bench.with_peers:
        return
    expected = totals()
    cluster.dfs("-mkdir", "/tmp/lineitem_text")
    # Hive's fastest CSV reader, which keeps the comments' quotes; OpenCSVSerde is slower.
    cluster.sql(
        f"create external table lineitem_text ({LINEITEM_SCHEMA}) row format delimited "
        "fields terminated by ',' location '/tmp/lineitem_text' "
        "tblproperties ('skip.header.line.count'='1', "
        "'serialization.last.column.takes.rest'='true')"
    )
    bench.time_call(job, "hdfs dfs -put, INSERT OVERWRITE", through_hive, before=empty_table)
    if totals() != expected:
        raise SystemExit(f"{job}: beehaul and Hive loaded different rows")


def run(bench: Bench) -> None:
    if bench.wants(job := "five rows to HDFS"):
        _five_rows(bench, job)
    if bench.wants(job := "lineitem into a Hive table"):
        _into_table(bench, job)
