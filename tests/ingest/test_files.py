"""The same tweets, however they are saved, give the same rows."""

import bz2
import csv
import gzip
import io
import json
import lzma
from datetime import datetime

import polars as pl
import pyarrow as pa
import pytest

from canen_db import CanenError
from tests.making import one, write

HEADER = ["id", "user", "created_at", "text", "party"]
ROWS = [
    ["1231600000000000001", "u1", "2020-01-31 23:30:00", '"Quoted", then; a|b\tc', "D"],
    ["1231600000000000002", "u2", "2020-02-01 00:00:00", "#first\nsecond line é", "R"],
    ["1231600000000000003", "u1", "2020-02-02 12:00:00", "NA", "D"],
]
EXPECTED = [(i, u, datetime.fromisoformat(at), text, party) for i, u, at, text, party in ROWS]
STORED = "select tweet_id, user_id, created_at, text, extra ->> 'party' from tweets order by 1"


def table(header=HEADER, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows([header, *ROWS])
    return out.getvalue()


def parquet():
    out = io.BytesIO()
    frame = pl.DataFrame(EXPECTED, schema=HEADER, orient="row").cast({"id": pl.Int64})
    eastern = pl.col("created_at").dt.replace_time_zone("UTC").dt.convert_time_zone("Asia/Tokyo")
    frame.with_columns(eastern, tags=pl.lit(["a"])).write_parquet(out)
    return out.getvalue()


LINES = "".join(
    json.dumps(dict(zip(HEADER, [int(r[0]), *r[1:]], strict=True))) + "\n" for r in ROWS
)
FILES = {
    "plain.csv": table(),
    "semicolons.CSV": table(delimiter=";"),
    "pipes.txt": table(delimiter="|"),
    "tabs.tsv": table(delimiter="\t"),
    "all_quoted.tsv": table(delimiter="\t", quoting=csv.QUOTE_ALL),
    "windows.csv": "\ufeff" + table(lineterminator="\r\n"),
    "converted.csv": table().replace("\n", "\r\n"),
    "spaced.csv": table(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "trailing.csv": table(lineterminator="\r\n").replace("\r\n", ",\n"),
    "titled.csv": "Tweets\nExported by me, today\n\n" + table(),
    "padded.csv": "Tweets,,,,\n,,,,\n" + table() + "\n,,,,\n",
    "headings.csv": table(["Tweet ID", " User ", "CreatedAt", "TEXT", "party"]),
    "odd [1] 'name'.parquet": parquet(),
    "lines.jsonl": LINES,
    "lines.ndjson.gz": gzip.compress(LINES.encode()),
    "table.csv.bz2": bz2.compress(table().encode()),
    "table.csv.xz": lzma.compress(table().encode()),
    "table.csv.zst": pa.compress(table().encode(), "zstd", asbytes=True),
}


@pytest.mark.parametrize("name", FILES)
def test_every_way_of_saving_gives_the_same_rows(corpus, tmp_path, name):
    (source,) = corpus.ingest(write(tmp_path, name, FILES[name]))
    assert corpus.sql(STORED).rows() == EXPECTED
    assert (source.n_read, source.n_stored) == (3, 3)


def test_another_encoding_is_refused_until_it_is_named(corpus, tmp_path):
    path = write(tmp_path, "old.csv", table().encode("cp1252"))
    with pytest.raises(CanenError, match=r"not utf-8 text.*--encoding"):
        corpus.ingest(path)
    corpus.ingest(path, encoding="cp1252")
    assert corpus.sql(STORED).rows() == EXPECTED


@pytest.mark.parametrize(
    "texts",
    [
        ['"Open quote', "middle", 'closing quote"'],
        ['"Said" someone', '"Whole"', '"Again" so'],
        ['"Never closed', "next"],
    ],
)
def test_in_a_plain_tsv_a_quote_is_only_text(corpus, tmp_path, texts):
    lines = "".join(f"{i}\t{text}\n" for i, text in enumerate(texts))
    corpus.ingest(write(tmp_path, "plain.tsv", "id\ttext\n" + lines))
    assert corpus.sql("select text from tweets order by tweet_id")["text"].to_list() == texts


def test_a_quoted_tsv_may_have_only_line_breaks_to_show_for_it(corpus, tmp_path):
    corpus.ingest(write(tmp_path, "t.tsv", 'id\ttext\n1\t"two\nlines"\n'))
    assert one(corpus, "select text from tweets") == "two\nlines"


def test_a_broken_csv_line_costs_no_other(corpus, tmp_path):
    lines = ["id,text", '1,"never closed', "2,fine", "3,too,many", '4,"a ""good"" one"', "5"]
    (source,) = corpus.ingest(write(tmp_path, "t.csv", "\n".join(lines)))
    assert corpus.sql("select text from tweets order by 1")["text"].to_list() == [
        'a "good" one',
        "fine",
    ]
    rejects = corpus.sql("select position, record from rejects order by 1").rows()
    assert rejects == [(2, lines[1]), (4, lines[3]), (6, lines[5])]
    assert (source.n_read, source.n_rejected) == (5, 3)


def test_json_lines_survive_broken_lines_half_emoji_and_late_keys(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("canen_db.ingest.table.ROWS_A_BATCH", 1)
    lines = ['{"text": "cut \\ud83d"}', "", '{"text": "bro', "[1]", '{"text": "b", "user": 7}']
    corpus.ingest(write(tmp_path, "t.jsonl", "\n".join(lines)))
    assert corpus.sql("select text, user_id from tweets order by 1").rows() == [
        ("b", "7"),
        ("cut \ufffd", None),
    ]
    assert corpus.sql("select position from rejects order by 1")["position"].to_list() == [3, 4]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "", "is empty"),
        ("t.csv", "id,text\n", "no records"),
        ("t.csv", "id,words\n1,hello", "--map text=COLUMN"),
        ("t.csv", "id,status,type\n1,hi,reply\n2,ho,tweet\n3,ha,reply", "--map text=COLUMN"),
        ("t.jsonl", '{"words": "hello"}', "columns are: words"),
        ("t.csv", "text,content\na,b", "both 'text' and 'content'"),
        ("t.csv", "text,text\na,b", "could be the text"),
        ("t.csv", "id,text\n1.2316E+18,a\n1.2316E+18,b", "rounded.*--map tweet_id="),
        ("t.csv", "date,text\nsoon,a", "its created_at 'soon' is not a date"),
        ("t.csv", "text\nhello".encode("utf-16-le"), "--encoding utf-16"),
        ("t.jsonl", '{"text": "a", "user": {"id": 1}}', "not a flat table: 'user'"),
        ("t.jsonl", '{"text": "a", "extended_tweet": {}}', "not a flat table"),
        ("t.json", '[{"text": "a"}]', "not JSON Lines"),
        ("t.parquet", "text\nhello", "as Parquet"),
        ("t.csv.gz", gzip.compress(b"text\n" + b"hello\n" * 99, mtime=0)[:-9], "cut off"),
        ("t.csv.gz", "text\nhello", "Could not read"),
        ("t.csv.zst", "text\nhello", "Could not read"),
        ("t.docx", "", "does not say a format"),
    ],
)
def test_a_file_that_cannot_be_read_stores_nothing_of_any_file(
    corpus, tmp_path, name, content, cause
):
    good = write(tmp_path, "good.csv", "text\nhello")
    with pytest.raises(CanenError, match=cause):
        corpus.ingest(good, write(tmp_path, name, content))
    assert one(corpus, "select (select count(*) from tweets) + (select count(*) from sources)") == 0
    assert not list(tmp_path.glob("*.tmp-*"))


def test_a_glob_loads_each_file_as_its_own_source(corpus, tmp_path):
    for name in "ab":
        write(tmp_path, f"{name}.csv", f"id,text\n{name},own\nx,shared")
    sources = corpus.ingest(str(tmp_path / "*.csv"), region="Here")
    assert [(s.n_stored, s.n_duplicate) for s in sources] == [(2, 0), (1, 1)]
    with pytest.raises(CanenError, match="There is no file"):
        corpus.ingest(str(tmp_path / "*.tsv"))


def test_map_names_any_column_or_none(corpus, tmp_path):
    path = write(tmp_path, "t.csv", "id,Words Said,place,region\n1,hi,Here,There\n1,ho,Here,There")
    with pytest.raises(CanenError, match="Did you mean 'place'"):
        corpus.ingest(path, map={"text": "words said", "region": "plaec"})
    with pytest.raises(CanenError, match="no field 'txt'"):
        corpus.ingest(path, map={"txt": "words said"})
    corpus.ingest(path, map={"text": "words said", "region": "place", "tweet_id": ""})
    assert corpus.sql("select text, region, extra from tweets order by 1").rows() == [
        (text, "Here", '{"id":"1","region":"There"}') for text in ("hi", "ho")
    ]
