import re

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

from iresn import InputError, datasets
from iresn.notebook import GrowView, drag, lines

from . import lab
from .busy_browser import expect_widgets_in_step

CELLS = [
    "from iresn.notebook import *\nstart()",
    "bars('Still', 'value', {'a': 1})",
    "drag(lambda top=1: lines('Ramp', 'x', 'height', {'ramp': [0, top]}), top=[1, 50])",
    "view = GrowView('narma10', k_max=3)\nview",
]
_FIGURE = """label => Bokeh.documents.flatMap(document => [...document.all_models])
    .find(model => model.left?.[0]?.axis_label == label)"""


def test_pictures_sliders_and_growth_work_in_jupyterlab_with_no_network(chromium, tmp_path):
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "a.ipynb")
    with lab.lab_server(tmp_path) as server:
        notebook = lab.Notebook(chromium, server, "a.ipynb")
        try:
            notebook.run_all()
            expect(notebook.output(1).locator("canvas").first).to_be_visible()
            notebook.move_each_slider()
            notebook.page.wait_for_function(f"({_FIGURE})('height').y_range.end > 50")

            notebook.wait_until_ready()
            notebook.click("Step")
            expect(notebook.stat("neurons")).to_have_text("5")
            notebook.click("Grow")
            notebook.wait_until_ended()
            expect(notebook.stat("neurons")).to_have_text("15")
            notebook.page.locator(".MuiSlider-thumb input").press("ArrowLeft")
            expect(notebook.stat("neurons")).to_have_text("10")
            expect_widgets_in_step(notebook.page)

            notebook.run_below("view.model")
            expect(notebook.output(4).locator("td").first).to_have_text("10")
        finally:
            notebook.close()
    assert notebook.problems == []


def test_a_view_of_ones_own_task_opens_on_the_model_without_neurons():
    task = datasets.load("sunspots")
    model = GrowView(task, growth="random", patience=None, singular_values=(0.2, 0.4)).model
    assert (model.n_neurons_, model.patience, model.singular_values) == (0, None, (0.2, 0.4))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: GrowView("narma"), "“narma”"),
        (lambda: GrowView(k_max=0), "cannot be “0”"),
        (lambda: GrowView(size=3), "'size'"),
        (lambda: drag(lambda a: a, b=[1]), "no argument 'b'"),
        (lambda: drag(lambda a: a, a=[]), "at least one value"),
    ],
)
def test_bad_arguments_are_named(make, message):
    with pytest.raises(InputError, match=re.escape(message)):
        make()


def test_a_logarithmic_axis_covers_the_positive_values_only():
    picture = lines("Title", "x", "y", {"a": [0, 1e-3, 1, np.inf]}, logy=True)
    low, high = picture.opts.get().kwargs["ylim"]
    assert 5e-4 < low < 1e-3 < 1 < high < 2
