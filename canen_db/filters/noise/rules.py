"""Installing the rules of sql/noise/rules as one table macro, `judge_noise()`.

The macro reads the unqualified name `tweets`, so after `then` it sees only the remaining tweets.
"""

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


def default_word_lists() -> dict[str, list[str]]:
    """Return the entries of each file in lists/. A list is named after the rule that reads it."""
    paths = sorted(_LISTS.glob("*.txt"))
    return {path.stem: path.read_text(encoding="utf-8").splitlines() for path in paths}


def install(con: Connection) -> None:
    """Install this version's rules. Only a new rule gets its default thresholds and word list."""
    rules, shared = sql_files.folder("noise/rules"), sql_files.folder("noise")
    for name in sorted(rules.keys() - set(column(con, "select rule from internal.noise_rules"))):
        (defaults,) = _THRESHOLDS.findall(rules[name])
        thresholds = [None if default == NEVER else float(default) for default in defaults]
        con.execute("insert into noise_thresholds values (?, ?, ?)", [name, *thresholds])
        if entries := default_word_lists().get(name):
            con.execute("insert into noise_words select ?, unnest(?)", [name, entries])
    con.execute("delete from internal.noise_rules")
    digest = stamp(shared["macros"], shared["word_counts"], *rules.values())
    rows = [{"rule": name, "source": source, "stamp": digest} for name, source in rules.items()]
    insert_rows(con, "noise_rules", rows)
    built_in_objects.create(con, shared["macros"])
    all_rules = "\nunion all\n".join(
        f"select tweet_key, {literal(name)} as rule, cast(measure as double) as measure, level "
        f"from (\n{source})"
        for name, source in rules.items()
    )
    built_in_objects.create(
        con,
        "create or replace macro judge_noise() as table "
        f"with word_counts as materialized (\n{shared['word_counts']})\n"
        f"select * from ({all_rules})",
    )
