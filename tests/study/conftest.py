import shutil

import pytest

from canen_db import Corpus
from tests.contents import contents
from tests.making import SMALL_STUDY, write


@pytest.fixture(scope="session")
def small_study(tmp_path_factory):
    return write(tmp_path_factory.mktemp("study"), "small.toml", SMALL_STUDY)


@pytest.fixture(scope="session")
def studied_file(rated_file, small_study, tmp_path_factory):
    path = shutil.copy(rated_file, tmp_path_factory.mktemp("studied") / "studied.duckdb")
    Corpus(path, quiet=True).run(small_study, workers=1)
    return path


@pytest.fixture
def studied(studied_file, tmp_path):
    """The rated corpus, after the small study."""
    return Corpus(shutil.copy(studied_file, tmp_path / "studied.duckdb"))


@pytest.fixture(scope="session")
def whole(studied_file):
    """The rows that the small study gives when nothing goes wrong."""
    return contents(studied_file)
