"""How results are shown in a notebook."""

from collections.abc import Mapping
from dataclasses import fields
from html import escape
from typing import Any

from canen_db.present import formatting

_MOST_ROWS = 30


def result_as_html(result: Any) -> str:
    names = [field.name for field in fields(result) if not field.name.startswith("_")]
    return as_html(type(result).__name__, {name: getattr(result, name) for name in names})


def as_html(title: str, parts: Mapping[str, Any]) -> str:
    """What is None or empty is left out."""
    import polars as pl

    facts, frames = [], []
    for name, part in parts.items():
        if isinstance(part, pl.DataFrame):
            frames += [_table(name, part)] * bool(len(part))
        elif isinstance(part, Mapping) and all(
            isinstance(one, pl.DataFrame) for one in part.values()
        ):
            frames += [_table(f"{name}: {key}", one) for key, one in part.items()]
        elif part not in (None, "", [], ()):
            (text,) = formatting.spelled(name, [part])
            facts.append(f"<tr><th>{escape(name)}</th>{_cell(text, False)}</tr>")
    # The classes keep a notebook from reading $ in a text as mathematics.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><b>{escape(title)}</b>'
        f"<table>{''.join(facts)}</table>{''.join(frames)}</div>"
    )


def _table(name: str, frame: Any) -> str:
    columns = [one.to_list() for one in frame.head(_MOST_ROWS)]
    spelled = (
        [
            _cell(text, formatting.are_numbers(values))
            for text in formatting.spelled(heading, values)
        ]
        for heading, values in zip(frame.columns, columns, strict=True)
    )
    head = "".join(f"<th>{escape(heading)}</th>" for heading in frame.columns)
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*spelled, strict=True))
    more = f", the first {_MOST_ROWS} of {len(frame):,} rows" * (len(frame) > _MOST_ROWS)
    return f"<p><b>{escape(name)}</b>{more}</p><table><tr>{head}</tr>{body}</table>"


def _cell(text: str, is_number: bool) -> str:
    look = "text-align: right" if is_number else "text-align: left; white-space: pre-wrap"
    return f'<td style="{look}">{escape(text)}</td>'
