"""Database servers for the tests, and the program logged in to them."""

import pyarrow.orc
import pytest

import databases
from program import Program


@pytest.fixture(scope="session")
def postgres():
    server = databases.Postgres()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def mariadb():
    server = databases.MariaDb()
    yield server
    server.stop()


@pytest.fixture(params=["postgres", "mariadb"])
def any_database(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def etl(program_path, tmp_path):
    """The program, with the databases' password in its variable."""
    return Program([program_path], tmp_path, {"BEEHAUL_PASSWORD": databases.PASSWORD})


@pytest.fixture
def fetch(etl, tmp_path):
    """fetch(place, *flags) loads one ORC file; gives the JSON result and the rows as tuples."""

    def run(place, *flags):
        (tmp_path / "fetched.orc").unlink(missing_ok=True)
        result = etl("load", place, "fetched.orc", "--json", *flags).result
        table = pyarrow.orc.read_table(tmp_path / "fetched.orc")
        return result, [tuple(row.values()) for row in table.to_pylist()]

    return run
