import gc
import os
import threading
import time
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.linear_model import LinearRegression

from iresn import ESN, IRESN, Comparison, InputError, compare, datasets, nrmse, sweep
from iresn.experiments import keeping
from iresn.experiments.export import to_csv, to_latex
from iresn.models.tuning import tune

TASK = datasets.load("sunspots")
SMALL = {"oesn": {"n_neurons": 20}, "gesn": {"k_max": 3}}


def run(source=TASK, settings=SMALL, trials=2, **options):
    comparison = Comparison(source, list(settings), trials, settings=settings, **options)
    list(comparison.run(jobs=1))
    return comparison


def test_the_table_holds_what_fits_by_hand_give_on_each_seeds_own_data():
    row = run("phosphorus", trials=3, keep=False).summary().iloc[0]
    errors = []
    for seed in range(3):
        task = datasets.load("phosphorus", seed)
        model = ESN(20, spectral_radius=0.85, density=0.025, readout="pinv", washout=20)
        model.set_params(input_scale=row.input_scale, bias=row.bias, random_state=seed)
        errors.append(
            nrmse(task.y_test, model.fit(task.u_train, task.y_train).predict(task.u_test))
        )
    assert row.test_nrmse_mean == pytest.approx(np.mean(errors))
    assert row.test_nrmse_std == pytest.approx(np.std(errors, ddof=1))
    assert (row.trials, row.n_neurons, row.spectral_radius) == (3, 20, pytest.approx(0.85))


def test_test_rows_steer_nothing():
    other = replace(TASK, u_test=TASK.u_test[::-1], y_test=-TASK.y_test)
    chosen = ["input_scale", "bias", "n_neurons", "train_nrmse_mean"]
    pd.testing.assert_frame_equal(*(run(t, keep=False).summary()[chosen] for t in (TASK, other)))


def test_one_worker_two_and_dask_give_one_table():
    distributed = pytest.importorskip("distributed")

    def table(**where):
        found = compare("phosphorus", list(SMALL), 3, settings=SMALL, keep=False, **where)
        return found.drop(columns="seconds")

    alone = table(jobs=1)
    assert not alone.failed.any()
    pd.testing.assert_frame_equal(table(jobs=2), alone, rtol=1e-8)
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        pd.testing.assert_frame_equal(table(scheduler=cluster.scheduler_address), alone, rtol=1e-8)


def test_an_interrupted_run_resumes_and_gives_the_same_predictions(tmp_path):
    first = Comparison(TASK, list(SMALL), 2, settings=SMALL, keep=tmp_path)
    for _ in first.run(jobs=1):
        first.stop()
    second = run(keep=tmp_path)
    assert [trial.resumed for trial in second.trials] == [True, False, False, False]
    for trial in second.trials:
        assert nrmse(TASK.y_test, second.predictions(trial)) == trial.values["test_nrmse"]
    assert len(list(first.run(jobs=1))) == 3
    pd.testing.assert_frame_equal(first.summary(), second.summary())


def test_comparisons_share_the_outputs_that_one_of_them_holds(tmp_path, monkeypatch):
    first, second, third = (run(keep=tmp_path, trials=1) for _ in range(3))
    expected = first.first_predictions(SMALL)
    monkeypatch.setattr(ESN, "fit", lambda *arguments: 1 / 0)
    second.first_predictions(SMALL)["oesn"][:] = 0
    np.testing.assert_equal(second.first_predictions(SMALL), expected)
    del first, second
    gc.collect()
    with pytest.raises(InputError, match="could not be fitted again"):
        third.first_predictions(SMALL)


@pytest.mark.skipif(os.name != "posix", reason="Windows has no niceness.")
def test_workers_in_the_background_have_a_low_priority():
    class TellsNiceness(BaseEstimator):
        def fit(self, u, y):
            raise InputError(os.nice(0))

    comparison = Comparison(TASK, [("tells", TellsNiceness())], 1, keep=False)
    [trial] = comparison.run(background=True)
    assert int(trial.error) == min(os.nice(0) + 10, 19)


def test_recall_fits_nothing_and_takes_up_what_was_kept(tmp_path):
    done = run(keep=tmp_path, trials=1)
    later = Comparison(TASK, list(SMALL), 3, settings=SMALL, keep=tmp_path)
    later.recall()
    pd.testing.assert_frame_equal(later.by_trial(), done.by_trial(), check_dtype=False)


def test_a_tasks_horizon_keeps_the_last_value_baseline_from_peeking():
    table = Comparison(replace(TASK, fold_gap=3), ["oesn"], keep=False).summary().set_index("name")
    earlier = np.append(TASK.y_train[-3:], TASK.y_test[:-3])
    assert table.test_nrmse_mean["last value"] == pytest.approx(nrmse(TASK.y_test, earlier))


def test_tuning_on_a_long_series_looks_at_its_end_only():
    u = np.random.default_rng(0).normal(size=(9000, 1))
    y, model = np.tanh(3 * u[:, 0]), ESN(5, washout=10, readout="pinv")
    spoilt = np.append(u[:3900, 0] * 1e3, y[3900:])
    assert tune(model, u, spoilt, ["input_scale"]) == tune(model, u, y, ["input_scale"])
    assert tune(model, u, y, ["input_scale"])["input_scale"] >= 1


def test_tuning_finds_a_scale_that_is_only_good_with_a_large_bias():
    class Valley(ESN):
        def fit(self, u, y):
            return self

        def predict(self, u, start):
            away = np.hypot(np.log10(self.input_scale / 0.01), np.log10((self.bias + 1e-3) / 3))
            return np.full(len(u), min(0.5 + away / 2, 1 + self.input_scale + self.bias / 100))

    found = tune(Valley(washout=0), np.zeros((50, 1)), np.zeros(50), ["input_scale", "bias"])
    assert found == {"input_scale": 0.01, "bias": 3.0}


def test_trials_are_not_reused_for_other_data_settings_or_code(tmp_path, monkeypatch):
    def resumed(*arguments):
        return [trial.resumed for trial in run(*arguments, keep=tmp_path).trials]

    assert (resumed(), resumed()) == ([False] * 4, [True] * 4)
    assert not any(resumed(replace(TASK, y_test=TASK.y_test + 1e-9)))
    assert not any(resumed(replace(TASK, washout=TASK.washout + 1)))
    assert not any(resumed(TASK, {"oesn": {"n_neurons": 21}}))
    for file in tmp_path.iterdir():
        file.write_text("{")
    assert not any(resumed())
    monkeypatch.setattr(keeping, "CODE_VERSION", "later")
    assert not any(resumed())


def test_a_failure_or_a_dead_worker_does_not_end_the_rest():
    class Dies(BaseEstimator):
        def fit(self, u, y):
            os._exit(1)

    models = [("dies", Dies()), ("bad", ESN(leak=2)), ("mine", LinearRegression())]
    with pytest.warns(UserWarning, match="2 of 3 trials failed"):
        table = compare(TASK, models, 1, jobs=2, keep=False).set_index("name")
    assert list(table.failed[:3]) == [1, 1, 0]
    assert "leak is 2" in table.error["bad"]
    assert table.test_nrmse_mean["mine"] < table.test_nrmse_mean["mean"]


def test_another_thread_can_stop_a_trial_that_would_not_end():
    class Endless(BaseEstimator):
        def fit(self, u, y):
            time.sleep(600)

    comparison = Comparison(TASK, [("endless", Endless())], 2, keep=False)
    threading.Timer(0.3, comparison.stop).start()
    assert list(comparison.run(jobs=2)) == []
    assert comparison.summary().trials[0] == 0


def test_a_sweep_has_a_row_for_each_pair_of_values():
    grid = {"subreservoir_size": [2, 3], "k_max": np.array([1, 4])}
    table = sweep(TASK, "iresn-paper", grid, 1, jobs=1, keep=False)
    assert list(table.n_neurons) == [2, 8, 3, 12] == list(table.subreservoir_size * table.k_max)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": ["lstm"]}, "choose from 'iresn-paper'"),
        ({"models": ["oesn", "oesn"]}, "only once"),
        ({"models": [IRESN()]}, "pair of a label"),
        ({"trials": 0}, "trials is 0"),
        ({"jobs": 0}, "jobs is 0"),
        ({"settings": {"oesn": {"k_max": 3}}}, "oesn has no setting 'k_max'"),
    ],
)
def test_bad_requests_are_refused_before_any_trial(options, message):
    with pytest.raises(InputError, match=message):
        compare(TASK, keep=False, **options)


def test_a_file_given_by_name_is_told_how_to_be_prepared():
    with pytest.raises(InputError, match=r"prepare\(file\)"):
        compare("plant.csv", keep=False)


def test_a_label_stays_text_in_csv_and_latex():
    table = pd.DataFrame({"name": [r"=a_b & \x"], "ridge": [1e-8], "test_nrmse_mean": [-0.25]})
    assert to_csv(table).splitlines()[1] == r"'=a_b & \x,1e-08,-0.25"
    assert r"=a\_b \& \textbackslash{}x & $10^{-8}$ & -0.25 \\" in to_latex(table)
