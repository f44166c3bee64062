"""Warnings for studies that replicate a paper but do not use the paper's similarity sets."""

from canen_db.base.wording import listed
from canen_db.store.database import Connection
from canen_db.store.sql_files import query


def departures(con: Connection, study_id: int | None = None) -> list[str]:
    """Return a message for the given study, or for every study, whose sets differ."""
    messages = []
    for study, averaged, in_paper in con.execute(query("evaluate/papers"), [study_id]).fetchall():
        if set(in_paper) - set(averaged):
            remedy = "`canen testset fetch` adds MEN and the two halves of WordSim-353."
        else:
            remedy = "Name the paper's sets with --testset."
        messages.append(
            f"The study '{study}' averages the similarity sets {listed(averaged)}, but its paper "
            f"averages {listed(in_paper)}. So its scores cannot be compared with the paper's. "
            f"{remedy} Then run the study again. Its stored models are reused."
        )
    return messages
