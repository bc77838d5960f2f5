"""A decision tree learner as a textbook gives it, written to be read.

xltree itself searches a whole level at once, on arrays (see grow.py). The tests check that both find the same tree.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

TIE = 1e-9


class Record(NamedTuple):
    values: Mapping[str, Any]  # by attribute
    class_name: str


Branches = dict[Any, list[Record]]  # each answer to a question, with the records that give it
Scoring = Callable[[list[Record], Branches], float]


@dataclass
class Question:
    attribute: str
    subtrees: dict[Any, "Question | str"]  # for each answer: another question, or a class


@dataclass
class Learner:
    attributes: Mapping[str, Sequence[str] | None]  # each one's labels; None for a number
    classes: Sequence[str]
    scoring: Scoring

    def learn(self, records: list[Record], parents_majority: str = "") -> Question | str:
        """Ask the best question, and learn a subtree for each answer, until the records agree or cannot be divided."""
        if not records:
            return parents_majority
        counts = class_counts(records)
        majority = max(self.classes, key=lambda name: counts[name])
        splits = list(self.splits(records))
        if len(counts) == 1 or not splits:
            return majority
        scores = [self.scoring(records, branches) for _, branches in splits]
        attribute, branches = splits[first_best(scores)]
        return Question(attribute, {answer: self.learn(group, majority) for answer, group in branches.items()})

    def splits(self, records: list[Record]) -> Iterator[tuple[str, Branches]]:
        """Every way to divide the records: by an attribute's labels, or at a midpoint between two of its numbers."""
        for attribute, labels in self.attributes.items():
            values = sorted({record.values[attribute] for record in records})
            if labels is None:
                for low, high in pairwise(values):
                    yield attribute, split_at(records, attribute, (low + high) / 2)
            elif len(values) > 1:
                yield attribute, split_by_label(records, attribute, labels)


def split_by_label(records: list[Record], attribute: str, labels: Sequence[str]) -> Branches:
    return {label: [record for record in records if record.values[attribute] == label] for label in labels}


def split_at(records: list[Record], attribute: str, threshold: float) -> Branches:
    return {
        ("<=", threshold): [record for record in records if record.values[attribute] <= threshold],
        (">", threshold): [record for record in records if record.values[attribute] > threshold],
    }


def class_counts(records: list[Record]) -> Counter[str]:
    return Counter(record.class_name for record in records)


def entropy(records: list[Record]) -> float:
    shares = [count / len(records) for count in class_counts(records).values()]
    return -sum(share * math.log2(share) for share in shares)


def information_gain(records: list[Record], branches: Branches) -> float:
    remaining = sum(len(group) / len(records) * entropy(group) for group in branches.values())
    return entropy(records) - remaining


def first_best(scores: list[float]) -> int:
    """In a tie the first wins: the earlier column, or the lower threshold."""
    highest = max(scores)
    return next(position for position, score in enumerate(scores) if score >= highest - TIE)
