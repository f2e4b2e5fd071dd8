"""An estimate of how soon each block forgets its state. It plans work, and decides no result."""

from collections.abc import Iterator

import numpy as np

from iresn.arrays import Floats, Ints
from iresn.reservoir.neurons import Activation
from iresn.reservoir.weights import Weights

_E_FOLDS = 32  # from a distance of 1 down to rounding
_FEWEST_STEPS, _TYPICAL_STEPS = 32, 110
_MARGIN = 1.25
_GROUP_RATIO = 1.5  # between the memories of one group of blocks and the next
_LEVELS = np.linspace(-1.5, 1.5, 7)  # of a standardised input
_SETTLING_STEPS = 4
_POWER = 512
_LARGEST_BLOCK = 40  # neurons; the power of a larger one costs more than it saves


def typical_memory(leak: Floats) -> int:
    """In steps, where no more is known than the leaks."""
    return _TYPICAL_STEPS + int(_E_FOLDS / leak.min(initial=1))


def block_memories(
    weights: Weights, drive_weights: Floats, leak: Floats, neuron: Activation
) -> Ints | None:
    """In steps, from each block's update linearised at its neurons' mean slopes.

    The bias is the last column of `drive_weights`. None unless blocks are small and of one size.
    """
    stack = weights.stack
    if stack is None or stack.shape[1] > _LARGEST_BLOCK:
        return None
    reach = np.linalg.norm(drive_weights[:, :-1], axis=1, keepdims=True)
    received = drive = reach * _LEVELS + drive_weights[:, -1:]
    states, leak = np.empty_like(drive), leak.reshape(len(stack), -1, 1)
    with np.errstate(all="ignore"):  # a block may blow up, or forget at once
        for _ in range(_SETTLING_STEPS):
            neuron.apply(received, states)
            received = drive + weights.multiply(states)
        slopes = neuron.derivative(received).mean(axis=1).reshape(leak.shape)
        update = leak * slopes * stack + (1 - leak) * np.eye(stack.shape[1])
        left = np.abs(np.linalg.matrix_power(update, _POWER)).sum(axis=2).max(axis=1)
        steps = _E_FOLDS * _POWER / np.fmax(-np.log(left), 1e-6)
    # A margin is cheap for blocks that run beside a slower one anyway.
    steps = np.minimum(_MARGIN * steps, steps.max())
    return np.asarray(np.maximum(steps, _FEWEST_STEPS), dtype=np.intp)


def slowest_first(memories: Ints) -> Iterator[tuple[Ints, int]]:
    """Ever more blocks, and at last all, each time with the longest memory among the new ones."""
    left = memories
    while len(left):
        memory = int(left.max())
        slow = memories * _GROUP_RATIO > memory
        yield np.flatnonzero(slow), memory
        left = memories[~slow]
