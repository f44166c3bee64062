import os
import shutil
import stat
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

from canen_db import CanenError, Corpus
from canen_db.jobs import job_output
from canen_db.jobs.pending_models import PendingModels
from canen_db.store import compaction, disk, scratch
from tests.contents import contents, leftovers
from tests.making import QUICK, Loader, one, write


def ids(corpus, condition="true"):
    return corpus.sql(f"select model_id from models where {condition} order by 1")[:, 0].to_list()


def test_a_dropped_model_takes_its_scores_and_leaves_vectors_that_another_shares(studied):
    # all_tweets and cap_1000 in East.
    model, twin = studied.model(1), studied.model(4).wv.vectors
    assert studied.drop_model(1)["filter"].to_list() == ["all_tweets"]
    for table in (
        "similarity_scores where model_id = 1",
        "change_distances where model_a = 1",
        "change_scores where list_contains(model_ids, 1)",
    ):
        assert one(studied, f"select count(*) from internal.{table}") == 0
    assert one(studied, "select count(*) from similarity_scores") == 14
    assert (studied.model(4).wv.vectors == twin).all()
    with pytest.raises(CanenError, match="There is no model 1"):
        _ = model.wv
    studied.drop_model(4)
    assert one(studied, "select count(distinct embedding_id) from internal.vectors") == 11


def test_the_id_of_a_dropped_model_is_never_given_to_another(topics):
    topics.train(**QUICK)
    topics.drop_model(where="region != 'East'")
    assert [model.model_id for model in topics.train(seed=1, **QUICK)] == [4, 5, 6]


@pytest.mark.parametrize(
    ("model_ids", "where", "message"),
    [
        ((), None, "either by id"),
        ((1,), "true", "either by id"),
        ((1, 99), None, "no model 99"),
        ((), "seed = 5", "No model meets"),
        ((), "sead = 5", "sead"),
    ],
)
def test_a_mistaken_drop_drops_nothing(studied, model_ids, where, message):
    with pytest.raises(CanenError, match=message):
        studied.drop_model(*model_ids, where=where)
    assert len(ids(studied)) == 15


def test_pruning_spares_the_stale_models_whose_tweets_are_the_same(studied, small_study, trained):
    Loader(studied)(text=["apple pear"], region=["North"], user=["u1"])
    before, every = contents(studied.path), ids(studied)
    assert studied.prune(dry_run=True)["model_id"].to_list() == [2, 5]
    assert len(studied.drop_model(where="true", dry_run=True)) == 15
    assert contents(studied.path) == before
    assert studied.prune()["model_id"].to_list() == [2, 5]
    assert ids(studied) == ids(studied, "is_current") == [n for n in every if n not in (2, 5)]
    studied.run(small_study, workers=1)
    assert len(trained) == 1


def test_pruning_drops_the_models_and_scores_of_what_was_dropped_or_replaced(rated, tmp_path):
    for name in ("gone", "other"):
        rated.add_filter(name, "length > 4")
    rated.train(["gone", "other", "all_tweets"], region="East", **QUICK)
    rated.evaluate()
    rated.drop_filter("gone")
    rated.add_filter("other", "length > 5", replace=True)
    pairs = write(tmp_path, "pairs", "fog rain 1\nfog pear 0\nfog harp 0")
    rated.add_testset("pairs", pairs, kind="similarity", replace=True)
    assert rated.prune()["filter"].to_list() == ["gone", "other"]
    assert (ids(rated), one(rated, "select count(*) from similarity_scores")) == ([3], 0)


def test_pruning_gives_the_space_back_and_keeps_all_else(studied, whole):
    with duckdb.connect(studied.path) as con:
        con.execute("create table mine as select 42 as answer")
    studied.path.chmod(0o640)
    east = studied.select("cap_100").filter("region = 'East'")
    n_east = len(east.pl())
    studied.train(**QUICK | {"vector_size": 10_000, "seed": 1})
    size, vectors = studied.path.stat().st_size, 3 * 24 * 10_000 * 4
    studied.drop_model(where="seed = 1")
    studied.prune()
    assert studied.path.stat().st_size < size - 0.8 * vectors
    assert contents(studied.path) == whole
    assert (one(studied, "from mine"), len(east.pl())) == (42, n_east)
    assert os.name != "posix" or stat.S_IMODE(studied.path.stat().st_mode) == 0o640
    assert leftovers(studied.path) == []


@pytest.mark.skipif(os.name != "posix", reason="replaces a file that is open")
def test_a_writer_that_opened_the_file_before_it_was_replaced_cannot_write_there(topics, tmp_path):
    with topics.path.open("rb") as old:
        topics.prune()
        late = write(tmp_path, "late.duckdb", old.read())
    with pytest.raises(duckdb.Error, match="not a valid DuckDB"):
        duckdb.connect(late)
    (backup := tmp_path / "backup.duckdb").hardlink_to(topics.path)
    topics.prune()
    assert one(Corpus(backup), "select count(*) from tweets") == 900


def test_a_file_that_is_replaced_while_it_is_being_opened_is_opened_again(topics, monkeypatch):
    explained, copies = disk.explain_if_full, [shutil.copy(topics.path, f"{topics.path}.copy")]

    @contextmanager
    def replacing_after_the_first_attach(folder):
        with explained(folder):
            yield
        if copies:
            Path(copies.pop()).replace(topics.path)

    monkeypatch.setattr(disk, "explain_if_full", replacing_after_the_first_attach)
    topics.add_filter("kept", "true")
    assert "kept" in topics.list_filters()["filter"]


def test_a_second_compaction_at_the_same_time_is_refused(topics):
    first = scratch.try_lock(topics.path.with_name(f"{topics.path.name}.compacting"))
    with first, pytest.raises(CanenError, match="Another program is compacting"):
        compaction.compact(topics._db)


def test_pruning_keeps_a_finished_model_that_a_run_still_waits_for(topics, trained, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(job_output, "store", interrupt)
        with pytest.raises(KeyboardInterrupt):
            topics.train(region="East", **QUICK)
    shelf = PendingModels(topics._db)
    wanted = shelf.finished()
    write(shelf.folder, "unwanted.arrow", "")
    topics.prune()
    assert shelf.finished() == wanted
    assert len(topics.train(region="East", **QUICK)) == len(trained) == 1
