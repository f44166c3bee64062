"""Scoring in a database that holds results from earlier revisions of a profile or a method."""

from canen_db.evaluate import change, score_change, testsets
from canen_db.evaluate.evidence.stored import Distances
from canen_db.models import recipes
from canen_db.models.vectors import IMPORTED
from canen_db.store.database import Connection, Database
from canen_db.store.rows import insert_rows, records
from canen_db.store.sql_files import query
from canen_db.text.profiles import get_profile, revision_of


def of_other_revisions(con: Connection) -> frozenset[int]:
    """Return the current models that this version cannot score. They keep the scores they have.

    Test words and labelled texts must be tokenised as the model's own text was, and only this
    version's revision of each profile exists.
    """
    models = (
        "select model_id, profile, profile_revision from internal.stamped_runs "
        "where is_current and embedding_id is not null"
    )
    rows = con.sql(models).fetchall()
    return frozenset(model_id for model_id, name, revision in rows if revision != revision_of(name))


def update_imported(db: Database) -> None:
    """Move imported models to this version's revision of their profile, to be scored again.

    Their profile only says how to look words up, so there is nothing to train.
    """
    with db.read() as con:
        imported = records(con, "from internal.stamped_runs where engine = ?", [IMPORTED])
    for model in imported:
        if model["profile_revision"] >= (revision_of(model["profile"]) or 0):
            continue
        with db.write() as con:
            profile, n_dimensions = get_profile(model["profile"]), model["params"]["vector_size"]
            con.execute(
                "update internal.runs set recipe_id = ? where model_id = ?",
                [recipes.register_imported(con, profile, n_dimensions), model["model_id"]],
            )
            for table in ("similarity_scores", "classification_scores"):
                con.execute(f"delete from internal.{table} where model_id = ?", [model["model_id"]])


def update_change_scores(db: Database) -> None:
    """Compute all change scores of an older method again, so that no mean takes in both methods."""
    older = query("evaluate/older_change_scores")
    with db.read() as con:
        if not records(con, older, [change.REVISION]):
            return
    with db.console.bar("Updating change scores"), db.write() as con:
        sets = {testset.name: testset for testset in testsets.stored(con, "change")}
        distances, rows = Distances(con), []
        for focus, name, lookup, regions in con.execute(older, [change.REVISION]).fetchall():
            models = dict(regions)
            measured = distances.among(models, lookup)
            rows += score_change.score_rows(models, focus, sets[name], measured, lookup)
        con.execute(
            "delete from internal.change_scores where revision < ? "
            "and (testset, testset_stamp) in (select (name, stamp) from internal.testsets)",
            [change.REVISION],
        )
        insert_rows(con, "change_scores", rows)
