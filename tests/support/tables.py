"""Tables for the tests: seeded random ones, and the way to small fixed ones."""

import csv
import random
from pathlib import Path

import numpy as np
import pandas
import pytest

CASES = Path(__file__).parents[1] / "cases"
REAL = Path(__file__).parents[3] / "shared" / "data" / "real"
needs_real_files = pytest.mark.usefixtures("real_files")

AWKWARD = [
    ["<=30", "31...40", ">40", "> 3X", "<>", "="],
    ["High", "Highest", "Hi", "No", "None"],
    ["True", "False"],
    ["TRUE", "false", "maybe", "WAHR"],
    ["10-14", "1-2", "3/4", "12:30", "2020-01-05"],
    ["A*", "A?", "AB", "~", "*", "A~*"],
    ["=1+1", "+x", "-y", "@z", "#N/B", "⚠ 1"],
    ["青绿", "乌黑", "Größe", "да", "نعم", "🙂"],
    ["007", "7", "1e3", "x", "50%", "0.5"],
    ["AA", "Aa", "aa"],
    ["may", "Sep", "September", "inf", "nan"],
    ['say "hi"', "it's", "a,b", "a;b", "<b>&amp;"],
    ["[a]", "a", "[missing]", "(5)", "a.b", "a+b", "a|b"],
    ["long " * 70 + "one", "long " * 70 + "two", "short"],
    ["red", "green", "blue", "?"],
    ["a.b", "axb", "a(b", "a\\b", "a$", "a^b"],
]
HEADINGS = [
    "Age",
    "Student?",
    "=SUM(A1)",
    "a*",
    "2020",
    "色泽",
    'Say "x"',
    "ID",
    "Level 1'!A1",
    "#N/A",
    "TRUE",
    "⚠x<y&z",
]


def write_csv(path, rows, **dialect):
    with Path(path).open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, **dialect).writerows(rows)
    return path


def random_rows(seed, records=24, labelled=3, numeric=0, classes=2, missing=0.0, awkward=True):
    """A header and records whose target follows the first attributes, with noise. No classes means a numeric target."""
    rng = random.Random(seed)
    columns = []
    for _ in range(labelled):
        pool = rng.choice(AWKWARD) if awkward else list("abcde")
        values = rng.sample(pool, rng.randint(2, min(4, len(pool))))
        columns.append([rng.choice(values) for _ in range(records)])
    for _ in range(numeric):
        scale, offset = rng.choice(
            [(1, 0), (0.1, 0), (2.5, -10), (1e-5, 0), (1, 1e9), (0.37, 3)] if awkward else [(0.5, 0)]
        )
        spread = rng.choice([4, 9, 40])
        columns.append([float(f"{offset + scale * rng.randint(0, spread):.12g}") for _ in range(records)])
    rng.shuffle(columns)
    ranks = [
        {value: rank / len(distinct) for rank, value in enumerate(sorted(distinct))} for distinct in map(set, columns)
    ]
    signal = [
        sum(rank[column[row]] for rank, column in zip(ranks[:2], columns)) + rng.gauss(0, 0.3) for row in range(records)
    ]
    if classes:
        pools = [pool for pool in AWKWARD if len(pool) > classes and "?" not in pool] + [list("01234")]
        names = rng.sample(rng.choice(pools), classes) if awkward else [f"c{code}" for code in range(classes)]
        places = {value: place for place, value in enumerate(sorted(signal))}
        target = [names[places[value] * classes // records] for value in signal]
    else:
        scale, offset = rng.choice([(1, 0), (1e4, 0), (1e-4, 0), (1, 1e9)] if awkward else [(1, 0)])
        target = [float(f"{offset + scale * round(value, 2):.13g}") for value in signal]
    columns = [["" if rng.random() < missing else value for value in column] for column in columns]
    header = rng.sample(HEADINGS, len(columns) + 1) if awkward else [*(f"x{n}" for n in range(len(columns))), "y"]
    return [header, *map(list, zip(*columns, target))]


def random_frame(seed, records=120, classes=2, labelled=2, numeric=2, missing=0.0):
    header, *rows = random_rows(seed, records, labelled, numeric, classes, missing, awkward=False)
    return pandas.DataFrame([[np.nan if value == "" else value for value in row] for row in rows], columns=header)


def random_case(seed, folder):
    """A table and options that between them reach every kind of sheet."""
    rng = random.Random(f"case {seed}")
    algorithm = rng.choice(["id3", "id3", "c45", "j48", "j48", "cart", "cart", "cart"])
    classes = rng.choice([0, 0, 2, 3] if algorithm == "cart" else [2, 2, 3, 4])
    labelled = rng.randint(0, 3)
    numeric = rng.randint(0 if labelled else 1, 2)
    rows = random_rows(seed, rng.choice([14, 24, 45, 70]), labelled, numeric, classes, rng.choice([0, 0, 0.12]))
    attributes = {name: values for name, *values in list(zip(*rows))[:-1]}
    numbers = [name for name, values in attributes.items() if any(isinstance(value, float) for value in values)]
    labels = [name for name in attributes if name not in numbers]
    categorical = [*labels, rows[0][-1]] if classes else labels
    options = {"algorithm": algorithm, "counts": rng.choice(["countifs", "dcount"]), "header": True}
    options |= {"target": rows[0][-1], "use": list(attributes), "categorical": categorical, "seed": seed}
    maybe = {
        "max_depth": [1, 2, 3],
        "min_split": [5],
        "min_leaf": [2, 3],
        "min_gain": [0.05],
        "test": [0.3],
        "folds": [3],
        "levels": [1, 2],
        "missing": ["fill", "drop"],
        "prune": ["validation", "cost", "pessimistic"] if classes else ["validation", "cost"],
    }
    if classes:
        maybe |= {"min_purity": [0.8], "simplify": ["within", "whole"]}
    if classes and algorithm != "j48":
        maybe["criterion"] = ["entropy", "gain-ratio", "gini", "error", "error"]
    if algorithm != "j48":
        maybe["thresholds"] = ["mean", "median", "mode"]
    if numbers:
        middle = sorted(value for value in attributes[numbers[0]] if value != "")
        maybe["bins"] = [{numbers[-1]: spec} for spec in ("25%,75%", "3 widths", "1,3:<1,mid,3+")]
        maybe["valid"] = [{numbers[0]: f"..{middle[-3]!r}"}]
        maybe["fill"] = ["mean", "mode", "median"]
    if labels:
        maybe["fill_by"] = labels[:1]
    often = ("criterion", "thresholds", "prune", "test")
    options |= {
        name: rng.choice(values) for name, values in maybe.items() if rng.random() < (0.4 if name in often else 0.13)
    }
    if classes and rng.random() < 0.4:
        options["payoff"] = rng.choice(["TP=9,FP=-4", "TP=1.5,FP=-0.25,FN=-3,TN=1"])
    return write_csv(Path(folder, f"case{seed}.csv"), rows), options


WHOLE = (1, 1, 2, 3, 7)


def with_weights(rows, seed, weights=WHOLE):
    rng = random.Random(f"weights {seed}")
    return [["Weight", *rows[0]], *([rng.choice(weights), *row] for row in rows[1:])]


def textbook_case(seed, folder):
    """Like `random_case`, for what particular books and tools do: weights, shared records, more ways to prune."""
    rng = random.Random(f"textbook {seed}")
    algorithm = rng.choice(["id3", "c45", "j48", "j48", "cart", "cart", "rpart"])
    two_way = algorithm in ("cart", "rpart")
    classes = rng.choice([0, 2, 3] if two_way else [2, 2, 3])
    labelled = rng.randint(0, 2)
    numeric = rng.randint(0 if labelled else 1, 2)
    awkward = bool(classes) and seed % 3 == 0
    missing = rng.choice([0, 0.1] if two_way else [0, 0.1, 0.25])
    rows = random_rows(seed, rng.choice([14, 24, 45, 60]), labelled, numeric, classes, missing, awkward)
    attributes = {name: values for name, *values in list(zip(*rows))[:-1]}
    numbers = [name for name, values in attributes.items() if any(isinstance(value, float) for value in values)]
    labels = [name for name in attributes if name not in numbers]
    options = {"algorithm": algorithm, "counts": rng.choice(["countifs", "dcount"]), "header": True, "seed": seed}
    options |= {"use": list(attributes), "categorical": [*labels, rows[0][-1]] if classes else labels}
    options["target"] = rows[0][-1]
    weights = rng.choice([WHOLE, (0.25, 0.5, 1, 1.7, 4)])
    if rng.random() < 0.55:
        rows = with_weights(rows, seed, weights)
        options["weight"] = "Weight"
    if algorithm == "id3":
        options["missing"] = "share"
    if algorithm == "rpart":
        options |= {"min_split": rng.choice([4, 8]), "cp": rng.choice([0.001, 0.01, 0.05])}
    if algorithm == "cart" and classes and rng.random() < 0.4:
        options["criterion"] = "goodness"
    pruning = rng.choice([{}, {}, {"leaves": 3}, *({"prune": way} for way in ("cv", "early", "validation", "cost"))])
    maybe = {"test": [0.3], "folds": [3], "levels": [1, 2], "max_depth": [2, 3], "min_leaf": [2]}
    if classes:
        maybe |= {"simplify": ["within", "whole"], "min_purity": [0.8]}
    if algorithm in ("id3", "c45", "cart"):
        maybe["thresholds"] = ["mean", "median", "mode"]
    if numbers:
        known = sorted(value for value in attributes[numbers[0]] if value != "")
        maybe["split"] = [{"1": f"{numbers[0]}<={known[len(known) // 3]!r}"}]
        maybe["bins"] = [{numbers[-1]: "25%,75%" if weights is WHOLE else "3 widths"}] if len(numbers) > 1 else [None]
    options |= pruning | {name: rng.choice(values) for name, values in maybe.items() if rng.random() < 0.2}
    if options.get("prune") == "cv" or "folds" in options:
        options.pop("split", None)  # a fold may have no records on one side of it
    return write_csv(Path(folder, f"textbook{seed}.csv"), rows), options
