"""Seeded tables of 8 categorical and 4 numeric columns with a noisy class."""

import numpy as np
import pandas


def noisy_table(records, seed=0, wide=1):
    """`wide` multiplies the number of columns."""
    rng = np.random.RandomState(seed)
    words = np.array(["red", "green", "blue", "amber", "grey", "white"])
    codes = [rng.randint(0, 2 + column % 5, records) for column in range(8 * wide)]
    numbers = [rng.normal(50, 15, records).round(column % 3 + 1) for column in range(4 * wide)]
    signal = (codes[1] == 0) * 1.0 - (codes[3] > 2) + (numbers[0] - 50) / 15 - np.abs(numbers[1] - 50) / 15 + 0.8
    columns = {f"kind{n}": words[own] for n, own in enumerate(codes)} | {
        f"size{n}": own for n, own in enumerate(numbers)
    }
    return pandas.DataFrame(columns | {"outcome": np.where(signal + rng.normal(0, 0.8, records) > 0, "yes", "no")})
