"""Reads a column as labels, taking the spellings of one word as one label."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from xltree.errors import InputError
from xltree.table.model import MISSING, Column
from xltree.table.raw_column import RawColumn
from xltree.table.spelling import MISSING_MARKS, fold, match_name, tidy
from xltree.words import listing, number

# For each label's key, the records that have each of its spellings.
Spellings = Mapping[str, dict[str, int]]

_PAIRS_OF_LETTERS = re.compile(r"(?:([a-z])\1)+")


def read_labels(raw: RawColumn, trained: Sequence[str], keep_case: bool, notices: list[str]) -> Column:
    """`trained` are the training table's labels, whose spelling other records take."""
    declared = raw.declared.labels or ()
    declared_texts = [_label_text(tidy(label), declared) for label in declared]
    texts = [_label_text(tidy(value), declared) for value in raw.values]
    keep_case = keep_case or _case_tells_apart(trained or [*declared_texts, *texts], bool(trained or declared))
    keys = {text: _key(text, keep_case) for text in (*declared_texts, *texts)}

    spellings = _spellings(keys, texts, np.bincount(raw.codes).tolist())
    trained_labels = {_key(label, keep_case): label for label in trained}
    labels = {key: trained_labels.get(key) or _commonest(uses) for key, uses in spellings.items()}
    _report_merges(raw.name, spellings, labels, notices)

    code_of = {key: code for code, key in enumerate(labels)}
    codes = np.array([code_of[keys[text]] for text in texts])
    declared_count = len({keys[text] for text in declared_texts})
    return Column(raw.name, codes[raw.codes], tuple(labels.values()), declared_count)


def _label_text(text: str, declared: tuple[str, ...]) -> str:
    return MISSING if text in MISSING_MARKS and text not in declared else text


def _case_tells_apart(labels: Sequence[str], are_settled: bool) -> bool:
    """Capitals count where settled labels differ by them, or where nothing else does, and in genotypes such as Aa."""
    words = set(labels) - {MISSING}
    without_case = {fold(word) for word in words}
    with_case = {fold(word, keep_case=True) for word in words}
    are_genotypes = all(map(_PAIRS_OF_LETTERS.fullmatch, without_case))
    return len(without_case) < len(with_case) and (are_settled or len(without_case) == 1 or are_genotypes)


def _key(label: str, keep_case: bool) -> str:
    """What a label's spellings share. A full stop after a word makes no new label either."""
    key = fold(label, keep_case)
    ends_a_word = len(key) > 2 and key[-3:-1].isalpha()
    return key.removesuffix(".") if ends_a_word else key


def _spellings(keys: Mapping[str, str], texts: list[str], uses: list[int]) -> Spellings:
    spellings: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for text, key in keys.items():
        spellings[key][text] = 0  # so that a declared label has its place, even with no record
    for text, records in zip(texts, uses):
        spellings[keys[text]][text] += records
    return spellings


def _commonest(uses: dict[str, int]) -> str:
    return max(uses, key=uses.__getitem__)


def _report_merges(name: str, spellings: Spellings, labels: Mapping[str, str], notices: list[str]) -> None:
    merged = [_merge(uses, labels[key]) for key, uses in spellings.items() if len(uses) > 1]
    if merges := listing(merged, most=6):
        notices.append(f"{name}: read {merges}. --keep-case keeps capitals apart.")


def _merge(uses: dict[str, int], label: str) -> str:
    others = listing(repr(text) for text in uses if text != label)
    return f"{others} as {label!r}"


def in_order(column: Column, typed: str, notices: list[str]) -> Column:
    """With the labels that --order lists first. One that no record has still gets its branch."""
    listed = [match_name(label, column.labels) or label for label in map(tidy, typed.split(",")) if label]
    absent = [label for label in listed if label not in column.labels]
    if len(absent) == len(listed):
        raise InputError(f"--order lists no label of {column.name}. It has {listing(column.labels)}.")
    if absent:
        notices.append(f"{column.name}: no record has {listing(map(repr, absent))}, which --order lists.")
    return replace(column.relabel(listed), declared=len(set(listed)))


def numbers_as_labels(column: Column) -> Column:
    values, codes = np.unique(column.data, return_inverse=True)
    labels = tuple(MISSING if np.isnan(value) else number(value) for value in values.tolist())
    return Column(column.name, codes, labels).compact()
