"""Writes a benchmark's table: `inputs.py OUT RECORDS WIDTH` a seeded one, `inputs.py OUT FILE.arff` a real one."""

import sys
from pathlib import Path

import arff
import numpy as np
import pandas


def noisy_table(records, seed=11, wide=1):
    """8 categorical and 4 numeric columns, times `wide`, and a noisy class."""
    rng = np.random.RandomState(seed)
    words = np.array(["red", "green", "blue", "amber", "grey", "white"])
    codes = [rng.randint(0, 2 + column % 5, records) for column in range(8 * wide)]
    numbers = [rng.normal(50, 15, records).round(column % 3 + 1) for column in range(4 * wide)]
    signal = (codes[1] == 0) * 1.0 - (codes[3] > 2) + (numbers[0] - 50) / 15 - np.abs(numbers[1] - 50) / 15 + 0.8
    columns = {f"kind{n}": words[word_codes] for n, word_codes in enumerate(codes)}
    columns |= {f"size{n}": sizes for n, sizes in enumerate(numbers)}
    return pandas.DataFrame(columns | {"outcome": np.where(signal + rng.normal(0, 0.8, records) > 0, "yes", "no")})


def read_arff(path):
    loaded = arff.loads(Path(path).read_text())
    return pandas.DataFrame(loaded["data"], columns=[name for name, _ in loaded["attributes"]])


def save(table, path):
    if path.suffix == ".csv":
        table.to_csv(path, index=False)
        return
    kinds = [(name, "REAL" if column.dtype.kind == "f" else list(column.unique())) for name, column in table.items()]
    path.write_text(arff.dumps({"relation": "table", "attributes": kinds, "data": table.to_numpy().tolist()}))


if __name__ == "__main__":
    output, source, *width = sys.argv[1:]
    save(noisy_table(int(source), wide=int(*width)) if width else read_arff(source), Path(output))
