"""Each command on a short and a long table, beside the same call in a running Python.

    python benchmarks/commands.py [ROWS ...]

The difference is what the command spends on starting and importing.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from io import StringIO

from simulated import TARGET, simulated_plant

from iresn.cli import main

COMMANDS = [
    "inspect plant.csv",
    f"fit plant.csv --target {TARGET} --horizon 0 --out sensor.iresn",
    f"fit plant.csv --target {TARGET} --horizon 24 --out ahead.iresn --report report.html",
    "predict sensor.iresn plant.csv --out estimates.csv",
    "predict sensor.iresn plant.csv --json",
    "predict ahead.iresn plant.csv --out estimates.csv",
    "forecast ahead.iresn",
    "forecast ahead.iresn plant.csv",
    f"compare plant.csv --target {TARGET} --models iresn,resn --trials 2 --fresh",
]


def as_command(arguments: list[str]) -> None:
    subprocess.run([sys.executable, "-m", "iresn", *arguments], check=True, capture_output=True)


def in_python(arguments: list[str]) -> None:
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()), suppress(SystemExit):
        main(arguments)


def report(command: str, repeats: int) -> None:
    best = []
    for run in (as_command, in_python):
        times = []
        for _ in range(repeats):
            start = time.perf_counter()
            run(command.split())
            times.append(time.perf_counter() - start)
        best.append(min(times))
    print(f"{best[0]:8.2f}{best[1]:8.2f}  {command}", flush=True)


if __name__ == "__main__":
    print(f"{'command':>8}{'Python':>8}")
    for listing in ("models", "datasets"):
        report(listing, 2)
    for rows in map(int, sys.argv[1:] or [2000, 500_000]):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            simulated_plant(rows).to_csv("plant.csv")
            print(f"{rows:,} rows")
            for command in COMMANDS:
                report(command, 2 if rows < 100_000 else 1)
