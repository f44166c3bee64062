import shutil

import pytest

from canen_db import Corpus
from tests.speakers import HOW, tweets


@pytest.fixture(scope="session")
def spoken_file(blank, tmp_path_factory):
    corpus = Corpus(shutil.copy(blank, tmp_path_factory.mktemp("spoken") / "spoken.duckdb"))
    corpus.ingest(tweets())
    corpus.discover("North", **HOW)
    return corpus.path


@pytest.fixture
def spoken(spoken_file, tmp_path):
    """The speakers' tweets, after a discovery with North as the focus."""
    return Corpus(shutil.copy(spoken_file, tmp_path / "spoken.duckdb"))
