"""Step rules: how each kind of neuron gets from x(n-1) to x(n).

A rule gives `steps(states, state)`, which takes several steps. `states` (steps, neurons, lanes)
holds W_in u(n) + bias on entry and x(n) on return; `state` (neurons, lanes) is the one before the
first, and is left alone. A `Step` does the same for a single one.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Protocol
from zlib import crc32

import numpy as np

from iresn.arrays import Floats
from iresn.reservoir.spectrum import compressed
from iresn.reservoir.weights import Multiplier, Weights

Step = Callable[[Floats, Floats], None]
Steps = Callable[[Floats, Floats], None]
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


def one_by_one(step: Step) -> Steps:
    def steps(states: Floats, state: Floats) -> None:
        for new in states:
            step(new, state)
            state = new

    return steps


def plain(wired: Wired, activate: Apply) -> Steps:
    """x(n) = (1 - leak) x(n-1) + leak f(W x(n-1) + W_in u(n) + bias)."""
    leaky = (wired.leak != 1).any()

    @lru_cache(2)
    def prepare(lanes: int) -> tuple[Multiplier, Floats]:
        product = wired.weights.multiplier(lanes)
        # Broadcasting the leak over a few lanes would take three times as long.
        return product, wired.leak.repeat(lanes).reshape(product.shape)

    def steps(states: Floats, state: Floats) -> None:
        (multiply, shape), leak = prepare(state.shape[1])
        state = state.reshape(shape)
        for new in states.reshape(len(states), *shape):
            np.add(new, multiply(state), new)
            activate(new, new)
            if leaky:
                _blend(new, state, leak)
            state = new

    return steps


def each_its_own(wired: Wired, activate: Apply) -> Steps:
    """`plain`, for an f that differs between neurons and so wants them along the last axis."""
    by_neuron = len(wired.leak), -1
    return plain(wired, lambda z, out: activate(z.reshape(by_neuron).T, out.reshape(by_neuron).T))


def time_warping(wired: Wired, activate: Apply) -> Steps:
    """`plain`, with the leak multiplied by the distance that the input has moved, up to 1.

    The last units, one for each input, only hold the input, in units of its usual move.
    """
    multiplier, leak = lru_cache(2)(wired.weights.multiplier), wired.leak[:, None]
    held = slice(-wired.input_weights.shape[1], None)

    def step(new: Floats, state: Floats) -> None:
        inputs = new[held].copy()
        moved = np.sqrt(np.square(inputs - state[held]).sum(axis=0))
        new += multiplier(new.shape[1]).flat(state)
        activate(new, new)
        _blend(new, state, np.minimum(leak * moved, 1))
        new[held] = inputs

    return one_by_one(step)


def bitstream(wired: Wired, activate: Apply) -> Steps:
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

    return one_by_one(step)


def _blend(new: Floats, state: Floats, leak: Floats) -> None:
    np.subtract(new, state, new)
    np.multiply(new, leak, new)
    np.add(new, state, new)
