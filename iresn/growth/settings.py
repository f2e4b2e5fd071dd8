"""What growth is asked to do."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from iresn.growth.training import SAMPLE_ROWS
from iresn.readout.path import RidgePath

DEFAULT_RIDGE_GRID = tuple(float(f"1e{power}") for power in np.arange(-12, 5))

Progress = Callable[[str], None]


@dataclass(frozen=True)
class BlockSettings:
    """How blocks are drawn. None leaves a setting to the source of blocks."""

    singular_values: tuple[float, float] | None
    input_scale: float | None
    bias: float | None
    leak: float | None
    activation: str


@dataclass(frozen=True)
class GrowthSettings:
    """`sizes` has the neurons of each block that may be added; no `ridge_grid` is the default.

    With `clear_gains`, a larger network is the best one only if its gain is beyond chance.
    Growth is `fixed` if its blocks, its size and c do not depend on the rows.
    """

    sizes: tuple[int, ...]
    blocks: BlockSettings
    ridge_grid: tuple[float, ...] | None
    criterion: str
    penalize: str
    patience: int | None
    tolerance: float | None
    fold_gap: int
    clear_gains: bool = False
    fixed: bool = False
    sample_rows: int = SAMPLE_ROWS
    path_type: type[RidgePath] = RidgePath
