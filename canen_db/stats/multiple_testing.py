"""Corrections for testing many hypotheses at once."""

import numpy as np

from canen_db.base.arrays import Floats


def holm(p_values: Floats) -> Floats:
    """Return p-values adjusted by Holm's method, which holds however the tests depend."""
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]
