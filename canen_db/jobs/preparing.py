"""Finding the tweets of each request, in one spool for each region and profile."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from canen_db.models.runs import PreparedRequest, Request, Seen
from canen_db.models.stamps import InputStamps
from canen_db.spool import controls
from canen_db.spool.tweet_index import Documents, TweetIndex
from canen_db.spool.writer import SpoolWriter
from canen_db.store.database import Connection, Database
from canen_db.text import tokens
from canen_db.text.profiles import Profile


def prepare(db: Database, requests: Sequence[Request], folder: Path) -> list[PreparedRequest]:
    """Tokenise what is waiting, write the spools into a folder, and mark each request's tweets."""
    needed = texts_needed(requests)
    folders = (folder / f"spool-{number}" for number in count())
    prepared = {}
    while waiting := [request for request in requests if request.key not in prepared]:
        for profile, kind in needed:
            tokens.update(db, profile, kind)
        with db.console.bar("Selecting tweets", len(waiting)) as advance:
            for region in dict.fromkeys(request.region for request in waiting):
                with db.read() as con:
                    # Checked under the same lock as the reading, as tweets may arrive at any time.
                    if any(tokens.n_waiting(con, profile, kind) for profile, kind in needed):
                        break
                    own = [request for request in waiting if request.region == region]
                    for one in _prepare_region(con, own, folders):
                        prepared[one.request.key] = one
                        advance(1)
    return [prepared[request.key] for request in requests]


def texts_needed(requests: Sequence[Request]) -> list[tuple[Profile, tokens.Texts]]:
    """Return what must be tokenised, and how."""
    of_tweets = [
        (one.recipe.profile, tokens.TWEETS) for one in requests if one.selection.has_tweets
    ]
    general = [
        (one.recipe.profile, tokens.DOCUMENTS) for one in requests if one.selection.has_general
    ]
    return list(dict.fromkeys(of_tweets + general))


def _prepare_region(
    con: Connection, requests: list[Request], folders: Iterator[Path]
) -> Iterator[PreparedRequest]:
    stamps = InputStamps(con)
    tweet_index = TweetIndex(con, requests[0].region)
    for profile in dict.fromkeys(request.recipe.profile for request in requests):
        own = [request for request in requests if request.recipe.profile == profile]
        documents = Documents(con) if any(one.selection.has_general for one in own) else None
        spool = SpoolWriter(
            con, tweet_index, tokens.profile_id(con, profile), next(folders), documents
        )
        for request in own:
            yield _prepare_one(con, request, tweet_index, spool, stamps)


def _prepare_one(
    con: Connection,
    request: Request,
    tweet_index: TweetIndex,
    spool: SpoolWriter,
    stamps: InputStamps,
) -> PreparedRequest:
    choice, sql, reason = tweet_index.choose(request.selection), request.selection.sql, None
    if request.is_control:
        if spool.lengths[choice.kept].sum(dtype=np.int64) > controls.LARGEST_SHARE * spool.n_tokens:
            choice, reason = controls.too_close(tweet_index, choice), controls.TOO_CLOSE
        else:
            choice, sql = controls.draw(tweet_index, spool.lengths, choice, request.seed)
    subset = spool.subset(choice, request.selection.reads_general(bool(choice.kept.any())))
    if not subset.n_tweets + subset.n_documents:
        reason = reason or "the selection is empty"
    n_words = spool.likely_vocabulary(subset, request.recipe.params.min_count)
    return PreparedRequest(
        request, subset, Seen(sql, stamps.of(request.selection)), n_words, reason
    )
