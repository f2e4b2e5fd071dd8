"""Changes that reach a widget between two of React's tasks, as they do in a busy browser."""

# React's scheduler posts each task through a MessagePort, and ends it when 5 ms have passed.
SWITCH_WHEN_DRAWN = """async ([label, anew]) => {
    const model = Bokeh.documents.flatMap(each => [...each.all_models])
        .find(each => each.data?.label == label)
    const view = Bokeh.index.find_one(model), before = model.data.disabled
    const drawn = () => view.shadow_el.querySelector("button")
    const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds))
    const until = async (done, meanwhile) => {
        for (let tries = 0; tries < 500 && !done(); tries++) {
            meanwhile?.()
            await pause(20)
        }
        return done()
    }
    const post = MessagePort.prototype.postMessage, held = []
    const run = () => held.splice(0).forEach(task => task())
    let clock = performance.now()
    performance.now = () => clock += 3
    MessagePort.prototype.postMessage = function (...message) {
        held.push(() => post.apply(this, message))
    }

    const old = drawn()
    anew ? view.render() : model.data.disabled = !before
    const redrawn = () => anew ? !!drawn() && drawn() != old : drawn().disabled != before
    const began = await until(redrawn, run)
    const wanted = model.data.disabled = !model.data.disabled

    delete performance.now
    MessagePort.prototype.postMessage = post
    run()
    await pause(200)
    const shown = await until(() => drawn().disabled == wanted)
    return {began, shown, kept: model.data.disabled == wanted}
}"""


def expect_widgets_in_step(page):
    """On the Grow page, a change right after a drawing is neither missed nor overwritten."""
    for anew in (True, False):
        # It has no tooltip, which would make React draw again at once.
        found = page.evaluate(SWITCH_WHEN_DRAWN, ["Score and download", anew])
        assert all(found.values()), (anew, found)
