"""Installing the rules of sql/noise, as one macro that judges whatever `tweets` stands for."""

import re
from pathlib import Path

from canen_db.base.digests import stamp
from canen_db.store import built_in_objects, sql_files
from canen_db.store.database import Connection
from canen_db.store.rows import column, insert_rows
from canen_db.store.sql_files import literal

_LISTS = Path(__file__).with_name("lists")
_THRESHOLDS = re.compile(r"^-- Suspicious: (\S+)\. Noisy: (\S+)\.$", re.MULTILINE)

NEVER = "never"


def shipped_lists() -> dict[str, list[str]]:
    paths = sorted(_LISTS.glob("*.txt"))
    return {path.stem: path.read_text(encoding="utf-8").splitlines() for path in paths}


def install(con: Connection) -> None:
    """Replace the rules by this version's. Settings that the user may have edited are kept."""
    rules, shared = sql_files.folder("noise/rules"), sql_files.folder("noise")
    known = column(con, "select rule from internal.noise_rules")
    if not known:
        for name, entries in shipped_lists().items():
            con.execute("insert into noise_words select ?, unnest(?)", [name, entries])
    for name in sorted(rules.keys() - set(known)):
        (defaults,) = _THRESHOLDS.findall(rules[name])
        thresholds = [None if one == NEVER else float(one) for one in defaults]
        con.execute("insert into noise_thresholds values (?, ?, ?)", [name, *thresholds])
    con.execute("delete from internal.noise_rules")
    digest = stamp(shared["macros"], shared["word_counts"], *rules.values())
    rows = [{"rule": name, "source": source, "stamp": digest} for name, source in rules.items()]
    insert_rows(con, "noise_rules", rows)
    built_in_objects.create(con, shared["macros"])
    every = "\nunion all\n".join(
        f"select tweet_key, {literal(name)} as rule, cast(measure as double) as measure, level "
        f"from (\n{source})"
        for name, source in rules.items()
    )
    built_in_objects.create(
        con,
        "create or replace macro judge_noise() as table "
        f"with word_counts as materialized (\n{shared['word_counts']})\nselect * from ({every})",
    )
