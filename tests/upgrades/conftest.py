import lzma
import shutil
from pathlib import Path

import pytest

from canen_db import Corpus


@pytest.fixture(scope="session")
def format_1(tmp_path_factory):
    """The database that the first release wrote. No test may change it."""
    path = tmp_path_factory.mktemp("released") / "format_1.duckdb"
    path.write_bytes(lzma.decompress(Path(__file__).with_name("format_1.duckdb.xz").read_bytes()))
    return path


@pytest.fixture
def old(format_1, tmp_path):
    """The path of a copy that has not been opened yet."""
    return Path(shutil.copy(format_1, tmp_path / "old.duckdb"))


@pytest.fixture(scope="session")
def upgraded_file(format_1, tmp_path_factory):
    return Corpus(shutil.copy(format_1, tmp_path_factory.mktemp("upgraded") / "new.duckdb")).path


@pytest.fixture
def upgraded(upgraded_file, tmp_path):
    return Corpus(shutil.copy(upgraded_file, tmp_path / "upgraded.duckdb"))
