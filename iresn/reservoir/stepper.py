"""Features a row at a time, for when the next input is not known in advance."""

from collections.abc import Sequence

import numpy as np

from iresn.arrays import Floats
from iresn.reservoir.features import FeatureMap, State
from iresn.reservoir.signals import Signals


class Stepper:
    """Several runs of the same features, one for each start state. Lanes are the last axis."""

    def __init__(self, features: FeatureMap, states: Sequence[State]) -> None:
        self._features = features
        self._neurons = np.column_stack([state.neurons for state in states])
        recent = np.stack([state.recent_inputs for state in states], axis=-1)
        self._past = np.concatenate([np.zeros((1, *recent.shape[1:])), recent])
        self._flat_past = self._past.reshape(-1, len(states))
        self._received = np.ones((recent.shape[1] + 1, len(states)))  # the last row: the bias
        self._held = self._received[:-1]
        self._signals = Signals(features.layout, lanes=len(states))

    @property
    def state(self) -> State:
        """Where the first lane stands."""
        return State(self._neurons[:, 0].copy(), self._past[1:, :, 0].copy())

    def step(self, inputs: Floats) -> Signals:
        """The signals for the next scaled inputs (inputs, lanes). The next step overwrites them."""
        features, past, signals = self._features, self._past, self._signals
        if len(past) > 1:
            past[:-1] = past[1:]
        past[-1] = inputs
        drive = features.receive(inputs, past[-2 % len(past)], self._held)
        if signals.overshoot is not None:
            np.subtract(drive, self._held, signals.overshoot)
        self._neurons = features.reservoir.step(self._received, self._neurons)
        self._flat_past.take(features.lag_places, 0, signals.lags, "clip")  # "raise" would copy
        signals.complete(self._neurons)
        return signals
