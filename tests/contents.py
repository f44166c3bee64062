"""What a database holds, to compare a run that was broken with one that was not."""

from collections import Counter

from canen_db import Corpus
from tests.making import one

_RELATIONS = {
    "tweets": "from tweets",
    "tokens": "from tokens",
    "models": "select * exclude (seconds, trained_at) from models",
    "empty_selections": "from empty_selections",
    "vectors": "from vectors",
    "similarity_scores": "from similarity_scores",
    "change_distances": "from change_distances",
    "change_scores": "select * exclude (is_current) from change_scores",
    "embeddings": "select content from internal.embeddings",
}
# Each counts the things that are stored in part.
_HALVES = [
    "select abs(coalesce(sum(n_stored), 0) - (select count(*) from tweets)) from sources",
    "select abs(coalesce(sum(last_tweet_key), 0) - (select count(*) from internal.tokens)) "
    "from internal.profiles",
    "select abs(coalesce(sum(vocab_size), 0) - (select count(*) from internal.vectors)) "
    "from internal.embeddings",
    "select count(*) from (select distinct model_ids[1] as model_a from change_scores) "
    "anti join change_distances using (model_a)",
    "select count(*) from (select distinct model_a from change_distances) "
    "anti join change_scores on list_contains(model_ids, model_a)",
]


def contents(path):
    with Corpus(path, create=False)._db.read() as con:
        return {
            name: Counter(map(repr, con.sql(query).fetchall()))
            for name, query in _RELATIONS.items()
        }


def assert_sound(path, whole):
    """The file opens, has nothing in part, and has no row that the unbroken run lacks."""
    corpus = Corpus(path, create=False)
    assert one(corpus, f"select [{', '.join(f'({q})::int' for q in _HALVES)}]").sum() == 0
    for name, rows in contents(path).items():
        assert rows <= whole[name], name


def leftovers(path):
    return [other.name for other in path.parent.glob(f"{path.name}?*")]
