import gzip

import pytest

from canen_db import CanenError
from canen_db.files import limits
from tests.making import QUICK, TOPICS, canen, counts, json_lines, one, write

PARAGRAPHS = ['"Pears, plums" and figs.', "See also", "RT @ann &amp; #1\tis text", "See also"]


def stored(corpus):
    return corpus.sql("select text from documents order by source_id, position, document_key")[
        "text"
    ].to_list()


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.txt", "\n".join(PARAGRAPHS), {}),
        ("a.txt", "\ufeff\r\n" + " \r\n\r\n".join(PARAGRAPHS) + "\r\n", {}),
        ("a.txt", "\r".join(PARAGRAPHS), {}),
        ("a.txt", "\n".join(PARAGRAPHS).encode("utf-16"), {"encoding": "utf-16"}),
        ("wiki_00", '<doc id="1" title="a">\n' + "\n".join(PARAGRAPHS) + "\n</doc>\n", {}),
        ("a.gz", gzip.compress("\n".join(PARAGRAPHS).encode(), mtime=0), {}),
        ("a.jsonl", json_lines({"id": 1, "Text": text} for text in PARAGRAPHS), {}),
        ("a.jsonl", json_lines([{"title": "x", "text": "\n\n".join(PARAGRAPHS)}]), {}),
        ("a.jsonl", json_lines({"a": {"b": t}} for t in PARAGRAPHS), {"map": {"text": "a.b"}}),
    ],
)
def test_each_way_of_saving_gives_the_same_paragraphs(corpus, tmp_path, name, content, options):
    (source,) = corpus.ingest(write(tmp_path, name, content), general=True, **options)
    assert (stored(corpus), counts(source)) == (PARAGRAPHS, (4, 0, 0, 0))
    assert one(corpus, "select count(*) from tweets") == 0


def test_reloading_adds_nothing_and_a_drop_keeps_other_sources_paragraphs(corpus, tmp_path):
    first, second = write(tmp_path, "1.txt", "a\nb\nb\n"), write(tmp_path, "2.txt", "b\nc\n")
    loaded = corpus.ingest(first, second, general=True) + corpus.ingest(first, general=True)
    assert [counts(source) for source in loaded] == [(3, 0, 0, 0), (1, 1, 0, 0), (0, 3, 0, 0)]
    corpus.drop_source(first)
    assert stored(corpus) == ["b", "c"]
    assert corpus.sql("select n_stored, n_duplicate from sources").rows() == [(2, 0)]


def test_invalid_paragraphs_are_counted_and_kept_in_rejects(corpus, tmp_path):
    long = "x" * (limits.MAX_TEXT_LENGTH + 1)
    lines = json_lines([{"text": "a"}, {"text": 5}, {"text": long}]) + '{"text": "cu'
    (source,) = corpus.ingest(write(tmp_path, "a.jsonl", lines), general=True)
    assert counts(source) == (1, 0, 0, 3)
    assert corpus.sql("select position from rejects order by 1").to_series().to_list() == [2, 3, 4]


def test_a_compressed_file_that_is_cut_off_keeps_its_whole_lines(corpus, tmp_path):
    lines = [f"paragraph number {n} of many" for n in range(20_000)]
    packed = gzip.compress("\n".join(lines).encode())
    (source,) = corpus.ingest(write(tmp_path, "a.gz", packed[:20_001]), general=True)
    assert source.is_cut_off
    assert stored(corpus) == lines[: source.n_stored]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "text\na\n", {}, "is a table"),
        ("a.txt", "\n \n", {}, "is empty"),
        ("a.txt", "café au lait\n".encode("cp1252"), {}, "encoding="),
        ("a.txt", "word " * 30_000, {}, "limit for a text"),
        ("a.json", '[\n {"text": "a"},\n {"text": "b"}\n]', {}, "JSON Lines"),
        ("a.json", '["one", "two"]', {}, "JSON Lines"),
        ("a.jsonl", '{"words": "a"}\n', {}, "map={'text': 'KEY'}"),
        ("a.txt", "a\n", {"region": "North"}, "only other options"),
    ],
)
def test_a_file_that_is_not_general_text_changes_nothing(
    corpus, tmp_path, name, content, options, message
):
    good = write(tmp_path, "good.txt", "fine\n")
    with pytest.raises(CanenError, match=message):
        corpus.ingest(good, write(tmp_path, name, content), general=True, **options)
    assert one(corpus, "select (select count(*) from sources) + count(*) from documents") == 0


@pytest.fixture
def mixed(topics, tmp_path):
    lines = [f"#{TOPICS[0][n % 8]} zebra yak {TOPICS[1][n % 5]}" for n in range(40)]
    assert (
        canen("ingest", topics.path, write(tmp_path, "g.txt", "\n".join(lines)), "--general") == 0
    )
    return topics


def test_general_text_is_shuffled_in_with_a_selection(mixed):
    tweets = mixed.sql("select text from filters.length_q50 where region = 'East'")["text"]
    general = [text.removeprefix("#") for text in stored(mixed)]
    both = mixed.stream("length_q50 + general", region="East", profile="li2017")
    sentences = [" ".join(words) for words in both]
    assert sorted(sentences) == sorted([*tweets, *general])
    places = [place for place, text in enumerate(sentences) if "zebra" in text]
    assert min(places) < len(sentences) / 4 < 3 * len(sentences) / 4 < max(places)
    assert sorted(map(" ".join, mixed.stream("general", profile="li2017"))) == sorted(general)


def test_a_model_goes_stale_only_when_the_text_that_it_reads_changes(mixed, tmp_path, trained):
    every = ["all_tweets", "general", "all_tweets + general"]
    models = mixed.train(every, region="East", **QUICK)
    assert [(m.region, m.n_tweets, m.n_documents) for m in models] == [
        ("East", 300, 0), ("all", 0, 40), ("East", 300, 40),
    ]  # fmt: skip
    current = "select list(is_current order by model_id) from models"
    more = write(tmp_path, "more.txt", "yak yak\n")
    mixed.ingest(more, general=True)
    assert one(mixed, current).to_list() == [True, False, False]
    mixed.drop_source(more)
    mixed.ingest(write(tmp_path, "t.csv", "text\npear\n"), region="West")
    assert one(mixed, current).to_list() == [False, True, False]
    assert mixed.prune().is_empty()
    assert one(mixed, current).to_list() == [True, True, True]
    assert len(trained) == 3


def test_a_control_has_the_general_text_too_and_an_empty_filter_has_no_model(mixed):
    asked = ["length_q75 + general", "users_over_1000 + general", "general"]
    own, general, control = mixed.train(asked, region="East", controls=True, **QUICK)
    assert (general.filter, control.filter) == ("general", "control(length_q75 + general)")
    assert control.n_documents == 40
    assert 0 <= control.n_tokens - own.n_tokens < 9
    assert one(mixed, "select filter from empty_selections") == asked[1]


def test_general_text_alone_needs_no_tweets(corpus, tmp_path):
    corpus.ingest(write(tmp_path, "g.txt", "pear plum fig\n" * 9), general=True)
    (model,) = corpus.train("general", **QUICK)
    assert (model.n_tokens, model.vocab_size) == (27, 3)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda c: c.train("cap_100 + general"), "needs general text"),
        (lambda c: c.train("cap_100 + length_q50"), "adds general text and nothing else"),
        (lambda c: c.train("cap_100 & general"), "add it last"),
        (lambda c: c.select("cap_100 + general"), "only for training"),
        (lambda c: c.add_filter("general", "true"), "already means something"),
    ],
)
def test_misuse_of_general_text_in_a_selection_is_refused(topics, use, message):
    with pytest.raises(CanenError, match=message):
        use(topics)


def test_a_file_of_general_text_can_also_be_loaded_as_tweets(corpus, tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text('{"id": 1, "text": "pears"}\n{"id": 2, "text": "plums"}\n')
    corpus.ingest(path, general=True)
    (source,) = corpus.ingest(path)
    assert source.n_stored == 2
