"""The searches that choose how many of a reservoir's unconnected blocks it needs."""

from collections.abc import Iterator

import numpy as np

from iresn.arrays import Floats
from iresn.growth.pruning import column_groups, sensitivities
from iresn.models.searches import Search
from iresn.readout.readouts import ridge_regression
from iresn.reservoir.features import FeatureMap
from iresn.reservoir.reservoir import Reservoir

_KEPT_SENSITIVITY = 0.95
_PATIENCE = 30  # rounds; the error can rest for 20 blocks before it falls again


def prune(search: Search, rng: np.random.Generator) -> Reservoir:
    """The fewest blocks that hold 95% of a ridge readout's sensitivity to all of them."""
    reservoir = search.reservoir
    regression, own = search.regression_of(reservoir), slice(-reservoir.n_neurons, None)
    weights = ridge_regression(regression, ridge=search.settings.get("ridge")).weights
    groups = column_groups(FeatureMap.of(reservoir))
    each = sensitivities(regression.columns[:, own], weights[own], groups)
    ranking = np.argsort(-each)
    count = 1 + np.searchsorted(np.cumsum(each[ranking]), _KEPT_SENSITIVITY * each.sum())
    return reservoir.keep_blocks(ranking[:count])


def grow_or_replace(search: Search, rng: np.random.Generator) -> Reservoir:
    """The dynamical regularized ESN: of the `rounds`, the one with the least held-out error."""
    best, least, best_round = search.reservoir, np.inf, 0
    for number, (reservoir, _) in enumerate(rounds(search, rng)):
        if (error := search.error_of(reservoir)) < least:
            best, least, best_round = reservoir, error, number
        if number - best_round >= _PATIENCE:
            break
    return best


def rounds(search: Search, rng: np.random.Generator) -> Iterator[tuple[Reservoir, float]]:
    """Each round's reservoir and its residual E, up to the size of `search.reservoir`.

    A round adds a block, and also grows a new reservoir up to the same size. As soon as that one's
    E is no larger, it takes over. So E never rises, although the size may fall.
    """
    whole = search.regression_of(search.reservoir)
    ridge = ridge_regression(whole, ridge=search.settings.get("ridge")).ridge

    def residuals(reservoir: Reservoir) -> Floats:
        """E with the first block, the first two, and so on."""
        regression = search.regression_of(reservoir)
        by_columns = regression.factor().penalize(ridge, regression.penalized).residuals()
        neurons = np.cumsum([len(block) for block in reservoir.weights.blocks])
        return np.asarray(by_columns[-1 - reservoir.n_neurons :][neurons])

    current = search.reservoir.keep_blocks(np.arange(0))
    while (count := len(current.weights.blocks)) < len(search.reservoir.weights.blocks):
        current = Reservoir.join([current, search.draw(rng).keep_blocks(np.array([count]))])
        rival = search.draw(rng).keep_blocks(np.arange(count + 1))
        residual, rivals = residuals(current)[-1], residuals(rival)
        if len(no_worse := np.flatnonzero(rivals <= residual)):
            current, residual = rival.keep_blocks(np.arange(no_worse[0] + 1)), rivals[no_worse[0]]
        yield current, float(residual)
