"""How often each word is written with a capital inside a sentence, as names are."""

from collections import Counter

import polars as pl

from canen_db.compare.grouping import GroupedSelection
from canen_db.store.database import Connection
from canen_db.store.sql_files import query
from canen_db.text.profiles import Profile
from canen_db.text.tokenise import tokenise


def count_capitalised(con: Connection, grouped: GroupedSelection, profile: Profile) -> Counter[str]:
    grouped.create_view(con)
    forms = con.sql(query("compare/capitalised")).pl()
    counts: Counter[str] = Counter()
    texts = tokenise(forms["form"].cast(pl.String), profile).sentences()
    for text, n_uses in zip(texts, forms["n_uses"], strict=True):
        if sum(map(len, text)) == 1:
            counts[text[0][0]] += n_uses
    return counts
