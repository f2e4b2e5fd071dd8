"""Names for the array types used throughout, and for parts of an array."""

from itertools import accumulate, pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]


def spans(sizes: tuple[int, ...]) -> list[slice]:
    """Where parts of these sizes lie, one after the other."""
    return [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]
