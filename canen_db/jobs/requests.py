"""From what the user asks for to a request for each model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from canen_db.base.checks import check_seed
from canen_db.base.console import Console
from canen_db.base.errors import CanenError, unknown
from canen_db.base.regions import POOLED, UNKNOWN
from canen_db.base.wording import counted
from canen_db.engines.params import Params
from canen_db.engines.registry import check_engine
from canen_db.filters.expressions import parse_mix
from canen_db.filters.selection import resolve_all
from canen_db.models.recipes import Recipe
from canen_db.models.runs import Request
from canen_db.store.database import Connection, Database
from canen_db.store.rows import value
from canen_db.text.profiles import Profile

MOST_REQUESTS = 20_000
NO_GENERAL_TEXT = "the database has none. To load some: canen ingest DB FILE --general"


@dataclass(frozen=True)
class Asked:
    """A selection that is asked for, with its own parameters if it does not have the usual ones."""

    text: str
    profile: Profile
    params: Params | None = None


def requests(
    db: Database,
    selections: Sequence[Asked],
    regions: Sequence[str],
    engine: str,
    params: Params,
    seeds: Sequence[int],
    controls: bool = False,
) -> list[Request]:
    """Return a request for each selection, seed and region, and then those for their controls.

    Mistakes show here, before the work.
    """
    _check_params(engine, [one.params or params for one in selections])
    if not selections:
        raise CanenError("No filter was named. To train on everything, give all_tweets.")
    if not seeds:
        raise CanenError("No seed was named. The usual one is 0.")
    seeds = [check_seed(seed) for seed in seeds]
    asked = [(one, seed) for one in selections for seed in seeds]
    mixes = [parse_mix(one.text) for one in selections]
    with db.read() as con:
        if (needing := [mix for mix in mixes if mix.has_general]) and not has_general_text(con):
            raise CanenError(f"'{needing[0]}' needs general text, and {NO_GENERAL_TEXT}")
        has_tweets = any(mix.tweets for mix in mixes)
        chosen = _choose_regions(con, regions, db.console) if has_tweets else [POOLED]
        if (total := len(asked) * len(chosen) * (2 if controls else 1)) > MOST_REQUESTS:
            raise CanenError(
                f"That is {total:,} models, and the most at once is {MOST_REQUESTS:,}. "
                "Ask for fewer selections, regions or seeds."
            )
        resolved = resolve_all(con, [(one.text, seed) for one, seed in asked], db.console)
    every = []
    for selection, (one, seed) in zip(resolved, asked, strict=True):
        own = (one.params or params).in_effect()
        recipe = Recipe.of(one.profile, engine, own)
        own_settings = own.departures_from(params.in_effect())
        # General text alone has no region.
        every += [
            Request(selection, region, recipe, seed, own_settings=own_settings)
            for region in (chosen if selection.has_tweets else [POOLED])
        ]
    distinct = list({request.key: request for request in every}.values())
    return distinct + _controls_of(distinct, db.console) if controls else distinct


def has_general_text(con: Connection) -> bool:
    return bool(value(con, "select count(*) from internal.documents"))


def _check_params(engine: str, every: Sequence[Params]) -> None:
    for params in every:
        check_engine(engine, params)
    if not any(one.phrases for one in every) and any(one != one.in_effect() for one in every):
        raise CanenError("Phrase thresholds have no effect without phrases. Add --phrases.")


def _controls_of(requests: list[Request], console: Console) -> list[Request]:
    filtered = [request for request in requests if request.selection.can_have_control]
    if not filtered:
        console.warn("all_tweets has no control, as no sample of its size differs. Name a filter.")
    return [replace(request, is_control=True) for request in filtered]


def _choose_regions(con: Connection, asked: Sequence[str], console: Console) -> list[str]:
    """Return the regions asked for, or else every named one, or else `unknown`."""
    sizes = dict(
        con.sql("select region, count(*) from tweets group by all order by all").fetchall()
    )
    if not sizes:
        raise CanenError("The database has no tweets. Load some with `canen ingest`.")
    for region in asked:
        if region not in (*sizes, POOLED):
            raise unknown("region", region, [*sizes, POOLED])
    if asked:
        return list(dict.fromkeys(asked))
    named = [region for region in sizes if region != UNKNOWN]
    if named and UNKNOWN in sizes:
        console.warn(
            f"Leaving out {counted(sizes[UNKNOWN], 'tweet')} with no region. "
            f"To train on them, give --region {UNKNOWN} or --region {POOLED}."
        )
    return named or [UNKNOWN]
