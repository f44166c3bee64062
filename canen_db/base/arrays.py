"""Names for the types of NumPy array that the packages pass to one another."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


Matrix = NDArray[np.float32]


Positions = NDArray[np.int64]


Codes = NDArray[np.int32]
