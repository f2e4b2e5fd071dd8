"""Growth in which nothing is chosen, so that the network is known before any step is measured."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from iresn.arrays import Mask
from iresn.growth.loop import grow
from iresn.growth.random_blocks import draw_blocks
from iresn.growth.settings import GrowthSettings
from iresn.growth.step import Record
from iresn.growth.training import Training
from iresn.growth.workspace import Addition, Workspace
from iresn.reservoir.features import FeatureMap


@dataclass(frozen=True, eq=False)
class FixedGrowth:
    """All the blocks, and the rows on which their steps can still be measured."""

    training: Training
    settings: GrowthSettings
    blocks: list[Addition]
    features: FeatureMap
    penalized: Mask

    @classmethod
    def draw(cls, training: Training, settings: GrowthSettings, rng: np.random.Generator) -> Self:
        first = Workspace.start(training, settings)
        blocks = draw_blocks(settings.sizes, training.n_inputs, settings.blocks, rng)
        features = FeatureMap.join([added.features for added in (*first.additions, *blocks)])
        penalized = np.append(first.penalized, np.ones(sum(settings.sizes), dtype=bool))
        return cls(training, settings, blocks, features, penalized)

    def history(self) -> list[Record]:
        return [step.record() for step in grow(self.training, self.settings, lambda _: self.blocks)]
