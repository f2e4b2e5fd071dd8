"""Where jobs run: in this process, in joblib's worker processes, or on a Dask cluster.

Each kind calls `done` with a job's outcome, from any thread, and takes `capacity` jobs at once.
"""

import os
from collections.abc import Callable
from typing import Any, Protocol

import joblib
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from iresn.errors import InputError
from iresn.experiments.problem import Problem
from iresn.experiments.trial import Job, Outcome, work
from iresn.experiments.worker_start import begin
from iresn.models.checks import check_count

Done = Callable[[Outcome], None]

_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
_CONNECT_SECONDS = 10


class Workers(Protocol):
    @property
    def capacity(self) -> int: ...

    def submit(self, job: Job, done: Done) -> None: ...

    def close(self) -> None: ...


def open_workers(
    problem: Problem, jobs: int | None, scheduler: str | None, background: bool
) -> Workers:
    if scheduler is not None:
        if jobs is not None:
            raise InputError("jobs has no effect with a scheduler, whose workers run the trials.")
        return _Cluster(problem, scheduler)
    if jobs is not None and check_count("jobs", jobs, 1) == 1:
        return _Here(problem)
    return _Processes(problem, jobs or joblib.cpu_count(), background)


class _Here:
    capacity = 1

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def submit(self, job: Job, done: Done) -> None:
        done(work(self._problem, job))

    def close(self) -> None:
        pass


class _Processes:
    """A private pool for each worker.

    `joblib.Parallel` shares one pool among all threads, so stopping one comparison, or the death
    of one worker, would end every trial in it.
    """

    def __init__(self, problem: Problem, capacity: int, background: bool) -> None:
        self._problem, self.capacity, self._background = problem, capacity, background
        self._pools: list[Any] = []
        self._idle: list[Any] = []

    def submit(self, job: Job, done: Done) -> None:
        pool = self._idle.pop() if self._idle else self._start()

        def finish(future: Any) -> None:
            if not future.cancelled() and not isinstance(future.exception(), BrokenProcessPool):
                self._idle.append(pool)
            done(_outcome(future))

        pool.submit(work, self._problem, job).add_done_callback(finish)

    def close(self) -> None:
        for pool in self._pools:
            pool.shutdown(kill_workers=True)

    def _start(self) -> Any:
        arguments = (os.getpid(), self._background)
        pool = ProcessPoolExecutor(1, initializer=begin, initargs=arguments, env=_ONE_THREAD)
        self._pools.append(pool)
        return pool


class _Cluster:
    def __init__(self, problem: Problem, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("A scheduler needs Dask: pip install 'iresn[cluster]'.") from None
        connect: Any = Client
        try:
            self._client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address!r}: {error}") from None
        # Sent once, as a result that the cluster can compute again if a worker is lost.
        self._problem = self._client.submit(lambda: problem, pure=False)
        self._running: set[Any] = set()  # Dask drops a job when nothing refers to its future

    @property
    def capacity(self) -> int:
        return max(1, 2 * int(sum(self._client.nthreads().values())))

    def submit(self, job: Job, done: Done) -> None:
        def finish(future: Any) -> None:
            done(_outcome(future))
            self._running.discard(future)

        future = self._client.submit(_Call(job), self._problem, pure=False)
        self._running.add(future)
        future.add_done_callback(finish)

    def close(self) -> None:
        self._client.close()


class _Call:
    """Hides a job from Dask, which would take a dataclass apart to look for futures."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def __call__(self, problem: Problem) -> Outcome:
        return work(problem, self._job)


def _outcome(future: Any) -> Outcome:
    try:
        outcome: Outcome = future.result()
    except Exception as error:  # the worker died, or the job could not be sent
        return Outcome.of_failure(error)
    return outcome
