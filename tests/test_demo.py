import shlex

import pytest

from canen_db import CanenError, Corpus
from canen_db.demo import pipeline, synthetic
from tests.making import Loader, canen


@pytest.mark.slow
def test_the_demo_finds_its_planted_words_and_fits_one_screen(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    assert canen("demo", "a folder") == 0
    out, err = capsys.readouterr()
    lines = (out + err).splitlines()
    assert len(lines) <= 45
    assert max(map(len, lines)) <= 80
    corpus = Corpus(tmp_path / "a folder" / "demo.duckdb")
    change = corpus.sql("from change_by_filter")
    assert set(change["filter"]) == set(pipeline.FILTERS)
    sound = change.remove(filter="night")
    assert min(sound[metric].min() for metric in ("avg", "diff", "ratio")) >= 0.8
    verdicts = (
        "select filter, verdict from filter_effects where task = 'similarity' and region is null"
    )
    assert dict(corpus.sql(verdicts).rows()) == {
        "daytime & last_5_years": "helps",
        "length_q75": "no evidence",
        "cap_100": "no evidence",
        "night": "hurts",
    }
    assert "Hurts: night" in (tmp_path / "a folder" / "report.html").read_text("utf-8")
    assert corpus.sql("from similarity_by_filter")["spearman"].min() > 0.7
    assert corpus.list_testsets()["is_synthetic"].all()
    top = corpus.sql("from discoveries where rank <= 30")["word"]
    n_found = top.is_in(
        corpus.sql("from testset_items where gold = 1 and other_word is null")["word"].to_list()
    ).sum()
    assert n_found >= 27
    assert f"{n_found} are in the top 30" in out
    suggested = [shlex.split(line)[1:] for line in lines if line.startswith("  canen ")]
    assert [canen(*command) for command in suggested] == [0, 0, 0]


@pytest.mark.slow
def test_with_nothing_planted_the_same_words_are_not_separated(tmp_path):
    corpus = pipeline.load(tmp_path, synthetic.generate(plant=False))
    corpus.train(workers=1, **pipeline.PARAMS)
    (row,) = corpus.evaluate(focus=synthetic.FOCUS).change.to_dicts()
    # A random ranking of 30 and 30 words passes 0.67 in under 1% of trials.
    assert max(row["avg"], row["diff"], row["ratio"]) < 0.67


def test_planting_does_not_show_in_frequency():
    def counts(plant):
        made = synthetic.generate(plant=plant, tweets_per_region=5000)
        texts = made.tweets.filter(region=synthetic.FOCUS)["text"].str.to_lowercase()
        planted = made.change.filter(**{"class": 1})["word"]
        return sum(texts.str.count_matches(rf"\b{word}\b").sum() for word in planted)

    assert counts(True) == counts(False) > 0


def test_the_demo_leaves_a_users_own_database_alone(tmp_path):
    Loader(Corpus(tmp_path / "demo.duckdb"))(text=["mine"])
    with pytest.raises(CanenError, match="other tweets"):
        pipeline.load(tmp_path, synthetic.generate(tweets_per_region=1))
