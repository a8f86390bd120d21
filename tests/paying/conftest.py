import pytest

from tests.paying.books import Books


@pytest.fixture
def books(tmp_path, cli):
    """The paper's pay, $7 and $1 a point, on SQLite."""
    return Books(tmp_path, cli)


@pytest.fixture
def any_books(tmp_path, cli, database):
    """The same on each kind of database."""
    return Books(tmp_path, cli, database=database)
