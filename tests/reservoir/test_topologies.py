from dataclasses import replace

import numpy as np
import pytest

from iresn import ESN
from iresn.reservoir.adaptation import adapt
from iresn.reservoir.reservoir import Reservoir

NOISE = np.random.default_rng(0).uniform(-1, 1, (600, 1))


def draw(topology, size=20, n_inputs=1, **settings):
    settings = {"random_state": 0, "input_scale": 0.5} | settings
    return ESN(size, topology=topology, **settings).draw_reservoir(n_inputs)


def impulse_response(reservoir, steps):
    return reservoir.run(np.eye(steps, 1)) - reservoir.run(np.zeros((steps, 1)))


def test_a_delay_line_forgets_wholly_after_as_many_steps_as_it_has_neurons():
    reservoir = draw("delay-line")
    response = impulse_response(reservoir, 30)
    assert response[19].any()
    assert not response[20:].any()
    assert len(set(np.abs(reservoir.input_weights.ravel()))) == 1


def test_links_back_keep_an_echo_that_the_plain_line_has_lost():
    reservoir = draw("delay-line-feedback", spectral_radius=0.85)
    expected = 0.8 * np.eye(20, k=-1) + 0.05 * np.eye(20, k=1)
    np.testing.assert_allclose(reservoir.weights.dense(), expected)
    assert impulse_response(reservoir, 30)[25].any()
    assert reservoir.contraction < 0.85


def test_a_linear_cycle_has_the_memory_capacity_of_the_closed_form():
    reservoir = draw("cycle", 19, activation="linear", bias=0)
    echoes = impulse_response(reservoir, 400)
    recall = np.diagonal(echoes @ np.linalg.pinv(echoes))  # squared correlation at each delay
    assert recall[1:].sum() == pytest.approx(19 - 1 + 0.9 ** (2 * 19))


def test_rotations_are_decoupled_and_their_singular_values_are_their_moduli():
    reservoir = draw("rotations", 11)
    assert [len(block) for block in reservoir.weights.blocks] == [2, 2, 2, 2, 2, 1]
    np.testing.assert_allclose(reservoir.singular_values, np.abs(reservoir.eigenvalues))
    assert np.count_nonzero(reservoir.eigenvalues.imag) == 10
    assert reservoir.contraction == pytest.approx(0.9)


def test_iresn_blocks_have_the_size_and_the_largest_singular_value_asked_for():
    reservoir = draw("iresn-blocks", 11, subreservoir_size=4, spectral_radius=0.7)
    assert [len(block) for block in reservoir.weights.blocks] == [4, 4, 3]
    assert np.linalg.norm(reservoir.weights.dense(), 2) == pytest.approx(0.7)


def test_a_scale_free_reservoir_has_hubs_and_ten_times_the_clustering_of_chance():
    links = (draw("scale-free", 600).weights.dense() != 0).astype(float)
    degrees = links.sum(axis=1)
    clustering = np.mean((links @ links * links).sum(axis=1) / (degrees * (degrees - 1)))
    assert clustering > 10 * links.mean()
    assert degrees.max() > 6 * np.median(degrees)


@pytest.mark.parametrize("inhibition", ["maxinfo", "prediction"])
def test_inhibited_blocks_follow_their_equations(inhibition):
    reservoir = draw("inhibited", 12, n_blocks=3, inhibition=inhibition)
    weights, held_back, state = reservoir.weights.dense(), -reservoir.coupling.matrix, np.zeros(12)
    for row in NOISE[:300]:
        drive = weights @ state + reservoir.input_weights @ row + reservoir.bias
        forecast, state = np.tanh(drive), np.tanh(drive)
        for block in (slice(0, 4), slice(4, 8), slice(8, 12)):
            others = state if inhibition == "maxinfo" else forecast
            state[block] = np.tanh(drive[block] - held_back[block] @ others)
    np.testing.assert_allclose(reservoir.run(NOISE[:300])[-1], state, atol=1e-13)
    assert held_back.min() == 0 < held_back.max()
    assert 0.8 < reservoir.contraction < 0.9


def test_one_layer_is_the_plain_esn():
    deep, plain = draw("deep", n_blocks=1, leak=0.5), draw("random", density=0.2, leak=0.5)
    np.testing.assert_allclose(deep.run(NOISE), plain.run(NOISE), rtol=0, atol=1e-13)


def test_a_deep_esn_is_its_layers_run_one_after_the_other():
    deep, below = draw("deep", 30, n_blocks=3, leak=0.5), NOISE
    states = deep.run(NOISE)
    for layer, block in enumerate(deep.weights.blocks):
        own, last = slice(10 * layer, 10 * layer + 10), slice(10 * layer - 10, 10 * layer)
        feed = deep.coupling.matrix[own, last] if layer else deep.input_weights[own]
        weights = replace(deep.weights, blocks=(block,))
        below = Reservoir(weights, feed, deep.bias[own], deep.leak[own]).run(below)
        np.testing.assert_allclose(states[:, own], below, atol=1e-12)


def test_an_impulse_lasts_longer_in_higher_layers():
    response = impulse_response(draw("deep", 200, leak=0.5), 200)
    energy = np.sum(response.reshape(200, 4, 50) ** 2, axis=2)
    assert (np.diff(np.arange(200) @ energy / energy.sum(axis=0)) > 0).all()


def test_a_hierarchy_learns_to_predict_its_input_and_its_upper_votes_are_slower():
    speeds = np.repeat(np.random.default_rng(0).choice([0.3, 0.9], 20), 100)
    signal = np.sqrt(2) * np.sin(np.cumsum(speeds))[:, None]
    drawn = draw("hierarchy", 60)
    taught = adapt(drawn, [signal])
    _, outputs, votes = taught.coupling.places
    before, after = (reservoir.run(signal)[500:] for reservoir in (drawn, taught))

    def error(states):
        return np.sqrt(np.mean((states[:-1, outputs[0]] - signal[501:]) ** 2))

    def speed(values):
        return np.mean(np.diff(values, axis=0).std(axis=0) / values.std(axis=0))

    assert error(after) < 0.4 * error(before)
    assert speed(after[:, votes[1]]) < speed(after[:, votes[0]]) < speed(signal)


def test_a_hierarchy_descends_the_gradient_at_every_level():
    drawn, rows = draw("hierarchy", 12, n_inputs=2), np.array([[0.5, -1.0], [1.0, 0.3]])
    taught, (neurons, outputs, _) = adapt(drawn, [rows]), drawn.coupling.places

    def loss(level, place, change):
        readouts = [readout.copy() for readout in drawn.coupling.readouts]
        readouts[level][place] += change
        nudged = replace(drawn, coupling=replace(drawn.coupling, readouts=tuple(readouts)))
        return np.sum((nudged.run(rows[:1])[0, outputs[0]] - rows[1]) ** 2) / 2

    for level, own in enumerate(drawn.run(rows[:1])[0, each] for each in neurons):
        slope = (loss(level, (1, 0, 2), 1e-2) - loss(level, (1, 0, 2), -1e-2)) / 2e-2
        moved = (taught.coupling.readouts[level] - drawn.coupling.readouts[level])[1, 0, 2]
        assert moved == pytest.approx(-0.05 * slope / (1 + own @ own), rel=1e-3, abs=0)


def test_coupled_reservoirs_cannot_be_joined():
    with pytest.raises(ValueError, match="uncoupled"):
        Reservoir.join([draw("deep"), draw("cycle")])


def test_no_seed_gives_a_cycle_input_signs_that_cancel():
    for seed in range(40):
        reservoir = ESN(20, topology="cycle", random_state=seed).draw_reservoir(1)
        turns = [np.roll(reservoir.input_weights[:, 0], shift) for shift in range(20)]
        assert np.linalg.matrix_rank(turns) == 20
