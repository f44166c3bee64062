"""Corrections for testing many hypotheses at once."""

import numpy as np

from canen_db.base.arrays import Floats


def holm(p_values: Floats) -> Floats:
    """Return p-values adjusted by the step-down method of Holm (1979).

    It controls the family-wise error rate under any dependence between the tests. With m p-values
    in rising order, the i-th becomes min(1, max over j <= i of (m - j + 1) p_j).
    """
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)[np.argsort(order)]
