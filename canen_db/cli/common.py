"""What the commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from canen_db.errors import CanenError

if TYPE_CHECKING:
    from canen_db.corpus import Corpus

PROFILE_HELP = "How text is cleaned: canen, li2017 or raw."

Db = Annotated[Path, typer.Argument(metavar="DB", help="The database file.")]
Encoding = Annotated[str, typer.Option(help="The text encoding, such as cp1252 or utf-16.")]
Profile = Annotated[str, typer.Option(help=PROFILE_HELP)]
Skip = Annotated[
    list[str] | None, typer.Option(metavar="STEP", help="A step to switch off. Repeatable.")
]
Focus = Annotated[
    str | None, typer.Option(help="The region compared with the others.  [default: each in turn]")
]
AsTyped = Annotated[
    bool, typer.Option("--as-typed", help="Look test words up without applying the profile.")
]
Replace = Annotated[bool, typer.Option("--replace", help="Replace another of the same name.")]
Seed = Annotated[int, typer.Option(help="The seed of every random choice.")]


def group(help_text: str) -> typer.Typer:
    return typer.Typer(
        help=help_text,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


def mapping(pairs: list[str] | None) -> dict[str, str]:
    """Return what the --map options say."""
    columns = {}
    for pair in pairs or []:
        field, equals, column = pair.partition("=")
        if not equals or field in columns:
            raise CanenError(f"--map takes FIELD=COLUMN, once for a field, and was given '{pair}'.")
        columns[field] = column
    return columns


def open_corpus(db: Path, create: bool = False) -> "Corpus":
    from canen_db.corpus import Corpus

    return Corpus(db, create=create)
