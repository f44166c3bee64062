"""Reading all that the report shows under one lock, and writing it as HTML."""

import base64
import hashlib
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import jinja2
from markupsafe import Markup

from canen_db import __version__, cells
from canen_db.evaluate.evaluation import TOO_FEW_REGIONS
from canen_db.evaluate.statistics import ALPHA
from canen_db.report import answers, drawing, exhibits
from canen_db.report.contents import SECTIONS
from canen_db.report.exhibits import Exhibit
from canen_db.report.privacy import Privacy
from canen_db.report.tables import Table
from canen_db.reporter import printable
from canen_db.store.database import Database
from canen_db.store.rows import column, value
from canen_db.store.sql_files import query
from canen_db.text.profiles import get_profile
from canen_db.wording import counted

# By this, a file is known as an earlier report.
MARK = '<meta name="generator" content="canen-db'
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
    # The models that are left out as stale, and those that are current and have no score.
    n_stale: int
    n_unscored: int
    # The discoveries that are left out because their groups may be authors.
    n_withheld: int

    @property
    def notice(self) -> str:
        return self.privacy.notice(has_tweets=bool(len(self.exhibits["examples"].rows)))


def read(db: Database, privacy: Privacy) -> Report:
    entries = [entry for section in SECTIONS for entry in section.entries]
    with db.reporter.bar("Reading", len(entries)) as advance, db.read() as con:
        withheld = [] if privacy.authors else column(con, query("report/groups_of_authors"))
        found = {}
        for entry in entries:
            found[entry.name] = exhibits.read(con, entry, privacy, withheld)
            advance(1)
        n_stale, n_unscored = (
            value(con, query(name)) for name in ("evaluate/n_not_retrained", "report/n_unscored")
        )
        evidence = answers.evidence(con)
    return Report(db.path.stem, privacy, found, *evidence, n_stale, n_unscored, len(withheld))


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
        "number": lambda one: cells.spelled("", [one])[0],
        # Vega escapes the text in what it draws.
        "svg": lambda panel: Markup(drawing.svg(panel)),
        "table_of": lambda every: Table.of(every, MOST_ROWS),
    }
    return environment.get_template("page.html").render(
        report=report,
        sections=SECTIONS,
        discoveries=answers.discoveries(rows["discoveries"], rows["examples"]),
        steps={name: get_profile(name).steps for name in profiles},
        mark=Markup(MARK),
        version=__version__,
        today=datetime.now(UTC).date(),
        style=Markup(style),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        most_rows=MOST_ROWS,
        alpha=ALPHA,
        too_few_regions=TOO_FEW_REGIONS,
    )
