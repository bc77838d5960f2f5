"""The same trees and CP tables as R's rpart."""

import io
import random
import subprocess

import pandas
import pytest
from pytest import approx
from support.needs import lacking, need
from support.shapes import leaves, nodes, root, rows
from support.tables import random_rows, write_csv

import xltree
from xltree.planner.sampling import folds

# For each file and its cp: a line a node, with its depth, attribute, records and prediction; then a line a subtree.
SCRIPT = """
library(rpart)
given <- matrix(commandArgs(TRUE), nrow = 2)
for (k in seq_len(ncol(given))) {
  fit <- rpart(y ~ ., read.csv(given[1, k], stringsAsFactors = TRUE), cp = as.numeric(given[2, k]), xval = 0)
  frame <- fit$frame
  classes <- attr(fit, "ylevels")
  outcome <- if (is.null(classes)) sprintf("%.9f", frame$yval) else classes[frame$yval]
  cat(paste(k, "node", floor(log2(as.numeric(rownames(frame)))), frame$var, frame$n, outcome, sep = ","), sep = "\n")
  cat(paste(k, "cp", fit$cptable[, 2], fit$cptable[, 1], fit$cptable[, 3], "", sep = ","), sep = "\n")
}
"""
SEEDS = range(30)


def r(script, *arguments):
    done = subprocess.run([need("Rscript"), "-e", script, *map(str, arguments)], capture_output=True, text=True)
    if "no package called" in done.stderr:
        lacking("Debian's r-cran-rpart package is not installed")
    assert not done.returncode, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def grown_by_r(tmp_path_factory):
    folder, cases = tmp_path_factory.mktemp("r"), []
    for seed in SEEDS:
        rng = random.Random(seed)
        shape = rng.choice([60, 200, 700]), rng.randint(0, 3), rng.randint(1, 3), [0, 2, 3][seed % 3]
        cases.append(
            (write_csv(folder / f"{seed}.csv", random_rows(seed, *shape, awkward=False)), rng.choice([0.01, 0.003]))
        )
    script = folder / "grow.R"
    script.write_text(SCRIPT)
    printed = r(f"source('{script.as_posix()}')", *(value for case in cases for value in case))
    lines = pandas.read_csv(io.StringIO(printed), header=None, dtype=str)
    return [(*case, lines[lines[0] == str(number)]) for number, case in enumerate(cases, 1)]


def cp_table(path):
    """Splits, CP and relative error."""
    sheet = rows(path, "Pruning")
    top = next(number for number, row in enumerate(sheet) if "CP" in row)
    columns = [sheet[top].index(heading) for heading in ("Splits", "CP", "Relative error")]
    table = []
    for row in sheet[top + 1 :]:
        if len(row) <= max(columns) or not isinstance(row[columns[0]], int | float):
            break
        table.append([row[column] for column in columns])
    return sorted(table)


@pytest.mark.parametrize("seed", SEEDS)
def test_node_for_node(seed, grown_by_r, tmp_path):
    path, cp, lines = grown_by_r[seed]
    built = xltree.build(path, tmp_path / "tree.xlsx", algorithm="rpart", cp=cp, levels=0)
    ours = [
        (
            str(node["id"].count(".")),
            node["attribute"] if node["children"] else "<leaf>",
            str(node["records"]),
            node["prediction"] if "counts" in node else f"{node['prediction']:.9f}",
        )
        for node in nodes(built.to_dict()["tree"])
    ]
    assert sorted(ours) == sorted(map(tuple, lines[lines[1] == "node"].iloc[:, 2:].to_numpy()))
    expected = lines[lines[1] == "cp"].iloc[:, 2:5].astype(float).to_numpy().tolist()
    assert cp_table(built.path) == [approx(line, abs=1e-6) for line in expected]


def test_kyphosis(tmp_path):
    path = tmp_path / "kyphosis.csv"
    path.write_text(r("write.csv(rpart::kyphosis, row.names = FALSE)"))
    built = xltree.build(path, tmp_path / "k.xlsx", algorithm="rpart", target="Kyphosis")
    assert len(leaves(built.to_dict()["tree"])) == 5
    expected = [[0, 0.176471, 1], [1, 0.019608, 0.823529], [4, 0.01, 0.764706]]
    assert cp_table(built.path) == [approx(line, abs=1e-6) for line in expected]
    sizes = [len(leaves(root(path, algorithm="rpart", target="Kyphosis", leaves=most))) for most in (1, 2, 4, 5, 9)]
    assert sizes == [1, 2, 2, 5, 5]


@pytest.mark.parametrize(("name", "target"), [("kyphosis", "Kyphosis"), ("car.test.frame", "Mileage")])
def test_the_same_folds_give_rs_errors(name, target, tmp_path):
    table = pandas.read_csv(io.StringIO(r(f"write.csv(rpart::{name}, row.names = FALSE)")))
    table = table[[*table.select_dtypes("number").dropna(axis=1).columns.drop(target, errors="ignore"), target]]
    numbered = xltree.tree(table.assign(row=range(len(table))), target=target, use=["row"], algorithm="rpart")
    fold_of = {}
    for fold, (_, held_out) in enumerate(folds(numbered.study.model.problem.table, 10, 0), 1):
        fold_of |= dict.fromkeys(held_out["row"].data.astype(int), fold)
    table.to_csv(tmp_path / "t.csv", index=False)
    groups = ",".join(str(fold_of[row]) for row in range(len(table)))
    grow = f"rpart::rpart({target} ~ ., read.csv(commandArgs(TRUE)), xval = c({groups}))"
    printed = r(f"fit <- {grow}; cat(fit$cptable[, 4:5] * fit$frame$dev[1])", tmp_path / "t.csv")
    ours = xltree.tree(tmp_path / "t.csv", algorithm="rpart", prune="cv").study.model.fold_errors
    assert [*ours.errors[::-1], *ours.standard_errors[::-1]] == approx(list(map(float, printed.split())), rel=1e-5)


def test_folds_find_the_one_real_split():
    rng = random.Random(1)
    table = pandas.DataFrame(
        {"signal": [rng.random() for _ in range(400)], "noise": [rng.random() for _ in range(400)]}
    )
    table["y"] = ["yes" if (value > 0.5) != (rng.random() < 0.15) else "no" for value in table["signal"]]
    assert len(leaves(root(table, algorithm="cart"))) > 30
    tree = root(table, algorithm="cart", prune="cv")
    assert (tree["attribute"], tree["records"], len(leaves(tree))) == ("signal", 400, 2)
