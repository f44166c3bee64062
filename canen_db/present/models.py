"""Describes trained models."""

from collections.abc import Iterator, Sequence
from dataclasses import fields

from canen_db.models.vectors import Model
from canen_db.present import formatting
from canen_db.present.blocks import Block, Column, Table


def describe_models(models: Sequence[Model]) -> Iterator[Block]:
    names = ["model_id", "filter", "region"]
    if len({model.seed for model in models}) > 1:
        names.append("seed")
    names += ["n_users", "n_tweets"]
    if any(model.n_documents for model in models):
        names.append("n_documents")
    names += ["n_tokens", "vocab_size", "seconds"]
    columns = [Column(name, [getattr(model, name) for model in models]) for name in names]
    yield Table(columns, f"Models from the {models[0].engine} engine")


def describe_model(model: Model) -> Iterator[Block]:
    values = {field.name: getattr(model, field.name) for field in fields(model) if field.repr}
    known = {name: value for name, value in (values | model.params).items() if value is not None}
    cells = [formatting.format_column(name, [value])[0] for name, value in known.items()]
    yield Table([Column("name", list(known)), Column("value", cells)], f"Model {model.model_id}")
