"""Writes a table: `inputs.py OUT RECORDS WIDTH MISSING` a seeded one, `inputs.py OUT FILE.arff` a real one."""

import sys
from pathlib import Path

import numpy as np
import pandas
from scipy.io import arff


def noisy_table(records, wide=1, missing=0.0, seed=11):
    """8 categorical and 4 numeric columns, times `wide`, and a noisy class."""
    rng = np.random.RandomState(seed)
    words = np.array(["red", "green", "blue", "amber", "grey", "white"])
    codes = [rng.randint(0, 2 + column % 5, records) for column in range(8 * wide)]
    numbers = [rng.normal(50, 15, records).round(column % 3 + 1) for column in range(4 * wide)]
    signal = (codes[1] == 0) * 1.0 - (codes[3] > 2) + (numbers[0] - 50) / 15 - np.abs(numbers[1] - 50) / 15 + 0.8
    columns = {f"kind{n}": words[word_codes] for n, word_codes in enumerate(codes)}
    columns |= {f"size{n}": sizes for n, sizes in enumerate(numbers)}
    outcome = np.where(signal + rng.normal(0, 0.8, records) > 0, "yes", "no")
    table = pandas.DataFrame(columns)
    return table.mask(rng.random_sample(table.shape) < missing).assign(outcome=outcome)


def read_arff(path):
    records, _ = arff.loadarff(path)
    return pandas.DataFrame(records).map(lambda value: value.decode() if isinstance(value, bytes) else value)


def save(table, path):
    if path.suffix == ".csv":
        table.to_csv(path, index=False)
        return
    lines = ["@relation table"]
    for name, column in table.items():
        kind = "real" if column.dtype.kind == "f" else "{" + ",".join(column.dropna().unique()) + "}"
        lines.append(f"@attribute {name} {kind}")
    path.write_text("\n".join([*lines, "@data", table.to_csv(index=False, header=False, na_rep="?")]))


if __name__ == "__main__":
    output, source, *shape = sys.argv[1:]
    save(noisy_table(int(source), int(shape[0]), float(shape[1])) if shape else read_arff(source), Path(output))
