from canen_db.evaluate.change.distances import WordDistances
from canen_db.evaluate.change.metrics import Measurements as Measures
from canen_db.evaluate.change.metrics import PairDistances as Measured
from canen_db.evaluate.change.metrics import averaged, common_words, focus_metrics

__all__ = ["Measured", "Measures", "WordDistances", "averaged", "common_words", "focus_metrics"]
