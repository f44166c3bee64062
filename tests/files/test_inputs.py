"""Folders, patterns and zip files, and names taken from paths."""

import zipfile

import pytest

from canen_db import CanenError
from tests.making import one, write

FILES = {
    "Montréal/2019/tweets_a.b_1.csv": "id,text\n1,one\n",
    "Montréal/2020/tweets_c_d_1.jsonl": '{"id": 2, "text": "two"}\n',
    "Toronto/2019/tweets_e_1.csv": "id,text\n3,three\n",
    "Toronto/2019/tweets_f_1.csv": "id,text\n",
    "README.txt": "About these files",
    "map.png": "",
    ".DS_Store": "",
    "Toronto/~$open.xlsx": "",
    "old.duckdb.tmp-0123456789ab/tweets-1.csv": "id,text\n4,staged\n",
}


@pytest.fixture
def cities(tmp_path):
    with zipfile.ZipFile(tmp_path / "cities.zip", "w") as packed:
        for name, content in FILES.items():
            packed.writestr(name, content)
        packed.extractall(tmp_path / "cities")
    (tmp_path / "cities" / "Toronto" / "back").symlink_to(tmp_path / "cities")
    return tmp_path / "cities"


@pytest.mark.parametrize("ending", ["", ".zip", "/*"])
def test_a_folder_is_loaded_and_its_skipped_files_are_listed(corpus, cities, ending, capsys):
    if ending == "/*":
        (cities / "Toronto" / "back").unlink()
    corpus.ingest(f"{cities}{ending}", region_from="{}/*/*", author_from="tweets_{}_1")
    assert corpus.sql("select text, region, user_id from tweets order by tweet_id").rows() == [
        ("one", "Montréal", "a.b"),
        ("two", "Montréal", "c_d"),
        ("three", "Toronto", "e"),
    ]
    *_, empty, others = capsys.readouterr().err.splitlines()
    assert "tweets_f_1.csv" in empty
    assert "README.txt" in others


@pytest.mark.parametrize(
    ("pattern", "region"), [("file", "tweets_e_1"), ("folder", "2019"), ("*_{}_*.csv", "e")]
)
def test_a_region_comes_from_the_path(corpus, cities, pattern, region):
    (source,) = corpus.ingest(cities / "Toronto" / "2019", region_from=pattern)
    assert source.region == one(corpus, "select region from tweets") == region


def test_a_path_that_gives_no_region_stops_the_load(corpus, cities, tmp_path):
    with pytest.raises(CanenError, match="does not match the pattern"):
        corpus.ingest(cities, region_from="city_{}")
    with pytest.raises(CanenError, match="cannot be named 'all'"):
        corpus.ingest(write(tmp_path, "all.csv", "text\na\n"), region_from="file")


def test_a_folder_with_nothing_to_read_is_an_error(corpus, tmp_path):
    (folder := tmp_path / "folder").mkdir()
    with pytest.raises(CanenError, match="No file of tweets was found"):
        corpus.ingest(folder)
    write(folder, "t.csv", "")
    with pytest.raises(CanenError, match="has no records, nor has any other"):
        corpus.ingest(folder)


def test_a_file_that_is_named_twice_is_read_once(corpus, cities):
    folder = cities / "Montréal"
    assert len(corpus.ingest(folder, folder / "2019" / ".." / "2019" / "*.csv")) == 2


def test_many_files_are_counted_separately_and_the_total_comes_first(corpus, tmp_path, capsys):
    for number in range(120):
        write(tmp_path, f"{number:03}.csv", f"id,text\n{number},own\nx,shared\n" + "y,\n" * number)
    sources = corpus.ingest(tmp_path / "*.csv")
    assert [(s.n_duplicate, s.n_rejected) for s in sources] == [(n > 0, n) for n in range(120)]
    total = "Stored 121 of 7,380 records from 120 files."
    omitted = "Not stored: 119 duplicates, 7,140 rejected records."
    assert capsys.readouterr().err.startswith(f"{total} {omitted}")
