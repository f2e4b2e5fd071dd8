import numpy as np
import pytest
from sklearn.linear_model import Ridge

from iresn import ESN, InputError, datasets, nrmse
from iresn.models.gesn import GESN
from iresn.models.tuning import tune
from iresn.readout.folds import blocked_folds
from iresn.readout.readouts import Regression
from iresn.readout.sparse import least_angle
from iresn.reservoir.spectrum import largest_singular_value, spectral_radius

task = datasets.load("narma10", seed=1)
U, Y = task.u_train[:400], task.y_train[:400]


def small(n_neurons=20, **settings):
    return ESN(n_neurons, **{"washout": 40, "random_state": 0, "input_scale": 0.5} | settings)


@pytest.mark.parametrize(("size", "density"), [(10, 0.02), (200, 0.006), (300, 0.05)])
def test_a_sparse_reservoir_has_the_radius_and_density_asked_for(size, density):
    for seed in range(5):
        model = small(size, density=density, readout="pinv", random_state=seed).fit(U, Y)
        matrix = model.reservoir_.weights.dense()
        assert np.abs(np.linalg.eigvals(matrix)).max() == pytest.approx(0.9)
        assert np.count_nonzero(matrix) == round(density * size**2)
        assert np.abs(matrix).max() <= 9
        assert largest_singular_value(matrix) == pytest.approx(np.linalg.norm(matrix, 2))


def test_the_radius_of_a_ring_and_of_a_delay_line():
    assert spectral_radius(0.7 * np.roll(np.eye(200), 1, axis=0)) == pytest.approx(0.7)
    assert spectral_radius(np.eye(200, k=-1)) == 0


@pytest.mark.parametrize("size", [20, 500])
def test_the_pseudo_inverse_readout_is_numpys(size):
    model = small(size, readout="pinv", input_scale=2).fit(U, Y)
    expected = np.linalg.pinv(model.features(U)[40:]) @ Y[40:]
    np.testing.assert_allclose(model.coef_, expected, atol=1e-5 * np.abs(expected).max())


def test_the_ridge_readout_is_scikit_learns_with_free_inputs():
    model = small(ridge=0.1).fit(U, Y)
    columns = model.features(U)[40:, 1:] * np.r_[1e5, np.ones(20)]
    expected = Ridge(0.1, solver="svd").fit(columns, Y[40:]).predict(columns)
    np.testing.assert_allclose(model.fitted_values_[40:], expected, atol=1e-7)


def test_least_angle_keeps_the_columns_that_matter():
    rng = np.random.default_rng(0)
    columns = np.column_stack([np.ones(300), rng.standard_normal((300, 400))])
    targets = 2 + columns[:, [5, 50, 200]].sum(axis=1, keepdims=True) + rng.normal(0, 0.1, (300, 1))
    regression = Regression(columns, targets, blocked_folds(np.arange(300), 0), np.ones(401, bool))
    weights = least_angle(regression).weights[:, 0]
    np.testing.assert_allclose(weights[[0, 5, 50, 200]], [2, 1, 1, 1], atol=0.03)
    assert np.count_nonzero(weights) < 60


def test_evolution_lowers_the_held_out_error_at_the_same_radius_and_connections():
    def held_out(model):
        columns = model.features(U)
        weights = np.linalg.lstsq(columns[40:328], Y[40:328])[0]
        return nrmse(Y[328:], columns[328:] @ weights)

    plain = small(density=0.2, readout="pinv").fit(U, Y)
    bred = [
        small(density=0.2, readout="pinv", search="differential-evolution", generations=count).fit(
            U, Y
        )
        for count in (1, 8)
    ]
    assert held_out(bred[1]) < held_out(bred[0]) < held_out(plain)
    assert bred[1].reservoir_.spectral_radius == pytest.approx(0.9)
    assert np.array_equal(*(m.reservoir_.weights.dense() != 0 for m in (plain, bred[1])))


def test_gesn_keeps_the_size_whose_pseudo_inverse_is_best_on_the_last_fifth():
    model = GESN(k_max=30, patience=3, input_scale=1, washout=40, random_state=0)
    steps = list(model.grow(U, Y))
    columns = model.at(steps[-1]).features(U)
    errors = [
        np.mean((part[328:] @ np.linalg.pinv(part[40:328]) @ Y[40:328] - Y[328:]) ** 2)
        for part in (columns[:, : 2 + step.n_neurons] for step in steps)
    ]
    np.testing.assert_allclose([step.error for step in steps], errors, rtol=1e-6)
    assert model.n_neurons_ == 5 * np.argmin(errors) == steps[-1].n_neurons - 15
    expected = np.linalg.pinv(model.features(U)[40:]) @ Y[40:]
    np.testing.assert_allclose(model.coef_, expected, atol=1e-6)


@pytest.mark.parametrize(
    "change",
    [
        *({"n_neurons": 21}, {"topology": "orthogonal"}, {"spectral_radius": 0.5}),
        *({"density": 0.5}, {"input_scale": 0.1}, {"bias": 0}, {"leak": 0.5}, {"ridge": 100}),
        *({"activation": "logistic"}, {"readout": "pinv"}, {"readout": "lar"}, {"washout": 10}),
        {"random_state": 1},
    ],
    ids=str,
)
def test_each_argument_matters(change):
    assert not np.allclose(*(small(**s).fit(U, Y).fitted_values_ for s in ({}, change)))


def test_the_fold_gap_changes_the_rows_that_choose():
    kept = [small(60, readout="lar", fold_gap=gap).fit(U, Y).coef_ != 0 for gap in (0, 30)]
    assert not np.array_equal(*kept)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"readout": "pinv", "ridge": 1}, "ridge would have no effect.*readout='ridge'"),
        ({"topology": "orthogonal", "density": 0.1}, "density would have no effect"),
        ({"generations": 3}, "generations would have no effect"),
        ({"n_neurons": 3, "density": 0.02}, "too few to form a loop"),
        ({"n_neurons": 10**6}, "the limit is"),
        ({"readout": "svm"}, "choose from 'ridge'"),
        ({"activation": "linear", "spectral_radius": 1.5}, "without bound"),
        ({"n_blocks": 2}, "n_blocks would have no effect.*'inhibited' or topology='deep'"),
        ({"forgetting": 0.9}, "forgetting would have no effect"),
        ({"search": "pruning"}, "'pruning' does not go with topology='random'"),
        ({"subreservoir_size": 3}, "belongs to topology='iresn-blocks'"),
        (
            {"topology": "rotations", "search": "replacement", "activation": "wavelet"},
            "come and go",
        ),
        ({"lags": 3}, "lags would have no effect"),
        ({"topology": "deep", "n_blocks": 11}, "need at least 22"),
        ({"topology": "inhibited", "n_blocks": 1}, "takes two blocks"),
        ({"topology": "cycle", "search": "differential-evolution"}, "undo that structure"),
        ({"readout": "rls", "output_activation": "tanh"}, "'tanh' does not go with readout='rls'"),
        ({"n_neurons": 1, "activation": "time-warping"}, "must be above 1"),
        ({"n_neurons": 0}, "unless there is an expansion"),
        ({"n_neurons": 0, "expansion": "lags"}, "input_scale would have no effect"),
    ],
)
def test_senseless_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        small(**settings).fit(U, Y)


def test_tuning_finds_the_bias_that_an_even_function_needs():
    u = np.random.default_rng(0).uniform(-1, 1, (300, 1))
    assert tune(small(bias=0), u, u[:, 0] ** 2, ["bias"])["bias"] > 0


def test_a_long_series_with_one_c_gets_the_weights_that_a_grid_gives_at_that_c():
    u = np.random.default_rng(0).normal(size=21_000)
    y = np.tanh(np.roll(u, 1))
    chosen = ESN(10, ridge=[1e-3, 1e9], random_state=0).fit(u, y)
    fixed = ESN(10, ridge=1e-3, random_state=0).fit(u, y)
    assert fixed.ridge_ == chosen.ridge_
    np.testing.assert_array_equal(fixed.coef_, chosen.coef_)
    np.testing.assert_array_equal(fixed.refit(u, y).coef_, chosen.coef_)
