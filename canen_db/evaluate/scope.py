from canen_db.evaluate.tasks.request import ScoringRequest

__all__ = ["ScoringRequest"]
