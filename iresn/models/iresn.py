"""The Incremental Regularized Echo State Network."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from iresn.errors import InputError
from iresn.growth.fixed import FixedGrowth
from iresn.growth.guided.source import EFFORTS, GuidedBlocks
from iresn.growth.loop import BlockSource, grow
from iresn.growth.random_blocks import random_blocks
from iresn.growth.settings import GrowthSettings, Progress
from iresn.growth.step import Record, Step
from iresn.growth.training import Training
from iresn.models.checks import check_choice, check_fitted, check_positive, check_seed, is_auto
from iresn.models.estimator import ReservoirEstimator, fit_ridge
from iresn.models.fit import Fit
from iresn.models.growth_settings import growth_settings
from iresn.models.inputs import read_first_pair
from iresn.models.showing import Showable
from iresn.models.source import Source

_MOST_AUTOMATIC_NOISE = 1e-4  # noisier data bring their own


@dataclass(frozen=True, eq=False)
class ModelStep(Showable, Step):
    """A step that knows the data it was grown on, so that `IRESN.at` can make a model of it."""

    source: Source = field(repr=False)


class IRESN(ReservoirEstimator):
    """An echo state network that grows by small blocks and chooses its own size and c.

    Each block is built with singular values below 1, so the whole reservoir has the echo state
    property without rescaling (Wang, Su, Qiao and Zhao, 2022).

    Parameters
    ----------
    subreservoir_size : int or sequence of int
        Neurons in a block; a sequence gives each block its own size, the paper's N_k.
    k_max : int
        The most steps. Each adds a block or, in guided growth, as many lags or products instead.
    singular_values : "auto", float or (low, high)
        The range from which each block's singular values are drawn, within (0, 1).
    input_scale, bias : "auto" or float
        Input weights, which act on standardised inputs, and biases are uniform within ± this.
    leak : "auto" or float
        The share of a neuron's state that each step renews, in (0, 1].
    activation : "tanh", "logistic" or "linear"
    ridge : "auto", float or sequence of float
        One value of c, or a grid. The default grid has the powers of ten from 1e-12 to 1e4, and
        extends downward while the error is still falling there.
    criterion : "blocked" or "loo"
        What chooses c and the size: five contiguous folds, or the paper's leave-one-out error,
        which is too hopeful where neighbouring rows are alike.
    penalize : "reservoir" or "all"
        Whether the constant and the direct inputs go free, or are penalised as in the paper.
    growth : "guided" or "random"
        Guided growth tries many blocks, lags and products of lags, and adds what helps most; it
        searches every setting that is "auto". Random growth, the paper's, draws blocks blindly.
    effort : "quick", "normal" or "thorough"
        How many candidates guided growth tries.
    patience : int or None
        Stop after this many blocks without gain, and keep the best size. None grows and keeps
        all `k_max` blocks.
    tolerance : float or None
        Also stop, and keep that size, once the residual E falls below this.
    feedback : bool, or a list of column numbers or names
        The input column that each target feeds in closed loop; True for all of them, in order. It
        allows `generate`, and lets the multi-step error choose.
    state_noise : float
        In training, uniform noise within ± this inside each neuron.
    feedback_noise : "auto" or float
        The same on the standardised inputs that are fed back. "auto" is the one-step NRMSE of a
        trial growth, up to 1e-4, which teaches the loop to absorb errors of its own size.
    washout : "auto" or int
        Rows left out of the fit at the start of each sequence.
    fold_gap : int
        Rows left out beside each held-out fold. Set it to the horizon of a forecast.
    random_state : int, numpy.random.Generator or None

    Examples
    --------
    >>> import numpy as np
    >>> wave = np.sin(np.arange(301) / 5)
    >>> model = IRESN(random_state=0).fit(wave[:200], wave[1:201])
    >>> bool(np.abs(model.predict(wave[200:300]) - wave[201:]).max() < 1e-3)
    True
    """

    _pending: ModelStep | None = None
    _unmeasured: FixedGrowth | None = None

    def __init__(
        self,
        subreservoir_size: int | Sequence[int] = 5,
        k_max: int = 42,
        *,
        singular_values: str | float | tuple[float, float] = "auto",
        input_scale: str | float = "auto",
        bias: str | float = "auto",
        leak: str | float = "auto",
        activation: str = "tanh",
        ridge: Any = "auto",
        criterion: str = "blocked",
        penalize: str = "reservoir",
        growth: str = "guided",
        effort: str = "normal",
        patience: int | None = 10,
        tolerance: float | None = None,
        feedback: Any = False,
        state_noise: float = 0.0,
        feedback_noise: str | float = "auto",
        washout: str | int = "auto",
        fold_gap: int = 0,
        random_state: Any = None,
    ) -> None:
        self.subreservoir_size = subreservoir_size
        self.k_max = k_max
        self.singular_values = singular_values
        self.input_scale = input_scale
        self.bias = bias
        self.leak = leak
        self.activation = activation
        self.ridge = ridge
        self.criterion = criterion
        self.penalize = penalize
        self.growth = growth
        self.effort = effort
        self.patience = patience
        self.tolerance = tolerance
        self.feedback = feedback
        self.state_noise = state_noise
        self.feedback_noise = feedback_noise
        self.washout = washout
        self.fold_gap = fold_gap
        self.random_state = random_state

    @classmethod
    def paper(cls, **overrides: Any) -> Self:
        """The paper's method: random blocks, leave-one-out, and every weight penalised."""
        paper: dict[str, Any] = {"growth": "random", "criterion": "loo", "penalize": "all"}
        return cls(**paper | overrides)

    def fit(self, u: Any, y: Any) -> Self:
        """Grow on inputs `u` and targets `y`: arrays, Series, DataFrames or lists of sequences."""
        settings, blocks, source = self._prepare(u, y, None)
        training = source.training
        if settings.fixed and not (training.loop or training.state_noise):
            fixed = FixedGrowth.draw(training, settings, check_seed(self.random_state))
            (ridge,) = settings.ridge_grid or ()
            network = fit_ridge(training, fixed.features, ridge, fixed.penalized)
            self._adopt(network, ridge, fixed.penalized, source)
            self._pending, self._unmeasured = None, fixed
            self.__dict__.pop("history_", None)
        else:
            for _ in self._follow(grow(training, settings, blocks), source):
                pass
        return self

    def grow(self, u: Any, y: Any, progress: Progress | None = None) -> Iterator[ModelStep]:
        """`fit`, as a stream of steps from k = 0. The model is usable after any of them.

        `progress` is called with a short message while guided growth tries candidates.
        """
        settings, blocks, source = self._prepare(u, y, progress)
        return self._follow(grow(source.training, settings, blocks), source)

    def at(self, step: ModelStep, ridge: float | None = None) -> Self:
        """A fitted copy with the size of `step`, at its c or at another, without growing again.

        Where `step.sampled`, the weights come from the sample; `refit` then uses every row.
        """
        model = copy(self)
        model.history_ = getattr(self, "history_", [])[: step.k + 1]
        chosen = step.ridge if ridge is None else check_positive("ridge", ridge)
        model._settle(step, chosen, every_row=False)
        return model

    def so_far(self) -> Self:
        """During `grow`: `at` the step that would be kept if growth ended now."""
        return self.at(self._pending) if self._pending else self

    @property
    def fit_(self) -> Fit:
        self._settle_pending()
        return super().fit_

    @cached_property
    def history_(self) -> list[Record]:
        """Each step's facts. Where `fit` had nothing to choose, they are measured on first use."""
        history = check_fitted(self, self._unmeasured).history()
        self._unmeasured = None
        return history

    def __getstate__(self) -> dict[str, Any]:
        """With the history in place of the training rows that it is measured on."""
        history = {"history_": self.history_} if self._unmeasured else {}
        return dict(super().__getstate__()) | history

    def _prepare(
        self, u: Any, y: Any, progress: Progress | None
    ) -> tuple[GrowthSettings, BlockSource, Source]:
        settings = self._growth_settings()
        blocks = self._block_source(settings, progress)
        inputs, targets = read_first_pair(u, y)
        given = vars(self) | ({"feedback_noise": 0} if is_auto(self.feedback_noise) else {})
        source = Source.of(given, inputs.copy(), targets)
        if source.training.loop and is_auto(self.feedback_noise):
            level = min(_MOST_AUTOMATIC_NOISE, self._trial_error(source.training, progress))
            source = Source.of(given | {"feedback_noise": level}, source.inputs, targets)
        return settings, blocks, source

    def _growth_settings(self) -> GrowthSettings:
        return growth_settings(self.get_params())

    def _block_source(self, settings: GrowthSettings, progress: Progress | None) -> BlockSource:
        rng = check_seed(self.random_state)
        effort = EFFORTS[check_choice("effort", self.effort, EFFORTS)]
        if check_choice("growth", self.growth, ("guided", "random")) == "guided":
            return GuidedBlocks(settings, effort, rng, progress)
        if self.effort != "normal":
            raise InputError("effort has no effect on random growth; leave it at 'normal'.")
        return partial(random_blocks, settings=settings, rng=rng)

    def _trial_error(self, training: Training, progress: Progress | None) -> float:
        """The one-step NRMSE that growth reaches without feedback."""
        settings, error = self._growth_settings(), np.inf
        blocks = self._block_source(settings, progress)
        for step in grow(replace(training, loop=None), settings, blocks):
            error = min(error, step.nrmse(step.error))
        return error

    def _follow(self, steps: Iterator[Step], source: Source) -> Iterator[ModelStep]:
        self.history_, self._unmeasured = [], None
        for plain in steps:
            step = ModelStep(**vars(plain.record()), workspace=plain.workspace, source=source)
            self.history_.append(step.record())
            if self.patience is None or step.best_k == step.k:
                self._pending = step
            yield step
        self._settle_pending()

    def _settle_pending(self) -> None:
        """Turn the step to keep into a network, which also lets go of the workspace."""
        if self._pending is not None:
            self._settle(self._pending, self._pending.ridge, every_row=True)

    def _settle(self, step: ModelStep, ridge: float, every_row: bool) -> None:
        source = step.source
        network = (
            fit_ridge(source.training, step.features, ridge, step.penalized)
            if step.sampled and every_row
            else step.network(ridge)
        )
        self._adopt(network, ridge, step.penalized, source, quickly=step.sampled and not every_row)
        self._pending = None
