import re

import numpy as np
import pytest
from playwright.sync_api import expect

from iresn import ESN, IRESN, datasets, nrmse
from iresn.plots import colors

from . import driver
from .busy_browser import expect_widgets_in_step

PLOTS = "[...Bokeh.documents[0].all_models].filter(model => model.type == 'Figure')"
OWN_TASK_APP = """
import numpy as np
from iresn.datasets.task import split
from iresn.ui.shell import Shell

u = np.random.default_rng(0).normal(size=(400, 2))
names = ("<b>x</b>", "<img src=x onerror=console.error(1)> $$y$$")
shell = Shell()
shell.store.use_task(
    split(u, u[:, ::-1] ** 2, n_train=300, washout=10, name=names[1], description=names[0],
          input_labels=names, target_labels=names, time_label="$$t$$")
)
shell.view.servable()
"""


def expect_numbers(tab, k, seed, **overrides):
    """The page's numbers against a model fitted from scratch, and NumPy's spectra."""
    task = datasets.load("narma10", seed)
    settings = task.settings | overrides
    model = IRESN.paper(k_max=k, patience=None, washout=500, random_state=seed, **settings)
    model.fit(task.u_train, task.y_train)
    weights = model.reservoir_.weights.dense()
    expect(tab.stat("neurons")).to_have_text(str(5 * k))
    library = {
        "ridge": model.ridge_,
        "train": nrmse(task.y_train[500:], model.fitted_values_[500:]),
        "validated": np.sqrt(model.history_[-1].error) / task.y_train[500:].std(),
        "test": nrmse(task.y_test, model.predict(task.u_test)),
        "radius": np.abs(np.linalg.eigvals(weights)).max(),
        "singular": np.linalg.norm(weights, 2),
    }
    shown = {name: float(tab.stat(name).inner_text()) for name in library}
    assert shown == pytest.approx(library, rel=5e-3, abs=0)
    expect(tab.stat("density")).to_have_text(f"{np.mean(weights != 0):.1%}")
    expect(tab.page.locator(".slot.grown")).to_have_count(k)


def card(tab, title):
    return tab.page.locator("figure", has_text=title)


def test_grow_pause_step_scrub_and_reload_show_the_librarys_numbers(open_tab):
    tab = open_tab("k_max=24")
    tab.wait_until_ready()
    tab.type("Seed", "3")
    tab.click("More settings")
    tab.type("Bias", "0.5")
    expect(tab.page).to_have_url(re.compile("seed=3.*bias=0.5"))

    tab.choose("Speed", "¼×")
    tab.click("Grow")
    expect(tab.stat("detail")).to_contain_text("best")
    tab.click("Pause")
    expect(tab.stat("status")).to_have_text("Paused")
    paused = int(tab.stat("neurons").inner_text()) // 5
    expect_numbers(tab, paused, seed=3, bias=0.5)
    tab.click("Step")
    expect_numbers(tab, paused + 1, seed=3, bias=0.5)

    tab.choose("Speed", "Full")
    tab.click("Grow")
    expect(tab.stat("status")).to_have_text("Ended: reached k_max = 24")
    tab.page.get_by_role("slider").fill("9")
    expect_numbers(tab, 9, seed=3, bias=0.5)

    card(tab, "Choosing c").locator(".plot").click(position={"x": 200, "y": 80})
    expect(tab.page.get_by_text("c, tried")).to_be_visible()
    expect_numbers(tab, 9, seed=3, bias=0.5, ridge=float(tab.stat("ridge").inner_text()))

    tab.page.reload()
    tab.wait_until_ready()
    tab.choose("Speed", "Full")
    tab.click("Grow")
    tab.wait_until_ended()
    expect_numbers(tab, 24, seed=3, bias=0.5)


def test_everything_fits_the_screen_and_a_pinned_run_outlives_a_reset(open_tab):
    tab = open_tab("data=lorenz&k_max=40&theme=dark")
    tab.wait_until_ready()
    boxes = [figure.bounding_box() for figure in tab.page.locator("figure").all()]
    assert len(boxes) == 8
    assert all(box["x"] + box["width"] <= 1440 and box["y"] + box["height"] <= 900 for box in boxes)

    tab.choose("Speed", "¼×")
    tab.click("Grow")
    tab.click("Pin")
    tab.click("Stop")
    expect(tab.stat("status")).to_have_text("Ended: you stopped it")
    tab.click("Reset")
    tab.wait_until_ready()
    expect(card(tab, "Test output")).to_contain_text("pinned")

    card(tab, "Test error").locator(".plot").hover()
    tab.page.mouse.wheel(0, 600)
    both_zoomed_out = "plot => plot.x_range.start > 29 && plot.x_range.end > 32.6"
    tab.page.wait_for_function(f"{PLOTS}.filter({both_zoomed_out}).length == 2")

    tab.choose("Data set", "Mauna Loa CO₂")
    expect(card(tab, "Test output")).to_contain_text("CO₂ (ppm)")
    expect(card(tab, "Test output")).not_to_contain_text("pinned")
    expect(tab.page).to_have_url(re.compile("data=co2&growth=guided.*theme=dark"))
    tab.wait_until_ready()
    tab.click("Step")
    expect(tab.stat("detail")).to_contain_text("k = 1")
    kind = tab.stat("detail").inner_text().partition(": ")[2]
    expect(tab.page.get_by_text(f"1 × {kind}")).to_be_visible()


def test_a_busy_browser_loses_no_change_to_a_widget(open_tab):
    tab = open_tab()
    tab.wait_until_ready()
    expect(tab.button("Pin")).to_be_visible()
    expect_widgets_in_step(tab.page)


def test_bad_values_get_a_notice_as_text(open_tab):
    tab = open_tab("data=phosphorus-henan&k_max=<b>9</b>&seed=5", width=1024)
    expect(tab.page.get_by_role("alert")).to_contain_text("cannot be “<b>9</b>”")
    expect(tab.field("Seed")).to_have_value("5")
    expect(tab.page.get_by_text("Grow downloads it")).to_be_visible()
    tab.type("Sub-reservoir size", "100")
    expect(tab.page.get_by_role("alert")).to_contain_text("3,000 neurons")
    expect(tab.field("Sub-reservoir size")).to_have_value("5")


def test_a_users_task_with_two_targets_grows_and_its_names_stay_text(open_tab, tmp_path):
    script = tmp_path / "own.py"
    script.write_text(OWN_TASK_APP)
    with driver.panel_server(script) as server:
        tab = open_tab(url=server.url)
        tab.wait_until_ready()
        tab.click("Step")
        expect(tab.stat("detail")).to_contain_text("k = 1")
        expect(card(tab, "Test output")).to_contain_text("<b>x</b>")
        tab.choose("Target shown", "2 of 2")
        expect(card(tab, "Test output")).to_contain_text("onerror=console.error(1)> $$y$$")
        expect(tab.page.locator("img[src=x]")).to_have_count(0)
        tab.page.close()
        assert "Traceback" not in server.log()


def test_the_oesn_overlay_is_a_fit_by_hand_and_leaves_with_its_switch(open_tab):
    tab = open_tab("data=sunspots&seed=2")
    tab.wait_until_ready()
    tab.page.get_by_text("Overlay OESN").click()
    note = tab.stat("oesn").locator("..").inner_text(timeout=driver.WORKERS_MS)
    shown, size, scale, bias = map(float, re.findall(r"\d[\d.]*\d|\d", note))
    task = datasets.load("sunspots")
    model = ESN(int(size), density=0.025, readout="pinv", input_scale=scale, bias=bias)
    model.set_params(washout=task.washout, random_state=2).fit(task.u_train, task.y_train)
    output = model.predict(task.u_test)
    assert shown == pytest.approx(nrmse(task.y_test, output), rel=5e-3)
    drawn = f"""{PLOTS}.flatMap(plot => plot.renderers)
        .filter(line => line.glyph.line_color?.value == '{colors.GREEN}')
        .flatMap(line => [...(line.data_source.data.value ?? [])])"""
    both = [*output, *(task.y_test - output)]
    assert sorted(tab.page.evaluate(drawn)) == pytest.approx(sorted(both), rel=1e-3, abs=1e-3)
    expect(tab.page.locator("figure", has_text="OESN")).to_have_count(3)

    tab.page.get_by_text("Overlay OESN").click()
    expect(tab.page.locator("figure", has_text="OESN")).to_have_count(0)
    assert tab.page.evaluate(drawn) == []
