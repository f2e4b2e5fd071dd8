"""The rows that a readout is trained on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import Self
from zlib import crc32

import numpy as np

from iresn.arrays import Floats, Ints, Mask, some_rows
from iresn.errors import InputError
from iresn.readout.closed_loop import Loop
from iresn.readout.factor import Factor, factors_of
from iresn.readout.folds import Fold, blocked_folds
from iresn.reservoir.features import FeatureMap
from iresn.reservoir.lanes import Noise
from iresn.reservoir.scaling import Scaling

SAMPLE_ROWS = 20_000
_WINDOW_ROWS = 1000
_MIN_ROWS = 3


def automatic_washout(shortest: int) -> int:
    """At most a fifth of the shortest sequence, and a falling share of longer ones."""
    return min(shortest // 5, 20 + shortest // 20, 300)


@dataclass(frozen=True, eq=False)
class Run:
    """Scaled inputs that drive a reservoir from zero, their targets, and the rows to fit."""

    inputs: Floats
    targets: Floats
    fitted: Mask


@dataclass(frozen=True, eq=False)
class Training:
    """Sequences with the scaling that they define.

    Several targets are each divided by their standard deviation, `target_units`, so that they
    count alike; a single one keeps its own units. With a `loop`, the model is meant to run on its
    own outputs. `state_noise` is added inside every neuron while it runs on these rows.
    """

    runs: tuple[Run, ...]
    scaling: Scaling
    target_units: Floats
    washout: int
    in_time_order: bool  # whether the runs are one sequence or windows of it
    sampled: bool = False
    loop: Loop | None = None
    state_noise: float = 0.0
    noise_seed: int = 0

    @classmethod
    def of(
        cls,
        inputs: Sequence[Floats],
        targets: Sequence[Floats],
        washout: int,
        scaling: Scaling | None = None,
    ) -> Self:
        """From sequences of shape (rows, inputs) and (rows, targets); NaN is a missing target."""
        pairs = list(zip(inputs, targets, strict=True))
        for number, (sequence, _) in enumerate(pairs):
            if len(sequence) <= washout:
                where = f"Sequence {number}" if len(pairs) > 1 else "The series"
                raise InputError(
                    f"{where} has {len(sequence)} rows, and a washout of {washout} would drop "
                    "them all. Give more rows or a smaller washout."
                )
        if len(pairs) > 1:  # an order of their own, so that the caller's cannot move the folds
            pairs.sort(key=lambda p: sha256(p[0].tobytes() + p[1][washout:].tobytes()).digest())
        fitted = [~np.isnan(y).any(axis=1) & (np.arange(len(y)) >= washout) for _, y in pairs]
        measured = np.concatenate([y[rows] for (_, y), rows in zip(pairs, fitted, strict=True)])
        if len(measured) < _MIN_ROWS:
            raise InputError(
                f"Only {len(measured)} rows have a measured target after the washout of "
                f"{washout} rows; at least {_MIN_ROWS} are needed."
            )
        scaling = scaling or Scaling.of(np.concatenate([u for u, _ in pairs]))
        units = Scaling.of(measured).spread if measured.shape[1] > 1 else np.ones(1)
        runs = tuple(
            Run(scaling.apply(u), y / units, rows)
            for (u, y), rows in zip(pairs, fitted, strict=True)
        )
        return cls(runs, scaling, units, washout, in_time_order=len(runs) == 1)

    @property
    def n_inputs(self) -> int:
        return len(self.scaling.center)

    @cached_property
    def targets(self) -> Floats:
        """T, of shape (fitted rows, targets)."""
        return np.concatenate([run.targets[run.fitted] for run in self.runs])

    def with_noise(self, state_noise: float, feedback_noise: float, seed: int) -> Self:
        """Uniform noise within ± these, on the neurons' drive and on the scaled fed inputs."""
        rng, levels = np.random.default_rng(seed), np.zeros(self.n_inputs)
        if self.loop:
            levels[self.loop.columns] = feedback_noise
        runs = tuple(
            replace(run, inputs=run.inputs + levels * rng.uniform(-1, 1, run.inputs.shape))
            for run in self.runs
        )
        loop = self.loop and replace(self.loop, noise=feedback_noise)
        return replace(self, runs=runs, loop=loop, state_noise=state_noise, noise_seed=seed)

    def noise(self, features: FeatureMap) -> Noise | None:
        """State noise that the same features always get, and other ones never."""
        if not self.state_noise:
            return None
        own = crc32(features.reservoir.input_weights.tobytes())
        rng = np.random.default_rng([self.noise_seed, own])
        return lambda shape: rng.uniform(-self.state_noise, self.state_noise, shape)

    def thin(self, most: int, rng: np.random.Generator) -> tuple[Self, Mask]:
        """The same runs with at most `most` fitted rows, drawn at random, and which those are."""
        kept = rng.permutation(len(self.targets)) < most
        fitted = np.concatenate([run.fitted for run in self.runs])
        fitted[np.flatnonzero(fitted)] = kept
        masks = np.split(fitted, np.cumsum([len(run.fitted) for run in self.runs[:-1]], dtype=int))
        runs = (replace(run, fitted=mask) for run, mask in zip(self.runs, masks, strict=True))
        return replace(self, runs=tuple(runs)), kept

    def columns(self, features: FeatureMap) -> Floats:
        """These features on the fitted rows, of shape (fitted rows, columns)."""
        return np.concatenate([columns.T for columns, _ in self._chunks(features)], axis=1).T

    def factor(self, features: FeatureMap) -> Factor:
        """The factor of [H, T], in memory that does not grow with the rows."""
        return Factor.merge(factors_of(self._chunks(features)))

    def folds(self, gap: int) -> tuple[Fold, ...]:
        times: list[Ints] = []
        offset = 0
        for run in self.runs:
            times.append(offset + np.flatnonzero(run.fitted))
            offset += len(run.fitted) + gap
        return blocked_folds(np.concatenate(times), gap)

    def sample(self, most: int = SAMPLE_ROWS) -> Self:
        """These rows or, if there are more than `most`, evenly spread windows of them."""
        count = len(self.targets)
        if count <= most:
            return self
        length = min(most, _WINDOW_ROWS)
        starts = np.linspace(0, count - length, most // length).astype(int)
        windows, before = [], 0
        for run in self.runs:
            rows = np.flatnonzero(run.fitted)
            for start in starts - before:
                chosen = rows[max(start, 0) : max(start + length, 0)]
                if len(chosen):
                    span = slice(chosen[0] - self.washout, chosen[-1] + 1)
                    fitted = run.fitted[span].copy()
                    fitted[: self.washout] = False
                    windows.append(Run(run.inputs[span], run.targets[span], fitted))
            before += len(rows)
        return replace(self, runs=tuple(windows), sampled=True)

    @cached_property
    def _end_to_end(self) -> tuple[Sequence[Floats], Floats, Mask]:
        """Each run's inputs; then the targets, and the rows to fit, of one run after the other."""
        fields = ((run.inputs, run.targets, run.fitted) for run in self.runs)
        inputs, targets, fitted = zip(*fields, strict=True)
        if len(inputs) == 1:
            return inputs, targets[0], fitted[0]
        # Windows of one series need no zero start, and run faster as one.
        sequences = [np.concatenate(inputs)] if self.in_time_order else inputs
        return sequences, np.concatenate(targets), np.concatenate(fitted)

    def _chunks(self, features: FeatureMap) -> Iterator[tuple[Floats, Floats]]:
        inputs, targets, fitted = self._end_to_end
        zero, noise = features.zero_state(), self.noise(features)
        for rows, columns in features.chunks_of_each(inputs, zero, noise=noise):
            if fitted[rows].any():
                yield some_rows(columns, fitted[rows]), targets[rows][fitted[rows]]
