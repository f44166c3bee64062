"""A user's macro or type has no stamp, so no filter or grouping may depend on it."""

import pytest

from canen_db import CanenError
from tests.making import QUICK, one
from tests.upgrades.reading import edit

OWN = """
    create macro is_long(n) as n > 5;
    create macro iff(n, a, b) as n > 5;
    create schema mine;
    create macro mine.is_short(n) as n < 5;
    create type compass as enum ('East', 'North', 'West');
"""


def test_a_filter_cannot_use_a_macro_or_a_type_however_it_is_written(topics):
    edit(topics.path, OWN)
    for sql, name in {
        "is_long(length)": "is_long",
        'main."IS_LONG"(length)': "is_long",
        "length.is_long()": "is_long",
        "mine.is_short(length)": "is_short",
        # sqlglot takes this name for a function of its own.
        "iff(length, 1, 2)": "iff",
        "from tweets where length in (select length from tweets where is_long(length))": "is_long",
        "region::compass < 'North'": "compass",
    }.items():
        with pytest.raises(CanenError, match=rf"macro or type of your own \({name}\)"):
            topics.add_filter("f", sql)
    with pytest.raises(CanenError, match="is_long"):
        topics.discover("true", group_by="is_long(length)", **QUICK)
    topics.add_filter("f", "text != 'is_long(length)' and draw('x', run_seed(), tweet_id) < 2")
    assert one(topics, "select count(*) from filters.f") == 900


@pytest.mark.parametrize(
    ("macro", "expression"),
    [
        ("hour(at_time) as 0", "daytime"),
        ("cap(n) as table from tweets", "cap(5)"),
        ("draw(a, b, c) as 0", "sample(0.5)"),
    ],
)
def test_a_filter_is_refused_once_a_macro_hides_a_function_that_it_calls(topics, macro, expression):
    topics.add_filter("daytime", "hour(created_at) >= 12")
    edit(topics.path, f"create or replace macro {macro}")
    with pytest.raises(CanenError, match="macro or type of your own"):
        topics.train(expression, **QUICK)
