"""Names for the array types that pass between the layers."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Rows = NDArray[np.int32]
"""Row numbers in the narrow form that the kernels keep by the million."""
