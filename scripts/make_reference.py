"""Write docs/commands.md from the commands' own help: python scripts/make_reference.py"""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from canen_db.cli.commands import app

OPENING = """\
# Commands

`canen COMMAND --help` says the same, and [Python](python.md) has the method for each. Results go to
standard output, and messages to standard error. A mistake gets one message and a non-zero status.
`canen --version` prints the version.
"""


def every_command() -> Iterator[tuple[str, Any]]:
    groups: Any = typer.main.get_command(app)
    for name, command in groups.commands.items():
        for verb, one in getattr(command, "commands", {"": command}).items():
            yield f"{name} {verb}".strip(), one


def row(option: Any) -> str:
    names = " / ".join([*option.opts, *option.secondary_opts])
    if option.param_type_name == "argument":
        names = option.metavar
    elif option.metavar:
        names += f" {option.metavar}"
    said = " ".join((option.help or "").split())
    if isinstance(option.default, str | int | Path) and not isinstance(option.default, bool):
        said += f" [default: {option.default}]"
    said = re.sub(r"\[default: (.*)\]", r"Default: \1.", said).strip()
    said += " Required." * (option.required and option.param_type_name == "option")
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in (f"`{names}`", said)) + " |"


def reference() -> str:
    parts, shared = [OPENING], set()
    for name, command in every_command():
        text, _, example = inspect.cleandoc(command.help).partition("Example: ")
        shown = [one for one in command.params if not one.hidden]
        arguments = [one.metavar for one in shown if one.param_type_name == "argument"]
        rows = [
            row(one) for one in shown if one.metavar != "DB" and (one.help or one.opts[0][0] == "-")
        ]
        parts += [f"## {' '.join(['canen', name, *arguments])}\n", text.strip() + "\n"]
        parts.append(f"    {example}\n")
        if name == "train":
            shared = set(rows)
        elif len(shared & set(rows)) > len(shared) / 2:
            parts.append("It takes `train`'s options too.\n")
            rows = [one for one in rows if one not in shared]
        if rows:
            parts.append("\n".join(["| | |", "|---|---|", *rows, ""]))
    return "\n".join(parts)


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs" / "commands.md").write_text(reference(), encoding="utf-8")
