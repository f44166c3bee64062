"""The form of each change test word under each profile, so that SQL can find it in models."""

from canen_db.evaluate.lookup import Lookup
from canen_db.evaluate.tasks.loop import ScoreTable, TableRows, Task
from canen_db.evaluate.tasks.request import ScoringRequest
from canen_db.store.database import Connection
from canen_db.store.rows import column
from canen_db.text.profiles import revision_of

FORMS = ScoreTable("word_forms", key="profile, profile_revision, lookup, word")


class WordFormTask(Task[str]):
    label = "Test words"

    def __init__(self, con: Connection, request: ScoringRequest) -> None:
        self._lookup = lookup = Lookup(request.testsets(con, "change"), request.as_typed)
        stored = FORMS.stored_keys(con)
        self.pending = [
            profile
            for profile in column(con, "select distinct profile from internal.recipes")
            if (revision := revision_of(profile))
            and {(profile, revision, lookup.name, word) for word in lookup.words} - stored
        ]

    def score(self, profile: str, _: None) -> TableRows:
        forms = self._lookup.forms(profile)
        key = {"profile": profile, "profile_revision": revision_of(profile)}
        for word in self._lookup.words:
            yield FORMS, key | {"lookup": self._lookup.name, "word": word, "form": forms.get(word)}
