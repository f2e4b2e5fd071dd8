import pandas as pd
import pytest
from playwright.sync_api import expect

from iresn import Comparison
from iresn.errors import InputError
from iresn.experiments.export import cell
from iresn.models.named import all_models
from iresn.ui.compare.choices import Choices, axis, sweepable

from .driver import WORKERS_MS

_DRAWN = """column => [...Bokeh.documents[0].all_models]
    .filter(model => model.type == "ColumnDataSource" && column in model.data)
    .flatMap(source => [...source.data[column]])"""
_SPANS = """([start, end]) => [...Bokeh.documents[0].all_models]
    .some(model => model.type == "Range1d" && model.start == start && model.end == end)"""


def tick(tab, *names):
    for name in names:
        tab.page.locator(f'.picker input[value="{name}"]').click()
        shown = tab.page.locator(f'.picker input[value="{name}"]').is_checked()
        expect(tab.page.locator(f'tr[data-model="{name}"]')).to_have_count(int(shown))


def test_a_run_stops_resumes_and_gives_the_table_that_python_gives(open_tab, tmp_path):
    tab = open_tab("page=compare")
    page, progress = tab.page, tab.stat("progress")
    expect(progress).to_have_text("Ready: press Run")
    expect(page.locator(".picker label b")).to_have_text(list(all_models()))
    tab.choose("Data to compare on", "Sunspots")
    page.wait_for_function(_SPANS, arg=[1921, 2008])
    tick(tab, "iresn", "gesn")
    tab.type("Trials", "0")
    expect(page.get_by_role("alert")).to_contain_text("from 1 to 100")
    tab.type("Trials", "2")
    expect(page.get_by_role("alert")).to_be_hidden()

    tab.click("Run")
    tab.click("Stop")
    expect(progress).to_contain_text("Stopped")
    tab.click("Run")
    expected = Comparison("sunspots", ["iresn-paper", "oesn"], 2, keep=False)
    list(expected.run(jobs=1))
    errors = expected.summary().test_nrmse_mean
    expect(progress).to_have_text("Done: 4 of 4 trials", timeout=WORKERS_MS)

    expect(page.locator("[data-column=test_nrmse_mean]")).to_have_text(list(map(cell, errors)))
    assert page.evaluate(_DRAWN, "seed") == [0, 1, 0, 1]
    legend = page.locator("figure", has_text="Test error:").locator("header small")
    expect(legend).to_have_text("━ iresn-paper ━ oesn")
    saved = pd.read_csv(tab.download("CSV", tmp_path))
    assert list(saved.test_nrmse_mean) == pytest.approx(list(errors))
    assert "\niresn-paper & 2 & 210 &" in tab.download("LaTeX", tmp_path).read_text()

    tab.click("Sweep")
    tab.type("Horizontal values", "2, 3")
    tab.type("Vertical values", "1, 4")
    expect(page.locator("[data-column=k_max]")).to_have_text(["1", "4", "1", "4"])
    tab.click("Run")
    expect(progress).to_have_text("Done: 8 of 8 trials", timeout=WORKERS_MS)
    expect(page.locator("[data-column=n_neurons]")).to_have_text(["2", "8", "3", "12"])
    swept = pd.read_csv(tab.download("CSV", tmp_path)).test_nrmse_mean
    heat = page.evaluate(_DRAWN.replace("column in", '"ink" in'), "label")
    assert list(map(float, heat)) == pytest.approx(list(swept), rel=1e-2)


def test_every_model_can_be_swept_over_settings_that_it_uses():
    for name in all_models():
        assert len(Choices("sunspots", sweeping=True).sweeping_over(name).axes) == 2
    assert "ridge" in sweepable("resn")
    assert not {"ridge", "subreservoir_size", "k_max"} & set(sweepable("oesn"))
    assert "spectral_radius" not in sweepable("ngrc")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": tuple(all_models()), "trials": 100}, "at most 2,000"),
        ({"sweeping": True, "axes": (axis("subreservoir_size", "200"),)}, "8,400 neurons"),
        ({"sweeping": True, "axes": (axis("k_max"),) * 2}, "two different settings"),
    ],
)
def test_a_request_past_the_pages_limits_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        Choices("narma10", **options)
