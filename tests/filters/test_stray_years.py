"""The corpus's first and last years, where a few tweets are dated far from the rest."""

from datetime import datetime

import pytest

from tests.making import one
from tests.upgrades.reading import edit


def load_years(corpus, load, tweets_by_year):
    """The dates are put in afterwards, as in a database of the first release."""
    years = [year for year, n in tweets_by_year.items() for _ in range(n)]
    load(text=["cat"] * len(years), followers=years, created_at=[datetime(2020, 1, 1)] * len(years))
    edit(corpus.path, "update internal.tweets set created_at = make_date(followers, 1, 1)")


def kept_years(corpus, name):
    return one(corpus, f"select [min(followers), max(followers)] from filters.{name}").to_list()


ORDINARY = dict.fromkeys(range(2012, 2022), 30)


@pytest.mark.parametrize(
    ("tweets_by_year", "first", "last"),
    [
        ({1970: 1, **ORDINARY, 2035: 1}, [2012, 2016], [2017, 2021]),
        ({1985: 1, 2008: 2, **ORDINARY, 2024: 3}, [2012, 2016], [2017, 2021]),
        ({1904: 9, 1970: 100, **ORDINARY, 2935: 50, 9999: 100}, [2012, 2016], [2017, 2021]),
        # Sparse years next to the rest are not stray, and nor is a substantial earlier period.
        ({2008: 1, 2010: 1, **ORDINARY}, [2008, 2012], [2017, 2021]),
        ({1995: 10, **ORDINARY}, [1995, 1995], [2017, 2021]),
        (dict.fromkeys(range(1900, 1971, 10), 30), [1900, 1900], [1970, 1970]),
        ({2000: 1, 2020: 1}, [2000, 2000], [2020, 2020]),
    ],
)
def test_stray_years_do_not_define_the_range(corpus, load, tweets_by_year, first, last):
    load_years(corpus, load, tweets_by_year)
    assert (kept_years(corpus, "first_5_years"), kept_years(corpus, "last_5_years")) == (
        first,
        last,
    )


def test_the_stray_years_are_named(corpus, load, capsys):
    load_years(corpus, load, {1995: 2, **ORDINARY})
    (cutoffs,) = corpus.show_filter("first_5_years").cutoffs.values()
    assert cutoffs.rows() == [(2012, 2016)]
    assert "stray years: 1995 (2 tweets)" in capsys.readouterr().err
