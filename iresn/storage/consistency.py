"""Whether the fields of a part, each of the right type, fit together."""

import numpy as np

from iresn.arrays import Floats
from iresn.growth.step import Record
from iresn.models.fit import Fit
from iresn.readout.closed_loop import Loop
from iresn.readout.factor import Factor
from iresn.readout.network import Network
from iresn.reservoir.features import FeatureMap, State
from iresn.reservoir.neurons import ACTIVATIONS
from iresn.reservoir.reservoir import Reservoir
from iresn.reservoir.scaling import Scaling
from iresn.reservoir.signals import ONE
from iresn.reservoir.weights import Weights
from iresn.tables.models.cleaning import Cleaner
from iresn.tables.models.design import Design
from iresn.tables.models.evaluation import MEASURES, NETWORK, Evaluation
from iresn.tables.models.intervals import Intervals
from iresn.tables.models.options import MAX_HORIZON
from iresn.tables.models.predictor import Predictor
from iresn.tables.models.readouts import Readouts
from iresn.tables.models.seasons import CYCLES
from iresn.tables.models.timeline import Timeline

_MOST_REMEMBERED_VALUES = 10_000_000


def of_weights(weights: Weights) -> bool:
    return all(len(block) and has_shape(block, len(block), len(block)) for block in weights.blocks)


def of_reservoir(reservoir: Reservoir) -> bool:
    size = reservoir.weights.size
    return (
        has_shape(reservoir.input_weights, size, reservoir.input_weights.shape[1])
        and has_shape(reservoir.bias, size)
        and has_shape(reservoir.leak, size)
        and bool(((reservoir.leak > 0) & (reservoir.leak <= 1)).all())
        and reservoir.activation in ACTIVATIONS
    )


def of_features(features: FeatureMap) -> bool:
    n_neurons, n_inputs = features.reservoir.input_weights.shape
    n_signals = n_neurons + len(features.lags)
    return (
        features.lags.shape[1:] == features.terms.shape[1:] == (2,)
        and bool((features.lags >= 0).all())
        and bool((features.lags < [n_inputs, _MOST_REMEMBERED_VALUES // max(n_inputs, 1)]).all())
        and bool(((features.terms >= ONE) & (features.terms < n_signals)).all())
        and has_shape(features.origin, n_neurons)
        and has_shape(features.change_scale, n_inputs)
        and has_shape(features.scale, features.n_columns)
        and (features.limits is None or has_shape(features.limits, 2, n_inputs))
        and (features.slopes is None or has_shape(features.slopes, features.n_columns, n_inputs))
    )


def of_scaling(scaling: Scaling) -> bool:
    count = len(scaling.center)
    return (
        has_shape(scaling.center, count)
        and has_shape(scaling.spread, count)
        and bool(scaling.spread.all())
    )


def of_network(network: Network) -> bool:
    features = network.features
    return (
        has_shape(network.weights, features.n_columns, max(network.weights.shape[1], 1))
        and len(network.scaling.center) == features.reservoir.input_weights.shape[1]
    )


def of_fit(fit: Fit) -> bool:
    return (
        (fit.end_state is None or _suits(fit.end_state, fit.network.features))
        and (fit.input_names is None or len(fit.input_names) == fit.n_inputs)
        and (fit.target_names is None or len(fit.target_names) == fit.network.weights.shape[1])
        and fit.penalized.shape == (fit.network.features.n_columns,)
        and fit.washout >= 0
        and (fit.loop is None or _closes(fit.loop, fit))
    )


def of_record(record: Record) -> bool:
    return record.curve.shape == record.residual.shape == (len(record.ridge_grid),) != (0,)


def of_cleaner(cleaner: Cleaner) -> bool:
    count = len(cleaner.fill)
    return (
        has_shape(cleaner.fill, count)
        and cleaner.interval.shape
        == cleaner.largest_jump.shape
        == cleaner.smoothed.shape
        == (count,)
        and 1 <= cleaner.smoothing <= _MOST_REMEMBERED_VALUES // count
    )


def of_design(design: Design) -> bool:
    return (
        0 <= design.horizon <= MAX_HORIZON
        and len(design.columns) == len(set(design.columns)) == len(design.cleaner.fill)
        and set(design.cycles) <= set(CYCLES)
    )


def of_readouts(readouts: Readouts) -> bool:
    n_columns, n_readouts = readouts.network.weights.shape
    return (
        len(readouts.each) == n_readouts
        and spans(readouts.shared_rows, n_columns, n_readouts)
        and all(
            np.isin(readout.columns, np.arange(n_columns)).all()
            and readout.penalized.shape == readout.columns.shape == (len(readout.columns),)
            and spans(readout.own_rows, len(readout.columns), 1)
            and 0 < readout.ridge < np.inf
            for readout in readouts.each
        )
    )


def of_intervals(intervals: Intervals) -> bool:
    return (
        0 < intervals.level < 1
        and intervals.low < intervals.high
        and all(has_shape(errors, len(errors)) for errors in intervals.errors)
    )


def of_predictor(predictor: Predictor) -> bool:
    design, network, position = predictor.design, predictor.readouts.network, predictor.position
    past, start = position.past, design.start()
    return (
        len(network.scaling.center) == len(design.input_names)
        and len(design.horizons) == len(predictor.readouts.each) == len(predictor.intervals.errors)
        and has_shape(predictor.lowest, len(design.columns))
        and has_shape(predictor.highest, len(design.columns))
        and _suits(position.state, network.features)
        and past.measured.shape == start.measured.shape
        and has_shape(past.held, *start.held.shape)
        and past.ages.shape == start.ages.shape
        and position.recent_targets.shape == (len(design.horizons) - 1,)
    )


def of_timeline(timeline: Timeline) -> bool:
    return (timeline.last is None) == (timeline.step is None) and len(timeline.following(1)) == 1


def of_evaluation(evaluation: Evaluation) -> bool:
    count = len(evaluation.horizons)
    return (
        NETWORK in evaluation.errors
        and len(evaluation.errors) > 1
        and all(errors.shape == (count, len(MEASURES)) for errors in evaluation.errors.values())
        and evaluation.coverage.shape == evaluation.half_widths.shape == (count,) != (0,)
    )


def spans(factor: Factor | None, n_columns: int, n_targets: int) -> bool:
    return factor is None or (
        factor.n_columns == n_columns
        and has_shape(factor.upper, len(factor.upper), n_columns + n_targets)
    )


def _closes(loop: Loop, fit: Fit) -> bool:
    count = fit.network.weights.shape[1]
    return (
        loop.columns.shape == (count,)
        and bool(np.isin(loop.columns, np.arange(fit.n_inputs)).all())
        and all(has_shape(values, count) for values in (loop.lowest, loop.highest, loop.last))
    )


def _suits(state: State, features: FeatureMap) -> bool:
    zero = features.zero_state()
    return has_shape(state.neurons, *zero.neurons.shape) and has_shape(
        state.recent_inputs, *zero.recent_inputs.shape
    )


def has_shape(values: Floats, *shape: int) -> bool:
    """Of that shape, and finite."""
    return values.shape == shape and bool(np.isfinite(values).all())
