"""Real PostgreSQL and MariaDB servers on loopback, each with a database shop and a user etl."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from pathlib import Path

PASSWORD = "s3cret-word"
# Neither server runs as root.
OWNER = "nobody" if os.geteuid() == 0 else None


class Server(ABC):
    scheme: str
    odbc_driver: str

    def __init__(self) -> None:
        self.root = Path(tempfile.mkdtemp(prefix=f"beehaul-{self.scheme}-"))
        if OWNER:
            shutil.chown(self.root, OWNER)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"{self.scheme}://etl@127.0.0.1:{self.port}/shop"
        self.odbc_attributes = {
            "Driver": self.odbc_driver,
            "Server": "127.0.0.1",
            "Servername": "127.0.0.1",
            "Port": self.port,
            "Database": "shop",
            "UID": "etl",
        }
        self.odbc = "odbc:" + ";".join(f"{k}={v}" for k, v in self.odbc_attributes.items())

    @abstractmethod
    def client(self) -> list[str]:
        """Runs standard input as the administrator, and prints tab-separated rows."""

    def sql(self, statements: str) -> list[list[str]]:
        done = subprocess.run(self.client(), input=statements.encode(), capture_output=True)
        if done.returncode:
            raise RuntimeError(done.stderr.decode())
        return [line.split("\t") for line in done.stdout.decode().splitlines()]

    def data_source(self, name: str) -> str:
        """A section of odbc.ini that logs in by itself."""
        settings = self.odbc_attributes | {"Username": "etl", "Password": PASSWORD}
        return f"[{name}]\n" + "".join(f"{key} = {value}\n" for key, value in settings.items())

    def stop(self) -> None:
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()
        shutil.rmtree(self.root)

    def _start(self, prepare: list[str], serve: list[str]) -> None:
        log = self.root / "log"
        with log.open("w") as out:
            subprocess.run(prepare, stdout=out, stderr=out, user=OWNER, cwd=self.root, check=True)
            self._process = subprocess.Popen(
                serve, stdout=out, stderr=out, user=OWNER, cwd=self.root
            )
        while subprocess.run(self.client(), input=b"select 1", capture_output=True).returncode:
            if self._process.poll() is not None:
                raise RuntimeError(log.read_text())
            time.sleep(0.1)


class Postgres(Server):
    scheme, odbc_driver = "postgresql", "PostgreSQL Unicode"

    def __init__(self) -> None:
        super().__init__()
        self.tools = max(Path("/usr/lib/postgresql").glob("*/bin"))
        self._database = "postgres"
        self._start(
            f"{self.tools}/initdb -N -U admin -E UTF8 --no-locale --auth-local=trust "
            "--auth-host=scram-sha-256 data".split(),
            f"{self.tools}/postgres -D data -F -p {self.port} -h 127.0.0.1 -k {self.root}".split(),
        )
        self.sql(
            f"create user etl password '{PASSWORD}' in role pg_read_all_data; create database shop"
        )
        self._database = "shop"

    def client(self) -> list[str]:
        flags = f"-XqAt -v ON_ERROR_STOP=1 -h {self.root} -p {self.port} -U admin {self._database}"
        return [f"{self.tools}/psql", "-F", "\t", *flags.split()]


class MariaDb(Server):
    scheme, odbc_driver = "mysql", "MariaDB Unicode"

    def __init__(self) -> None:
        super().__init__()
        common = f"--no-defaults --datadir={self.root}/data --innodb-flush-log-at-trx-commit=0"
        self._database = "mysql"
        self._start(
            f"mariadb-install-db {common} --skip-test-db "
            "--auth-root-authentication-method=normal".split(),
            f"/usr/sbin/mariadbd {common} --port={self.port} --bind-address=127.0.0.1 "
            f"--socket={self.root}/socket --skip-name-resolve --innodb-buffer-pool-size=2G".split(),
        )
        self.sql(
            "create database shop character set utf8mb4;"
            f"create user etl identified by '{PASSWORD}';"
            "grant select, lock tables on shop.* to etl; grant process on *.* to etl"
        )
        self._database = "shop"

    def client(self) -> list[str]:
        flags = f"-NBn --local-infile --default-character-set=utf8mb4 -u root -S {self.root}/socket"
        return ["mariadb", "--no-defaults", *flags.split(), self._database]
