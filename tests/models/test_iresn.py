import pickle
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from iresn import IRESN, InputError, datasets, load, nrmse

WAVE = np.sin(np.arange(201) / 5)
U, Y = WAVE[:-1], WAVE[1:]
NARMA = datasets.load("narma10")
NOISE, ECHO = NARMA.u_train[:300].ravel(), NARMA.y_train[:300]


@pytest.fixture(params=["random", "guided"])
def make(request):
    return partial(IRESN, k_max=6, growth=request.param, random_state=0)


def test_a_flat_series_gives_a_flat_prediction_that_continues_training(make):
    outputs = make().fit(U[:150], Y[:150]).predict(U[150:])
    assert outputs.shape == (50,)
    np.testing.assert_allclose(outputs, Y[150:], atol=1e-3)


def test_the_order_and_the_form_of_sequences_do_not_matter(make):
    inputs, targets = [NOISE[:30], NOISE[100:150]], [ECHO[:30], ECHO[100:150]]
    model = make().fit(inputs, targets)
    other = make().fit([u.tolist() for u in inputs[::-1]], [y.tolist() for y in targets[::-1]])
    np.testing.assert_array_equal(model.coef_, other.coef_)
    for sequence, outputs in zip(inputs, model.predict(inputs), strict=True):
        np.testing.assert_allclose(outputs, model.predict(sequence, start="zero"), atol=1e-9)


def test_each_sequence_is_washed_out(make):
    inputs, targets = [NOISE[:30], NOISE[100:150]], [ECHO[:30], ECHO[100:150]]
    spoiled = [np.append(np.full(5, 99), y[5:]) for y in targets]
    clean, other = (make(washout=5).fit(inputs, y) for y in (targets, spoiled))
    np.testing.assert_allclose(clean.predict(NOISE), other.predict(NOISE))


def test_equally_long_flat_lists_are_rows(make):
    rows = np.column_stack([U, NOISE[:200]])
    np.testing.assert_array_equal(make().fit(rows.tolist(), Y).coef_, make().fit(rows, Y).coef_)


def test_a_washout_longer_than_the_series_names_both_numbers(make):
    with pytest.raises(InputError, match=r"10 rows.*washout of 20"):
        make(washout=20).fit(U[:10], Y[:10])
    assert make(washout=20).fit(U, Y).predict(U[50:53]).shape == (3,)


def test_a_missing_target_is_left_out_of_the_fit_and_the_score(make):
    y = ECHO.copy()
    y[50] = np.nan
    model = make(washout=10, ridge=1e-3).fit(NOISE, y)
    rows = (np.arange(300) >= 10) & ~np.isnan(y)
    columns = model.features(NOISE)[rows]
    normal = columns.T @ columns + np.diag(1e-3 * model.penalized_)
    np.testing.assert_allclose(normal @ model.coef_, columns.T @ y[rows], atol=1e-9)
    expected = r2_score(y[rows], model.fitted_values_[rows])
    assert model.score(NOISE, y) == pytest.approx(expected)


def test_a_missing_input_is_an_error_that_names_the_row(make):
    u = U.copy()
    u[50] = np.nan
    with pytest.raises(InputError, match="row 50"):
        make().fit(u, Y)
    with pytest.raises(InputError, match="row 50"):
        make().fit(U, Y).predict(u)


def test_predict_is_repeatable_and_equals_a_stream(make):
    model = make().fit(NOISE[:200], ECHO[:200])
    whole = model.predict(NOISE[200:])
    stream = model.stream()
    pieces = [stream.predict(NOISE[200:230]), [stream.step(NOISE[230])], stream(NOISE[231:])]
    np.testing.assert_allclose(np.concatenate(pieces), whole, atol=1e-9)
    np.testing.assert_array_equal(model.predict(NOISE[200:]), whole)
    np.testing.assert_allclose(model.predict(NOISE)[200:], whole, atol=1e-9)


def test_the_training_inputs_start_from_zero(make):
    model = make().fit(NOISE, ECHO)
    np.testing.assert_allclose(model.predict(NOISE), model.fitted_values_, atol=1e-12)
    np.testing.assert_allclose(model.predict(NOISE[:40]), model.fitted_values_[:40], atol=1e-9)
    assert abs(model.predict(NOISE, start="end")[0] - model.fitted_values_[0]) > 1e-4


def test_a_periodic_series_is_continued_although_it_looks_like_its_beginning(make):
    square = np.tile(np.repeat([0.0, 1.0], 4), 30)
    model = make().fit(square[:200], np.roll(square, 2)[:200])
    np.testing.assert_allclose(model.predict(square[200:]), np.roll(square, 2)[200:], atol=1e-4)


def test_a_seed_fixes_the_model_across_processes_and_fitting_loads_no_dashboard():
    script = (
        "import sys, numpy as np, iresn; u = np.cos(np.arange(99) ** 2);"
        "print(iresn.IRESN(k_max=3, random_state=7).fit(u, np.roll(u, 2) * u).coef_.tolist());"
        "assert not {'panel', 'bokeh', 'holoviews'} & set(sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    u = np.cos(np.arange(99) ** 2)
    model = IRESN(k_max=3, random_state=7).fit(u, np.roll(u, 2) * u)
    assert printed.strip() == str(model.coef_.tolist())
    np.testing.assert_array_equal(np.random.get_state()[1], before)  # noqa: NPY002


def test_more_neurons_than_rows_with_constant_and_repeated_columns(make):
    u = np.column_stack([U, np.full(200, 0.1), U])
    model = make(k_max=20, patience=None).fit(u[:30], Y[:30])
    assert model.penalized_[:4].tolist() == [False, False, True, True]
    assert np.abs(model.predict(u[30:]) - Y[30:]).max() < 0.1


def test_an_input_that_varies_in_one_fold_only_is_penalised(make):
    u = np.column_stack([U, np.arange(200) > 195])
    assert make().fit(u, Y).penalized_[:3].tolist() == [False, False, True]


@pytest.mark.parametrize("constant", [0.0, 3.7])
def test_a_constant_target_is_predicted(make, constant):
    model = make().fit(U, np.full(200, constant))
    np.testing.assert_allclose(model.predict(NOISE), constant, atol=1e-9)


def test_a_line_is_continued(make):
    line = np.arange(501)
    outputs = make().fit(line[:400], line[1:401]).predict(line[400:500])
    np.testing.assert_allclose(outputs, line[401:], atol=1e-6)


@pytest.mark.parametrize("dtype", [int, bool, np.float32])
def test_other_number_types_give_the_same_model(make, dtype):
    u = (NOISE > 0.25).astype(dtype)
    np.testing.assert_array_equal(make().fit(u, ECHO).coef_, make().fit(u * 1.0, ECHO).coef_)


def test_several_targets_count_alike_whatever_their_units(make):
    y = np.column_stack([ECHO, np.roll(NOISE, 2)])
    plain, scaled = make().fit(NOISE, y), make().fit(NOISE, y * [1, 2**20])
    assert plain.fitted_values_.shape == (300, 2)
    np.testing.assert_allclose(scaled.fitted_values_, plain.fitted_values_ * [1, 2**20], rtol=1e-6)


def test_columns_are_matched_by_name(make):
    frame = pd.DataFrame({"flow": NOISE[:200], "level": U})
    model = make().fit(frame, pd.Series(Y))
    np.testing.assert_array_equal(model.predict(frame[["level", "flow"]]), model.predict(frame))
    assert model.feature_names_out_[:3] == ["1", "flow", "level"]
    assert model.stream().step({"level": 0.5, "flow": 0.1}) == model.predict([[0.1, 0.5]])[0]
    assert list(model.feature_names_in_) == ["flow", "level"]
    with pytest.raises(InputError, match="nested lists"):
        model.stream().step([0.1, [0.5]])
    with pytest.raises(InputError, match="no column 'level'"):
        model.predict(frame[["flow"]])


def test_refit_keeps_the_reservoir_and_learns_from_the_new_rows(make):
    model = make().fit(NOISE, ECHO)
    reservoir, before = model.reservoir_, model.fitted_values_
    model.refit(NOISE, 2 * ECHO)
    assert model.reservoir_ is reservoir
    np.testing.assert_allclose(model.fitted_values_, 2 * before, atol=1e-7)


def test_it_works_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(MinMaxScaler(), IRESN.paper(random_state=0))
    search = GridSearchCV(pipeline, {"iresn__k_max": [0, 8]}, cv=TimeSeriesSplit(2), n_jobs=2)
    assert search.fit(NOISE[:, None], ECHO).best_params_ == {"iresn__k_max": 8}
    with pytest.raises(NotFittedError):
        clone(search.best_estimator_[-1]).predict(NOISE)


CHANGES = {
    "subreservoir_size": 3,
    "k_max": 2,
    "singular_values": (0.1, 0.3),
    "input_scale": 2.0,
    "bias": 0.0,
    "leak": 0.4,
    "activation": "logistic",
    "ridge": 50.0,
    "criterion": "loo",
    "penalize": "all",
    "patience": None,
    "tolerance": 1e9,
    "state_noise": 0.1,
    "washout": 3,
    "fold_gap": 20,
    "random_state": 1,
}


@pytest.mark.parametrize("name", CHANGES)
def test_every_argument_matters(make, name):
    def trace(model):
        return [record.error for record in model.fit(NOISE, ECHO).history_]

    base = partial(make, k_max=30, patience=1)
    assert trace(base(**{name: CHANGES[name]})) != trace(base())
    tested_apart = {"growth", "effort", "feedback", "feedback_noise"}
    assert set(CHANGES) | tested_apart == set(IRESN().get_params())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("subreservoir_size", 0),
        ("subreservoir_size", 2.5),
        ("k_max", 10**9),
        ("singular_values", (0.5, 1.0)),
        ("singular_values", (0.9, 0.5)),
        ("input_scale", 0),
        ("bias", np.nan),
        ("leak", 1.5),
        ("activation", "relu"),
        ("ridge", [1, -1]),
        ("ridge", []),
        ("criterion", None),
        ("effort", "thorough"),
        ("washout", -1),
        ("random_state", "seven"),
    ],
)
def test_a_bad_or_idle_setting_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=name):
        IRESN.paper(**{name: value}).fit(U, Y)


@pytest.mark.parametrize(
    ("u", "y", "message"),
    [
        (U, Y[:-1], "200 rows but y has 199"),
        (["a", "b"], [1, 2], "only numbers"),
        ([], [], "not empty"),
        (U, np.full(200, np.nan), "Only 0 rows"),
        (U, np.append(Y[1:], np.inf), "inf in row 199"),
        ([U[:30], U[:50]], Y, "list of 2 sequences"),
        (pd.DataFrame({"day": pd.date_range("2020", periods=200)}), Y, "'day' is datetime"),
    ],
)
def test_bad_data_is_refused_with_its_cause(u, y, message):
    with pytest.raises(InputError, match=message):
        IRESN().fit(u, y)


def test_the_papers_method_learns_lorenz():
    task = datasets.load("lorenz")
    model = IRESN.paper(k_max=57, washout=task.washout, random_state=0)
    assert nrmse(task.y_test, model.fit(task.u_train, task.y_train).predict(task.u_test)) < 2e-3


def fixed(**settings):
    return IRESN(k_max=8, growth="random", ridge=1e-4, patience=None, random_state=0, **settings)


@pytest.mark.parametrize("settings", [{}, {"penalize": "all"}, {"state_noise": 1e-3}])
def test_a_fit_with_nothing_to_choose_is_the_network_and_history_of_its_growth(settings):
    grown, fitted = fixed(**settings), fixed(**settings).fit(U, Y)
    list(grown.grow(NOISE, ECHO))
    assert len(fitted.history_) == 9
    fitted.fit(NOISE, ECHO)
    np.testing.assert_allclose(fitted.predict(NOISE), grown.predict(NOISE), atol=1e-9)
    assert fitted.penalized_.tolist() == grown.penalized_.tolist()
    errors = [[step.error for step in model.history_] for model in (fitted, grown)]
    np.testing.assert_allclose(*errors, rtol=1e-9)


def test_a_history_that_is_measured_late_is_that_of_the_fit_and_keeps_no_rows(tmp_path):
    expected = [step.error for step in fixed().fit(NOISE, ECHO).history_]
    inputs, targets = NOISE.copy(), ECHO.copy()
    changed, pickled, saved = (fixed().fit(inputs, targets) for _ in range(3))
    inputs[:] = targets[:] = 0
    changed.set_params(k_max=2, ridge=1).refit(U, Y)
    content = pickle.dumps(pickled)
    assert ECHO[-20:].tobytes() not in content
    saved.save(tmp_path / "model")
    for model in (changed, pickle.loads(content), load(tmp_path / "model")):
        assert [step.error for step in model.history_] == expected
    assert not hasattr(fixed(), "history_")


def test_so_far_is_the_network_that_growth_would_keep():
    model = IRESN(k_max=40, growth="random", patience=3, random_state=0)
    for step in model.grow(NOISE[:80], ECHO[:80] + 0.2 * NOISE[100:180]):
        early = model.so_far()
        assert early.n_neurons_ == 5 * step.best_k
    assert step.best_k < step.k
    np.testing.assert_array_equal(early.coef_, model.coef_)
