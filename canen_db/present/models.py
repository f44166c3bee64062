"""Describes trained models."""

from collections.abc import Iterator, Sequence
from dataclasses import fields

import polars as pl

from canen_db.base.regions import BY_REGION
from canen_db.models.model import Model
from canen_db.present import formatting
from canen_db.present.blocks import Block, Column, Table


def table(models: pl.DataFrame, title: str = "") -> Table:
    """Return a table of models that shows their groups only if some are not regions."""
    if (models["group_by"] != BY_REGION).any():
        models = models.with_columns(region="group_name").rename({"region": "group"})
        return Table.from_frame(models.drop("group_name"), title)
    return Table.from_frame(models.drop("group_by", "group_name"), title)


def describe_models(models: Sequence[Model]) -> Iterator[Block]:
    rows = pl.DataFrame(map(_attributes, models), infer_schema_length=None)
    names = ["model_id", "filter", "region", "group_name", "group_by"]
    if rows["seed"].n_unique() > 1:
        names.append("seed")
    names += ["n_users", "n_tweets"]
    if rows["n_documents"].sum():
        names.append("n_documents")
    rows = rows.select(*names, "n_tokens", "vocab_size", "seconds")
    yield table(rows, f"Models from the {models[0].engine} engine")


def describe_model(model: Model) -> Iterator[Block]:
    values = _attributes(model) | model.params
    known = {name: value for name, value in values.items() if value is not None}
    cells = [formatting.format_column(name, [value])[0] for name, value in known.items()]
    yield Table([Column("name", list(known)), Column("value", cells)], f"Model {model.model_id}")


def _attributes(model: Model) -> dict[str, object]:
    return {field.name: getattr(model, field.name) for field in fields(model) if field.repr}
