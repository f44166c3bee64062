"""A report replaces an earlier report's files only if they are unedited."""

import polars as pl
import pytest

from canen_db import CanenError
from canen_db.files import output
from tests.making import write


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    """Drawing takes most of the time, and a figure's file is treated like any other."""
    monkeypatch.setattr("canen_db.present.report.figures.lay_out", lambda *_: [])


@pytest.fixture
def paper(corpus, tmp_path):
    corpus.ingest(pl.DataFrame({"text": ["cat"]}))
    corpus.add_filter("mine", "length > 0")
    corpus.report(for_paper=tmp_path / "paper")
    return tmp_path / "paper"


def files_in(folder):
    return {
        path.name: path.read_bytes()
        for path in folder.iterdir()
        if path.suffix != ".duckdb" and path.is_file()
    }


@pytest.mark.parametrize("name", ["regions.tex", "own_filters.tex", "contents.txt", "../test.html"])
def test_an_edited_file_is_neither_replaced_nor_deleted_unasked(corpus, paper, name):
    edited = write(paper, name, (paper / name).read_bytes() + b"% mine")
    corpus.ingest(pl.DataFrame({"text": ["dog"]}))
    corpus.drop_filter("mine")
    before = files_in(paper), files_in(paper.parent)
    with pytest.raises(CanenError, match=rf"{edited.name}.*replace=True"):
        corpus.report(for_paper=paper)
    assert (files_in(paper), files_in(paper.parent)) == before
    corpus.report(for_paper=paper, replace=True)
    assert not edited.exists() or b"% mine" not in edited.read_bytes()


def test_an_edit_stays_while_its_results_are_the_same_and_the_rest_is_renewed(corpus, paper):
    edited = write(paper, "testsets.tex", "mine")
    for n_tweets in (2, 3):
        corpus.ingest(pl.DataFrame({"text": [f"tweet {n_tweets}"]}))
        corpus.report(for_paper=paper)
        assert pl.read_csv(paper / "regions.csv")["n_tweets"].to_list() == [n_tweets]
    assert edited.read_text() == "mine"
    corpus.drop_testset("simlex999")
    with pytest.raises(CanenError, match=r"testsets\.tex"):
        corpus.report(for_paper=paper)


def test_a_report_that_was_stopped_half_way_can_be_written_again(corpus, paper, monkeypatch):
    written = output.written

    def stopping(path):
        if path.name == "regions.tex":
            raise KeyboardInterrupt
        return written(path)

    corpus.ingest(pl.DataFrame({"text": ["dog"]}))
    with monkeypatch.context() as patch:
        patch.setattr(output, "written", stopping)
        with pytest.raises(KeyboardInterrupt):
            corpus.report(for_paper=paper)
    corpus.ingest(pl.DataFrame({"text": ["eel"]}))
    corpus.report(for_paper=paper)
    assert pl.read_csv(paper / "regions.csv")["n_tweets"].to_list() == [3]


def test_the_first_releases_files_have_no_digests_and_are_never_lost(corpus, paper):
    (paper / ".canen-report.json").unlink()
    corpus.drop_filter("mine")
    with pytest.raises(CanenError, match=r"contents\.txt, own_filters\.csv, own_filters\.tex\."):
        corpus.report(for_paper=paper)
    page = '<meta name="generator" content="canen-db 0.1.0.dev0"> and my edits'
    write(paper.parent, "test.html", page)
    corpus.report()
    assert (paper.parent / "test-earlier-1.html").read_text() == page
