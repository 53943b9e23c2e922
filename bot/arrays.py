"""Names for the arrays that the engine passes around."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

# One applicant: a number for each feature of the schema, derived ones included.
# A category is its position in the feature's categories, and a missing value is NaN.
Row: TypeAlias = Floats
# Applicants by features.
Rows: TypeAlias = Floats
