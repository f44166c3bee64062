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


def benjamini_hochberg(p_values: Floats) -> Floats:
    """Return q-values (Benjamini and Hochberg 1995): the minimum over j >= i of m p_(j) / j."""
    order = np.argsort(p_values)[::-1]
    scaled = p_values[order] * len(order) / np.arange(len(order), 0, -1)
    return np.asarray(np.minimum.accumulate(scaled)[np.argsort(order)])
