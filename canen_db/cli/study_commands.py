"""`canen run` and `canen study`."""

from typing import Annotated, Any

from typer import Argument, Context, Option

from canen_db.cli import output
from canen_db.cli.common import AsTyped, Db, Focus, Name, given_options, open_corpus, subcommands
from canen_db.cli.training_options import with_training_options

app = subcommands("Print a built-in study, and list or drop those that were run.")


@with_training_options
def run(
    ctx: Context,
    db: Db,
    study: Annotated[str, Argument(metavar="STUDY", help="A TOML file, thesis or li2017.")],
    plan: Annotated[
        bool, Option("--plan", help="List the jobs and estimate their cost. Train nothing.")
    ] = False,
    testsets: Annotated[
        list[str] | None, Option("--testset", help="A test set. Repeatable.  [default: all]")
    ] = None,
    focus: Focus = None,
    as_typed: AsTyped = False,
    **_: Any,
) -> None:
    """Train and score every selection of a study, or resume an interrupted study.

    Options override the study's settings. A default below applies if neither gives a value.

    Example: canen run tweets.duckdb thesis --engine fast --focus Montreal
    """
    from canen_db.present.description import describe
    from canen_db.present.study import Unfinished

    # Without --as-typed, the study's own setting applies.
    options: dict[str, Any] = given_options(ctx) | {"as_typed": as_typed or None}
    try:
        outcome = open_corpus(db).run(study, **options)
    except Unfinished as error:
        output.show(describe(error.results))
        raise
    output.show(describe(outcome))


@app.command()
def show(name: Name) -> None:
    """Print a built-in study's file, to edit.

    Example: canen study show thesis > my_study.toml
    """
    from canen_db.corpus import Corpus

    print(Corpus.show_study(name), end="")


@app.command("list")
def list_studies(db: Db) -> None:
    """List the studies that were run, with the progress of each.

    Example: canen study list tweets.duckdb
    """
    output.show_frame(open_corpus(db).list_studies())


@app.command()
def drop(db: Db, name: Name) -> None:
    """Remove a study from the reporting views. Its models and scores are kept.

    Example: canen study drop tweets.duckdb my_study
    """
    open_corpus(db).drop_study(name)
