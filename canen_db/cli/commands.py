"""The top-level commands."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from canen_db import __version__
from canen_db.cli import (
    export_commands,
    filter_commands,
    results,
    source_commands,
    testset_commands,
)
from canen_db.cli.common import Db, Profile, Seed, Skip, group, open_corpus
from canen_db.errors import CanenError
from canen_db.train.params import Params

app = group("Train word embeddings on SQL-filtered tweets, and query the scores.")
app.add_typer(source_commands.app, name="source")
app.add_typer(filter_commands.app, name="filter")
app.add_typer(testset_commands.app, name="testset")
app.add_typer(export_commands.app, name="export")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"canen-db {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None: ...


@app.command()
def demo(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="Where to write.")] = Path("canen-demo"),
) -> None:
    """Run the whole pipeline on a small synthetic corpus.

    Example: canen demo
    """
    from canen_db.demo.pipeline import run

    corpus, evaluation = run(folder)
    results.print_demo(corpus, evaluation, folder / corpus.path.name)


app.command()(source_commands.ingest)


@app.command()
def train(
    db: Db,
    filter: Annotated[
        list[str] | None,
        Option(metavar="EXPR", help="A filter expression. Repeatable.  [default: all_tweets]"),
    ] = None,
    region: Annotated[
        list[str] | None,
        Option(help="A region, or `all` to pool them. Repeatable.  [default: each named region]"),
    ] = None,
    profile: Profile = "canen",
    skip: Skip = None,
    engine: Annotated[str, Option(help="gensim, or fast: quicker, but skip-gram only.")] = "gensim",
    seed: Seed = 0,
    workers: Annotated[int | None, Option(help="Models trained at once.  [default: cores]")] = None,
    threads: Annotated[int, Option(help="Threads a model. Only 1 is reproducible.")] = 1,
    epochs: Annotated[int, Option(help="Passes over the selection.")] = Params.epochs,
    vector_size: Annotated[int, Option(help="Dimensions.")] = Params.vector_size,
    window: Annotated[int, Option(help="Context words on each side.")] = Params.window,
    min_count: Annotated[int, Option(help="Rarer words are left out.")] = Params.min_count,
    negative: Annotated[int, Option(help="Negative samples.")] = Params.negative,
    alpha: Annotated[float, Option(help="The first learning rate.")] = Params.alpha,
    min_alpha: Annotated[float, Option(help="The last learning rate.")] = Params.min_alpha,
    sample: Annotated[float, Option(help="Subsampling threshold; 0 for none.")] = Params.sample,
    ns_exponent: Annotated[
        float, Option(help="Exponent of negatives' counts.")
    ] = Params.ns_exponent,
    cbow: Annotated[bool, Option("--cbow", help="CBOW in place of skip-gram (gensim).")] = False,
    hs: Annotated[bool, Option("--hs", help="Add hierarchical softmax (gensim).")] = False,
) -> None:
    """Train a model for each filter and region.

    Example: canen train tweets.duckdb --filter all_tweets --filter 'length_q50 & cap_1000'
    """
    models = open_corpus(db).train(
        filter or "all_tweets",
        regions=region or (),
        profile=profile,
        skip=skip or (),
        engine=engine,
        seed=seed,
        workers=workers,
        threads=threads,
        epochs=epochs,
        vector_size=vector_size,
        window=window,
        min_count=min_count,
        negative=negative,
        alpha=alpha,
        min_alpha=min_alpha,
        sample=sample,
        ns_exponent=ns_exponent,
        cbow=cbow,
        hs=hs,
    )
    if not models:
        raise CanenError("No selection could have a model. Widen the filter or lower --min-count.")
    results.print_models(models)


@app.command()
def evaluate(
    db: Db,
    focus: Annotated[
        str | None, Option(help="The region compared with the others.  [default: each in turn]")
    ] = None,
    as_typed: Annotated[
        bool, Option("--as-typed", help="Look test words up without applying the profile.")
    ] = False,
) -> None:
    """Score every current model on every test set.

    Example: canen evaluate tweets.duckdb --focus Montreal
    """
    results.print_evaluation(open_corpus(db).evaluate(focus, as_typed=as_typed))


@app.command()
def sql(
    db: Db,
    query: Annotated[str, Argument(metavar="QUERY", help="A read-only query in DuckDB's SQL.")],
    csv: Annotated[bool, Option("--csv", help="Print CSV that is safe in a spreadsheet.")] = False,
    json: Annotated[bool, Option("--json", help="Print one JSON array of objects.")] = False,
) -> None:
    """Run a query and print its result.

    Example: canen sql tweets.duckdb 'FROM similarity_by_filter' --csv
    """
    from canen_db.cli import query_output

    if csv and json:
        raise CanenError("Give either --csv or --json, not both.")
    query_output.print_query(db, query, "csv" if csv else "json" if json else "table")
