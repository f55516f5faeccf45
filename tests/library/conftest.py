import pytest

from skillkit import Library
from tests.library.helpers import git, record, skill


@pytest.fixture
def empty(tmp_path):
    return Library(tmp_path / "library")


@pytest.fixture
def library(empty):
    record(empty, None, skill())
    return empty


@pytest.fixture
def remote(library, tmp_path):
    """Gives the library a bare remote."""
    git(tmp_path, "init", "--bare", "-b", "main", "remote.git")
    git(library.root, "remote", "add", "origin", tmp_path / "remote.git")
    git(library.root, "push", "-u", "origin", "main")
    return tmp_path / "remote.git"
