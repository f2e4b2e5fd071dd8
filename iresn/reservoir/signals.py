"""The signals of a few rows, of which every column of H is a linear function.

A linear readout therefore needs no columns: its weights are folded onto the signals once.
Arrays have the shape (signals, lanes), or (steps, signals, lanes) for several steps at once.
"""

import numpy as np

from iresn.arrays import Floats, Ints, spans

ONE = -1  # the index of the signal that is always 1


class Layout:
    """Where the signals of a `FeatureMap` lie, and how its columns follow from them.

    Products take their lags from a second copy, which is `held` within `lag_limits`.
    """

    def __init__(
        self,
        origin: Floats,
        n_lags: int,
        terms: Ints,
        scale: Floats,
        lag_limits: tuple[Floats, ...] | None,
        slopes: Floats | None,
    ) -> None:
        self.origin, self.scale, self.lag_limits, self.slopes = origin, scale, lag_limits, slopes
        n, (first, second) = len(origin), terms.T
        is_square = (first == second) & (second != ONE) & (second < n)
        is_square &= 4 * np.count_nonzero(is_square) > n  # all are squared at once, or else none
        others = np.flatnonzero((second != ONE) & ~is_square)
        is_held = (terms[others] >= n) & (lag_limits is not None)
        self.factors = tuple((terms[others] + n_lags * is_held).T.copy())
        self.neurons, self.lags, self.held, self.squares, self.products, self.overshoot = spans(
            (
                *(n, n_lags, n_lags * bool(is_held.any()), n * bool(is_square.any()), len(others)),
                0 if slopes is None else slopes.shape[1],
            )
        )
        self.size = self.overshoot.stop + 1  # the last is ONE
        self.places = first + self.squares.start * is_square
        self.places[others] = self.products.start + np.arange(len(others))
        self.scaled = bool((scale != 1).any())

    def fold(self, weights: Floats) -> Floats:
        """Weights (outputs, signals) that do what `weights` (columns, outputs) do to H."""
        folded = np.zeros((weights.shape[1], self.size))
        np.add.at(folded.T, self.places, self.scale[:, None] * weights)
        if self.slopes is not None:
            folded[:, self.overshoot] = weights.T @ self.slopes
        return folded


class Signals:
    """Room for the `values` of so many steps and lanes, which is used again and again.

    Write to `lags`, and to `overshoot` if it is not None; then call `complete`.
    """

    def __init__(self, layout: Layout, *steps: int, lanes: int) -> None:
        self._layout = layout
        self.values = np.zeros((*steps, layout.size, lanes))
        self.values[..., ONE, :] = 1
        self._origin = layout.origin[:, None].repeat(lanes, axis=1)  # broadcasting is slower
        self._neurons = self.values[..., layout.neurons, :]
        self.lags = self.values[..., layout.lags, :]
        self._held, self._squares, self._products, self.overshoot = (
            self.values[..., part, :] if part.stop > part.start else None
            for part in (layout.held, layout.squares, layout.products, layout.overshoot)
        )

    def complete(self, states: Floats) -> None:
        layout, values = self._layout, self.values
        np.subtract(states, self._origin, self._neurons)
        if self._held is not None and layout.lag_limits is not None:
            lowest, highest = layout.lag_limits
            np.minimum(np.maximum(self.lags, lowest), highest, out=self._held)
        if self._squares is not None:
            np.square(self._neurons, self._squares)
        if self._products is not None:
            first, second = layout.factors
            np.multiply(values.take(first, axis=-2), values.take(second, axis=-2), self._products)

    def columns(self) -> Floats:
        """H, with its columns where `values` has the signals."""
        layout = self._layout
        columns: Floats = self.values.take(layout.places, axis=-2)
        if layout.scaled:
            columns *= layout.scale[:, None]
        if layout.slopes is not None and self.overshoot is not None and self.overshoot.any():
            columns += layout.slopes @ self.overshoot
        return columns
