"""The other Python features on short and long inputs, against ReservoirPy and rclib where they can.

    python benchmarks/features.py

A ratio is the peer's best time over ours. Beside an `ESN` the peers have its density of 0.05, and
beside an `IRESN` their own default.
"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import rclib
from reservoirpy.nodes import RLS, Reservoir, Ridge
from simulated import simulated_plant
from timing import seconds

from iresn import ESN, IRESN, ESNClassifier, OnlineIRESN, load

U, Y = map(np.ascontiguousarray, np.hsplit(simulated_plant(64_000).to_numpy(), [4]))
RIDGE, DENSITY, SEQUENCE_ROWS, SINGLE_ROWS = 1e-6, 0.05, 30, 300
Work = Callable[[], object]


def race(title: str, ours: Work, **peers: Work) -> None:
    own = seconds(ours, 2)
    ratios = "".join(f", {name} {seconds(work, 2) / own:.2f}x" for name, work in peers.items())
    print(f"{title}: {1e3 * own:.1f} ms{ratios}", flush=True)


def fixed_size(neurons: int, rows: int) -> None:
    u, y = U[:rows], Y[:rows]

    def ours():
        return ESN(neurons, ridge=RIDGE, washout=100, random_state=0).fit(u, y)

    def python():
        reservoir = Reservoir(neurons, sr=0.9, rc_connectivity=DENSITY, seed=0)
        return (reservoir >> Ridge(RIDGE)).fit(u, y, warmup=100)

    def cpp():
        model = rclib.ESN()
        model.add_reservoir(rclib.reservoirs.RandomSparse(neurons, 0.9, DENSITY, include_bias=True))
        model.set_readout(rclib.readouts.Ridge(RIDGE, include_bias=True))
        model.fit(u, y, 100)
        return model

    size = f"{neurons} neurons, {rows} rows"
    race(f"ESN fit, {size}", ours, ReservoirPy=python, rclib=cpp)
    peers = {"ReservoirPy": partial(python().run, u), "rclib": partial(cpp().predict, u)}
    race(f"ESN predict, {size}", partial(ours().predict, u), **peers)


def sequences(count: int) -> None:
    us, ys = (np.split(values[: count * SEQUENCE_ROWS], count) for values in (U, Y))

    def ours():
        fixed = {"growth": "random", "ridge": RIDGE, "patience": None}
        return IRESN(k_max=60, washout=6, random_state=0, **fixed).fit(us, ys)

    def python():
        return (Reservoir(300, sr=0.9, seed=0) >> Ridge(RIDGE)).fit(us, ys, warmup=6)

    size = f"{count} sequences of {SEQUENCE_ROWS} rows"
    race(f"fit, 300 neurons, {size}", ours, ReservoirPy=python)
    race(f"predict, {size}", partial(ours().predict, us), ReservoirPy=partial(python().run, us))
    labels = [y.mean() > 0 for y in ys]
    classifier = ESNClassifier(random_state=0)
    race(f"ESNClassifier fit, {size}", partial(classifier.fit, us, labels))
    race(f"ESNClassifier predict, {size}", partial(classifier.predict, us))


def learning() -> None:
    def row_by_row(model) -> Work:
        return lambda: [model.partial_fit(U[[row]], Y[[row]]) for row in range(SINGLE_ROWS)]

    def at_once(model) -> Work:
        return partial(model.partial_fit, U[:5000], Y[:5000])

    ours = ESN(300, readout="rls", random_state=0).fit(U[:1000], Y[:1000])
    python = Reservoir(300, sr=0.9, rc_connectivity=DENSITY, seed=0) >> RLS()
    for title, work in ((f"{SINGLE_ROWS} single rows", row_by_row), ("5000 rows", at_once)):
        race(f"RLS, 300 neurons, {title}", work(ours), ReservoirPy=work(python))
        race(f"OnlineIRESN, {title}", work(OnlineIRESN(random_state=0).fit(U[-3000:], Y[-3000:])))


def storing(neurons: int) -> None:
    model = ESN(neurons, ridge=RIDGE, random_state=0).fit(U[:1000], Y[:1000])
    with tempfile.TemporaryDirectory() as folder:
        race(f"save, {neurons} neurons", partial(model.save, path := Path(folder) / "model"))
        race(f"load, {neurons} neurons", partial(load, path))


if __name__ == "__main__":
    for size in [(100, 1000), (300, 3000), (300, 64_000), (1000, 20_000)]:
        fixed_size(*size)
    sequences(100)
    sequences(2000)
    learning()
    storing(100)
    storing(2000)
