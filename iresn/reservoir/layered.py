"""Topologies of several blocks that act on each other."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from iresn.arrays import Floats, spans
from iresn.errors import InputError
from iresn.reservoir.blocks import svd_blocks
from iresn.reservoir.couplings import Hierarchy, Lateral
from iresn.reservoir.reservoir import Reservoir
from iresn.reservoir.topologies import Wiring, random_sparse
from iresn.reservoir.weights import Weights

_LAYER_DENSITY = 0.2
_INHIBITION_SHARE = 1 / 9  # 0.1 between blocks for 0.8 within one
_LEVEL_LEAKS = (1.0, 0.5, 0.2)
_FEATURES = (20, 4, 1)
_FIRST_READOUTS = 0.1  # not zero, or no gradient would reach the upper levels


def deep(
    size: int,
    radius: float,
    rng: np.random.Generator,
    *,
    n_blocks: int = 4,
    density: float = _LAYER_DENSITY,
) -> Wiring:
    """Random layers. The first receives the input, and each other the new state of the last."""
    sizes = _split(size, n_blocks)
    weights, upward = _layers(sizes, radius, rng, density), np.zeros((size, size))
    for below, above in pairwise(spans(sizes)):
        part = upward[above, below]
        part[:] = _keeping_variance(part.shape, rng)
    coupling = Lateral(upward, sizes, in_turn=True)
    return Wiring(weights, lambda drawn: replace(_fed_first(drawn), coupling=coupling))


def inhibited(
    size: int,
    radius: float,
    rng: np.random.Generator,
    *,
    n_blocks: int = 4,
    inhibition: str = "maxinfo",
) -> Wiring:
    """Orthogonal blocks, each held back by the others' states in the same step.

    A block's singular value and the inhibition that it receives add up to `radius`.
    """
    sizes, strength = _split(size, n_blocks), _INHIBITION_SHARE * radius
    weights = Weights(tuple(svd_blocks(np.full(each, radius - strength), rng) for each in sizes))
    matrix = np.zeros((size, size))
    for rows in spans(sizes):
        for columns in (other for other in spans(sizes) if other != rows):
            drawn = 1 - rng.random(matrix[rows, columns].shape)
            matrix[rows, columns] = -drawn * strength / (np.linalg.norm(drawn, 2) * (n_blocks - 1))
    coupling = Lateral(matrix, sizes, in_turn=inhibition == "maxinfo")
    return Wiring(weights, lambda drawn: replace(drawn, coupling=coupling))


def hierarchy(
    size: int, radius: float, rng: np.random.Generator, *, density: float = _LAYER_DENSITY
) -> Wiring:
    """Three ever slower random levels, whose readouts have yet to learn from the inputs."""
    sizes = _split(size, len(_LEVEL_LEAKS))

    def finish(drawn: Reservoir) -> Reservoir:
        outputs = (drawn.input_weights.shape[1], *_FEATURES[:-1])
        shapes = zip(outputs, _FEATURES, sizes, strict=True)
        coupling = Hierarchy(
            tuple(_FIRST_READOUTS * rng.uniform(-1, 1, shape) for shape in shapes),
            tuple(_keeping_variance(s, rng) for s in zip(sizes[1:], outputs[:-1], strict=True)),
            _LEVEL_LEAKS[1:],
        )
        slowed = replace(_fed_first(drawn), leak=drawn.leak * np.repeat(_LEVEL_LEAKS, sizes))
        signals = np.zeros((sum(outputs[:-1] + _FEATURES[:-1]), outputs[0]))
        return replace(slowed.with_holders(signals), coupling=coupling)

    return Wiring(_layers(sizes, radius, rng, density), finish)


def _split(size: int, count: int) -> tuple[int, ...]:
    if size < 2 * count:
        raise InputError(f"n_neurons is {size}, but {count} blocks need at least {2 * count}.")
    return tuple((size + block) // count for block in reversed(range(count)))


def _layers(
    sizes: Sequence[int], radius: float, rng: np.random.Generator, density: float
) -> Weights:
    return Weights(tuple(random_sparse(n, radius, rng, density=density).blocks[0] for n in sizes))


def _keeping_variance(shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    return rng.uniform(-1, 1, shape) * float(np.sqrt(3 / shape[1]))


def _fed_first(reservoir: Reservoir) -> Reservoir:
    input_weights = reservoir.input_weights.copy()
    input_weights[len(reservoir.weights.blocks[0]) :] = 0
    return replace(reservoir, input_weights=input_weights)
