import random
from collections import Counter

import polars as pl
import pytest

from canen_db import CanenError
from canen_db.engines.params import Params
from canen_db.jobs import planning, preparing
from canen_db.jobs.options import TrainOptions
from canen_db.spool import joined_phrases
from canen_db.spool.streamer import Streamer
from canen_db.text import phrases
from canen_db.text.profiles import get_profile
from canen_db.text.tokenise import tokenise
from tests.making import QUICK, canen, one, write
from tests.oracles.phrases import one_pass

RAW = get_profile("raw")
IDIOMS = ["new york", "new york city", "york times", "ha ha ha", "a b c d e f g h"]


def texts(seed, n=600, idioms=IDIOMS):
    rng = random.Random(seed)
    units = [f"w{number}" for number in range(120)] + idioms
    return [" ".join(rng.choices(units, k=rng.randint(1, 12))) for _ in range(n)]


def phrased(corpus, thresholds, folder, filter="all_tweets", profile=RAW):
    spec = planning.SelectionSpec(filter, profile, Params())
    requests = planning.for_specs(corpus._db, [spec], TrainOptions(regions=["all"]))
    (prepared,) = preparing.prepare(corpus._db, requests, folder)
    subset, found = joined_phrases.with_phrases(prepared.subset, thresholds, folder)
    return sorted(Streamer(subset, 0)), found


@pytest.mark.parametrize(("seed", "threshold"), [(0, 20), (1, 5), (2, 1), (3, 10**6)])
def test_a_pass_equals_gensims(corpus, load, tmp_path, monkeypatch, seed, threshold):
    monkeypatch.setattr(joined_phrases, "PAIRS_PER_PARTITION", 700)
    monkeypatch.setattr(joined_phrases, "_TOKENS_PER_BATCH", 7 if seed == 1 else 500)
    load(text=texts(seed), lang=["en", "en", "fr"] * 200)
    kept = [text.split() for text in corpus.sql("from filters.english")["text"]]
    sentences, found = phrased(corpus, [threshold], tmp_path, "english")
    expected, scores = one_pass(kept, threshold)
    assert sentences == sorted(expected)
    assert dict(found.select(phrases.PHRASE, "score").rows()) == pytest.approx(scores)
    assert bool(scores) == (threshold < 100)


def test_two_passes_equal_two_of_gensims(corpus, load, tmp_path):
    load(text=texts(4))
    first, _ = one_pass([text.split() for text in texts(4)], 30)
    # Another delimiter keeps gensim from taking the first pass's phrases apart.
    second, _ = one_pass(first, 10, "+")
    sentences, found = phrased(corpus, [30, 10], tmp_path)
    assert sentences == sorted([word.replace("+", "_") for word in one] for one in second)
    applied = phrases.apply(tokenise(pl.Series(texts(4)), RAW), found).sentences()
    assert sorted(text[0] for text in applied) == sentences


def test_no_phrase_has_over_four_words_or_spans_two_sentences(corpus, load, tmp_path):
    load(text=texts(5, idioms=["k l m n p q r u v", "stop. go"]))
    corpus.ingest(pl.DataFrame({"text": ["x"]}))
    sentences, _ = phrased(
        corpus, [5] * 4, tmp_path, profile=get_profile("canen", ["remove_digits"])
    )
    words = {word for sentence in sentences for word in sentence}
    assert max(word.count("_") for word in words) == 3
    assert {"stop", "go"} <= words
    assert "stop_go" not in words


def test_a_phrase_is_one_word_with_a_token_spelled_like_it(corpus, load, tmp_path):
    load(text=[*texts(6, idioms=["new york"]), "new_york"])
    sentences, _ = phrased(corpus, [20], tmp_path)
    n_pairs = sum(text.count("new york") for text in texts(6, idioms=["new york"]))
    assert Counter(word for one in sentences for word in one)["new_york"] == n_pairs + 1


@pytest.mark.parametrize("engine", ["gensim", "fast"])
def test_phrases_are_stored_with_their_model_and_found_in_test_sets(corpus, load, tmp_path, engine):
    load(text=(every := texts(7, idioms=["new york"])))
    how = {"profile": "li2017", "engine": engine, **QUICK}
    (plain,), (model,) = (
        corpus.train(**how),
        corpus.train(phrases=True, phrase_thresholds=20, **how),
    )
    n_pairs, n_tokens = sum(t.count("new york") for t in every), len(" ".join(every).split())
    assert corpus.sql("select model_id, phrase, n_words, count, score from phrases").rows() == [
        (
            model.model_id,
            "new_york",
            2,
            n_pairs,
            pytest.approx((n_pairs - 5) / n_pairs**2 * n_tokens),
        )
    ]
    assert (model.wv.get_vecattr("new_york", "count"), model.n_tokens) == (
        n_pairs,
        n_tokens - n_pairs,
    )
    pairs = "New York\tw1\t1\nnew_york\tw2\t2\nw1\tw2\t3\nw3\tw4\t4\n"
    corpus.add_testset("t", write(tmp_path, "t.tsv", pairs), kind="similarity")
    corpus.evaluate()
    known = "select n_pairs from similarity_scores where testset = 't' and model_id = ?"
    assert [one(corpus, known, m.model_id) for m in (plain, model)] == [2, 4]
    corpus.drop_model(model.model_id)
    assert one(corpus, "select count(*) from internal.phrases") == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"phrase_thresholds": [50]}, "Add phrases=True"),
        ({"phrases": True, "phrase_thresholds": "200,x"}, "must be a number"),
        ({"phrases": True, "phrase_thresholds": [9] * 5}, "1 to 4 passes"),
    ],
)
def test_wrong_thresholds_are_refused(topics, options, message):
    with pytest.raises(CanenError, match=message):
        topics.train(**options)


def test_the_command_takes_thresholds_and_a_discovery_refuses_phrases(topics):
    quick = ["--region", "East", "--epochs", 1, "--workers", 1]
    assert canen("train", topics.path, *quick, "--phrases", "--phrase-thresholds", "9,4.5") == 0
    assert (
        one(topics, "select settings from models") == "epochs=1, phrases, phrase_thresholds=9/4.5"
    )
    with pytest.raises(CanenError, match="Leave out phrases=True"):
        topics.discover("East", phrases=True)


def test_a_text_with_no_words_has_no_phrases_and_no_model(corpus, load):
    load(text=["😀", "!!"])
    assert corpus.train(profile="li2017", phrases=True, **QUICK) == []
    assert "no word reaches" in one(corpus, "select reason from empty_selections")


def test_the_phrases_of_congress_are_found(corpus, real_data, tmp_path):
    corpus.ingest(pl.read_parquet(real_data / "tweets/congress.parquet").gather_every(10))
    _, found = phrased(corpus, [200, 100], tmp_path, profile=get_profile("li2017"))
    spelled = found.select(phrases.PHRASE).to_series()
    assert {"social_security", "american_rescue_plan"} <= set(spelled)
    assert spelled.str.count_matches("_").max() == 3
