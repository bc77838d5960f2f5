"""A study as the data of its JSON, in the user's own labels."""

import math
from typing import Any

from xltree.planner.conditions import Condition
from xltree.planner.evaluation.confusion import Measure
from xltree.planner.evaluation.judging import Judged
from xltree.planner.evaluation.payoffs import EVERYBODY, NOBODY, Decisions, break_even
from xltree.planner.tree import Place
from xltree.study import Study
from xltree.table.model import MISSING, as_count


def as_data(study: Study) -> dict[str, Any]:
    problem = study.model.problem
    table = problem.table
    data: dict[str, Any] = {
        "target": table.target_name,
        "records": table.records,
        "attributes": list(table.attribute_names),
        "algorithm": problem.algorithm.name,
        "criterion": problem.criterion.name,
        "tree": _node(study.model.tree.root, [score.key for score in problem.criterion.reported]),
        "training": _judged(study.on_training),
    }
    if study.on_test:
        data["test"] = _judged(study.on_test)
    if folds := study.cross_validation:
        key = "rmse" if table.target.numeric else "accuracy"
        each = [{"records": fold.records, "leaves": fold.leaves, key: fold.result} for fold in folds.folds]
        data["cross_validation"] = {"folds": each, "mean": folds.mean, "standard_deviation": folds.spread}
    if study.decisions:
        data["payoff"] = _payoff(study.decisions)
    if simplified := study.simplified:
        data["simplified"] = {
            "rules": [
                {"conditions": [str(condition) for condition in final.rule.path], "prediction": final.rule.prediction}
                for final in simplified.rules
            ],
            "default": simplified.default.prediction,
            "accuracy": simplified.accuracy,
        }
    return data | {"notices": list(study.notices)}


def _payoff(decisions: Decisions) -> dict[str, Any]:
    data: dict[str, Any] = {
        "cut_off": decisions.cut_off,
        "theory": break_even(decisions.payoff),
        "act_on": [leaf.id for leaf in decisions.leaves_to_act_on],
    }
    cut_offs = {"total": decisions.cut_off, "everyone": EVERYBODY, "no_one": NOBODY}
    for name, judged in decisions.sides.items():
        data[name] = {key: decisions.total_at(cut_off, judged) for key, cut_off in cut_offs.items()}
        data[name]["as_predicted"] = decisions.total_as_predicted(judged)
    return data


def _node(place: Place, score_keys: list[str]) -> dict[str, Any]:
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
        scores = zip(table.attribute_names, node.scores.tolist())
        data["scores"] = {name: dict(zip(score_keys, row)) for name, row in scores if not math.isnan(row[0])}
    data["children"] = [_node(child, score_keys) for child in place.children]
    return data


def _branch(condition: Condition, subset: bool) -> dict[str, Any]:
    if condition.labels is not None:
        return {"op": "in", "value": list(condition.labels)} if subset else {"op": "=", "value": condition.labels[0]}
    if condition.only_missing:
        return {"op": "=", "value": MISSING}
    op, value = ("<=", condition.high) if math.isfinite(condition.high) else (">", condition.low)
    shown = condition.quantity.reported(value)
    return {"op": op, "value": shown} | ({"missing": True} if condition.missing else {})


def _judged(judged: Judged) -> dict[str, Any]:
    if judged.table.target.numeric:
        return {"records": judged.table.records, "rmse": judged.rmse, "naive_rmse": judged.naive_rmse}
    classes = judged.classes
    measures = judged.against_rest(judged.positive).measures
    of_all_classes = (Measure.ACCURACY, Measure.ERROR_RATE)
    return {
        "records": judged.table.records,
        "accuracy": judged.accuracy,
        "naive_accuracy": judged.naive_accuracy,
        "auc": judged.auc,
        "lift": judged.lifts,
        "confusion": {
            actual: dict(zip(classes, map(as_count, row))) for actual, row in zip(classes, judged.confusion.tolist())
        },
        "positive": classes[judged.positive],
        **{measure.value: value for measure, value in measures.items() if measure not in of_all_classes},
    }
