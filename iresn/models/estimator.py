"""What every fitted network can do, however it was trained."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_is_fitted

from iresn.arrays import Floats, Mask
from iresn.errors import InputError
from iresn.growth.training import Training
from iresn.models.checks import check_choice, check_fitted
from iresn.models.fit import Fit, Opening, run_training_rows
from iresn.models.inputs import Sequences, read_inputs, read_pair
from iresn.models.saving import Saveable
from iresn.models.source import Source
from iresn.models.stream import FreeRun, Stream
from iresn.readout.network import Network
from iresn.readout.threads import one_blas_thread
from iresn.reservoir.features import FeatureMap, State
from iresn.reservoir.reservoir import Reservoir


class ReservoirEstimator(Saveable, MultiOutputMixin, RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn regressor on series. A subclass trains a network and calls `_adopt`."""

    _fit: Fit | None = None
    _fitted_values: Floats | list[Floats] | None = None

    def predict(self, u: Any, start: str = "auto") -> Any:
        """The outputs for `u`, a row for each row, or a list for a list. The model is unchanged.

        After a fit on one sequence the reservoir continues from where training ended, unless `u`
        begins with the training rows. Those, lists, and models fitted on lists start from zero.
        `start="zero"` or `"end"` overrides this.
        """
        inputs = self._read(u)
        return self.fit_.shape_outputs(self._outputs(inputs, start), inputs.listed)

    def score(self, u: Any, y: Any, sample_weight: Any = None) -> float:
        """R² of `predict(u)`, without missing targets and the washout of a start from zero."""
        inputs, targets = self._read_pair(u, y)
        wanted = np.concatenate(targets.arrays)
        outputs = np.concatenate(self._outputs(inputs, "auto"))
        washout = self.washout_ if self._start_state("auto", inputs) is None else 0
        position = np.concatenate([np.arange(len(sequence)) for sequence in inputs.arrays])
        first = washout if washout < position.max() else 0
        rows = ~np.isnan(wanted).any(axis=1) & (position >= first)
        if not rows.any():
            raise InputError("y has no measured target to score against.")
        weights = None
        if sample_weight is not None:
            weights = np.hstack(sample_weight) if inputs.listed else np.asarray(sample_weight)
            if weights.shape != rows.shape:
                raise InputError(
                    f"sample_weight has shape {weights.shape}, but y has {len(rows)} rows."
                )
            weights = weights[rows]
        return float(r2_score(wanted[rows], outputs[rows], sample_weight=weights))

    def stream(self, start: str = "auto") -> Stream:
        """An object that keeps its state between calls. It starts where training ended."""
        return Stream(self.fit_, self._start_state(start, None))

    def generate(self, n: int, u: Any = None) -> Floats:
        """The `n` targets after training, each fed back in turn. The model is unchanged.

        It needs `feedback`, and `u` for any other inputs. A run that leaves the training range
        gives a `RangeWarning`, and one that blows up is held at a finite value.
        """
        return self.free_run(n, u).flagged()

    def free_run(self, n: int, u: Any = None) -> FreeRun:
        """`generate`, with its flag as a field in place of a warning."""
        return self.stream().free_run(n, u)

    def features(self, u: Any) -> Any:
        """The matrix H from a zero state: 1, the scaled inputs, then what training added."""
        inputs = self._read(u)
        matrices = [self.fit_.network.columns(sequence) for sequence in inputs.arrays]
        return matrices if inputs.listed else matrices[0]

    def refit(self, u: Any, y: Any) -> Self:
        """Train the output weights anew on these rows, keeping the scaling, reservoir and c."""
        fit = self.fit_
        inputs, targets = self._read_pair(u, y)
        kept = {"washout": fit.washout, "feedback_noise": fit.loop.noise if fit.loop else 0}
        named = replace(inputs, names=fit.input_names)
        source = Source.of(vars(self) | kept, named, targets, fit.network.scaling)
        self._adopt(self._retrain(source.training), fit.ridge, fit.penalized, source)
        return self

    @property
    def fit_(self) -> Fit:
        return check_fitted(self, self._fit)

    @property
    def fitted_values_(self) -> Floats | list[Floats]:
        """The outputs on the training inputs, the washout rows included."""
        check_is_fitted(self)
        if self._fitted_values is None:
            raise AttributeError("This model keeps no fitted values; predict its training inputs.")
        return self._fitted_values

    @property
    def reservoir_(self) -> Reservoir:
        return self.fit_.network.features.reservoir

    @property
    def n_neurons_(self) -> int:
        return self.reservoir_.n_neurons

    @property
    def ridge_(self) -> float:
        return self.fit_.ridge

    @property
    def washout_(self) -> int:
        return self.fit_.washout

    @property
    def penalized_(self) -> Mask:
        """Which columns of H the penalty covers."""
        return self.fit_.penalized

    @property
    def coef_(self) -> Floats:
        """The output weights on the columns of H, a row for each of several targets."""
        weights = self.fit_.network.weights.T
        return weights[0] if self.fit_.flat_target else weights

    @property
    def n_features_in_(self) -> int:
        return self.fit_.n_inputs

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        if self.fit_.input_names is None:
            raise AttributeError("This model was fitted on inputs without column names.")
        return np.array(self.fit_.input_names, dtype=object)

    @property
    def feature_names_out_(self) -> list[str]:
        fit = self.fit_
        names: Sequence[str] = fit.input_names or [f"u{i}" for i in range(fit.n_inputs)]
        return fit.network.features.names(names)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "fit_")

    def _adopt(
        self, network: Network, ridge: float, penalized: Mask, source: Source, quickly: bool = False
    ) -> None:
        inputs, targets, loop = source.inputs, source.targets, source.training.loop
        with one_blas_thread():
            outputs, end_state = run_training_rows(network, inputs, quickly)
        self._fit = fit = Fit(
            network,
            ridge,
            penalized,
            source.training.washout,
            inputs.names,
            targets.flat,
            end_state,
            None if inputs.listed else Opening.of(inputs.arrays[0]),
            loop and loop.ending(loop.last, outputs[-1][-1]),
            targets.names if targets.n_columns > 1 else None,
        )
        self._fitted_values = None if quickly else fit.shape_outputs(outputs, inputs.listed)

    def _retrain(self, training: Training) -> Network:
        fit = self.fit_
        return fit_ridge(training, fit.network.features, fit.ridge, fit.penalized)

    def _read(self, u: Any) -> Sequences:
        inputs = read_inputs(u, self.fit_.input_names)
        inputs.require_columns(self.fit_.n_inputs)
        return inputs

    def _read_pair(self, u: Any, y: Any) -> tuple[Sequences, Sequences]:
        inputs, targets = read_pair(u, y, self.fit_.input_names, self.fit_.target_names)
        inputs.require_columns(self.fit_.n_inputs)
        targets.require_columns(self.fit_.network.weights.shape[1], "y")
        return inputs, targets

    def _outputs(self, inputs: Sequences, start: str) -> list[Floats]:
        state = self._start_state(start, inputs)
        with one_blas_thread():
            return self.fit_.network.run_each(inputs.arrays, state)

    def _start_state(self, start: str, inputs: Sequences | None) -> State | None:
        """The state to run from, where None is the zero state."""
        check_choice("start", start, ("auto", "zero", "end"))
        fit = self.fit_
        if fit.opening is None:
            if start == "end":
                raise InputError("start='end' needs a model that was fitted on one sequence.")
            return None
        restarts = inputs is not None and (inputs.listed or fit.opening.begins(inputs.arrays[0]))
        return None if start == "zero" or (start == "auto" and restarts) else fit.end_state


def fit_ridge(training: Training, features: FeatureMap, ridge: float, penalized: Mask) -> Network:
    """The ridge readout on every training row; at c = 0, the pseudo-inverse."""
    with one_blas_thread():
        factor = training.factor(features)
        # A column that was sound without a penalty on other rows may be dependent on these.
        covered = penalized | factor.dependent()
        weights = factor.penalize(ridge, covered).weights() if ridge else factor.minimum_norm()
    return Network(training.scaling, features, weights * training.target_units)
