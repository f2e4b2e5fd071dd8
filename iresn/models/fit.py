"""All that fitting leaves behind."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Self

import numpy as np

from iresn.arrays import Floats, Mask
from iresn.growth.training import SAMPLE_ROWS
from iresn.models.inputs import Sequences
from iresn.readout.closed_loop import Loop
from iresn.readout.network import Network
from iresn.reservoir.features import State

_OPENING_ROWS = 16


@dataclass(frozen=True)
class Opening:
    """A fingerprint by which inputs that begin with the training rows are recognised."""

    rows: int
    digest: str

    @classmethod
    def of(cls, inputs: Floats) -> Self:
        """The first few rows will do, unless they recur, as in a periodic series."""
        rows = min(_OPENING_ROWS, len(inputs))
        again = np.arange(1, len(inputs) - rows + 1)
        for offset in range(rows):
            again = again[(inputs[again + offset] == inputs[offset]).all(axis=1)]
        rows = len(inputs) if len(again) else rows
        return cls(rows, _digest(inputs[:rows]))

    def begins(self, inputs: Floats) -> bool:
        return len(inputs) >= self.rows and _digest(inputs[: self.rows]) == self.digest


@dataclass(frozen=True, eq=False)
class Fit:
    """A trained network and what `predict` must know about its training.

    `end_state` and `opening` are None after a fit on a list of sequences, and `loop` without
    feedback. `target_names` are kept only where there are several to tell apart.
    """

    network: Network
    ridge: float
    penalized: Mask
    washout: int
    input_names: tuple[str, ...] | None
    flat_target: bool
    end_state: State | None
    opening: Opening | None
    loop: Loop | None = None
    target_names: tuple[str, ...] | None = None

    @property
    def n_inputs(self) -> int:
        return len(self.network.scaling.center)

    def shape_outputs(self, outputs: list[Floats], listed: bool) -> Floats | list[Floats]:
        """Outputs in the form that the inputs and the training targets came in."""
        shaped = [output[:, 0] if self.flat_target else output for output in outputs]
        return shaped if listed else shaped[0]


def run_training_rows(
    network: Network, inputs: Sequences, quickly: bool
) -> tuple[list[Floats], State | None]:
    """The outputs on the training inputs, and the state in which a single sequence ends.

    `quickly` runs only as many last rows as any reservoir remembers.
    """
    sequences = [inputs.arrays[-1][-SAMPLE_ROWS:]] if quickly else inputs.arrays
    if inputs.listed:
        return network.run_each(sequences), None
    outputs, end = network.run(sequences[0])
    return [outputs], end


def _digest(rows: Floats) -> str:
    return sha256((rows + 0.0).astype("<f8").tobytes()).hexdigest()  # adding 0 turns -0 into 0
