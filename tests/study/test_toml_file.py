from itertools import product

import pytest

from canen_db import CanenError, Corpus
from canen_db.study import toml_file
from tests.making import write

LENGTH = ["length_min", "length_max"]
AMOUNT = ["users_under_100", "users_100_to_1000", "users_over_1000", "cap_100", "cap_1000"]


@pytest.fixture
def read(tmp_path):
    return lambda text: toml_file.load(write(tmp_path, "mine.toml", text))


def names(study):
    return [one.text for one in study.specs()]


def test_the_thesis_has_the_42_selections_of_the_paper():
    # At most one filter of each kind, and the six that are never combined.
    kinds = product([None, *LENGTH], [None, "last_5_years"], [None, *AMOUNT])
    expected = [" & ".join(filter(None, chosen)) or "all_tweets" for chosen in kinds]
    expected += ["first_5_years", "length_q25", "length_q50", "length_q75", "length_mean"]
    found = [(one.text, one.profile.name) for one in toml_file.load("thesis").specs()]
    assert sorted(found) == sorted([("all_tweets", "raw"), *((name, "canen") for name in expected)])
    assert len(found) == 42


def test_a_printed_study_is_the_same_study_and_two_settings_follow_the_papers_tables(read):
    text = Corpus.show_study("thesis")
    prose = names(read(text))
    assert prose == names(toml_file.load("thesis"))
    tables = names(read(text.replace("= false", "= true")))
    changed = {old: new for old, new in zip(prose, tables, strict=True) if old != new}
    assert len(changed) == 4 + 2 * 5
    assert changed["length_q25"] == "length_quantile_by_user(0.25)"
    assert changed["length_mean"] == "length_mean_by_user"
    assert changed["length_max & cap_100"] == "length_max then cap_100"
    assert changed["length_min & last_5_years & cap_1000"].endswith("last_5_years then cap_1000")


def test_a_cap_goes_last_wherever_it_is_written_and_a_side_keeps_its_parentheses(read):
    study = read(
        'caps_on_survivors = true\n[[selections]]\nproduct = [["cap(5)"], ["a then b", "c"], ["d"]]'
    )
    assert names(study) == ["(a then b) & d then cap(5)", "c & d then cap(5)"]


def test_a_selection_that_is_written_twice_counts_once(read):
    pairs = '[groups]\ng = ["all_tweets", "a", "b"]\n[[selections]]\nproduct = ["g", "g"]\n'
    chains = '[[selections]]\nfilters = ["a & b then c", "b & a then c", "c then a & b"]'
    expected = ["all_tweets", "a", "b", "a & b", "a & b then c", "c then a & b"]
    assert names(read(pairs + chains)) == expected


def test_a_file_as_people_write_it_reads_as_a_clean_one(read):
    clean = 'regions = ["A"]\nseeds = [0, 1]\n[parameters]\nmin_count = 2\n'
    loose = '\ufeff# Mine\r\n\r\nRegions = "A"\r\nSEEDS = 2\r\n[Parameters]\r\nmin-count = 2\r\n'
    assert read(clean + '[[selections]]\nfilters = ["cap_100"]') == read(
        loose + '[selections]\r\nfilters = "Cap_100"'
    )
    assert names(read('selections = ["a", {product = [["b"], ["c"]]}]')) == ["a", "b & c"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('regoins = ["A"]', "no key 'regoins'. Did you mean 'regions'"),
        ("[parameters]\nepocs = 3", "no parameter 'epocs'. Did you mean 'epochs'"),
        ('[[selections]]\nfilter = ["a"]', "'filter'. Did you mean 'filters'"),
        ('[groups]\nsize = ["a"]\n[[selections]]\nproduct = ["sise"]', "Did you mean 'size'"),
        ("epochs = 3", r"'epochs' belongs under \[parameters\]"),
        ('[parameters]\nengine = "fast"', "'engine' belongs at the top"),
        ('[groups]\nregions = ["A"]', "'regions' belongs at the top"),
        ("workers = 2", "Give it as workers="),
        ('engine = "fast"\nEngine = "gensim"', "'engine' is given twice"),
        ("engine = fast", r"not TOML.*line 1"),
        ('as_typed = "no"', "'as_typed' must be true or false"),
        ("[parameters]\nepochs = true", "'epochs' must be a number"),
        ("regions = [2020]", "a text in quotes, unlike 2020"),
        ("seeds = []", "'seeds' must be a list"),
        ("seeds = 12345", "'seeds' must be a list"),
        ("", "no selections"),
        ("[[selections]]\nfilters = []", "empty list"),
        ('[[selections]]\nfilters = "a"\nproduct = [["b"]]', "only one of them"),
        ('selections = ["length > 3"]', "Could not read the filter expression"),
        ("[[selections]]\nproduct = [" + '["a", "b"], ' * 60 + "]", "at most 2,000 selections"),
        pytest.param("#" * 1_000_001, "at most 1,000,000 bytes", id="long"),
        ('focus = "Montréal"'.encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_file(read, text, message):
    with pytest.raises(CanenError, match=rf"mine\.toml.*{message}"):
        read(text)


def test_a_study_that_is_not_there_is_explained(tmp_path):
    with pytest.raises(CanenError, match="Did you mean 'thesis'"):
        toml_file.load("thesys")
    with pytest.raises(CanenError, match=r"Could not read .*absent\.toml"):
        toml_file.load(tmp_path / "absent.toml")
