"""Brings the data of an older assignment.json up to today's format. tests/stored has a folder of each."""

from typing import Any

FORMAT = 4


def migrated(data: dict[str, Any]) -> dict[str, Any]:
    """Format 3 only adds to 2: the step `measures`, and the options `positive` and `paper`."""
    if data["format"] == 1:
        _from_format_1(data)
    if data["format"] < 4:
        data["dates"] = "labels"  # as they always were then
    return data


def _from_format_1(data: dict[str, Any]) -> None:
    """There, all tables had one size, every number had a box for its threshold, and the scores were a fixed few."""
    records = len(data["table"][0])
    data["sizes"] = [records, records]
    members = [
        {"id": student["id"], "name": student["name"], "ids": {"id": student["id"]}, "cells": {"id": student["id"]}}
        for student in data["students"]
        if student["id"]
    ]
    data |= {"roster": {"system": None, "members": members, "items": []}, "code": "", "spares": []}
    data["weight"] = None
    # c45 then took the plain highest gain ratio, as id3 does with that criterion.
    if data["options"]["algorithm"] == "c45":
        data["options"]["algorithm"] = "id3"
    for question in data["questions"]:
        question["has_box"] = question.pop("numeric")
        question["threshold"] = 0.0 if question["has_box"] else None
    form = data["form"]
    form |= {"front_sheet": "Instructions", "data_sheet": "Data", "test_sheet": "Test"}
    for block in form["blocks"]:
        block["best_cuts"] = []
        block["naming"] = [dict(zip(("question", "answer", "threshold"), cells)) for cells in block["naming"]]
        # The node's own row had a framed cell for a branch's term, though it is no branch.
        form["asked"].get(block["sheet"], {}).pop(block["before"].pop("share_term"), None)
        block["before"]["scores"] = {}
        for part in block["parts"]:
            _gather_scores(
                part, {"impurity": "impurity", "gain": "gain", "split_info": "split_info", "ratio": "gain_ratio"}
            )
            for row in part["rows"]:
                _gather_scores(row, {"share_term": "branch_term"})


def _gather_scores(cells: dict[str, Any], new_keys: dict[str, str]) -> None:
    addresses = {new_key: cells.pop(old_key) for old_key, new_key in new_keys.items()}
    cells["scores"] = {key: address for key, address in addresses.items() if address}
