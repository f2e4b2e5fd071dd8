"""Kinds of neuron: an activation function and a step rule."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import expit

from iresn.arrays import Floats
from iresn.reservoir import steps

_WAVELET_SHARE = 0.3


@dataclass(frozen=True)
class Activation:
    """`apply(values, out)` writes f(values) to `out`; `slope` is the largest value of |f'|.

    `derivative(values)` gives f'(values). The values are pre-activations, of shape (..., neurons).
    Where the neurons differ, `slopes(count)` gives each one's own slope. For `noisy` neurons f is
    the mean response to one signal, and runs from two states never become equal.
    """

    apply: steps.Apply
    derivative: Callable[[Floats], Floats]
    slope: float
    rule: Callable[[steps.Wired, steps.Apply], steps.Steps] = steps.plain
    slopes: Callable[[int], Floats] | None = None
    noisy: bool = False


@cache
def _dilations(count: int) -> Floats:
    """d = j / M for the first M of `count` neurons, which are the wavelets."""
    wavelets = round(_WAVELET_SHARE * count)
    return np.arange(1.0, wavelets + 1) / max(wavelets, 1)


def _wavelet_arguments(values: Floats) -> tuple[Floats, Floats]:
    dilation = _dilations(values.shape[-1])
    return dilation, 2**dilation * values[..., : len(dilation)] - (dilation - 0.5)


def _wavelet(values: Floats, out: Floats) -> None:
    """2^(d/2) psi(2^d z - d + 1/2) with psi(z) = z exp(-z^2/2); the other neurons are tanh."""
    dilation, z = _wavelet_arguments(values)
    np.tanh(values, out)
    out[..., : len(dilation)] = 2 ** (dilation / 2) * z * np.exp(-(z**2) / 2)


def _wavelet_derivative(values: Floats) -> Floats:
    dilation, z = _wavelet_arguments(values)
    slopes = _tanh_derivative(values)
    slopes[..., : len(dilation)] = 2 ** (1.5 * dilation) * (1 - z**2) * np.exp(-(z**2) / 2)
    return slopes


def _wavelet_slopes(count: int) -> Floats:
    dilation = _dilations(count)
    return np.append(2 ** (1.5 * dilation), np.ones(count - len(dilation)))


def _tanh_derivative(values: Floats) -> Floats:
    return np.asarray(1 - np.tanh(values) ** 2)


# Functions of one number, which any block may have.
ACTIVATIONS = {
    "tanh": Activation(np.tanh, _tanh_derivative, 1.0),
    "logistic": Activation(expit, lambda z: expit(z) * expit(-z), 0.25),
    "linear": Activation(np.positive, np.ones_like, 1.0),
}

# With the kinds that need a whole reservoir to themselves.
NEURONS = ACTIVATIONS | {
    "time-warping": replace(ACTIVATIONS["tanh"], rule=steps.time_warping),
    "wavelet": Activation(
        _wavelet, _wavelet_derivative, 2**1.5, steps.each_its_own, _wavelet_slopes
    ),
    "bitstream": Activation(
        lambda z, out: np.clip(z / 2, -0.5, 0.5, out=out),
        lambda z: np.where(np.abs(z) < 1, 0.5, 0.0),
        1.0,  # reached where the other two streams are at opposite ends
        steps.bitstream,
        noisy=True,
    ),
}
