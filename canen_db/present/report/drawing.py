"""Turning charts into SVG and PDF."""

import textwrap

import vl_convert

from canen_db.present.report import charts
from canen_db.present.report.exhibits import Figure

_PANELS_ACROSS = 2
_CAPTION_LETTERS = 80


def svg(spec: charts.Spec) -> str:
    return vl_convert.vegalite_to_svg(spec | {"config": charts.CONFIG}, allowed_base_urls=[])


def pdf(drawn: str) -> bytes:
    return vl_convert.svg_to_pdf(drawn)


def whole(figure: Figure) -> charts.Spec:
    """Return a figure's panels side by side, with what their rows have in common beneath."""
    spec: charts.Spec = {"concat": figure.panels, "columns": _PANELS_ACROSS}
    if caption := textwrap.wrap(figure.caption, _CAPTION_LETTERS):
        look = {"orient": "bottom", "fontSize": 10, "fontWeight": "normal", "limit": 0}
        spec["title"] = {"text": caption, "frame": "bounds", "offset": 10, **look}
    return spec
