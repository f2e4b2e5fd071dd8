"""Predicting, fitting and stepping, against ReservoirPy and rclib.

    python benchmarks/speed.py

A ratio is the peer's best time over ours. Peers run at their default density of 0.1, and with as
many non-zero weights as we have, five a neuron.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import rclib
from reservoirpy.nodes import Reservoir, Ridge
from timing import seconds

from iresn import IRESN
from iresn.datasets.systems import mackey_glass

SERIES = mackey_glass(64_001)[:, None] - 0.9
U, Y = SERIES[:-1], SERIES[1:]
RIDGE, WASHOUT, STEPS = 1e-6, 100, 2000
Work = Callable[[], object]


def ours(neurons: int, **settings: object) -> IRESN:
    given = {"growth": "random", "ridge": RIDGE, "random_state": 0} | settings
    return IRESN(k_max=neurons // 5, patience=None, washout=WASHOUT, **given)


def reservoirpy(neurons: int, density: float, rows: int = 3000):
    model = Reservoir(neurons, sr=0.9, rc_connectivity=density, seed=0) >> Ridge(RIDGE)
    return model.fit(U[:rows], Y[:rows], warmup=WASHOUT)


def cpp(neurons: int, density: float, rows: int = 3000):
    model = rclib.ESN()
    model.add_reservoir(rclib.reservoirs.RandomSparse(neurons, 0.9, density, include_bias=True))
    model.set_readout(rclib.readouts.Ridge(RIDGE, include_bias=True))
    model.fit(U[:rows], Y[:rows], WASHOUT)
    return model


def race(title: str, neurons: int, own: dict[str, Work], peers: dict[str, Callable]) -> None:
    """`peers` make their work from a density."""
    times = {name: seconds(work, 5) for name, work in own.items()}
    print(f"{title}: " + ", ".join(f"{name} {1e3 * time:.1f} ms" for name, time in times.items()))
    for label, density in [("default density", 0.1), ("equal non-zeros", 5 / neurons)]:
        for peer, make in peers.items():
            theirs = seconds(make(density), 2)
            ratios = ", ".join(f"{theirs / time:.2f}x" for time in times.values())
            print(f"  {peer}, {label}: {1e3 * theirs:.1f} ms, {ratios}")


def both_kinds(neurons: int, seeds: int = 1, **settings: object) -> dict[str, IRESN]:
    """A guided network also has squares, lags and leaks, so it has more to compute a neuron."""
    models = {"iresn": ours(neurons, **settings).fit(U[:3000], Y[:3000])}
    for seed in range(seeds):
        model = ours(neurons, growth="guided", random_state=seed, **settings)
        size = model.fit(U[:3000], Y[:3000]).n_neurons_
        models[f"guided {seed} ({size} neurons, {len(model.coef_[0])} columns)"] = model
    return models


def predicting(neurons: int, rows: int, seeds: int = 1) -> None:
    u = U[:rows]
    own = {name: partial(model.predict, u) for name, model in both_kinds(neurons, seeds).items()}
    peers = {
        "ReservoirPy": lambda density: partial(reservoirpy(neurons, density).run, u),
        "rclib": lambda density: partial(cpp(neurons, density).predict, u),
    }
    race(f"predict, {neurons} neurons, {rows} rows", neurons, own, peers)


def fitting(neurons: int, rows: int) -> None:
    own = {"iresn": lambda: ours(neurons).fit(U[:rows], Y[:rows])}
    peers = {
        "ReservoirPy": lambda density: partial(reservoirpy, neurons, density, rows),
        "rclib": lambda density: partial(cpp, neurons, density, rows),
    }
    race(f"fit at a fixed size and c, {neurons} neurons, {rows} rows", neurons, own, peers)


def streaming(neurons: int) -> None:
    def row_by_row(step: Callable, rows: np.ndarray = U[:STEPS]) -> Work:
        return lambda: [step(row) for row in rows]

    own = {name: row_by_row(model.stream().step) for name, model in both_kinds(neurons).items()}
    peers = {
        "ReservoirPy": lambda density: row_by_row(reservoirpy(neurons, density).step),
        "rclib": lambda density: row_by_row(cpp(neurons, density).predict_online, U[:STEPS, None]),
    }
    race(f"{STEPS} streamed rows, {neurons} neurons", neurons, own, peers)


def generating(neurons: int) -> None:
    def loop(model) -> None:
        output = Y[2999]
        for _ in range(STEPS):
            output = model.step(output)

    models = both_kinds(neurons, feedback=True)
    own = {name: partial(model.generate, STEPS) for name, model in models.items()}
    peers = {
        "ReservoirPy": lambda density: partial(loop, reservoirpy(neurons, density)),
        "rclib": lambda density: partial(cpp(neurons, density).predict_generative, U[:1], STEPS),
    }
    race(f"{STEPS} closed-loop steps, {neurons} neurons", neurons, own, peers)


if __name__ == "__main__":
    predicting(300, 3000, seeds=7)  # on a short series, the time depends on the slowest blocks
    predicting(300, 64_000)
    predicting(1000, 64_000)
    fitting(300, 3000)
    fitting(300, 64_000)
    streaming(300)
    generating(300)
