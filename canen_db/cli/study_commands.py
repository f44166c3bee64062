"""`canen run` and `canen study`."""

from typing import Annotated, Any

from typer import Argument, Option

from canen_db.cli import tables
from canen_db.cli.common import AsTyped, Db, Focus, group, open_corpus
from canen_db.cli.training_options import with_training_options

app = group("Print a built-in study, and list or drop those that were run.")


@with_training_options
def run(
    db: Db,
    study: Annotated[str, Argument(metavar="STUDY", help="A TOML file, thesis or li2017.")],
    plan: Annotated[
        bool, Option("--plan", help="List the jobs and estimate their cost. Train nothing.")
    ] = False,
    testset: Annotated[
        list[str] | None, Option(help="A test set. Repeatable.  [default: all]")
    ] = None,
    focus: Focus = None,
    as_typed: AsTyped = False,
    **options: Any,
) -> None:
    """Train and score every selection of a study, or go on with one that was interrupted.

    An option overrides the study's own setting. The defaults below are for what neither gives.

    Example: canen run tweets.duckdb thesis --engine fast --focus Montreal
    """
    from canen_db.cli import study_output
    from canen_db.jobs.estimate import Plan
    from canen_db.present.study import Unfinished

    try:
        outcome = open_corpus(db).run(
            study, plan=plan, testsets=testset, focus=focus, as_typed=as_typed or None, **options
        )
    except Unfinished as error:
        study_output.print_results(error.results)
        raise
    if isinstance(outcome, Plan):
        study_output.print_plan(outcome)
    else:
        study_output.print_results(outcome)


@app.command()
def show(name: Annotated[str, Argument(metavar="NAME")]) -> None:
    """Print a built-in study's file, to edit.

    Example: canen study show thesis > my_study.toml
    """
    from canen_db.corpus import Corpus

    print(Corpus.show_study(name), end="")


@app.command("list")
def list_studies(db: Db) -> None:
    """List the studies that were run, and how far each has come.

    Example: canen study list tweets.duckdb
    """
    tables.print_frame(open_corpus(db).list_studies())


@app.command()
def drop(db: Db, name: Annotated[str, Argument(metavar="NAME")]) -> None:
    """Take a study out of the reporting views. Its models and scores stay.

    Example: canen study drop tweets.duckdb my_study
    """
    open_corpus(db).drop_study(name)
