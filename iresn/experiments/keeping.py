"""Finished trials on disk, under a digest of all that their results depend on."""

import json
from contextlib import suppress
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import joblib
import numpy as np
import pooch
import scipy
import sklearn

from iresn.arrays import Floats
from iresn.errors import InputError
from iresn.experiments.problem import Problem
from iresn.storage.writing import write_atomically

_COMPUTING = ("reservoir", "readout", "analysis", "growth", "models", "datasets")


def _code_version() -> str:
    root = Path(__file__).parents[1]
    files = sorted(file for folder in _COMPUTING for file in (root / folder).rglob("*.py"))
    files += [root / "experiments" / name for name in ("trial.py", "problem.py", "entrants.py")]
    texts = [file.read_text(encoding="utf-8") for file in files]
    texts += [np.__version__, scipy.__version__, sklearn.__version__]
    return sha256("\0".join(texts).encode()).hexdigest()


CODE_VERSION = _code_version()  # read now, while the files are those that have been imported

Keep = bool | str | PathLike[str]
_OUTPUTS: WeakValueDictionary[Path, Floats] = WeakValueDictionary()


class Kept:
    """A folder with a few numbers for each trial, and none of the data.

    Only this package's estimators are kept, as a change to anyone else's code would go unseen.
    """

    def __init__(self, keep: Keep, problem: Problem) -> None:
        self._folder = None
        if keep:
            self._folder = Path(pooch.os_cache("iresn")) / "trials" if keep is True else Path(keep)
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                if keep is not True:
                    raise InputError(
                        f"Trials cannot be kept in {keep}: {error.strerror}."
                    ) from None
                self._folder = None
        task = problem.task
        arrays = (task.u_train, task.y_train, task.u_test, task.y_test)
        # A redrawn data set follows from its name, the code and the model's own seed.
        self._data = task.name if problem.redrawn else joblib.hash((arrays, task.washout), "sha1")

    def get(self, model: Any, tuned: tuple[str, ...]) -> dict[str, float] | None:
        if path := self._path(model, tuned):
            with suppress(OSError, ValueError, TypeError, AttributeError):  # absent or damaged
                values = json.loads(path.read_bytes())
                if all(name in values for name in tuned or ("test_nrmse",)):
                    return {name: float(value) for name, value in values.items()}
        return None

    def put(self, model: Any, tuned: tuple[str, ...], values: dict[str, float]) -> None:
        if path := self._path(model, tuned):
            # A full or read-only disk costs the chance to resume, not the run.
            with suppress(InputError, OSError):
                write_atomically(path, json.dumps(values).encode())

    def outputs(self, model: Any) -> Floats | None:
        """A trial's test outputs, for as long as some comparison in this process holds them."""
        path = self._path(model, ())
        return _OUTPUTS.get(path) if path else None

    def share(self, model: Any, outputs: Floats) -> None:
        if path := self._path(model, ()):
            _OUTPUTS[path] = outputs

    def _path(self, model: Any, tuned: tuple[str, ...]) -> Path | None:
        if self._folder is None or not type(model).__module__.startswith("iresn.models."):
            return None
        facts = [CODE_VERSION, self._data, type(model).__name__, model.get_params(), tuned]
        text = json.dumps(facts, sort_keys=True, default=joblib.hash)
        return self._folder / f"{sha256(text.encode()).hexdigest()[:32]}.json"
