import functools
import gzip
import hashlib
import http.server
import re
import threading

import pytest

from canen_db import CanenError
from canen_db.evaluate import fetch, testset_files
from tests.making import one, workbook, write

PAIRS = [("Tiger", "cat", 7.35), ("car", "wheel", 5.0), ("null", "no", 0.5)]
SIMILARITY = [
    "Tiger\tcat\t7.35\ncar\twheel\t5\nnull\tno\t.5",
    "# A comment\nTiger cat 7.35\n\ncar  wheel  5.0\nnull no 0.50\n",
    "\ufeffWord 1,Word 2,Human (mean)\r\nTiger,cat,7.35\r\ncar,wheel,5\r\nnull,no,0.5\r\n",
    "My ratings 2020;;\nw1;w2;r\nTiger;cat;7,35\n;;\ncar;wheel;5\nnull;no;0,5",
    "Tiger cat 7,35\ncar wheel 5,0\nnull no 0,5",
    "Tiger, cat, 7.35\ncar, wheel, 5\nnull, no, 0.5\n\n",
    ',a,b,score\n0,Tiger,cat,"7,35"\n1,car,wheel,5\n2,null,no,0.5',
    "Tiger-n cat-n 7.35\ncar-n wheel-v 5\nnull-j no-n 0.5",
    "w1\tw2\tPOS\tconc\tSimLex999\nTiger\tcat\tN\t1\t7.35\ncar\twheel\tN\t2\t5\nnull\tno\tA\t3\t0.5",
]


@pytest.mark.parametrize("text", SIMILARITY)
def test_every_layout_of_a_similarity_set_gives_the_same_pairs(tmp_path, text):
    items, _ = testset_files.read(write(tmp_path, "set.txt", text), "similarity")
    assert [(item.word, item.other_word, item.gold) for item in items] == PAIRS


@pytest.mark.parametrize(
    "text",
    ["chalet  N  1\nought  V  0", "chalet_nn\t1\nought_vb\t0", "word,class\nchalet,1\nought,0"],
)
def test_every_layout_of_a_change_set_gives_the_same_words(tmp_path, text):
    items, _ = testset_files.read(write(tmp_path, "set.txt", text), "change")
    assert [(item.word, item.gold) for item in items] == [("chalet", 1), ("ought", 0)]


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("similarity", "", "not a similarity test set"),
        ("similarity", "a 1\nb 0", "not a similarity test set"),
        ("similarity", "a b 1\nc d high\ne f 2", "Line 2"),
        ("similarity", "a b n/a\nc d 1\ne f 2", "Line 1"),
        ("similarity", "w1,w2,score\na,b,\nc,d,1\ne,f,2", "Line 2"),
        ("similarity", "a,b,7,35\nc,d,1,5", "2 columns of numbers"),
        ("similarity", "a b 1\nc d 1", "same value"),
        ("change", "tiger cat 7\ncar wheel 5", "2 columns of words"),
        ("change", "run N 1\nrun V 0", "'run' 2 times"),
        ("change", "run N 1\nRun V 0", "'run' 2 times"),
        ("change", "run 1\nwalk 2\nhop 2", "classes 1, 2"),
        ("change", "run 1\nwalk 0\nhop 11", "classes 0, 1, 11"),
        ("similarity", "run N 1\nwalk V 0", "kind='change'"),
        ("analogy", "a b 1", "no kind of test set 'analogy'"),
    ],
)
def test_a_file_that_is_not_surely_a_test_set_is_refused(corpus, tmp_path, kind, text, cause):
    with pytest.raises(CanenError, match=cause):
        corpus.add_testset("mine", write(tmp_path, "set.txt", text), kind=kind)


def test_a_set_may_be_a_workbook_but_not_cut_off(tmp_path):
    book = workbook([["My ratings"], [], ["Word 1", "Word 2", "Score"], *PAIRS])
    items, _ = testset_files.read(write(tmp_path, "set.xlsx", book), "similarity")
    assert [(item.word, item.other_word, item.gold) for item in items] == PAIRS
    cut = gzip.compress(SIMILARITY[0].encode(), 0)[:-10]
    with pytest.raises(CanenError, match="cut off"):
        testset_files.read(write(tmp_path, "set.txt.gz", cut), "similarity")


@pytest.mark.parametrize(
    ("file", "n_headers", "gold_column"),
    [
        ("EN-MEN-TR-3k.txt", 0, 2),
        ("EN-WS-353-REL.txt", 0, 2),
        ("EN-WS-353-SIM.txt", 0, 2),
        ("MEN_dataset_lemma_form_full", 0, 2),
        ("SimLex-999.txt", 1, 3),
        ("combined.csv", 1, 2),
        ("semeval2020-english-binary.txt", 0, 1),
        ("semeval2020-english-graded.txt", 0, 1),
    ],
)
def test_the_published_files_give_every_line(real_data, file, n_headers, gold_column):
    path = real_data / "testsets" / file
    lines = [re.split(r"[\s,]", line) for line in path.read_text().splitlines()[n_headers:]]
    n_words = min(gold_column, 2)
    expected = [
        ([re.split("[-_]", word)[0] for word in cells[:n_words]], float(cells[gold_column]))
        for cells in lines
    ]
    items, _ = testset_files.read(path, "similarity" if n_words == 2 else "change")
    assert [([item.word, item.other_word][:n_words], item.gold) for item in items] == expected


def test_a_hashtag_is_a_word_and_not_a_comment(tmp_path):
    items, _ = testset_files.read(write(tmp_path, "t", "# a note 1\n#tag 1\nword 0"), "change")
    assert [item.word for item in items] == ["#tag", "word"]


def test_the_sets_in_gensim_are_there_from_the_start(corpus):
    assert corpus.list_testsets().select("name", "n_items").rows() == [
        ("simlex999", 999),
        ("wordsim353", 353),
    ]


def test_a_set_is_replaced_only_when_asked(corpus, tmp_path):
    corpus.add_testset("mine", write(tmp_path, "a", SIMILARITY[0]), kind="similarity")
    corpus.add_testset("mine", write(tmp_path, "b", SIMILARITY[1]), kind="similarity")
    with pytest.raises(CanenError, match="replace=True"):
        corpus.add_testset("mine", write(tmp_path, "c", "a b 1\nc d 2"), kind="similarity")
    corpus.add_testset("mine", tmp_path / "c", kind="similarity", replace=True)
    assert one(corpus, "select count(*) from testset_items where testset = 'mine'") == 2


def test_means_count_each_rated_pair_through_one_set(corpus, tmp_path):
    whole = corpus.sql(
        "select word, other_word, gold from testset_items where testset = 'wordsim353'"
    )

    def counted_after(name, pairs):
        pairs.write_csv(tmp_path / name)
        corpus.add_testset(name, tmp_path / name, kind="similarity")
        return set(corpus.list_testsets().filter("in_mean")["name"]) - {"simlex999"}

    assert counted_after("copy", whole.reverse()) == {"wordsim353"}
    assert counted_after("half", whole[:203]) == {"wordsim353", "half"}
    assert counted_after("other_half", whole[101:]) == {"half", "other_half"}


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A local server in place of the real address, with one small set on it."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    server = http.server.HTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    checksum = hashlib.sha256(write(tmp_path, "men.txt", SIMILARITY[0]).read_bytes()).hexdigest()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(fetch, "ADDRESS", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setattr(fetch, "FILES", {"men": ("men.txt", checksum)})
    yield server
    server.shutdown()
    server.server_close()


def test_fetch_adds_a_set_only_if_its_checksum_is_right(corpus, tmp_path, mirror):
    write(tmp_path, "men.txt", SIMILARITY[1])
    with pytest.raises(CanenError, match="checksum"):
        corpus.fetch_testsets()
    write(tmp_path, "men.txt", SIMILARITY[0])
    corpus.fetch_testsets()
    assert one(corpus, "select n_items from testsets where name = 'men'") == 3


def test_fetch_says_what_to_do_when_offline(corpus, mirror):
    mirror.shutdown()
    mirror.server_close()
    with pytest.raises(CanenError, match=r"(?s)offline.*add_testset\('men', 'men.txt'"):
        corpus.fetch_testsets()


def test_fetch_does_not_blame_the_checksum_for_a_bad_proxy_setting(corpus, monkeypatch):
    def fail(*_, **__):
        raise ValueError("Unable to determine SOCKS version from socks://proxy")

    monkeypatch.setattr("pooch.retrieve", fail)
    with pytest.raises(CanenError, match="Could not download"):
        corpus.fetch_testsets()


def test_the_checksums_are_those_of_the_real_files(real_data):
    for file, checksum in fetch.FILES.values():
        assert hashlib.sha256((real_data / "testsets" / file).read_bytes()).hexdigest() == checksum
