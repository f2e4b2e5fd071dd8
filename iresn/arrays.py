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


def some_rows(values: Floats, wanted: Mask) -> Floats:
    """`values[wanted]`, quickly where `values` is stored by column. It may be a view."""
    rows = np.flatnonzero(wanted)
    if len(rows) and rows[-1] - rows[0] == len(rows) - 1:
        return values[rows[0] : rows[-1] + 1]
    return values.T.take(rows, axis=1).T
