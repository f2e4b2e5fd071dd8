"""Step rules: how each kind of neuron gets from x(n-1) to x(n).

A step is called as `step(new, state)` on arrays of shape (neurons, lanes). `new` holds
W_in u(n) + bias on entry and x(n) on return; `state` is x(n-1) and is left alone.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Protocol
from zlib import crc32

import numpy as np

from iresn.arrays import Floats
from iresn.reservoir.spectrum import compressed
from iresn.reservoir.weights import Weights

Step = Callable[[Floats, Floats], None]
Apply = Callable[[Floats, Floats], object]

TICKS = 1024
_SEED_GRID = 2**20  # coarse enough that rounding in W x does not change the bits


class Wired(Protocol):
    """What a step rule reads of a reservoir."""

    @property
    def weights(self) -> Weights: ...
    @property
    def input_weights(self) -> Floats: ...
    @property
    def leak(self) -> Floats: ...


def plain(wired: Wired, activate: Apply) -> Step:
    """x(n) = (1 - leak) x(n-1) + leak f(W x(n-1) + W_in u(n) + bias)."""
    leaky = (wired.leak != 1).any()

    @lru_cache(2)
    def prepare(lanes: int) -> tuple[Callable[[Floats], Floats], Floats]:
        # Broadcasting the leak over a few lanes would take three times as long.
        return wired.weights.multiplier(lanes), wired.leak[:, None].repeat(lanes, axis=1)

    def step(new: Floats, state: Floats) -> None:
        multiply, leak = prepare(new.shape[1])
        new += multiply(state)
        activate(new, new)
        if leaky:
            _blend(new, state, leak)

    return step


def each_its_own(wired: Wired, activate: Apply) -> Step:
    """`plain`, for an f that differs between neurons and so wants them along the last axis."""
    return plain(wired, lambda values, out: activate(values.T, out.T))


def time_warping(wired: Wired, activate: Apply) -> Step:
    """`plain`, with the leak multiplied by the distance that the input has moved, up to 1.

    The last units, one for each input, only hold the input, in units of its usual move.
    """
    multiplier, leak = lru_cache(2)(wired.weights.multiplier), wired.leak[:, None]
    held = slice(-wired.input_weights.shape[1], None)

    def step(new: Floats, state: Floats) -> None:
        inputs = new[held].copy()
        moved = np.sqrt(np.square(inputs - state[held]).sum(axis=0))
        new += multiplier(new.shape[1])(state)
        activate(new, new)
        _blend(new, state, np.minimum(leak * moved, 1))
        new[held] = inputs

    return step


def bitstream(wired: Wired, activate: Apply) -> Step:
    """The mean of `TICKS` random bits of ±1, each the majority of three weighted streams.

    One stream is the drive, and the neuron's incoming connections take turns to feed the other
    two. The bits are seeded by their probabilities, so a run can be repeated and resumed.
    """
    first = compressed(wired.weights.dense())
    second = first.copy()
    first.data[1::2] = second.data[::2] = 0
    leak = wired.leak[:, None]

    def step(new: Floats, state: Floats) -> None:
        a, b, c = np.clip([new, first @ state, second @ state], -1, 1)
        chance = np.rint((2 + a + b + c - a * b * c) * (_SEED_GRID / 4)).astype("<i4")
        ones = np.random.default_rng(crc32(chance.tobytes())).binomial(TICKS, chance / _SEED_GRID)
        new[:] = ones * (2 / TICKS) - 1
        _blend(new, state, leak)

    return step


def _blend(new: Floats, state: Floats, leak: Floats) -> None:
    new -= state
    new *= leak
    new += state
