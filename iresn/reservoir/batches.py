"""Short sequences, gathered so that they can run side by side."""

from collections.abc import Iterator, Sequence

import numpy as np

from iresn.arrays import Floats, Mask

_LONGEST = 2000  # rows; a longer sequence makes lanes of its own
_MOST_PADDING = 3  # times the rows that are given


def batches(sequences: Sequence[Floats], most_rows: int, most_lanes: int) -> Iterator[list[Floats]]:
    """Neighbours, in their order, that have at most `most_rows` once padded to one length."""
    batch: list[Floats] = []
    longest = given = 0
    for sequence in sequences:
        longest, given = max(longest, len(sequence)), given + len(sequence)
        fits = longest * (len(batch) + 1) <= min(most_rows, _MOST_PADDING * given)
        if batch and not (fits and longest <= _LONGEST and len(batch) < most_lanes):
            yield batch
            batch, longest, given = [], len(sequence), len(sequence)
        batch.append(sequence)
    yield batch


def padded(batch: Sequence[Floats]) -> tuple[Floats, Mask]:
    """One array (sequences, rows, inputs), and which of its rows, end to end, were given."""
    lengths = np.array([len(sequence) for sequence in batch])
    given = np.arange(lengths.max()) < lengths[:, None]
    inputs = np.zeros((*given.shape, batch[0].shape[1]))
    inputs[given] = np.concatenate(batch)
    return inputs, given.ravel()
