import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from canen_db import Corpus
from tests.contents import contents
from tests.making import SMALL_STUDY, Loader, add_topic_testsets, topic_tweets, write

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Results are laid out for the terminal's width, which must not depend on where the tests run.
os.environ["COLUMNS"] = "100"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "real_data" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def blank(tmp_path_factory):
    """A new database, made once and copied for each test."""
    return Corpus(tmp_path_factory.mktemp("blank") / "blank.duckdb", quiet=True).path


@pytest.fixture
def corpus(blank, tmp_path):
    return Corpus(shutil.copy(blank, tmp_path / "test.duckdb"))


@pytest.fixture
def load(corpus):
    """Ingest tweets given as columns: load(text=["a", "b"], region="North")."""
    return Loader(corpus)


@pytest.fixture(scope="session")
def topics_file(blank, tmp_path_factory):
    corpus = Corpus(shutil.copy(blank, tmp_path_factory.mktemp("topics") / "topics.duckdb"))
    Loader(corpus)(**topic_tweets())
    return corpus.path


@pytest.fixture
def topics(topics_file, tmp_path):
    """A corpus of three regions, small enough to train on in an instant."""
    return Corpus(shutil.copy(topics_file, tmp_path / "topics.duckdb"))


@pytest.fixture(scope="session")
def rated_file(topics_file, tmp_path_factory):
    corpus = Corpus(shutil.copy(topics_file, tmp_path_factory.mktemp("rated") / "rated.duckdb"))
    add_topic_testsets(corpus, corpus.path.parent)
    return corpus.path


@pytest.fixture
def rated(rated_file, tmp_path):
    """The same corpus with two test sets of its own words, `pairs` and `words`, and no others."""
    return Corpus(shutil.copy(rated_file, tmp_path / "rated.duckdb"))


@pytest.fixture
def trained(monkeypatch):
    """The size of the selection of each model that gensim is asked for in this process."""
    from canen_db.engines import gensim_engine

    calls, engine = [], gensim_engine.train

    def counting(streamer, *rest):
        calls.append(streamer.n_tokens)
        return engine(streamer, *rest)

    monkeypatch.setattr(gensim_engine, "train", counting)
    return calls


@pytest.fixture(scope="session")
def real_data():
    if not (folder := os.environ.get("CANEN_TEST_DATA")):
        pytest.skip("CANEN_TEST_DATA does not name a folder of real data")
    return Path(folder)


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
