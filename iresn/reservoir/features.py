"""The columns of H: what a readout sees of the inputs and of a reservoir."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from iresn.arrays import Floats, Ints, some_rows
from iresn.reservoir.batches import batches, padded
from iresn.reservoir.lanes import Noise, most_lanes
from iresn.reservoir.reservoir import Reservoir
from iresn.reservoir.signals import ONE, Layout, Signals

_CHUNK_VALUES = 4_000_000
_MIN_CHUNK_ROWS = 4096

ReadOut = Callable[[Signals], Floats]  # to outputs, which take the place of the signals' axis


@dataclass(frozen=True, eq=False)
class State:
    """All that a network remembers: its neurons, and the input rows that its lags reach."""

    neurons: Floats
    recent_inputs: Floats


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """Turns scaled inputs into columns, each the product of two signals times its `scale`.

    The signals are the reservoir's neurons, measured from their `origin`, and then the `lags`
    (rows of input and delay). `terms` has two signal indices for each column; the second is `ONE`
    in a column that holds a plain signal. An input with a `change_scale` above zero drives the
    reservoir with that multiple of its change since the last row, instead of with its value.

    Neurons and products are only known to be right where they were trained. So they may have
    `limits` (lowest and highest, inputs) on what drives them. Past those, each column goes on in
    a straight line, by its `slopes` (columns, inputs).
    """

    reservoir: Reservoir
    origin: Floats
    change_scale: Floats
    lags: Ints
    terms: Ints
    scale: Floats
    limits: Floats | None = None
    slopes: Floats | None = None

    @classmethod
    def of(cls, reservoir: Reservoir, lags: Sequence[tuple[int, int]] = ()) -> Self:
        """One column for each neuron and each lag, as they are."""
        n_neurons, n_inputs = reservoir.input_weights.shape
        terms = np.full((n_neurons + len(lags), 2), ONE)
        terms[:, 0] = np.arange(len(terms))
        pairs = np.array(lags, dtype=np.intp).reshape(-1, 2)
        origin, change_scale = np.zeros(n_neurons), np.zeros(n_inputs)
        return cls(reservoir, origin, change_scale, pairs, terms, np.ones(len(terms)))

    @classmethod
    def direct(cls, n_inputs: int) -> Self:
        """The columns that every H starts with: 1 and the inputs."""
        inputs = cls.of(Reservoir.empty(n_inputs), [(column, 0) for column in range(n_inputs)])
        return inputs.with_terms(np.vstack([[ONE, ONE], inputs.terms]))

    @classmethod
    def join(cls, parts: Sequence["FeatureMap"]) -> Self:
        """Each part's columns in turn. They share `change_scale`, and the last `limits`."""
        reservoir = Reservoir.join([part.reservoir for part in parts])
        terms, neuron, lag = [], 0, reservoir.n_neurons
        for part in parts:
            next_neuron, next_lag = neuron + part.reservoir.n_neurons, lag + len(part.lags)
            place = np.array([*range(neuron, next_neuron), *range(lag, next_lag), ONE])
            terms.append(place[part.terms])
            neuron, lag = next_neuron, next_lag
        limits = next((part.limits for part in reversed(parts) if part.limits is not None), None)
        return cls(
            reservoir,
            np.concatenate([part.origin for part in parts]),
            np.max([part.change_scale for part in parts], axis=0),
            np.concatenate([part.lags for part in parts]),
            np.concatenate(terms),
            np.concatenate([part.scale for part in parts]),
            limits,
            None if limits is None else np.concatenate([part._slopes for part in parts]),
        )

    def with_terms(self, terms: Ints) -> Self:
        """Other columns, unscaled, from the same signals."""
        return replace(self, terms=terms, scale=np.ones(len(terms)), slopes=None)

    def select(self, columns: Ints) -> Self:
        """Only these columns, without the lags that none of them uses."""
        n_neurons, terms = self.reservoir.n_neurons, self.terms[columns]
        is_lag = terms >= n_neurons
        lags, places = np.unique(terms[is_lag] - n_neurons, return_inverse=True)
        terms[is_lag] = n_neurons + places
        slopes = None if self.slopes is None else self.slopes[columns]
        scale = self.scale[columns]
        return replace(self, lags=self.lags[lags], terms=terms, scale=scale, slopes=slopes)

    @property
    def n_columns(self) -> int:
        return len(self.terms)

    def names(self, input_names: Sequence[str]) -> list[str]:
        signals = [f"x{neuron}" for neuron in range(self.reservoir.n_neurons)]
        signals += [input_names[i] + (f"[-{delay}]" if delay else "") for i, delay in self.lags]
        signals.append("1")
        return [
            signals[a] + ("" if b == ONE else "^2" if a == b else f"*{signals[b]}")
            for a, b in self.terms
        ]

    def zero_state(self) -> State:
        """The state in which every signal is zero."""
        reach = self.lags[:, 1].max(initial=int(self._takes_changes))
        return State(self.origin, np.zeros((reach, len(self.change_scale))))

    def drive(self, inputs: Floats, state: State) -> Floats:
        """What the reservoir receives for these scaled inputs."""
        before = np.concatenate([state.recent_inputs[-1:], inputs[:-1]])
        self.receive(inputs.T, before.T, (held := np.empty(inputs.shape)).T)
        return held

    def run(
        self,
        inputs: Floats,
        state: State,
        read_out: ReadOut | None = None,
        noise: Noise | None = None,
    ) -> tuple[Floats, State]:
        """The columns (rows, columns) for at least one row of inputs, and the state after them.

        With `read_out`, only its outputs are kept, which is much faster.
        """
        values, end = self._run(inputs[None], state, read_out, noise)
        recent = np.concatenate([state.recent_inputs, inputs])[len(inputs) :]
        return values, State(end, recent.copy())

    def chunks(
        self,
        inputs: Floats,
        state: State,
        read_out: ReadOut | None = None,
        noise: Noise | None = None,
    ) -> Iterator[tuple[slice, Floats, State]]:
        """`run` in pieces of bounded memory: each piece's rows, values and end state."""
        length = self._chunk_rows(read_out)
        for first in range(0, len(inputs), length):
            rows = slice(first, first + length)
            values, state = self.run(inputs[rows], state, read_out, noise)
            yield rows, values, state

    def chunks_of_each(
        self,
        sequences: Sequence[Floats],
        state: State,
        read_out: ReadOut | None = None,
        noise: Noise | None = None,
    ) -> Iterator[tuple[slice, Floats]]:
        """`chunks` for sequences that each start from `state`; rows count on from one to the next.

        Short sequences run side by side.
        """
        alone = noise is not None or self.reservoir.neuron.noisy or len(sequences) == 1
        most_rows = 0 if alone else self._chunk_rows(read_out)

        def pieces() -> Iterator[Floats]:
            for batch in batches(sequences, most_rows, most_lanes(self.reservoir.n_neurons)):
                if len(batch) == 1:
                    yield from (each[1] for each in self.chunks(batch[0], state, read_out, noise))
                else:
                    inputs, given = padded(batch)
                    yield some_rows(self._run(inputs, state, read_out)[0], given)

        done = 0
        for values in pieces():
            yield slice(done, done := done + len(values)), values

    def _run(
        self, inputs: Floats, state: State, read_out: ReadOut | None, noise: Noise | None = None
    ) -> tuple[Floats, Floats]:
        """The values for inputs (sequences, rows, inputs), end to end, and the last neurons."""
        (count, length, n_inputs), reach = inputs.shape, len(state.recent_inputs)
        past = np.concatenate([state.recent_inputs[None].repeat(count, axis=0), inputs], axis=1)
        flat, places = past.ravel(), self.lag_places[:, None]
        now, before = (rows.reshape(-1, n_inputs).T for rows in (inputs, past[:, -length - 1 : -1]))
        held = np.empty(now.shape)
        overshoot = self.receive(now, before, held) - held
        room = cache(lambda steps, lanes: Signals(self.layout, steps, lanes=lanes))

        def read(states: Floats, rows: Ints) -> Floats:
            signals = room(*rows.shape)
            oldest = rows if count == 1 else rows + rows // length * reach
            signals.lags[:] = flat.take(places + oldest[:, None] * n_inputs)
            if signals.overshoot is not None:
                signals.overshoot[:] = overshoot.take(rows, axis=1).swapaxes(0, 1)
            signals.complete(states)
            return read_out(signals) if read_out else signals.columns()

        width = self._width(read_out)
        values, end = self.reservoir.read(held.T, state.neurons, read, width, noise, count)
        return values.T, end

    def receive(self, inputs: Floats, before: Floats, held: Floats) -> Floats:
        """The drive for inputs (inputs, rows). `held` gets a copy that is within the limits."""
        drive = inputs
        if self._takes_changes:
            factor = self.change_scale[:, None]
            drive = np.where(factor > 0, factor * (inputs - before), inputs)
        if self.limits is None:
            held[:] = drive
        else:
            lowest, highest = self._input_limits
            np.minimum(np.maximum(drive, lowest), highest, out=held)
        return drive

    @cached_property
    def layout(self) -> Layout:
        lag_limits = slopes = None
        if self.limits is not None:
            lag_limits = tuple(self.limits[:, self.lags[:, :1]])
            slopes = None if self.slopes is None else self.slopes * (self.change_scale == 0)
        return Layout(self.origin, len(self.lags), self.terms, self.scale, lag_limits, slopes)

    @cached_property
    def lag_places(self) -> Ints:
        """Where each lag is among the flattened inputs, from the oldest row that is reached."""
        reach, n_inputs = self.zero_state().recent_inputs.shape
        return np.asarray((reach - self.lags[:, 1]) * n_inputs + self.lags[:, 0])

    def _chunk_rows(self, read_out: ReadOut | None) -> int:
        a_row = self._width(read_out) + len(self.change_scale) + self.reservoir.n_neurons // 32
        return max(_MIN_CHUNK_ROWS, _CHUNK_VALUES // a_row)

    def _width(self, read_out: ReadOut | None) -> int:
        return len(read_out(Signals(self.layout, lanes=1))) if read_out else self.n_columns

    @property
    def _slopes(self) -> Floats:
        shape = self.n_columns, len(self.change_scale)
        return np.zeros(shape) if self.slopes is None else self.slopes

    @cached_property
    def _input_limits(self) -> tuple[Floats, ...]:
        return () if self.limits is None else tuple(self.limits[..., None])

    @cached_property
    def _takes_changes(self) -> bool:
        return bool(self.change_scale.any())
