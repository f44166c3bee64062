"""Names for the types of NumPy array that the packages pass to one another."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Matrix = NDArray[np.float32]  # One vector per row.
Positions = NDArray[np.int64]  # Indexes into another array.
Codes = NDArray[np.int32]  # Numbers that stand for words, authors or groups.
