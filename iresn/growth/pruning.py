"""Dropping the blocks that a readout makes little use of."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from iresn.arrays import Floats, Ints, Mask
from iresn.reservoir.features import FeatureMap
from iresn.reservoir.signals import ONE


def column_groups(features: FeatureMap) -> list[Ints]:
    """The columns of each block in turn. After them, each other column is a group of its own."""
    blocks, signals = features.reservoir.weights.block_numbers, features.terms[:, 0]
    owners = len(blocks) + np.arange(features.n_columns)
    of_neurons = _is_neuron(signals, features)
    owners[of_neurons] = blocks[signals[of_neurons]]
    return [np.flatnonzero(owners == owner) for owner in np.unique(owners)]


def sensitivities(columns: Floats, weights: Floats, groups: Sequence[Ints]) -> Floats:
    """How far the output moves, on average, when a group's columns are held at their mean."""
    centred = columns - columns.mean(axis=0)
    return np.array([np.abs(centred[:, group] @ weights[group]).mean() for group in groups])


def keep_columns(features: FeatureMap, columns: Ints) -> FeatureMap:
    """Only these columns, without the blocks and lags that none of them uses."""
    chosen, blocks = features.select(columns), features.reservoir.weights.block_numbers
    used = blocks[chosen.terms[_is_neuron(chosen.terms, chosen)]]
    neurons = features.reservoir.weights.neurons_of(used)
    places = np.append(np.cumsum(np.append(neurons, np.ones(len(chosen.lags), bool))) - 1, ONE)
    return replace(
        chosen,
        reservoir=chosen.reservoir.keep_blocks(used),
        origin=chosen.origin[neurons],
        terms=places[chosen.terms],
    )


def _is_neuron(signals: Ints, features: FeatureMap) -> Mask:
    return np.asarray((signals != ONE) & (signals < features.reservoir.n_neurons))
