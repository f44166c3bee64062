import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

from canen_db.stats.multiple_testing import benjamini_hochberg


@given(st.lists(st.floats(0, 1) | st.sampled_from([0.01, 0.5]), min_size=1, max_size=30))
def test_q_values_equal_scipys(p_values):
    assert benjamini_hochberg(np.array(p_values)) == pytest.approx(
        false_discovery_control(p_values)
    )
