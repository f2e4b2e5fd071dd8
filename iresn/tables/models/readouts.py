"""A readout for each horizon on one set of features, able to take further rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np

from iresn.arrays import Floats, Ints, Mask, some_rows
from iresn.growth.training import Training
from iresn.models.baselines import choose_readout
from iresn.readout.factor import Factor, factors_of
from iresn.readout.network import Network
from iresn.readout.threads import one_blas_thread
from iresn.reservoir.features import FeatureMap, State
from iresn.reservoir.reservoir import Reservoir
from iresn.reservoir.scaling import Scaling

_SEARCHED_HORIZONS = 5
_FEW_ROWS = 8  # times the columns; so few are factored in one go

Lags = Sequence[tuple[int, int]]


@dataclass(frozen=True, eq=False)
class Readout:
    """The `columns` of H that one horizon uses, its penalty, and the rows that only it has."""

    columns: Ints
    ridge: float
    penalized: Mask
    own_rows: Factor | None = None


@dataclass(frozen=True, eq=False)
class Readouts:
    """`network` has an output for each readout.

    Triangular factors stand in for the rows learnt so far. Rows on which every horizon's target
    was measured go into one that all share, so that many horizons cost little more than one.
    """

    network: Network
    each: tuple[Readout, ...]
    shared_rows: Factor | None = None

    @classmethod
    def untrained(cls, scaling: Scaling, features: FeatureMap, each: Sequence[Readout]) -> Self:
        return cls(
            Network(scaling, features, np.zeros((features.n_columns, len(each)))), tuple(each)
        )

    def learn(self, inputs: Floats, targets: Floats, state: State) -> tuple["Readouts", State]:
        """Take in rows with targets (rows, readouts), as if fitted on these and all before."""
        shared, each = self.shared_rows, list(self.each)
        chunks = self.network.features.chunks(self.network.scaling.apply(inputs), state)
        with one_blas_thread():
            for rows, columns, reached in chunks:
                state, wanted = reached, targets[rows]
                measured = ~np.isnan(wanted)
                complete = np.asarray(measured.all(axis=1))
                shared = _with_rows(shared, some_rows(columns, complete), wanted[complete])
                for number in np.flatnonzero(measured[~complete].any(axis=0)).tolist():
                    readout, own = each[number], measured[:, number] & ~complete
                    new = some_rows(columns, own)[:, readout.columns], wanted[own, number, None]
                    each[number] = replace(readout, own_rows=_with_rows(readout.own_rows, *new))
            weights = np.zeros_like(self.network.weights)
            for number, readout in enumerate(each):
                weights[readout.columns, number] = _solve(readout, shared, number)
        return Readouts(replace(self.network, weights=weights), tuple(each), shared), state


def search_readouts(
    inputs: Floats,
    targets: Floats,
    scaling: Scaling,
    features: FeatureMap,
    sizes: Ints,
    own_lags: Sequence[Lags],
) -> Readouts:
    """Untrained readouts, each with the c and the leading `sizes` columns that suit its horizon.

    A readout's `own_lags` join the constant and the inputs, which are the first `sizes[0]`
    columns. A few horizons are searched on contiguous folds; the others copy the nearest.
    """
    lags = sorted({lag for own in own_lags for lag in own})
    every = FeatureMap.join([features, FeatureMap.of(Reservoir.empty(inputs.shape[1]), lags)])
    place = {lag: features.n_columns + number for number, lag in enumerate(lags)}

    def columns_of(number: int, size: int) -> Ints:
        own = [place[lag] for lag in own_lags[number]]
        return np.array([*range(sizes[0]), *own, *range(sizes[0], size)])

    def search(number: int) -> tuple[int, float, Mask]:
        training = Training.of([inputs], [targets[:, [number]]], 0, scaling)
        ordered = every.select(columns_of(number, sizes[-1]))
        n_own = len(own_lags[number])
        size, ridge, penalized = choose_readout(training, ordered, sizes + n_own, number + 1)
        return size - n_own, ridge, penalized[: sizes[0]]

    with one_blas_thread():
        found = {number: search(number) for number in _searched(len(own_lags))}
    each = []
    for number, own in enumerate(own_lags):
        size, ridge, direct = found[min(found, key=lambda n: abs(np.log((n + 1) / (number + 1))))]
        penalized = np.array([*direct, *[False] * len(own), *[True] * (size - sizes[0])])
        each.append(Readout(columns_of(number, size), ridge, penalized))
    used = np.unique(np.concatenate([readout.columns for readout in each]))
    each = [replace(one, columns=np.searchsorted(used, one.columns)) for one in each]
    return Readouts.untrained(scaling, every.select(used), each)


def _searched(count: int) -> Iterator[int]:
    if count <= _SEARCHED_HORIZONS:
        return iter(range(count))
    return iter({round(horizon) - 1 for horizon in np.geomspace(1, count, _SEARCHED_HORIZONS)})


def _with_rows(factor: Factor | None, columns: Floats, targets: Floats) -> Factor | None:
    if not len(columns):
        return factor
    if len(columns) > _FEW_ROWS * columns.shape[1]:
        return Factor.merge(chain([factor] if factor else [], factors_of([(columns, targets)])))
    if factor is not None:
        columns = np.vstack([factor.upper[:, : factor.n_columns], columns])
        targets = np.vstack([factor.upper[:, factor.n_columns :], targets])
    return Factor.of(columns, targets)


def _solve(readout: Readout, shared: Factor | None, number: int) -> Floats:
    factor = readout.own_rows
    if shared is not None:
        target = shared.upper[:, [shared.n_columns + number]]
        factor = _with_rows(factor, shared.upper[:, readout.columns], target)
    if factor is None:
        return np.zeros(len(readout.columns))
    square = Factor.merge([factor])
    return square.penalize(readout.ridge, readout.penalized | square.dependent()).weights()[:, 0]
