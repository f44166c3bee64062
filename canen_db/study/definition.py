"""What a study asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from canen_db.engines.params import Params
from canen_db.filters import expressions
from canen_db.filters.expressions import Both, Call, Expression, Mix, Named, Then
from canen_db.jobs.requests import Asked
from canen_db.text.profiles import Profile, get_profile

_BY_USER: dict[Expression, Expression] = {
    Named("length_q25"): Call("length_quantile_by_user", ("0.25",)),
    Named("length_q50"): Call("length_quantile_by_user", ("0.5",)),
    Named("length_q75"): Call("length_quantile_by_user", ("0.75",)),
    Named("length_mean"): Named("length_mean_by_user"),
}
_EVERYTHING = Named("all_tweets")
_CAPS = ("cap", "cap_100", "cap_1000")


@dataclass(frozen=True)
class Entry:
    """One selection, with its own profile and parameters where it does not have the study's."""

    mix: Mix
    profile: Profile | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Study:
    name: str
    selections: Sequence[Entry]
    regions: Sequence[str] = ()
    profile: str = "canen"
    skip: Sequence[str] = ()
    engine: str = "gensim"
    parameters: Mapping[str, Any] = field(default_factory=dict)
    seeds: Sequence[int] = (0,)
    controls: bool = False
    # None is all that the database has.
    testsets: Sequence[str] | None = None
    # The similarity sets that were averaged in the paper that this study repeats.
    paper_testsets: Sequence[str] = ()
    focus: str | None = None
    as_typed: bool = False
    lengths_by_user: bool = False
    caps_on_survivors: bool = False

    def overridden(
        self, parameters: Mapping[str, Any], filters: Sequence[str] | None, **settings: Any
    ) -> "Study":
        """Return the study with these in place of its own, where they are not None."""
        given = {name: value for name, value in settings.items() if value is not None}
        if filters is not None:
            given["selections"] = [Entry(expressions.parse_mix(text)) for text in filters]
        else:
            given["selections"] = [
                replace(one, parameters={**one.parameters, **parameters}) for one in self.selections
            ]
        return replace(self, parameters={**self.parameters, **parameters}, **given)

    @property
    def params(self) -> Params:
        return Params.checked(self.parameters)

    def filters(self) -> list[Asked]:
        """Return each selection as the study's settings make it.

        One that is written twice, as `a & b` and `b & a`, is given once, or means would count both.
        """
        usual = get_profile(self.profile, self.skip)
        distinct: dict[object, Asked] = {}
        for entry in self.selections:
            tweets = entry.mix.tweets and self._rewritten(entry.mix.tweets)
            params = Params.checked({**self.parameters, **entry.parameters})
            asked = Asked(str(replace(entry.mix, tweets=tweets)), entry.profile or usual, params)
            same = (tweets and _unordered(tweets), entry.mix.has_general, asked.profile, params)
            distinct.setdefault(same, asked)
        return list(distinct.values())

    def _rewritten(self, expression: Expression) -> Expression:
        if isinstance(expression, Then):
            return Then(self._rewritten(expression.left), self._rewritten(expression.right))
        if isinstance(expression, Both):
            written = dict.fromkeys(map(self._rewritten, expressions.sides(expression)))
            sides = [side for side in written if side != _EVERYTHING] or [_EVERYTHING]
            caps = [side for side in sides if self.caps_on_survivors and _is_cap(side)]
            if caps and (others := [side for side in sides if side not in caps]):
                return Then(intersection(others), intersection(caps))
            return intersection(sides)
        if not self.lengths_by_user:
            return expression
        if isinstance(expression, Call) and expression.name == "length_quantile":
            return Call("length_quantile_by_user", expression.arguments)
        return _BY_USER.get(expression, expression)


def intersection(sides: Sequence[Expression]) -> Expression:
    return reduce(Both, sides)


def combined(sides: Sequence[Mix]) -> Mix:
    """Return the tweets that all of these keep, with the general text if any of them has it."""
    tweets = [side.tweets for side in sides if side.tweets]
    return Mix(intersection(tweets) if tweets else None, any(one.has_general for one in sides))


def parts(filter: str) -> list[str]:
    """Return the filters that an expression combines. all_tweets is no filter."""
    mix = expressions.parse_mix(filter)
    names = [*map(str, expressions.leaves(mix.tweets) if mix.tweets else [])]
    names += [expressions.GENERAL] * mix.has_general
    return [name for name in dict.fromkeys(names) if name != _EVERYTHING.name]


def _unordered(expression: Expression) -> object:
    if isinstance(expression, Then):
        return _unordered(expression.left), _unordered(expression.right)
    if isinstance(expression, Both):
        return frozenset(map(_unordered, expressions.sides(expression)))
    return expression


def _is_cap(expression: Expression) -> bool:
    return isinstance(expression, Named | Call) and expression.name in _CAPS
