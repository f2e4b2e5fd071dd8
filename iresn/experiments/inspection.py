"""Everything that the Inspect page shows of a fitted model."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from iresn.analysis.conditioning import Conditioning
from iresn.analysis.contributions import errors_without_inputs, output_shares, weights_without
from iresn.analysis.measures import nrmse
from iresn.analysis.saturation import relative_slopes
from iresn.arrays import Floats, Ints
from iresn.datasets import Task
from iresn.experiments.dynamics import Dynamics
from iresn.growth.training import Training
from iresn.readout.threads import one_blas_thread
from iresn.reservoir.features import FeatureMap
from iresn.reservoir.signals import ONE
from iresn.reservoir.topologies import random_sparse
from iresn.reservoir.weights import Weights

_DRIVE_ROWS = 1000
_TRACE_ROWS = 60
_SMALL_BLOCK = 20
_SCORED_ROWS = 5000
_MOST_ORDINARY = 600  # neurons; more would show the same picture, slowly
_ORDINARY_LINKS = 10


@dataclass(frozen=True, eq=False)
class Neurons:
    """A reservoir on a stretch of training inputs, and an `ordinary` one of the same radius.

    `slopes` and `traces` are (rows, neurons). `ordinary` is None at a radius of 0.
    """

    dynamics: Dynamics
    ordinary: Weights | None
    slopes: Floats | None
    traces: Floats

    @classmethod
    def of(cls, features: FeatureMap, scaled_inputs: Floats, washout: int) -> Self:
        reservoir = features.reservoir
        drive = features.drive(scaled_inputs[: washout + _DRIVE_ROWS], features.zero_state())
        dynamics = Dynamics.of(reservoir, drive[-_DRIVE_ROWS:])
        size, radius = min(reservoir.n_neurons, _MOST_ORDINARY), dynamics.spectral_radius
        ordinary = None
        if radius > 1e-6:
            density = min(1, _ORDINARY_LINKS / size)
            ordinary = random_sparse(size, radius, np.random.default_rng(0), density=density)
            _ = ordinary.eigenvalues, ordinary.singular_values  # cached here, not while drawing
        traces = reservoir.run(drive[: washout + _TRACE_ROWS])[washout:]
        slopes = relative_slopes(reservoir, drive)
        return cls(dynamics, ordinary, None if slopes is None else slopes[washout:], traces)

    @property
    def has_blocks(self) -> bool:
        """Whether W is several blocks, or a single one that is small enough to take apart."""
        blocks = self.dynamics.reservoir.weights.blocks
        return sum(bool(block.any()) for block in blocks) > 1 or len(blocks[0]) <= _SMALL_BLOCK

    def span(self, block: int) -> slice:
        """The neurons of the block with this index."""
        return self.dynamics.reservoir.weights.spans[block]


@dataclass(frozen=True, eq=False)
class Groups:
    """The columns of H by where they come from: each block, then inputs, lags and products."""

    names: tuple[str, ...]
    columns: tuple[Ints, ...]
    n_blocks: int

    @classmethod
    def of(cls, features: FeatureMap) -> Self:
        first, second = features.terms.T
        edges = np.cumsum([0, *map(len, features.reservoir.weights.blocks)])
        block = np.searchsorted(edges, first, side="right")
        groups = {f"block {number}": block == number for number in range(1, len(edges))}
        lagged = first >= edges[-1]
        delay = np.zeros(len(first))
        delay[lagged] = features.lags[first[lagged] - edges[-1], 1]
        others = {
            "inputs": lagged & (second == ONE) & (delay == 0),
            "lags": lagged & (second == ONE) & (delay > 0),
            "products": lagged & (second != ONE),
        }
        groups |= {name: mask for name, mask in others.items() if mask.any()}
        return cls(tuple(groups), tuple(map(np.flatnonzero, groups.values())), len(edges) - 1)


@dataclass(frozen=True, eq=False)
class Readout:
    """A linear readout, taken apart. `shares` and `errors_without` go by `groups`.

    `strengths` is each column's weight times its standard deviation, over the target's.
    `errors_without` is the test NRMSE after a refit at the same c without the group, and
    `error_with_all` that of the same refit with every column.
    """

    groups: Groups
    conditioning: Conditioning
    strengths: Floats
    shares: Floats
    errors_without: Floats
    error_with_all: float

    @classmethod
    def of(cls, model: Any, task: Task) -> Self:
        network, ridge, penalized = model.fit_.network, model.ridge_, model.penalized_
        features, groups = network.features, Groups.of(network.features)
        targets = task.y_train.reshape(len(task.y_train), -1)
        training = Training.of([task.u_train], [targets], model.washout_, network.scaling)
        factor, sample = training.factor(features), training.sample(_SCORED_ROWS).columns(features)
        upper = factor.upper[: features.n_columns, : features.n_columns]

        inputs, wanted = _test_rows(task)
        start = network.run(task.u_train)[1]
        tested = features.run(network.scaling.apply(inputs), start)[0]
        refits = weights_without(factor, ridge, penalized, [*groups.columns, np.arange(0)])
        errors = [_error(wanted, tested @ each * training.target_units) for each in refits]

        spreads = np.nanstd(targets, axis=0)
        relative = network.weights / np.where(spreads > 0, spreads, 1)
        return cls(
            groups,
            Conditioning.of(upper, penalized | (not ridge)),
            np.sqrt(np.mean(relative**2, axis=1)) * sample.std(axis=0),
            output_shares(sample, network.weights, groups.columns),
            np.array(errors[:-1]),
            errors[-1],
        )


@dataclass(frozen=True, eq=False)
class Inspection:
    """`neurons` is None without a reservoir, and `readout` where that is not linear.

    `errors_without_inputs` is the test NRMSE with each input held at its training mean. All test
    errors but `test_error` cover at most the first 5,000 test rows, and are NaN without targets.
    """

    neurons: Neurons | None
    readout: Readout | None
    test_error: float
    error_with_inputs: float
    errors_without_inputs: Floats

    @classmethod
    def of(cls, model: Any, task: Task) -> Self:
        """Look into a model that was fitted on the task's training rows."""
        network, predict = model.fit_.network, partial(model.predict, start="end")
        inputs, wanted = _test_rows(task)
        with one_blas_thread():
            neurons = None
            if model.n_neurons_:
                scaled = network.scaling.apply(task.u_train)
                neurons = Neurons.of(network.features, scaled, model.washout_)
            error, means = _error(wanted, predict(inputs)), task.u_train.mean(axis=0)
            without = np.full(len(means), np.nan)
            if np.isfinite(error):
                without = errors_without_inputs(predict, inputs, wanted, means)
            readout = None if network.hidden or network.bounds else Readout.of(model, task)
            return cls(neurons, readout, _error(task.y_test, predict(task.u_test)), error, without)


def _test_rows(task: Task) -> tuple[Floats, Floats]:
    return task.u_test[:_SCORED_ROWS], task.y_test[:_SCORED_ROWS]


def _error(targets: Floats, outputs: Floats) -> float:
    return np.nan if np.isnan(targets).all(axis=0).any() else nrmse(targets, outputs)
