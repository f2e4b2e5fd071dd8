"""Row-by-row prediction, on given inputs or in closed loop."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from iresn.arrays import Floats
from iresn.errors import InputError, RangeWarning
from iresn.models.checks import check_count
from iresn.models.feedback import other_inputs
from iresn.models.fit import Fit
from iresn.models.inputs import LARGEST, read_inputs
from iresn.reservoir.features import State
from iresn.reservoir.stepper import Stepper

_MOST_GENERATED_VALUES = 100_000_000
_PLAIN_ROWS = (np.ndarray, float, np.float64, int, list, tuple)


@dataclass(frozen=True, eq=False)
class FreeRun:
    """Outputs in closed loop, and the first of them that left the training range, if any did."""

    outputs: Floats
    left_range_at: int | None

    def flagged(self) -> Floats:
        """The outputs, with a `RangeWarning` if they left the range."""
        if self.left_range_at is not None:
            message = (
                f"The free run leaves the training targets' range at step {self.left_range_at}; "
                "do not trust it from there on."
            )
            warnings.warn(message, RangeWarning, stacklevel=3)
        return self.outputs


class Stream:
    """A fitted model with a state that moves on with every call. Made by `model.stream()`."""

    def __init__(self, fit: Fit, state: State | None) -> None:
        self._fit, self._read_out = fit, fit.network.reader()
        self._last = fit.loop.last if fit.loop and state else None
        self._move_to(state or fit.network.features.zero_state())

    @property
    def state(self) -> State:
        return self._stepper.state

    def predict(self, u: Any) -> Floats:
        """The outputs for the next rows. Bad rows raise an error and leave the state as it was."""
        fit = self._fit
        inputs = read_inputs(u, fit.input_names)
        if inputs.listed:
            raise InputError("A stream follows one sequence, but u is a list of several.")
        inputs.require_columns(fit.n_inputs)
        outputs, state = fit.network.run(inputs.arrays[0], self.state)
        self._move_to(state)
        self._last = outputs[-1].copy()
        return outputs[:, 0] if fit.flat_target else outputs

    __call__ = predict

    def step(self, row: Any) -> float | Floats:
        """The output for one row: a number, a list of inputs, or a mapping from their names."""
        fit = self._fit
        try:
            values = np.asarray(row).ravel() if type(row) in _PLAIN_ROWS else None
        except ValueError:
            raise InputError("A row must be one number for each input, not nested lists.") from None
        if values is None or not self._is_sound(values):
            named = isinstance(row, dict | pd.Series)
            output: float | Floats = self.predict(
                pd.DataFrame([row]) if named else np.reshape(row, (1, -1))
            )[0]
            return output
        signals = self._stepper.step(fit.network.scaling.apply(values)[:, None])
        self._last = outputs = self._read_out(signals)[:, 0]
        return float(outputs[0]) if fit.flat_target else outputs.copy()

    def generate(self, n: int, u: Any = None) -> Floats:
        """The next `n` outputs, each fed back in turn. `u` has any other inputs."""
        return self.free_run(n, u).flagged()

    def free_run(self, n: int, u: Any = None) -> FreeRun:
        """`generate`, with its flag as a field in place of a warning."""
        fit, network = self._fit, self._fit.network
        if fit.loop is None:
            raise InputError("Running in closed loop needs a model that was fitted with feedback.")
        if self._last is None:
            raise InputError(
                "There is no past to go on from. Give a stream the opening rows first: "
                "stream = model.stream(); stream.predict(rows); stream.generate(n)."
            )
        if check_count("n", n, 1) * fit.n_inputs > _MOST_GENERATED_VALUES:
            raise InputError(
                f"n is {n:,}; one call makes at most {_MOST_GENERATED_VALUES // fit.n_inputs:,} "
                "rows. A stream can generate again from where it stopped."
            )
        inputs = other_inputs(u, n, fit.loop, fit.n_inputs, fit.input_names)
        inputs[0, fit.loop.columns] = self._last
        scaled = network.scaling.apply(inputs)[..., None]
        outputs = fit.loop.run(self._stepper, network.scaling, self._read_out, scaled)[..., 0]
        self._last = outputs[-1].copy()
        shaped = outputs[:, 0] if fit.flat_target else outputs
        return FreeRun(shaped, fit.loop.leaves_range_at(outputs))

    def _is_sound(self, values: Floats) -> bool:
        """Quickly; `predict` names what is wrong with any other row."""
        return (
            values.dtype.kind in "fiu"
            and len(values) == self._fit.n_inputs
            and sum(map(abs, values.tolist())) <= LARGEST
        )

    def _move_to(self, state: State) -> None:
        self._stepper = Stepper(self._fit.network.features, [state])

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy gets a stepper of its own."""
        return Stream, (self._fit, self.state), {"_last": self._last}
