"""Draws blocks as HTML, for a notebook."""

from collections.abc import Iterable
from html import escape

from canen_db.base.console import printable
from canen_db.present.blocks import Block, Caveat, Code, Column, Heading, Quotations, Table

_MAX_ROWS = 30


def as_html(blocks: Iterable[Block]) -> str:
    # These classes stop a notebook from reading $ in a text as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_draw, blocks))}</div>'


def _draw(block: Block) -> str:
    match block:
        case Table():
            return _draw_table(block)
        case Quotations():
            items = "".join(_element("li", text) for text in block.texts)
            return f"{_element('h4', block.title)}<ul>{items}</ul>"
        case Caveat():
            return f"<p>{_element('em', block.text)}</p>"
        case _:
            return _element({Heading: "h4", Code: "pre"}.get(type(block), "p"), block.text)


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(printable(text))}</{tag}>" if text else ""


def _draw_table(table: Table) -> str:
    names = "".join(f"<th>{escape(printable(column.name))}</th>" for column in table.columns)
    rows = zip(*map(_cells, table.head(_MAX_ROWS).columns), strict=True)
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    html = _element("h4", table.title) + _element("p", table.subtitle)
    html += f"<table><tr>{names}</tr>{body}</table>{_element('p', table.footnote)}"
    if table.n_rows > _MAX_ROWS:
        html += _element("p", f"These are the first {_MAX_ROWS} of {table.n_rows:,} rows.")
    return html


def _cells(column: Column) -> list[str]:
    style = "text-align: right" if column.is_number else "text-align: left; white-space: pre-wrap"
    return [f'<td style="{style}">{escape(cell)}</td>' for cell in column.cells]
