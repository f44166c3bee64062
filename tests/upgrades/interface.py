"""List the commands, options, methods and result attributes of the canen-db that is imported.

interface_0.1.0.txt is this list for the first release. To write it again from a checkout:

    PYTHONPATH=/tmp/canen-0.1.0 python tests/upgrades/interface.py
"""

import inspect
import tempfile
from pathlib import Path

import polars as pl
import typer

from canen_db import Corpus
from canen_db.cli.commands import app


def commands():
    for name, group in typer.main.get_command(app).commands.items():
        for verb, command in getattr(group, "commands", {"": group}).items():
            prefix = f"canen {name} {verb}".strip()
            arguments = [p.metavar for p in command.params if p.param_type_name == "argument"]
            yield " ".join([prefix, *arguments])
            for option in command.params:
                if option.param_type_name == "option" and not option.hidden:
                    yield from (f"{prefix} {flag}" for flag in option.opts + option.secondary_opts)


def methods():
    for name, method in inspect.getmembers(Corpus, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            yield f"Corpus.{name}"
            for parameter in inspect.signature(method).parameters.values():
                if parameter.name != "self" and parameter.kind is not parameter.VAR_KEYWORD:
                    yield f"Corpus.{name}({parameter.name})"


def results(folder):
    """Yield the attributes of each kind of result, and the columns of those that are frames."""
    words = ["apple", "pear", "plum", "rain", "snow", "fog"]
    texts = [" ".join(words[number % 5 :]) for number in range(60)]
    tweets = pl.DataFrame({"text": texts, "region": ["East", "West"] * 30})
    quick = {"vector_size": 4, "epochs": 1, "sample": 0, "workers": 1}
    corpus = Corpus(folder / "tweets.duckdb", quiet=True)
    returned = {
        "ingest(dry_run)": corpus.ingest(tweets, dry_run=True)[0],
        "ingest": corpus.ingest(tweets)[0],
        "show_filter": corpus.show_filter("length_q50"),
        "show_noise": corpus.show_noise(),
        "train": corpus.train(**quick)[0],
        "evaluate": corpus.evaluate(),
        "run(plan)": corpus.run("thesis", filters="all_tweets", plan=True, **quick),
        "run": corpus.run("thesis", filters="all_tweets", **quick),
        "word": corpus.word("fog"),
    }
    for method, result in returned.items():
        for name in dir(result):
            if not name.startswith("_") and not callable(value := getattr(result, name)):
                yield f"{method}.{name}"
                if isinstance(value, pl.DataFrame):
                    yield from (f"{method}.{name}[{column}]" for column in value.columns)


def interface(folder):
    return {*commands(), *methods(), *results(folder)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        lines = sorted(interface(Path(temporary)))
    Path(__file__).with_name("interface_0.1.0.txt").write_text("\n".join(lines) + "\n", "utf-8")
