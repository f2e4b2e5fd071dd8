from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from iresn.reservoir.blocks import svd_blocks
from iresn.reservoir.features import FeatureMap
from iresn.reservoir.reservoir import Reservoir
from iresn.reservoir.signals import ONE
from iresn.reservoir.stepper import Stepper
from iresn.reservoir.weights import Weights

FUNCTIONS = {"tanh": np.tanh, "logistic": lambda z: 1 / (1 + np.exp(-z)), "linear": lambda z: z}


def make(sizes, singular_value=0.9, leak=1.0, scale=0.5, activation="tanh", seed=0):
    rng = np.random.default_rng(seed)
    n = sum(sizes)
    blocks = tuple(svd_blocks(np.full(size, singular_value), rng) for size in sizes)
    inputs, bias = scale * rng.normal(size=(n, 2)), scale * rng.normal(size=n)
    return Reservoir(Weights(blocks), inputs, bias, np.full(n, leak), activation)


def naive_states(reservoir, inputs, state):
    f, weights, leak = FUNCTIONS[reservoir.activation], reservoir.weights.dense(), reservoir.leak
    states = []
    for row in inputs:
        drive = weights @ state + reservoir.input_weights @ row + reservoir.bias
        state = (1 - leak) * state + leak * f(drive)
        states.append(state)
    return np.array(states)


@pytest.mark.parametrize("rows", [1, 17, 3001])
@pytest.mark.parametrize(
    "reservoir",
    [
        make([5, 5, 5]),
        make([3, 1, 6], activation="logistic"),
        make([12], activation="linear"),
        make([5, 5], leak=0.3),
        make([5, 5], singular_value=0.9999, scale=1e-3),
        make([5, 5], singular_value=0.99, leak=0.02, scale=1e-2),
        make([4, 4], singular_value=1.0, activation="linear"),
        Reservoir.join([make([5, 5], 0.5), make([5], leak=0.1, seed=1), make([5] * 22, seed=2)]),
    ],
    ids=["equal", "unequal", "linear", "leaky", "near one", "slow", "never forgets", "mixed"],
)
def test_states_match_a_naive_loop(reservoir, rows):
    rng = np.random.default_rng(1)
    inputs, start = rng.normal(size=(rows, 2)), rng.uniform(-1, 1, reservoir.n_neurons)
    expected = naive_states(reservoir, inputs, start)
    tolerance = 1e-12 * np.abs(expected).max()
    np.testing.assert_allclose(reservoir.run(inputs, start), expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize("leak", [1.0, 0.2, 0.01])
def test_states_stay_right_where_a_reservoir_remembers_far_longer_than_expected(leak):
    """Huge input weights promise saturated neurons, but these inputs are tiny."""
    reservoir = make([5] * 10, 0.95, leak, scale=0.01)
    reservoir = replace(reservoir, input_weights=1e5 * reservoir.input_weights)
    inputs, start = 1e-5 * np.random.default_rng(1).normal(size=(5000, 2)), np.zeros(50)
    expected = naive_states(reservoir, inputs, start)
    tolerance = 1e-12 * np.abs(expected).max()
    np.testing.assert_allclose(reservoir.run(inputs), expected, rtol=0, atol=tolerance)


def test_each_row_is_read_once_where_slow_and_quick_blocks_got_their_run_up():
    reservoir = Reservoir.join([make([5] * 8, 0.5), make([5], leak=0.3, scale=0.01, seed=1)])
    seen = []

    def reader(states, rows):
        seen.append(rows)
        return states[:, :0]

    reservoir.read(np.random.default_rng(0).normal(size=(4800, 2)), np.zeros(45), reader, 0)
    assert seen[0].shape[1] >= 8
    assert sorted(np.concatenate(seen, axis=None)) == list(range(4800))


@given(st.lists(st.floats(0.01, 0.999), min_size=1, max_size=12), st.integers(0, 1000))
def test_a_block_has_exactly_the_singular_values_it_was_given(values, seed):
    block = svd_blocks(np.array(values), np.random.default_rng(seed))
    np.testing.assert_allclose(np.linalg.svdvals(block), sorted(values, reverse=True), atol=1e-12)


def test_the_spectrum_by_blocks_is_that_of_the_whole_matrix():
    reservoir = Reservoir.join([make([3, 4], 0.5), make([5], 0.8, seed=1)])
    dense = reservoir.weights.dense()
    assert reservoir.spectral_radius == pytest.approx(np.abs(np.linalg.eigvals(dense)).max())
    assert reservoir.largest_singular_value == pytest.approx(np.linalg.norm(dense, 2))
    assert reservoir.density == (9 + 16 + 25) / 144


def test_joined_features_keep_their_columns_and_names():
    inputs = np.random.default_rng(0).normal(size=(30, 2))
    first, second = make([2]), make([1], seed=1)
    product = FeatureMap.of(second, [(1, 3)]).with_terms(np.array([[0, 1]]))
    product = replace(product, origin=np.array([0.1]), scale=np.array([0.5]))
    features = FeatureMap.join([FeatureMap.direct(2), product, FeatureMap.of(first)])
    columns, _ = features.run(inputs, features.zero_state())

    delayed = np.concatenate([np.zeros(3), inputs[:-3, 1]])
    scaled = (second.run(inputs, np.array([0.1]))[:, 0] - 0.1) / 2
    expected = np.column_stack([np.ones(30), inputs, scaled * delayed, first.run(inputs)])
    np.testing.assert_allclose(columns, expected, atol=1e-15)
    assert features.names(["a", "b"]) == ["1", "a", "b", "x0*b[-3]", "x1", "x2"]
    assert features.terms[0].tolist() == [ONE, ONE]


@pytest.mark.parametrize(("leak", "squared"), [(1.0, [3]), (0.05, [3]), (0.5, [8, 3, 3, 0])])
def test_steps_lanes_and_outputs_alone_all_give_the_plain_columns(leak, squared):
    inputs = np.random.default_rng(0).normal(size=(5000, 2))
    reservoir = make([5, 5], singular_value=0.99, leak=leak, scale=0.1)
    terms = np.array(
        [[0, ONE], *zip(squared, squared, strict=True), [10, ONE], [10, 11], [ONE, ONE]]
    )
    features = replace(
        FeatureMap.of(reservoir, [(0, 4), (1, 0)]).with_terms(terms),
        change_scale=np.array([0, 0.5]),
        limits=np.array([[-2.0, -2], [2, 2]]),
        slopes=np.arange(2.0 * len(terms)).reshape(-1, 2),
        scale=np.linspace(0.5, 1, len(terms)),
    )
    held = np.column_stack([inputs[:, 0], 0.5 * np.diff(inputs[:, 1], prepend=0)]).clip(-2, 2)
    states, lag = naive_states(reservoir, held, np.zeros(10)), np.append([0] * 4, inputs[:-4, 0])
    product = lag.clip(-2, 2) * inputs[:, 1].clip(-2, 2)
    expected = np.column_stack([states[:, 0], states[:, squared] ** 2, lag, product, np.ones(5000)])
    expected *= features.scale
    expected += np.outer(inputs[:, 0] - held[:, 0], features.slopes[:, 0])

    zero, weights = features.zero_state(), np.arange(1.0, len(terms) + 1)[:, None]
    columns, end = features.run(inputs, zero)
    np.testing.assert_allclose(columns, expected, rtol=0, atol=1e-12)
    folded = features.layout.fold(weights)
    outputs = features.run(inputs, zero, lambda signals: folded @ signals.values)[0]
    np.testing.assert_allclose(outputs, expected @ weights, rtol=0, atol=1e-11)
    stepper = Stepper(features, [zero, end])
    stepped = [stepper.step(np.column_stack([row, -row])).columns()[:, 0] for row in inputs]
    np.testing.assert_allclose(stepped, expected, rtol=0, atol=1e-12)
    np.testing.assert_allclose(stepper.state.neurons, end.neurons, rtol=0, atol=1e-12)


@pytest.mark.parametrize("activation", ["tanh", "bitstream"])
def test_sequences_side_by_side_give_what_each_gives_alone(activation):
    rng = np.random.default_rng(0)
    features = replace(
        FeatureMap.of(make([5, 5], leak=0.3, activation=activation), [(0, 4), (1, 0)]),
        change_scale=np.array([0, 0.5]),
        limits=np.array([[-1.0, -1], [1, 1]]),
        slopes=rng.normal(size=(12, 2)),
    )
    lengths = [1, 7, 40, 40, 3, 300, 1, 1, 1, 1, 2100, 5, 33]
    sequences = [rng.normal(size=(length, 2)) for length in lengths]
    start = features.run(rng.normal(size=(9, 2)), features.zero_state())[1]
    expected = np.concatenate([features.run(inputs, start)[0] for inputs in sequences])
    pieces = list(features.chunks_of_each(sequences, start))
    assert sum(len(values) for _, values in pieces) == len(expected)
    assert (len(pieces) < len(sequences) / 2) == (activation == "tanh")
    for rows, values in pieces:
        np.testing.assert_allclose(values, expected[rows], rtol=0, atol=1e-12)
