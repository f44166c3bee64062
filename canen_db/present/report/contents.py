"""What the report has, in order. Each exhibit is a query of sql/page, and may have a plot."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from canen_db.present.report import charts


@dataclass(frozen=True)
class Plot:
    draw: charts.Draw
    # The rows that are drawn.
    where: pl.Expr
    # Rows that differ in these columns do not compare, and get separate figures.
    apart: Sequence[str] = ()
    # The column whose values each get a panel, and how that is headed.
    panels: tuple[str, str] | None = None
    # For a chart with a line for each row: the columns that name it, and the one that ranks it.
    label: Sequence[str] = ()
    rank: str | None = None
    # Whether each region has a colour.
    by_region: bool = False


@dataclass(frozen=True)
class Entry:
    name: str
    plot: Plot | None = None
    # Whether its table starts closed, as that of a plot does.
    is_detail: bool = False


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    entries: Sequence[Entry]
    # What to do about each entry that is empty, where the section is poorer without it.
    remedies: dict[str, str] = field(default_factory=dict)


def _has(*names: str) -> pl.Expr:
    return pl.all_horizontal(pl.col(*names).is_not_null())


def _lines(name: str, x: str, *axes: str) -> Entry:
    return Entry(name, Plot(charts.lines(x, *axes), _has(x), by_region=True))


_HOW = ("engine", "settings", "lookup", "is_synthetic")
_IN_STUDY = ("study", "testsets", "profile", *_HOW)
_N_SETS = pl.col("testsets").str.split(", ").list.len()
# A tiny model may have no score on some sets, and one selection makes no scatter.
_ON_MOST_SETS = _N_SETS.eq(_N_SETS.max().over(_HOW))
_NOT_ALONE = pl.col("filter").n_unique().over("profile", *_HOW) > 1
_FILTER = ("filter",)
_CONTROLS = "canen train DB --filter FILTER --seeds 3 --controls && canen evaluate DB"
_TESTSET = "canen testset add DB NAME FILE --kind {} && canen evaluate DB"
_STUDY = "canen run DB thesis"


def _boxes(name: str, metrics: Sequence[str]) -> Entry:
    """Of these metrics, the first that there is."""
    place = pl.col("metric").replace_strict({one: n for n, one in enumerate(metrics)}, default=None)
    where = _has("median") & (place == place.min().over(_IN_STUDY))
    apart = ("metric", "region", *_IN_STUDY)
    return Entry(name, Plot(charts.boxes, where, apart, label=_FILTER, rank="median"))


def _effects(name: str, where: pl.Expr, *apart: str) -> Entry:
    how = (*apart, "profile", *_HOW)
    return Entry(
        name, Plot(charts.effects, where & _has("effect"), how, label=_FILTER, rank="effect")
    )


SECTIONS = (
    Section(
        "corpus",
        "The corpus",
        [
            Entry("regions"),
            _lines("years", "year", "Year", "n_tweets", "Tweets", "whole"),
            _lines("lengths", "length", "Tokens", "share", "Share of the tweets", "whole"),
            _lines("users", "from_tweets", "Tweets", "n_users", "Users", "log"),
            _lines(
                "users_cumulative",
                "share_of_users",
                "Share of the users",
                "share_of_tweets",
                "Share of the tweets",
                "share",
            ),
            Entry("loading"),
            Entry("rejects"),
        ],
        {"loading": "canen ingest DB FILE"},
    ),
    Section(
        "filters",
        "Filters",
        [
            Entry(
                "sizes",
                Plot(
                    charts.sizes,
                    _has("n_tokens"),
                    ("engine", "settings"),
                    None,
                    ("filter", "profile"),
                    "n_tokens",
                    by_region=True,
                ),
            ),
            Entry("built_in_filters"),
            Entry("empty", is_detail=True),
            Entry("cutoffs", is_detail=True),
        ],
        {"sizes": "canen train DB --filter FILTER"},
    ),
    Section(
        "similarity",
        "Word similarity",
        [
            _effects("similarity_effects", pl.col("region").is_null()),
            Entry(
                "similarity_and_size",
                Plot(
                    charts.over_the_curve,
                    _has("n_tokens") & _ON_MOST_SETS & _NOT_ALONE,
                    ("testsets", "profile", *_HOW),
                    ("region", "{}"),
                ),
            ),
            _boxes("similarity_spreads", ["spearman"]),
            Entry("similarity"),
            Entry("similarity_combinations", is_detail=True),
            Entry("similarity_correlations", is_detail=True),
            Entry("similarity_by_testset", is_detail=True),
        ],
        {
            "similarity": "canen evaluate DB",
            "similarity_effects": _CONTROLS,
            "similarity_spreads": _STUDY,
        },
    ),
    Section(
        "change",
        "Semantic change",
        [
            Entry(
                "change_and_chance",
                Plot(
                    charts.against_chance,
                    _has("score"),
                    ("testset", "metric", *_HOW),
                    ("focus", "Focus: {}"),
                    ("filter", "profile", "controls"),
                    "low",
                ),
            ),
            _effects("change_effects", _has("region"), "region", "testsets"),
            Entry(
                "change_and_size",
                Plot(
                    charts.against_size, _has("n_tokens") & _NOT_ALONE, _IN_STUDY, ("metric", "{}")
                ),
            ),
            _boxes("change_spreads", ["diff", "avg"]),
            Entry(
                "testword_frequencies",
                Plot(
                    charts.word_counts,
                    _has("rank"),
                    ("study", "testset", "profile", "engine", "settings", "is_synthetic"),
                    ("level", "Filters combined: {}"),
                ),
            ),
            Entry("change", is_detail=True),
            Entry("discovery_scores", is_detail=True),
            Entry("change_pairs", is_detail=True),
            Entry("change_combinations", is_detail=True),
            Entry("change_correlations", is_detail=True),
            Entry("best_splits", is_detail=True),
        ],
        {
            "change": _TESTSET.format("change"),
            "change_effects": _CONTROLS,
            "change_spreads": _STUDY,
        },
    ),
    Section(
        "discoveries",
        "Words that differ",
        [Entry("discoveries", is_detail=True), Entry("examples", is_detail=True)],
        {"discoveries": "canen discover DB --focus REGION"},
    ),
    Section(
        "classification",
        "Classification",
        [
            Entry(
                "classification",
                Plot(
                    charts.against_baselines,
                    pl.col("pooling") == "mean",
                    ("testset", "classifier", "is_synthetic"),
                    label=("filter", "region", "profile", "engine", "settings"),
                    rank="accuracy",
                ),
            )
        ],
        {"classification": _TESTSET.format("classification")},
    ),
    Section(
        "methods",
        "Methods",
        [Entry(name) for name in ("training", "studies", "testsets", "own_filters", "noise_rules")],
    ),
)
