"""A trained network: input scaling, features and output weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from iresn.arrays import Floats
from iresn.readout.nonlinear import Bounds, HiddenLayer
from iresn.reservoir.features import FeatureMap, ReadOut, State
from iresn.reservoir.scaling import Scaling


@dataclass(frozen=True, eq=False)
class Network:
    """y(n) = h(n) @ weights (equation 12), with `weights` of shape (columns, targets).

    A `hidden` layer adds to that, and `bounds` are an activation that the sum passes through.
    """

    scaling: Scaling
    features: FeatureMap
    weights: Floats
    hidden: HiddenLayer | None = None
    bounds: Bounds | None = None

    def columns(self, inputs: Floats) -> Floats:
        """The matrix H for inputs (rows, inputs), from a zero state."""
        return self.features.run(self.scaling.apply(inputs), self.features.zero_state())[0]

    def read_out(self, columns: Floats) -> Floats:
        """The outputs (rows, targets) for rows of H."""
        outputs: Floats = columns @ self.weights
        if self.hidden:
            outputs += self.hidden.apply(columns)
        return self.bounds.apply(outputs) if self.bounds else outputs

    def reader(self) -> ReadOut:
        """`read_out` from signals, which is much faster where it is linear."""
        if self.hidden or self.bounds:
            return lambda signals: self.read_out(signals.columns().mT).mT
        folded = self.features.layout.fold(self.weights)
        return lambda signals: folded @ signals.values

    def run(self, inputs: Floats, state: State | None = None) -> tuple[Floats, State]:
        """The outputs (rows, targets) for inputs in their own units, and the state after them."""
        end = state or self.features.zero_state()
        outputs = np.empty((len(inputs), self.weights.shape[1]))
        scaled = self.scaling.apply(inputs)
        for rows, values, reached in self.features.chunks(scaled, end, self.reader()):
            outputs[rows], end = values, reached
        return outputs, end

    def run_each(self, sequences: Sequence[Floats], state: State | None = None) -> list[Floats]:
        """The outputs for sequences that each start from `state`, or from zero."""
        scaled = [self.scaling.apply(inputs) for inputs in sequences]
        start, ends = state or self.features.zero_state(), np.cumsum([len(u) for u in scaled])
        outputs = np.empty((ends[-1], self.weights.shape[1]))
        for rows, values in self.features.chunks_of_each(scaled, start, self.reader()):
            outputs[rows] = values
        return np.split(outputs, ends[:-1])
