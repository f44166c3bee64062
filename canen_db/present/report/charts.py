"""The kinds of chart, as Vega-Lite. Each takes one panel's rows, and all those of its figure.

Users' text goes only into data and titles, and never into a field's name or an expression.
"""

import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import polars as pl

from canen_db.present import formatting

Spec = dict[str, Any]
Draw = Callable[[pl.DataFrame, pl.DataFrame], Spec]

# The colours of Okabe and Ito, less their yellow, which is faint on white. Shapes say the same.
BLUE, ORANGE, RED, SKY, BLACK = "#0072B2", "#E69F00", "#D55E00", "#56B4E9", "#222222"
COLOURS = (BLUE, ORANGE, "#009E73", RED, SKY, "#CC79A7", BLACK)
GREY, BAND = "#6B7280", "#D9DCE1"
_SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-right")
_WIDTH, _HEIGHT = 290, 200
_LABEL_LETTERS, _LABEL_LINES, _LINE_HEIGHT = 34, 3, 12

CONFIG: Spec = {
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "view": {"stroke": None},
    "title": {"anchor": "start", "frame": "group", "fontSize": 13, "limit": _WIDTH},
    "axis": {
        "labelFontSize": 11,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "gridColor": "#ECEEF1",
    },
    "legend": {
        "orient": "bottom",
        "title": None,
        "labelFontSize": 11,
        "columns": 3,
        "labelLimit": 110,
    },
}


def _axis(
    field: str, title: str, over: pl.DataFrame | None = None, *ends: str, **more: Any
) -> Spec:
    """A numeric axis. Given rows and their columns, it covers those, so that panels compare."""
    scale: Spec = {"zero": False, "nice": False, "padding": 8, **more.pop("scale", {})}
    axis: Spec = {"tickCount": 6, **more}
    if over is not None:
        values = pl.concat(over[name].cast(pl.Float64) for name in ends or [field]).drop_nulls()
        is_log = scale.get("type") == "log"
        low, high = min(values, default=1.0), max(values, default=1.0)
        if low == high:
            low, high = (low / 2, high * 2) if is_log else (low - 0.5, high + 0.5)
        scale["domain"] = [low, high]
        if "type" in scale:
            axis |= {"values": _log_ticks(low, high), "format": ".3~s" if is_log else ",~r"}
    return {"field": field, "type": "quantitative", "title": title, "scale": scale, "axis": axis}


def _log_ticks(low: float, high: float) -> list[float]:
    span = high / max(low, 1)
    steps = (1,) if span > 300 else (1, 3) if span > 20 else (1, 2, 3, 5, 7)
    ticks = [0, *(step * 10**power for power in range(13) for step in steps)]
    inside: list[float] = [tick for tick in ticks if low <= tick <= high]
    return inside if inside[1:] else [low, high]


def _log(field: str, title: str, over: pl.DataFrame) -> Spec:
    return _axis(field, f"{title} (log scale)", over, scale={"type": "log"})


def _series(field: str, names: Sequence[object], colours: Sequence[str] = COLOURS) -> Spec:
    """Tell series apart both by colour and by shape."""
    return {
        channel: {"field": field, "type": "nominal", "scale": {"domain": names, "range": marks}}
        for channel, marks in (("color", colours), ("shape", _SHAPES))
    }


def _mark(kind: str, encoding: Spec, is_described: bool = False, **look: Any) -> Spec:
    """A described mark has a tooltip, which screen readers read too."""
    if is_described:
        encoding = encoding | {"description": {"field": "tip"}}
    return {"mark": {"type": kind, "aria": is_described, **look}, "encoding": encoding}


def _points(encoding: Spec, **look: Any) -> Spec:
    return _mark("point", encoding, True, **{"filled": True, "opacity": 1, "size": 45, **look})


def _values(rows: pl.DataFrame, tips: Sequence[str]) -> Spec:
    columns = [formatting.spelled(name, rows[name].to_list()) for name in tips]
    said = [
        "; ".join(f"{name}: {cell}" for name, cell in zip(tips, row, strict=True) if cell)
        for row in zip(*columns, strict=True)
    ]
    return {"values": rows.with_columns(tip=pl.Series(said, dtype=pl.String)).to_dicts()}


def _panel(rows: pl.DataFrame, tips: Sequence[str], *layers: Spec) -> Spec:
    return {"data": _values(rows, tips), "width": _WIDTH, "height": _HEIGHT, "layer": layers}


def _by_label(rows: pl.DataFrame, tips: Sequence[str], title: str, *layers: Spec) -> Spec:
    """A panel with a line for each `label`, in the order of the rows."""
    wrapped: dict[str, str] = {}
    for label in rows["label"].unique(maintain_order=True):
        text = "\n".join(textwrap.wrap(label, _LABEL_LETTERS, max_lines=_LABEL_LINES))
        # Two long labels may be cut to the same text.
        while text in wrapped.values():
            text += "\xa0"
        wrapped[label] = text
    n_lines = max(text.count("\n") + 1 for text in wrapped.values())
    axis = {
        "labelExpr": r"split(datum.label, '\n')",
        "labelOffset": {"expr": rf"(1 - length(split(datum.label, '\n'))) * {_LINE_HEIGHT / 2}"},
        "labelLineHeight": _LINE_HEIGHT,
        "labelLimit": 0,
        "grid": True,
        "ticks": False,
        "domain": False,
        "titleAngle": 0,
        "titleAlign": "right",
        "titleX": -2,
        "titleY": -6,
    }
    y = {"field": "label", "type": "nominal", "title": title, "axis": axis}
    y["scale"] = {"domain": list(wrapped.values())}
    placed = [
        one if "data" in one else one | {"encoding": one["encoding"] | {"y": y}} for one in layers
    ]
    panel = _panel(rows.with_columns(pl.col("label").replace_strict(wrapped)), tips, *placed)
    return panel | {"width": 280, "height": {"step": max(20, _LINE_HEIGHT * n_lines + 4)}}


def _names(rows: pl.DataFrame, field: str) -> list[object]:
    return rows[field].unique().sort().to_list()


def lines(x: str, x_title: str, y: str, y_title: str, kind: str) -> Draw:
    """A line for each region. `kind` is that of x: 'log', 'whole' or 'share'."""

    def draw(rows: pl.DataFrame, whole: pl.DataFrame) -> Spec:
        across = {
            "log": _log(x, x_title, whole),
            "whole": _axis(x, x_title, whole, format="d", tickMinStep=1),
            "share": _axis(x, x_title, format="%", scale={"domain": [0, 1]}),
        }[kind]
        is_share = whole[y].dtype.is_float()
        up = _axis(
            y,
            y_title,
            format="~%" if is_share else ",d",
            scale={"zero": True, "padding": 0, "nice": True},
        )
        series = _series("region", _names(rows, "region"))
        line = _mark("line", {"x": across, "y": up, "color": series["color"]}, strokeWidth=1.5)
        size = 14 if len(rows) > 25 * rows["region"].n_unique() else 32
        return _panel(
            rows, rows.columns, line, _points({"x": across, "y": up, **series}, size=size)
        )

    return draw


def sizes(rows: pl.DataFrame, whole: pl.DataFrame) -> Spec:
    encoding = {
        "x": _log("n_tokens", "Tokens", whole),
        **_series("region", _names(whole, "region")),
    }
    tips = ["filter", "region", "n_tweets", "n_tokens", "vocab_size"]
    return _by_label(rows, tips, "Selection", _points(encoding, opacity=0.85))


def effects(rows: pl.DataFrame, whole: pl.DataFrame) -> Spec:
    ends = whole.with_columns(zero=0)
    title = f"Effect on {_measure(rows)}"
    x = _axis("effect", title, ends, "effect", "low", "high", "zero")
    looks = {"no evidence": GREY, "helps": BLUE, "hurts": RED}
    looks |= {"no verdict": BLACK} if rows["verdict"].has_nulls() else {}
    verdicts = _series("verdict", list(looks), list(looks.values()))
    zero = _mark("rule", {"x": x}, color=BLACK) | {"data": {"values": [{"effect": 0}]}}
    span = {"x": x | {"field": "low"}, "x2": {"field": "high"}, "color": verdicts["color"]}
    return _by_label(
        rows.with_columns(pl.col("verdict").fill_null("no verdict")),
        ["filter", "effect", "low", "high", "verdict", "detectable"],
        "Filter",
        zero,
        _mark("rule", span, strokeWidth=2),
        _points({"x": x, **verdicts}, size=60),
    )


def over_the_curve(rows: pl.DataFrame, whole: pl.DataFrame) -> Spec:
    place = {"x": _log("n_tokens", "Tokens", whole), "y": _axis("spearman", "Spearman", whole)}
    only_samples = {"transform": [{"filter": {"field": "kind", "equal": "random sample"}}]}
    kinds = _series("kind", ["selection", "random sample"], [BLUE, ORANGE])
    return _panel(
        rows.sort("kind", maintain_order=True),
        ["filter", "n_tokens", "spearman", "oov_pct", "n_seeds"],
        _mark("line", place, color=ORANGE, strokeWidth=2) | only_samples,
        _points(place | kinds, opacity=0.8),
    )


def against_size(rows: pl.DataFrame, whole: pl.DataFrame) -> Spec:
    y = _axis("score", _measure(rows).capitalize(), whole)
    points = _points({"x": _log("n_tokens", "Tokens", whole), "y": y}, color=BLUE, opacity=0.8)
    return _panel(rows, ["filter", "n_tokens", "score", "missing_pct"], points)


def boxes(rows: pl.DataFrame, whole: pl.DataFrame) -> Spec:
    x = _axis("median", _measure(rows).capitalize(), whole, "low_whisker", "high_whisker")
    tips = ["filter", "low_whisker", "q25", "median", "q75", "high_whisker", "n_scored", "outliers"]
    return _by_label(
        rows,
        tips,
        "Filter",
        _mark("rule", {"x": x | {"field": "low_whisker"}, "x2": {"field": "high_whisker"}}),
        _mark("bar", {"x": x | {"field": "q25"}, "x2": {"field": "q75"}}, True, color=SKY, size=12),
        _mark("tick", {"x": x}, True, color=BLACK, size=14, thickness=2, opacity=1),
    )


def against_chance(rows: pl.DataFrame, whole: pl.DataFrame) -> Spec:
    ends = ("score", "low", "high", "chance_low", "chance_high", "frequency_baseline")
    x = _axis("score", _measure(rows).capitalize(), whole, *ends)
    band = {"x": x | {"field": "chance_low"}, "x2": {"field": "chance_high"}}
    return _by_label(
        rows,
        ["filter", "metric", "score", "low", "high", "p_value", "frequency_baseline", "n_words"],
        "Selection",
        _mark("bar", band, color=BAND, height={"band": 1}),
        *_with_baselines(x, {"score": "vectors", "frequency_baseline": "frequency alone"}),
    )


def against_baselines(rows: pl.DataFrame, whole: pl.DataFrame) -> Spec:
    names = {"accuracy": "vectors", "bag_of_words": "bag of words", "majority": "majority class"}
    x = _axis("accuracy", "Accuracy", whole, "low", "high", *names)
    tips = ["filter", "region", "accuracy", "low", "high", "bag_of_words", "majority", "oov_pct"]
    return _by_label(rows, tips, "Selection", *_with_baselines(x, names))


def _with_baselines(x: Spec, names: dict[str, str]) -> list[Spec]:
    """The first of the fields has the interval from `low` to `high`."""
    series = _series("kind", list(names.values()))
    span = _mark(
        "rule", {"x": x | {"field": "low"}, "x2": {"field": "high"}}, color=BLUE, strokeWidth=2
    )
    points = [
        _points({"x": x | {"field": field}, **series})
        | {"transform": [{"calculate": f"'{name}'", "as": "kind"}]}
        for field, name in reversed(names.items())
    ]
    return [span, *points]


def word_counts(rows: pl.DataFrame, whole: pl.DataFrame) -> Spec:
    y = _axis("mean_count", "Mean count (log scale)", whole, scale={"type": "symlog"})
    place = {"x": _axis("rank", "Words, from the commonest", format="d", tickMinStep=1), "y": y}
    tips = ["word", "gold", "mean_count", "n_missing"]
    if not whole["gold"].is_in([0.0, 1.0]).all():
        return _panel(rows, tips, _points(place, color=BLUE, size=25))
    named = rows.with_columns(
        kind=pl.when(gold=1).then(pl.lit("changed")).otherwise(pl.lit("stable"))
    )
    return _panel(named, tips, _points(place | _series("kind", ["changed", "stable"]), size=25))


def _measure(rows: pl.DataFrame) -> str:
    measure = str(rows["measure"].drop_nulls()[0])
    return measure if measure == "accuracy" else measure.capitalize()
