"""How classification scores are shown."""

import polars as pl

from canen_db.base.wording import counted, set_name
from canen_db.cli import tables

_POOLINGS = ["max", "min", "concat"]
_HOW = ["region", "profile", "engine", "settings", "n_seeds"]


def print_classification(scores: pl.DataFrame) -> None:
    """Print a table for each test set, given rows of classification_by_filter or its like."""
    for rows in scores.partition_by("testset"):
        same = ["filter", *_HOW]
        others = rows.pivot("pooling", index=same, values="accuracy").drop("mean")
        means = rows.filter(pooling="mean").join(others, on=same, maintain_order="left")
        shown = means.select(
            "filter",
            *_POOLINGS,
            pl.col("accuracy").alias("mean"),
            *["accuracy_sd"] * bool(means["accuracy_sd"].count()),
            *("low", "high", "f1", "bag_of_words", "oov_pct", "n_unknown", *_HOW),
        )
        first = rows.row(0, named=True)
        on = set_name(first["testset"], first["is_synthetic"])
        title = (
            f"Classification: accuracy on {on} by pooling, with {first['classifier']}\n"
            f"{counted(first['n_tested'], 'text')} tested, majority class {first['majority']:.3f}. "
            "The interval and f1 are of mean pooling."
        )
        if first["n_seeds"] == rows["n_seeds"].max() == 1:
            shown = shown.drop("n_seeds")
        tables.print_rows(shown.columns, shown.rows(), title, fold=True)
