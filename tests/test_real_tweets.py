"""The real corpora, against counts that DuckDB takes from the raw files."""

import duckdb

from tests.making import one


def test_congress_from_the_file_to_a_score(corpus, real_data):
    path = real_data / "tweets" / "congress.parquet"
    (source,) = corpus.ingest(path)
    assert (source.n_read, source.n_skipped, source.n_stored) == (963_874, 517, 963_874 - 517)
    raw = duckdb.sql(
        "select coalesce(region, 'unknown'), count(distinct user), count(*) from read_parquet(?) "
        "where text not like 'RT @%' group by all order by all",
        params=[str(path)],
    )
    assert (
        corpus.sql("select region, n_users, n_tweets from corpus_by_region").rows()
        == raw.fetchall()
    )

    for file in ("EN-MEN-TR-3k.txt", "EN-WS-353-SIM.txt", "EN-WS-353-REL.txt"):
        corpus.add_testset(file, real_data / "testsets" / file, kind="similarity")
    corpus.train(regions="South", epochs=5)
    (row,) = corpus.evaluate().similarity.to_dicts()
    assert len(row["testsets"].split(", ")) == 4
    assert row["spearman"] >= 0.38


def test_trolls_have_no_ids_and_load_once(corpus, real_data):
    path = real_data / "tweets" / "trolls.parquet"
    (first,), (second,) = corpus.ingest(path), corpus.ingest(path)
    assert (first.n_read, first.n_skipped, first.n_rejected) == (1_253_206, 718_794, 1)
    assert (second.n_stored, second.n_duplicate) == (0, first.n_stored)
    assert one(corpus, "select count(*) from tweets") == 1_253_206 - 718_794 - 1
