"""A simulated plant's record of any length, on which no default was tuned."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

TARGET = "effluent"


def simulated_plant(rows: int) -> pd.DataFrame:
    noise = np.random.default_rng(0).normal(size=(rows, 5))
    slow = lfilter([0.3], [1, -0.95], noise[:, :4], axis=0)
    minutes = pd.date_range("2022-01-01", periods=rows, freq="min", name="time")
    frame = pd.DataFrame(slow, minutes, ["flow", "pH", "oxygen", "solids"])
    frame[TARGET] = np.tanh(np.roll(slow[:, 0], 3) * slow[:, 1]) + 0.1 * noise[:, 4]
    return frame.round(4)
