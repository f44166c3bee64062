"""A streamer for a model that the user trains."""

import weakref
from contextlib import ExitStack

from canen_db.base.errors import CanenError
from canen_db.engines.params import Params
from canen_db.jobs import planning, preparing
from canen_db.jobs.options import TrainOptions
from canen_db.spool.streamer import Streamer
from canen_db.store.database import Database
from canen_db.text.profiles import Profile


def stream(db: Database, expression: str, region: str, profile: Profile, seed: int) -> Streamer:
    """Return a streamer whose spool is deleted when the streamer is."""
    spec = planning.SelectionSpec(expression, profile, Params())
    requests = planning.for_specs(db, [spec], TrainOptions(regions=[region], seeds=[seed]))
    with ExitStack() as cleanup:
        (prepared,) = preparing.prepare(db, requests, cleanup.enter_context(db.scratch()))
        if not prepared.subset.n_tokens:
            cause = "leaves no word" if prepared.reason is None else "is empty"
            raise CanenError(
                f"There is nothing to stream: {prepared.request} {cause}. "
                "`canen filter show` gives the size of each region."
            )
        streamer = Streamer(prepared.subset, prepared.request.seed)
        weakref.finalize(streamer, cleanup.pop_all().close)
    return streamer
