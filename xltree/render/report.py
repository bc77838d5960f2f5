"""A study as text and as JSON, in the user's own labels."""

import math
from typing import Any

from xltree.planner.evaluation.judging import Judged
from xltree.planner.splits import Condition
from xltree.planner.tree import Place
from xltree.study import Study
from xltree.table.model import MISSING
from xltree.words import plural, rounded


def as_text(study: Study) -> str:
    tree, target = study.model.tree, study.model.problem.table.target
    lines = [
        f"{target.name}: {plural(tree.root.node.tally.records, 'record')}, {plural(len(tree.leaves), 'leaf', 'leaves')}"
    ]
    for place in tree.root.walk():
        tally = place.node.tally
        outcome = place.prediction if isinstance(place.prediction, str) else rounded(place.prediction)
        counts = ", ".join(
            f"{label}: {n}" for label, n in zip(target.labels, tally.counts) if n or len(target.labels) < 5
        )
        ending = f"split on {place.column.name}" if place.node.split else f"-> {outcome}"
        lines.append(
            f"{'  ' * place.depth}{place.id}  {place.branch or 'all records'}  [{counts or tally.records}]  {ending}"
        )
    if simplified := study.simplified:
        lines += ["Simplified rules:", *(f"  {final.rule.sentence(target.name)}" for final in simplified.rules)]
        lines.append(f"  OTHERWISE {target.name} = {simplified.default}")
    measure = "RMSE" if target.numeric else "accuracy"
    if test := study.on_test:
        result = rounded(test.rmse if target.numeric else test.accuracy)
        lines.append(f"Test {measure}: {result} on {plural(len(test.table), 'record')}")
    if folds := study.cross_validation:
        lines.append(f"Cross-validated {measure}: {rounded(folds.mean)}, standard deviation {rounded(folds.spread)}")
    return "\n".join(lines)


def as_data(study: Study) -> dict[str, Any]:
    problem = study.model.problem
    table = problem.table
    data: dict[str, Any] = {
        "target": table.target_name,
        "records": len(table),
        "attributes": list(table.attribute_names),
        "algorithm": study.options.algorithm,
        "criterion": problem.criterion.name,
        "tree": _node(study.model.tree.root, problem.criterion.by_ratio),
        "training": _judged(study.on_training),
    }
    if study.on_test:
        data["test"] = _judged(study.on_test)
    if folds := study.cross_validation:
        key = "rmse" if table.target.numeric else "accuracy"
        each = [{"records": fold.records, "leaves": fold.leaves, key: fold.result} for fold in folds.folds]
        data["cross_validation"] = {"folds": each, "mean": folds.mean, "standard_deviation": folds.spread}
    if simplified := study.simplified:
        data["simplified"] = {
            "rules": [
                {"conditions": [str(condition) for condition in final.rule.path], "prediction": final.rule.prediction}
                for final in simplified.rules
            ],
            "default": simplified.default,
            "accuracy": float(simplified.right.mean()),
        }
    return data | {"notices": list(study.notices)}


def _node(place: Place, by_ratio: bool) -> dict[str, Any]:
    node, table = place.node, place.table
    data: dict[str, Any] = {"id": place.id}
    if place.branch and place.parent and place.parent.node.split:
        data["branch"] = _branch(place.branch, bool(place.parent.node.split.sides))
    data["records"] = node.tally.records
    if not table.target.numeric:
        data["counts"] = dict(zip(table.target.labels, node.tally.counts))
    data["prediction"] = place.prediction
    if node.split:
        data["attribute"] = place.column.name
    if node.scores is not None:
        keys = ("impurity", "gain", "split_info", "gain_ratio")[: 4 if by_ratio else 2]
        scores = zip(table.attribute_names, node.scores.tolist())
        data["scores"] = {name: dict(zip(keys, own)) for name, own in scores if not math.isnan(own[0])}
    data["children"] = [_node(child, by_ratio) for child in place.children]
    return data


def _branch(condition: Condition, subset: bool) -> dict[str, Any]:
    if condition.labels is not None:
        return {"op": "in", "value": list(condition.labels)} if subset else {"op": "=", "value": condition.labels[0]}
    if condition.only_missing:
        return {"op": "=", "value": MISSING}
    op, value = ("<=", condition.high) if math.isfinite(condition.high) else (">", condition.low)
    return {"op": op, "value": value} | ({"missing": True} if condition.missing else {})


def _judged(judged: Judged) -> dict[str, Any]:
    if judged.table.target.numeric:
        return {"records": len(judged.table), "rmse": judged.rmse}
    classes = judged.classes
    one_against_rest = judged.against_rest(judged.positive).measures
    return {
        "records": len(judged.table),
        "accuracy": judged.accuracy,
        "auc": judged.auc,
        "confusion": {actual: dict(zip(classes, row)) for actual, row in zip(classes, judged.confusion.tolist())},
        "positive": classes[judged.positive],
        **{key: value for key, value in one_against_rest.items() if key not in ("accuracy", "error_rate")},
    }
