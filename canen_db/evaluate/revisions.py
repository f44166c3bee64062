"""Scoring in a database that holds results from earlier revisions of a profile or a method."""

from canen_db.evaluate import testsets
from canen_db.evaluate.change import scores
from canen_db.evaluate.evidence.stored import StoredDistances
from canen_db.evaluate.tasks.change import score_rows
from canen_db.models import recipes
from canen_db.models.vectors import IMPORTED
from canen_db.store.database import Connection, Database
from canen_db.store.rows import insert_rows, records
from canen_db.store.sql_files import query
from canen_db.text.profiles import get_profile, revision_of


def scorable_models(con: Connection, group_by: str | None) -> tuple[frozenset[int], int]:
    """Return the current models that this version can score, and the number that it cannot.

    Test words must be tokenised as the model's training text was, and each version has only one
    revision of a profile. Only the grouping `group_by` is considered, unless that is None.
    """
    models = con.execute(
        "select model_id, profile, profile_revision from internal.stamped_runs "
        "where is_current and embedding_id is not null and group_by = coalesce(?, group_by)",
        [group_by],
    ).fetchall()
    ids = frozenset(key for key, profile, revision in models if revision == revision_of(profile))
    return ids, len(models) - len(ids)


def update_imported(db: Database) -> None:
    """Move imported models to this version's revision of their profile, to be scored again.

    An imported model's profile only says how to look words up, so nothing needs training.
    """
    with db.read() as con:
        imported = records(con, "from internal.labelled_runs where engine = ?", [IMPORTED])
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
    """Recompute all change scores of an older method, so that no mean mixes two methods."""
    older = query("evaluate/older_change_scores")
    with db.read() as con:
        if not records(con, older, [scores.REVISION]):
            return
    with db.console.bar("Updating change scores"), db.write() as con:
        sets = {testset.name: testset for testset in testsets.stored(con, "change")}
        distances, rows = StoredDistances(con), []
        for focus, name, lookup, groups in con.execute(older, [scores.REVISION]).fetchall():
            models = dict(groups)
            rows += score_rows(models, [focus], sets[name], distances.among(models, lookup), lookup)
        con.execute(
            "delete from internal.change_scores where revision < ? "
            "and (testset, testset_stamp) in (select (name, stamp) from internal.testsets)",
            [scores.REVISION],
        )
        insert_rows(con, "change_scores", rows)
