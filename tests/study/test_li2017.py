import polars as pl
import pytest

from tests.labelling import add_labelled, labelled
from tests.making import QUICK, TOPICS, canen, one, write

TWEETS = ["english & without_noise", "english"]
SETS = [*TWEETS, "general", *(f"{tweets} + general" for tweets in TWEETS)]
OPTIONS = ["--vector-size", 8, "--epochs", 1, "--sample", 0, "--workers", 1]


@pytest.fixture
def ready(rated):
    rated.drop_testset("words")
    others = {"text": ["damn damn pear", "une poire"], "lang": ["en", "fr"]}
    rated.ingest(pl.DataFrame(others), region="East")
    add_labelled(rated, labelled(with_splits=True))
    return rated


def test_the_ten_sets_are_those_of_the_paper(ready, tmp_path, trained):
    lines = [" ".join(TOPICS[n % 3][: 2 + n % 7]) for n in range(90)]
    ready.ingest(write(tmp_path, "g.txt", "\n".join(lines)), general=True)
    results = ready.run("li2017", **QUICK)
    models = ready.sql(
        "select selection, models.n_tweets, models.n_documents, (params ->> 'min_count')::int, "
        "(params ->> 'phrases')::bool, (params ->> 'window')::int, models.profile, models.region "
        "from study_models join models using (model_id) order by position"
    )
    sizes = [(900, 0), (901, 0), (0, 90), (900, 90), (901, 90)]
    assert models.rows() == [
        (SETS[n // 2], *sizes[n // 2], least, bool(n % 2), 8, "li2017", "all")
        for n, least in enumerate([5, 10, 5, 10, 5, 8, 10, 15, 10, 15])
    ]
    spearman = results.scores.filter(metric="spearman")
    assert (spearman["n_seeds"].to_list(), spearman["items_id"].n_unique()) == ([1] * 10, 1)
    means = results.classification.filter(pooling="mean")
    assert means["position"].to_list() == list(range(1, 11))
    assert means["filter"][1] == "english & without_noise [min_count=10, phrases]"
    assert ready.run("li2017", **QUICK).classification.equals(results.classification)
    assert len(trained) == 10


def test_without_general_text_four_sets_are_built_and_the_output_says_why(ready, capsys):
    assert canen("run", ready.path, "li2017", *OPTIONS) == 0
    out, err = capsys.readouterr()
    assert "Leaving out 6 selections of 10. They need general text" in err
    assert "no chit-chat model" in err
    assert "Classification: accuracy on topics" in out
    assert one(ready, "select list(selection) from study_models").to_list() == sorted(
        TWEETS * 2, reverse=True
    )


def test_selections_with_their_own_parameters_are_never_taken_for_seeds(ready, tmp_path):
    study = """
    [[selections]]
    filters = ["length_q50"]
    [[selections]]
    filters = ["length_q50"]
    parameters = { window = 2 }
    """
    file = write(tmp_path, "s.toml", study)
    results = ready.run(file, region="East", testsets="pairs", seeds=2, controls=True, **QUICK)
    effects = results.effects.filter(region="East").sort("filter")
    assert effects.select("filter", "n_seeds").rows() == [
        ("length_q50", 2),
        ("length_q50 [window=2]", 2),
    ]
    assert not set(effects["model_ids"][0]) & set(effects["model_ids"][1])
    assert ready.list_studies().select("n_trained", "n_controls", "n_waiting").row(0) == (4, 4, 0)
    assert len(ready.run(file, region="East", testsets="pairs", window=3, **QUICK).models) == 1


def test_variants_that_share_their_controls_do_not_narrow_an_interval(rated, tmp_path):
    def interval(counts):
        entry = '[[selections]]\nfilters = ["length_q50"]\nparameters = {{ min_count = {} }}\n'
        file = write(tmp_path, "s.toml", "".join(map(entry.format, counts)))
        found = rated.run(file, region="East", testsets="pairs", seeds=3, controls=True, **QUICK)
        return found.effects.filter(region="East", filter="length_q50").select("low", "high").row(0)

    # Every word is commoner than these, so the models are the same.
    assert interval([5, 4, 3, 2]) == pytest.approx(interval([5]))


def test_general_text_is_no_filter_to_combine_or_to_read_tweets_by(ready, tmp_path):
    ready.ingest(write(tmp_path, "g.txt", "pear plum\n" * 9), general=True)
    study = 'selections = ["length_q50", "general", "length_q50 + general"]'
    ready.run(write(tmp_path, "s.toml", study), region="East", **QUICK)
    assert ready.sql("from combination_scores").is_empty()
    assert ready.word("pear").filter == "length_q50"
