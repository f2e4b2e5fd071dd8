"""The one time loop, which runs a series as lanes side by side.

Time is cut into lanes. Each block of the reservoir gets a run-up to every lane, as long as it is
expected to need to forget where that began. Where a lane then does not start as the one before it
ends, it is run again from there until the two runs merge. A reservoir that does not forget is run
as a single lane after all.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import sqrt

import numpy as np

from iresn.arrays import Floats, Ints, Mask
from iresn.reservoir.steps import Steps

_CACHED_VALUES = 40_000  # states are made and read in bursts that stay in the processor's cache
_CHECK = 32  # steps between comparisons of two runs, and the longest burst
_STEP_OVERHEAD = 1300  # NumPy's cost per step, in neuron updates
_NEURON_OVERHEAD = 4  # and the cost of fetching a neuron's weights
_MERGED = 4e-15  # relative distance at which two runs count as one
_PASSES = 4

# From states (steps, neurons, lanes) and their rows (steps, lanes) to (steps, width, lanes).
Reader = Callable[[Floats, Ints], Floats]
Noise = Callable[[tuple[int, ...]], Floats]


@dataclass(frozen=True, eq=False)
class Group:
    """Some `neurons` of a reservoir that need no others, and forget within `memory` steps."""

    steps: Steps
    input_weights: Floats  # with the bias as the last column
    neurons: Mask | slice
    memory: int

    def burst(self, drive: Floats, state: Floats, noise: Noise | None = None) -> Floats:
        """The states (steps, neurons, lanes) for a drive (steps, inputs and 1, lanes)."""
        states = self.input_weights @ drive
        if noise:
            states += noise(states.shape)
        self.steps(states, state)
        return states


def most_lanes(n_neurons: int) -> int:
    return max(16, _CACHED_VALUES // (2 * max(n_neurons, 1)))


def count_lanes(rows: int, longest_memory: int, n_neurons: int, run_up: int) -> int:
    """Balance NumPy's cost per step against the `run_up`, the neuron updates before each lane."""
    per_step = _STEP_OVERHEAD + _NEURON_OVERHEAD * n_neurons
    lanes = max(1, min(round(sqrt(rows * per_step / max(run_up, 1))), most_lanes(n_neurons)))
    lanes = lanes if lanes < 6 else 8 * round(lanes / 8)  # processors take eight at a time
    steps = rows / lanes + longest_memory + lanes * run_up / per_step
    return lanes if steps < 0.7 * rows else 1  # a step of a single lane is cheaper


@dataclass(frozen=True, eq=False)
class TimeLoop:
    """Keeps only what `read` makes of the states. `noise` joins the drive, and needs one lane.

    Each of the `groups` has more neurons and a shorter memory than the one before it, and the last
    is the whole reservoir.
    """

    groups: Sequence[Group]
    read: Reader
    width: int
    noise: Noise | None = None

    def run(
        self, inputs: Floats, start: Floats, lanes: int, first_row: int = 0
    ) -> tuple[Floats, Floats]:
        """The values (width, rows) for at least one row of inputs, and the state after them."""
        sweeps = _Sweeps(self, inputs, lanes, first_row)
        sweeps.run(0, sweeps.run_up(start))
        for lane in range(1, lanes):
            if lane == _PASSES and (done := lane * sweeps.steps) < len(inputs):
                rest = self.run(inputs[done:], sweeps.checks[-1, :, lane - 1], 1, first_row + done)
                sweeps.values[:, done:], sweeps.end = rest
                break
            if sweeps.run(lane, sweeps.checks[-1, :, lane - 1 : -1].copy()):
                break
        return sweeps.values, sweeps.end

    def run_apart(self, inputs: Floats, start: Floats, lanes: int) -> tuple[Floats, Floats]:
        """`run`, where the inputs are so many equally long sequences, each from `start`."""
        sweeps = _Sweeps(self, inputs, lanes, 0)
        sweeps.run(0, start[:, None].repeat(lanes, axis=1))
        return sweeps.values, sweeps.end


class _Sweeps:
    """Passes over one series. A later pass overwrites the values of an earlier one."""

    end: Floats

    def __init__(self, loop: TimeLoop, inputs: Floats, lanes: int, first_row: int) -> None:
        rows, n_inputs = inputs.shape
        self._loop, self._lanes, self.steps = loop, lanes, -(-rows // lanes)
        padded = np.ones((lanes * self.steps, n_inputs + 1))
        padded[:rows, :-1] = inputs
        self._drive = np.ascontiguousarray(padded.reshape(lanes, self.steps, -1).transpose(1, 2, 0))
        numbers = first_row + np.minimum(np.arange(len(padded)), rows - 1)
        self._rows = numbers.reshape(lanes, self.steps).T
        self._last = divmod(rows - 1, self.steps)
        self._stored = np.empty((loop.width, lanes, self.steps))
        self.values = self._stored.reshape(loop.width, len(padded))[:, :rows]
        n_neurons = len(loop.groups[-1].input_weights)
        self.checks = np.empty((1 - (-self.steps // _CHECK), n_neurons, lanes))

    def run_up(self, start: Floats) -> Floats:
        """Each lane's state after the rows before it. The slowest blocks set out first."""
        starts, groups = start[:, None].repeat(self._lanes, axis=1), self._loop.groups
        ahead = [min(group.memory, self.steps * (self._lanes - 1)) for group in groups]
        for group, (first, stop) in zip(groups, pairwise([*ahead, 0]), strict=True):
            state = starts[group.neurons]
            for steps in self._bursts(-first, -stop, state.size):
                state = group.burst(self._drive[steps], state)[-1]
                if steps.stop == self.steps:  # each lane's rows go on in the next
                    state = np.column_stack([start[group.neurons], state[:, :-1]])
            starts[group.neurons] = state
        return starts

    def run(self, lane: int, state: Floats) -> bool:
        """Run the lanes from this one on; say whether they merged with the pass before."""
        for number, check in enumerate(self.checks[..., lane:]):
            if number:
                state = self._stretch((number - 1) * _CHECK, lane, state)
            merged = lane > 0 and (
                np.abs(state - check).max(initial=0) <= _MERGED * np.abs(state).max(initial=0)
            )
            check[:] = state
            if merged:
                return True
        return False

    def _stretch(self, first: int, lane: int, state: Floats) -> Floats:
        """Run and read from one check to the next."""
        loop, (last_lane, last_step) = self._loop, self._last
        stop = min(first + _CHECK, self.steps)
        values = np.empty((stop - first, loop.width, state.shape[1]))
        for steps in self._bursts(first, stop, state.size):
            states = loop.groups[-1].burst(self._drive[steps, :, lane:], state, loop.noise)
            read = loop.read(states, self._rows[steps, lane:])
            values[steps.start - first : steps.stop - first], state = read, states[-1]
            if steps.start <= last_step < steps.stop and last_lane >= lane:
                self.end = states[last_step - steps.start, :, last_lane - lane].copy()
        self._stored[:, lane:, first:stop] = values.transpose(1, 2, 0)  # slow in shorter pieces
        return state

    def _bursts(self, first: int, stop: int, state_size: int) -> Iterator[slice]:
        """Steps below 0 are those of the lanes before."""
        length = 2 ** max((_CACHED_VALUES // max(state_size, 1)).bit_length() - 1, 0)
        while first < stop:
            step = first % self.steps
            count = min(length, stop - first, self.steps - step)
            yield slice(step, step + count)
            first += count
