import gc
import signal
import threading
from contextlib import suppress

import duckdb
import pytest

from canen_db import CanenError, Corpus
from canen_db.store import sql_files
from canen_db.store.file_format import FORMAT_VERSION
from tests.making import QUICK, Loader, one, write
from tests.processes import held_by_another_process


def test_a_new_file_has_the_current_format(corpus):
    assert one(corpus, "select format_version from internal.canen_db") == FORMAT_VERSION


def test_a_file_that_is_not_ours_is_refused_and_unchanged(tmp_path):
    with duckdb.connect(tmp_path / "theirs.duckdb") as con:
        con.execute("create table tweets (text varchar)")
    for path in (
        tmp_path / "theirs.duckdb",
        write(tmp_path, "t.csv", "text\nhi"),
        write(tmp_path, "e", ""),
    ):
        before = path.read_bytes()
        with pytest.raises(CanenError, match="is not a canen-db database"):
            Corpus(path)
        assert path.read_bytes() == before


def test_a_newer_file_is_refused(corpus):
    with duckdb.connect(corpus.path) as con:
        con.execute("update internal.canen_db set format_version = format_version + 1")
    with pytest.raises(CanenError, match="newer canen-db"):
        Corpus(corpus.path)


@pytest.mark.parametrize(
    ("name", "create", "cause"),
    [
        ("a.duckdb", False, "no database"),
        ("no/a.duckdb", True, "folder"),
        ("filters.db", True, "schema"),
    ],
)
def test_a_file_that_cannot_be_made_leaves_nothing(tmp_path, name, create, cause):
    with pytest.raises(CanenError, match=cause):
        Corpus(tmp_path / name, create=create)
    assert not list(tmp_path.iterdir())


def test_a_path_may_contain_any_characters(tmp_path):
    folder = tmp_path / "it's [a] é=1 *"
    folder.mkdir()
    corpus = Corpus(folder / "my.tweets.duckdb")
    Loader(corpus)(text=["cat dog"] * 5)
    assert corpus.train(**QUICK)[0].vocab_size == 2


def test_a_held_lock_is_waited_for_and_then_explained(corpus, monkeypatch):
    with held_by_another_process(corpus.path) as holder:
        monkeypatch.setenv("CANEN_LOCK_TIMEOUT", "0.1")
        with pytest.raises(CanenError, match=f"still held by .*PID {holder.pid}"):
            corpus.sql("from models")
        monkeypatch.delenv("CANEN_LOCK_TIMEOUT")
        threading.Timer(0.2, holder.kill).start()
        assert corpus.sql("from models").is_empty()


def test_a_connection_in_this_program_is_explained(corpus, monkeypatch):
    monkeypatch.setenv("CANEN_LOCK_TIMEOUT", "0")
    with duckdb.connect(corpus.path), pytest.raises(CanenError, match="in this program"):
        corpus.add_filter("mine", "true")


def test_a_lazy_relation_survives_writes_and_unlocks_the_file_when_closed_or_deleted(topics):
    east = topics.select("all_tweets").filter("region = 'East'")
    Loader(Corpus(topics.path))(text=["new"], region=["East"])
    assert len(east.pl()) == 301
    topics.close()
    with held_by_another_process(topics.path):
        pass
    topics.select("all_tweets")
    gc.collect()
    with held_by_another_process(topics.path):
        pass


def test_a_query_cannot_change_the_file(topics):
    with pytest.raises(CanenError, match="cannot change the database"):
        topics.sql("delete from internal.tweets")


def test_a_new_version_of_a_built_in_filter_is_installed_on_opening(topics, monkeypatch):
    topics.add_filter("mine", "from cap_100")
    topics.train(["mine", "all_tweets"], regions="East", **QUICK)
    folder = sql_files.folder
    changed = folder("filters") | {"cap_100": "select * from cap(1)"}
    monkeypatch.setattr(
        sql_files, "folder", lambda name: changed if name == "filters" else folder(name)
    )
    reopened = Corpus(topics.path)
    assert one(reopened, "select count(*) = count(distinct (region, user_id)) from filters.mine")
    assert one(reopened, "select filter from models where is_current") == "all_tweets"


def test_ctrl_c_during_a_query_is_a_keyboard_interrupt(corpus):
    # A shell makes its background jobs ignore the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        corpus.sql("select sum(hash(range)) from range(100000000000)")


@pytest.mark.parametrize("keeps_reading", [True, False])
def test_ctrl_c_that_a_library_swallows_still_ends_the_work(corpus, keeps_reading):
    def read():
        with corpus._db.read() as con:
            batches = con.sql("from range(10000000)").to_arrow_reader(1000)
            with suppress(KeyboardInterrupt):
                signal.raise_signal(signal.SIGINT)
            if keeps_reading:
                batches.read_all()

    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        read()


def test_a_query_leaves_nothing_behind_for_the_next(corpus):
    corpus.sql("set global default_order = 'desc'; create table memory.t as select 1; select 1")
    corpus.sql("create temp table mine as select 1; select 1")
    assert corpus.sql("from range(2) order by 1").to_series().to_list() == [0, 1]
    assert corpus.sql("from duckdb_tables() where table_name in ('t', 'mine')").is_empty()


def test_views_are_ordered_by_their_code_and_not_by_comments_or_strings(monkeypatch):
    files = {
        "a": "create or replace view a as select main.second() from internal.b",
        "b": "-- For main.a.\ncreate or replace view internal.b as select '--', 'main.a', main.c",
        "c": "create or replace view c as select 1;\ncreate or replace macro second() as 2",
    }
    monkeypatch.setattr(sql_files, "folder", lambda _: files)
    assert sql_files.definitions("views") == [files["c"], files["b"], files["a"]]


def test_a_changed_memory_limit_applies_to_the_next_operation(corpus, monkeypatch):
    for limit in ("1.0 GiB", "2.0 GiB"):
        monkeypatch.setenv("CANEN_MEMORY_LIMIT", limit)
        assert one(corpus, "select current_setting('memory_limit')") == limit
    monkeypatch.setenv("CANEN_MEMORY_LIMIT", "lots")
    with pytest.raises(CanenError, match="not a size"):
        corpus.sql("select 1")


def test_each_database_spills_beside_itself(corpus, blank):
    for database in (corpus, Corpus(blank), corpus):
        spill = database.sql("select current_setting('temp_directory')").item()
        assert spill.startswith(f"{database.path}.tmp-")
