"""The form in which a test word is looked for in a model."""

from collections.abc import Iterable

import polars as pl

from canen_db.evaluate.testsets import Testset
from canen_db.store.database import Connection, Database
from canen_db.store.rows import column, insert_frame
from canen_db.text.phrases import JOINER
from canen_db.text.profiles import get_profile, revision_of
from canen_db.text.tokenise import tokenise


def lookup_name(as_typed: bool) -> str:
    return "as typed" if as_typed else "profile"


class Lookup:
    def __init__(self, testsets: Iterable[Testset], as_typed: bool) -> None:
        pairs = ((item.word, item.other_word) for testset in testsets for item in testset.items)
        self._words = sorted({word for pair in pairs for word in pair if word})
        self._as_typed = as_typed
        self._forms: dict[str, dict[str, str]] = {}
        self.name = lookup_name(as_typed)

    def forms(self, profile: str) -> dict[str, str]:
        """Return each word's form, as a phrase if the profile splits it. A removed one has none."""
        if self._as_typed:
            return {word: word for word in self._words}
        if profile not in self._forms:
            texts = tokenise(
                pl.Series(self._words, dtype=pl.String), get_profile(profile)
            ).sentences()
            self._forms[profile] = {
                word: JOINER.join(text[0])
                for word, text in zip(self._words, texts, strict=True)
                if len(text) == 1
            }
        return self._forms[profile]

    def store_forms(self, db: Database) -> None:
        """Store the forms under each profile in use, so that SQL can find the words in models."""
        with db.read() as con:
            if self._unstored(con).is_empty():
                return
        with db.write() as con:
            insert_frame(con, "word_forms", self._unstored(con).to_arrow())

    def _unstored(self, con: Connection) -> pl.DataFrame:
        rows = [
            (profile, revision, self.name, word, self.forms(profile).get(word))
            for profile in column(con, "select distinct profile from internal.recipes")
            if (revision := revision_of(profile))
            for word in self._words
        ]
        stored = con.sql("from internal.word_forms").pl()
        wanted = pl.DataFrame(rows, stored.schema, orient="row")
        return wanted.join(stored, on=["profile", "profile_revision", "lookup", "word"], how="anti")
