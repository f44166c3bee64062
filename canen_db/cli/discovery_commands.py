"""`canen discover` and `canen word`."""

from typing import Annotated, Any

from typer import Argument, Context, Option

from canen_db.cli import output
from canen_db.cli.common import Db, Skip, given_options, open_corpus
from canen_db.cli.training_options import with_discovery_options
from canen_db.text.profiles import PROFILE_HELP


@with_discovery_options
def discover(
    ctx: Context,
    db: Db,
    focus: Annotated[str, Option(help="The region or other group to compare with the rest.")],
    min_uses: Annotated[int, Option(help="Rank only words with this many uses per group.")] = 20,
    top: Annotated[int, Option(min=0, help="How many words to print. All are stored.")] = 20,
    hide_names: Annotated[
        bool, Option("--hide-names", help="Leave out words that are usually capitalised.")
    ] = False,
    **_: Any,
) -> None:
    """Rank the words that a region or group uses differently from the others.

    It takes one filter and one seed, and always trains with the fast engine.

    Example: canen discover tweets.duckdb --focus Montreal --epochs 5
    """
    from canen_db.present.discovery import describe

    corpus = open_corpus(db)
    words = corpus.discover(**given_options(ctx, exclude=["top", "hide_names"]))
    output.show(describe(words, corpus.sql, top, hide_names))


def word(
    ctx: Context,
    db: Db,
    word: Annotated[str, Argument(metavar="WORD")],
    filter: Annotated[str | None, Option(metavar="EXPR", help="A filter expression.")] = None,
    region: Annotated[list[str] | None, Option(help="A region. Repeatable.")] = None,
    group_by: Annotated[
        str | None, Option(metavar="SQL", help="An expression that gives each tweet's group.")
    ] = None,
    profile: Annotated[str | None, Option(help=PROFILE_HELP)] = None,
    skip: Skip = None,
    examples: Annotated[int, Option(help="Tweets to show for each group.")] = 3,
) -> None:
    """Show a word's frequency, authors, neighbours and typical tweets in each group.

    Options that you leave out are taken from the latest discovery.

    Example: canen word tweets.duckdb chalet
    """
    from canen_db.present.word import describe

    output.show(describe(open_corpus(db).word(word, **given_options(ctx))))
