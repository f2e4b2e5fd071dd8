"""The paper's source of blocks: every one is drawn blindly, with the same settings."""

from collections.abc import Sequence

import numpy as np

from iresn.growth.settings import BlockSettings, GrowthSettings
from iresn.growth.step import Step
from iresn.growth.workspace import Addition
from iresn.reservoir.blocks import svd_blocks
from iresn.reservoir.features import FeatureMap
from iresn.reservoir.reservoir import Reservoir
from iresn.reservoir.weights import Weights

_SINGULAR_VALUES = (0.8, 0.95)
_INPUT_SCALE = 0.05
_BIAS = 0.3
_FIRST_NEURONS = 300  # drawn at once when growth is sure to need them


def random_blocks(step: Step, settings: GrowthSettings, rng: np.random.Generator) -> list[Addition]:
    """The blocks that follow `step`. Each batch at least doubles their number."""
    first_batch = _FIRST_NEURONS // settings.sizes[0] + 1
    count = max(step.k, min(first_batch, 2 * (settings.patience or first_batch)))
    sizes = settings.sizes[step.k : step.k + count]
    return draw_blocks(sizes, step.workspace.rows.n_inputs, settings.blocks, rng)


def draw_blocks(
    sizes: Sequence[int], n_inputs: int, given: BlockSettings, rng: np.random.Generator
) -> list[Addition]:
    return [
        Addition(FeatureMap.of(_draw(size, n_inputs, given, rng)), "random block") for size in sizes
    ]


def _draw(size: int, n_inputs: int, given: BlockSettings, rng: np.random.Generator) -> Reservoir:
    singular_values = rng.uniform(*(given.singular_values or _SINGULAR_VALUES), size)
    input_scale = given.input_scale or _INPUT_SCALE
    bias = _BIAS if given.bias is None else given.bias
    return Reservoir(
        Weights((svd_blocks(singular_values, rng),)),
        input_scale * rng.uniform(-1, 1, (size, n_inputs)),
        bias * rng.uniform(-1, 1, size),
        np.full(size, given.leak or 1.0),
        given.activation,
    )
