"""Ways in which the blocks of a reservoir act on each other. Each wraps the neurons' own step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from iresn.arrays import Floats, spans
from iresn.reservoir.steps import Steps, one_by_one


@dataclass(frozen=True, eq=False)
class Lateral:
    """Connections within one step: `matrix` @ z joins the drive of blocks of these `sizes`.

    z starts as the states that the blocks would take without it. If they update `in_turn`, a
    block sees the final states of those before it, as the layers of a deep ESN do.
    """

    matrix: Floats
    sizes: tuple[int, ...]
    in_turn: bool

    def wrap(self, alone: Steps) -> Steps:
        size = len(self.matrix)
        turns = spans(self.sizes if self.in_turn else (size,))
        stages = [(rows, self.matrix[rows]) for rows in turns if self.matrix[rows].any()]

        def step(new: Floats, state: Floats) -> None:
            drive = new.copy()
            alone(new[None], state)
            for rows, weights in stages:
                coupled = drive.copy()
                coupled[rows] += weights @ new[:size]
                alone(coupled[None], state)
                new[rows] = coupled[rows]

        return one_by_one(step)

    def contraction(self, own: Floats, gains: Floats) -> float:
        """The spectral radius of the matrix that bounds each block's distance after a step.

        `own` has each block's bound when alone, and `gains` each neuron's leak times its slope.
        """
        blocks, scaled = spans(self.sizes), gains[: len(self.matrix), None] * self.matrix
        cross = np.array([[np.linalg.norm(scaled[i, j], 2) for j in blocks] for i in blocks])
        final, identity = np.tril(cross) * self.in_turn, np.eye(len(blocks))
        if not (cross - final).any():  # triangular, with eigenvalues that rounding would scatter
            return float(own.max())
        bound = np.linalg.solve(identity - final, (identity + cross - final) * own[: len(blocks)])
        return float(np.abs(np.linalg.eigvals(bound)).max())


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Levels of blocks, each of which votes on the features that the one below it offers.

    Level k reads a matrix F_k from its neurons by `readouts[k]` (outputs, features, neurons). Its
    output is p_k = F_k logistic(q_k), where the votes q_k follow p_(k+1) at `rates[k]`; the top
    level has one feature and no votes. p_0 predicts the next input. Level k + 1 is driven by the
    last p_k, through `feeds[k]`. Units after the levels hold p_k and q_k of all but the top.
    """

    readouts: tuple[Floats, ...]
    feeds: tuple[Floats, ...]
    rates: tuple[float, ...]

    @cached_property
    def places(self) -> tuple[list[slice], list[slice], list[slice]]:
        """Where the state has each level's neurons, its output and its votes."""
        outputs, features, neurons = zip(*(each.shape for each in self.readouts), strict=True)
        places, count = spans((*neurons, *outputs[:-1], *features[:-1])), len(neurons)
        return places[:count], places[count : 2 * count - 1], places[2 * count - 1 :]

    def wrap(self, alone: Steps) -> Steps:
        neurons, outputs, votes = self.places

        def step(new: Floats, state: Floats) -> None:
            for level, feed in enumerate(self.feeds):
                new[neurons[level + 1]] += feed @ state[outputs[level]]
            alone(new[None], state)
            output = self.readouts[-1][:, 0] @ new[neurons[-1]]
            for level in reversed(range(len(self.feeds))):
                before = state[votes[level]]
                new[votes[level]] = before + self.rates[level] * (output - before)
                features = self.readouts[level] @ new[neurons[level]]
                output = (features * expit(new[votes[level]])).sum(axis=1)
                new[outputs[level]] = output

        return one_by_one(step)

    def contraction(self, own: Floats, gains: Floats) -> float:
        """No bound is known for the loop through the learned readouts."""
        return np.inf
