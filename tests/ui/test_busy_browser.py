"""Changes that reach a widget between two of React's tasks, as they do in a busy browser."""

# React's scheduler posts each task through a MessagePort, and ends it when 5 ms have passed.
SWITCH_WHEN_DRAWN = """async ([label, anew]) => {
    const model = [...Bokeh.documents[0].all_models].find(each => each.data?.label == label)
    const view = Bokeh.index.find_one(model), before = model.data.disabled
    const drawn = () => view.shadow_el.querySelector("button")
    const post = MessagePort.prototype.postMessage, held = []
    const run = () => held.splice(0).forEach(task => task())
    let clock = performance.now()
    performance.now = () => clock += 3
    MessagePort.prototype.postMessage = function (...message) {
        held.push(() => post.apply(this, message))
    }

    const old = drawn()
    anew ? view.render() : model.data.disabled = !before
    while (anew ? !drawn() || drawn() == old : drawn().disabled == before) {
        run()
        await new Promise(resolve => setTimeout(resolve, 20))
    }
    const wanted = model.data.disabled = !model.data.disabled

    delete performance.now
    MessagePort.prototype.postMessage = post
    run()
    await new Promise(resolve => setTimeout(resolve, 200))
    return {drawn: drawn().disabled == wanted, kept: model.data.disabled == wanted}
}"""


def test_a_change_right_after_a_drawing_is_neither_missed_nor_overwritten(open_tab):
    tab = open_tab()
    tab.wait_until_ready()
    tab.page.wait_for_function("Bokeh.documents[0].is_idle")
    for anew in (True, False):
        # It has no tooltip, which would make React draw again at once.
        found = tab.page.evaluate(SWITCH_WHEN_DRAWN, ["Score and download", anew])
        assert found == {"drawn": True, "kept": True}
