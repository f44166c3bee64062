from canen_db.evaluate.tasks.discoveries import score_all

__all__ = ["score_all"]
