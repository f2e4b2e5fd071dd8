"""What guided growth can add: blocks with or without their squares, lags, and lags' products."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from iresn.arrays import Floats
from iresn.growth.guided.recipes import Blueprints
from iresn.growth.settings import BlockSettings
from iresn.growth.training import Training
from iresn.reservoir.features import FeatureMap
from iresn.reservoir.reservoir import Reservoir
from iresn.reservoir.signals import ONE

_STEPS_TO_REST = 48
_TRENDING = 0.25  # the share of the last rows that must lie outside the range of the earlier ones
_LONGEST_LAG = 64
_MOST_LAGGED = 256
_MOST_FACTORS = 64
_LAG_CANDIDATES = 8
_MARGINS = (0.1, 1.0)  # of an input's range
_CLEAR = 5.0  # standard errors; among some 2,000 products, chance alone reaches about 4

Lag = tuple[int, int]  # input and delay


@dataclass(frozen=True, eq=False)
class Candidate:
    """`recipe` is None for all but a block, whose columns are its states and then their squares."""

    features: FeatureMap
    kind: str
    recipe: Floats | None = None


class Catalogue:
    """Makes candidates for these rows, and offers no lag or product twice."""

    def __init__(self, rows: Training, fixed: BlockSettings, rng: np.random.Generator) -> None:
        self._rows, self._fixed, self._rng = rows, fixed, rng
        self._change_scale = _change_scale(rows)
        self._range = _drive_range(rows, self._change_scale)
        self.set_limits(1)
        self._no_neurons = Reservoir.empty(rows.n_inputs)
        inputs = range(rows.n_inputs)
        delays = range(min(rows.washout, _LONGEST_LAG) + 1)
        lags = [(column, delay) for delay in delays for column in inputs]
        self._lags = lags[len(inputs) :][:_MOST_LAGGED]
        self._factors = [lag for lag in lags if not self._change_scale[lag[0]]][:_MOST_FACTORS]
        self._used: set[tuple[Lag, ...]] = set()

    @property
    def factors(self) -> FeatureMap:
        """The lags of which products are made."""
        return FeatureMap.of(self._no_neurons, self._factors)

    def set_limits(self, share_left: float) -> None:
        """The less is left of step 0's squared error, the further out candidates are trusted."""
        digits = -np.log10(max(share_left, 1e-30)) / 2
        earned = np.clip(_MARGINS[0] + (digits - 1) / 2, *_MARGINS)
        margin = np.where(self._change_scale > 0, _MARGINS[0], earned) * np.ptp(self._range, axis=0)
        self._limits = self._range + np.outer([-1, 1], margin)

    def blocks(self, recipes: Floats, size: int) -> list[Candidate]:
        """Each starts from rest, so that small input weights are not lost in its transient."""
        blueprints = Blueprints.of(recipes, self._fixed, self._rows.washout)
        blocks = blueprints.build(size, self._rng)
        together = replace(Reservoir.join(blocks), leak=np.ones(len(blocks) * size))
        rest = together.run(np.zeros((_STEPS_TO_REST, self._rows.n_inputs)))[-1].reshape(-1, size)
        neurons = np.arange(size)
        terms = np.column_stack([np.tile(neurons, 2), np.append(np.full(size, ONE), neurons)])
        shared = self._change_scale, np.empty((0, 2), dtype=np.intp), terms, np.ones(2 * size)
        return [
            Candidate(FeatureMap(block, origin.copy(), *shared, self._limits), kind, recipe)
            for block, origin, kind, recipe in zip(
                blocks, rest, blueprints.describe(), recipes, strict=True
            )
        ]

    def lags(self, size: int) -> list[Candidate]:
        """The shortest lags not yet in H: of all inputs together, and of single ones."""
        free = [lag for lag in self._lags if (lag,) not in self._used]
        groups = [free[:size], free[size : 2 * size]]
        if self._rows.n_inputs > 1:
            columns = self._rng.permutation(self._rows.n_inputs)[:_LAG_CANDIDATES]
            groups += [[lag for lag in free if lag[0] == column][:size] for column in columns]
        return [Candidate(FeatureMap.of(self._no_neurons, g), "lags") for g in groups if g]

    def products(self, factors: Floats, residual: Floats, size: int) -> list[Candidate]:
        """Products of two lags that clearly go with the residual; `factors` is (lags, rows)."""
        weighted = factors * residual
        variance = np.square(weighted) @ np.square(factors).T
        clearness = np.triu(np.abs(weighted @ factors.T) / np.sqrt(variance + np.finfo(float).tiny))
        ranked = np.argsort(-clearness, axis=None)[: np.count_nonzero(clearness > _CLEAR)]
        pairs = [divmod(int(place), len(factors)) for place in ranked]
        products = [(self._factors[first], self._factors[second]) for first, second in pairs]
        products = [product for product in products if product not in self._used]
        groups = [products[:size], products[size : 2 * size]]
        return [Candidate(self._multiply(group), "products of lags") for group in groups if group]

    def offers(self, features: FeatureMap) -> bool:
        return self._used.isdisjoint(_lag_terms(features))

    def use(self, features: FeatureMap) -> None:
        self._used.update(_lag_terms(features))

    def _multiply(self, products: Sequence[Iterable[Lag]]) -> FeatureMap:
        lags = sorted({lag for product in products for lag in product})
        terms = np.array([[lags.index(lag) for lag in product] for product in products])
        return replace(FeatureMap.of(self._no_neurons, lags).with_terms(terms), limits=self._limits)


def _lag_terms(features: FeatureMap) -> list[tuple[Lag, ...]]:
    """The one or two lags in each column of a candidate without neurons."""
    if features.reservoir.n_neurons:
        return []
    lags = [(column, delay) for column, delay in features.lags.tolist()]
    return [tuple(lags[signal] for signal in term if signal != ONE) for term in features.terms]


def _drive_range(rows: Training, change_scale: Floats) -> Floats:
    """The lowest and highest of what drives the blocks, but for the first row's change."""
    plain = replace(FeatureMap.direct(rows.n_inputs), change_scale=change_scale)
    drives = [plain.drive(run.inputs, plain.zero_state()) for run in rows.runs]
    for drive in drives:
        drive[0] *= change_scale == 0
    drive = np.concatenate(drives)
    return np.stack([drive.min(axis=0), drive.max(axis=0)])


def _change_scale(rows: Training) -> Floats:
    """For an input that keeps leaving its earlier range, one over the spread of its changes.

    New rows will leave that range too, and a neuron cannot follow them there. Such an input
    reaches the readout by its value and the reservoir by its change.
    """
    inputs = np.concatenate([run.inputs[run.fitted] for run in rows.runs])
    earlier, last = np.split(inputs, [len(inputs) * 4 // 5])
    outside = np.mean((last < earlier.min(axis=0)) | (last > earlier.max(axis=0)), axis=0)
    changes = np.concatenate([np.diff(run.inputs, axis=0) for run in rows.runs])
    if not rows.in_time_order or not len(changes):
        return np.zeros(rows.n_inputs)
    spread = np.sqrt(np.mean(changes**2, axis=0))
    trending = (outside > _TRENDING) & (spread > 0)
    return np.where(trending, 1 / np.where(trending, spread, 1), 0)
