"""Dropping the blocks that a readout makes little use of."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from iresn.arrays import Floats, Ints, Mask
from iresn.reservoir.features import FeatureMap
from iresn.reservoir.reservoir import Reservoir
from iresn.reservoir.signals import ONE
from iresn.reservoir.weights import Weights


def column_groups(features: FeatureMap) -> list[Ints]:
    """The columns of each block in turn. After them, each other column is a group of its own."""
    blocks, signals = _block_of_each_neuron(features.reservoir), features.terms[:, 0]
    owners = len(blocks) + np.arange(features.n_columns)
    of_neurons = _is_neuron(signals, features)
    owners[of_neurons] = blocks[signals[of_neurons]]
    return [np.flatnonzero(owners == owner) for owner in np.unique(owners)]


def sensitivities(columns: Floats, weights: Floats, groups: Sequence[Ints]) -> Floats:
    """How far the output moves, on average, when a group's columns are held at their mean."""
    centred = columns - columns.mean(axis=0)
    return np.array([np.abs(centred[:, group] @ weights[group]).mean() for group in groups])


def keep_blocks(reservoir: Reservoir, blocks: Ints) -> Reservoir:
    """Only the blocks with these numbers, in their old order. They must be unconnected."""
    neurons = np.isin(_block_of_each_neuron(reservoir), blocks)
    return replace(
        reservoir,
        weights=Weights(tuple(reservoir.weights.blocks[block] for block in np.unique(blocks))),
        input_weights=reservoir.input_weights[neurons],
        bias=reservoir.bias[neurons],
        leak=reservoir.leak[neurons],
    )


def keep_columns(features: FeatureMap, columns: Ints) -> FeatureMap:
    """Only these columns, without the blocks and lags that none of them uses."""
    chosen, blocks = features.select(columns), _block_of_each_neuron(features.reservoir)
    used = blocks[chosen.terms[_is_neuron(chosen.terms, chosen)]]
    neurons = np.isin(blocks, used)
    places = np.append(np.cumsum(np.append(neurons, np.ones(len(chosen.lags), bool))) - 1, ONE)
    return replace(
        chosen,
        reservoir=keep_blocks(chosen.reservoir, used),
        origin=chosen.origin[neurons],
        terms=places[chosen.terms],
    )


def _block_of_each_neuron(reservoir: Reservoir) -> Ints:
    sizes = np.array([len(block) for block in reservoir.weights.blocks], dtype=np.intp)
    return np.repeat(np.arange(len(sizes)), sizes)


def _is_neuron(signals: Ints, features: FeatureMap) -> Mask:
    return np.asarray((signals != ONE) & (signals < features.reservoir.n_neurons))
