"""Reading all that the report shows under one lock, and writing it as HTML."""

import base64
import hashlib
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import jinja2
from markupsafe import Markup

from canen_db import __version__
from canen_db.base.console import printable
from canen_db.base.wording import counted, listed
from canen_db.evaluate import comparability, papers
from canen_db.evaluate.evidence import outdated
from canen_db.present import formatting
from canen_db.present.report import answers, drawing, exhibits
from canen_db.present.report.contents import SECTIONS
from canen_db.present.report.exhibits import Exhibit
from canen_db.present.report.privacy import Anonymiser, Privacy
from canen_db.present.report.tables import Table
from canen_db.stats.intervals import ALPHA
from canen_db.store.database import Database
from canen_db.store.rows import value
from canen_db.store.sql_files import query
from canen_db.text.profiles import get_profile, revision_of

# The page has no more of a table than this. Its CSV has all.
MOST_ROWS = 1000

_ASSETS = Path(__file__).with_name("assets")


@dataclass(frozen=True)
class Report:
    name: str
    privacy: Privacy
    exhibits: dict[str, Exhibit]
    boards: list[answers.Board]
    paragraphs: list[str]
    # A tweet that is stored under several regions counts once.
    n_tweets: int
    # The models that are left out as stale, and those that are current and have no score.
    n_stale: int
    n_unscored: int
    # The discoveries that are left out because their groups may be authors.
    n_withheld: int
    is_evidence_outdated: bool
    # Why some models have no change scores, and which studies depart from their paper's test sets.
    change_obstacles: list[str]
    paper_departures: list[str]

    @property
    def notice(self) -> str:
        return self.privacy.notice(has_tweets=bool(len(self.exhibits["examples"].rows)))


def read(db: Database, privacy: Privacy) -> Report:
    entries = [entry for section in SECTIONS for entry in section.entries]
    with db.console.bar("Reading", len(entries)) as advance, db.read() as con:
        anonymiser = Anonymiser(con, privacy)
        if renamed := [f"'{old}' as '{new}'" for old, new in anonymiser.new_names.items()]:
            db.console.note(
                f"Since these may be named after authors, the report shows {listed(renamed, 12)}. "
                "--authors shows the names."
            )
        found = {}
        for entry in entries:
            found[entry.name] = exhibits.read(con, entry, anonymiser)
            advance(1)
        boards, paragraphs = answers.evidence(con, anonymiser)
        n_copies = value(con, "select count(*) from internal.later_copies")
        return Report(
            name=db.path.stem,
            privacy=privacy,
            exhibits=found,
            boards=boards,
            paragraphs=paragraphs,
            n_tweets=value(con, "select count(*) from tweets") - n_copies,
            n_stale=value(con, query("evaluate/n_not_retrained")),
            n_unscored=value(con, query("present/n_unscored")),
            n_withheld=len(anonymiser.withheld),
            is_evidence_outdated=outdated.is_any(con),
            change_obstacles=list(map(anonymiser.renamed_text, comparability.obstacles(con))),
            paper_departures=papers.departures(con),
        )


def html(report: Report) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda one: printable(one) if type(one) is str else one,
    )
    script, style = ((_ASSETS / name).read_text("utf-8") for name in ("page.js", "page.css"))
    rows = {name: one.rows for name, one in report.exhibits.items()}
    profiles = sorted({*rows["training"]["profile"], *rows["discoveries"]["profile"]})
    environment.globals |= {
        "counted": counted,
        "described": exhibits.described,
        # The matches are every other piece.
        "around_options": re.compile(r"(--[a-z-]+(?: \d+| all\b)?)").split,
        "around_word": lambda text, word: re.split(rf"(?i)(?<!\w)({re.escape(word)}\w*)", text),
        "number": lambda one: formatting.spelled("", [one])[0],
        # Vega escapes the text in what it draws.
        "svg": lambda panel: Markup(drawing.svg(panel)),
        "table_of": lambda every: Table.of(every, MOST_ROWS),
    }
    return environment.get_template("page.html").render(
        report=report,
        sections=SECTIONS,
        discoveries=answers.discoveries(rows["discoveries"], rows["examples"]),
        steps={name: get_profile(name).steps for name in profiles if revision_of(name)},
        version=__version__,
        today=datetime.now(UTC).date(),
        style=Markup(style),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        most_rows=MOST_ROWS,
        alpha=ALPHA,
    )
