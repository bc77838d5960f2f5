"""A study as a worked solution: the table, the method, each node, pruning, the rules and the evaluation."""

from collections.abc import Iterator

import numpy as np

from xltree.documents.evaluation import evaluation
from xltree.documents.growing import growing
from xltree.documents.method import columns_used, formulas_in_letters, records_table
from xltree.documents.model import Block, Bullets, Document, Heading, Paragraph, introduction, note
from xltree.documents.pictures import whole_tree
from xltree.documents.pruning import pruning
from xltree.emitter.criteria import FORMULAS
from xltree.planner.model import Model
from xltree.planner.problem import Problem
from xltree.planner.rules import Rule, leaf_rule
from xltree.planner.tree import Tree
from xltree.study import Study
from xltree.table.model import MISSING
from xltree.words import listing, plural, shorten

ROUNDING = "Numbers are shown rounded but carried in full, so a last digit may differ from one worked from this page."
# A longer or wider table shows only its start.
_MOST_ROWS, _FIRST_ROWS, _MOST_ATTRIBUTES = 40, 15, 12
_MOST_RULES = 60


def solution(study: Study) -> Document:
    model = study.model
    blocks = [
        Heading(study.title, 0),
        *_records(study),
        *_method(model.problem),
        *growing(model),
        *pruning(model),
        *tree_and_rules(model.tree),
        *_simplified(study),
        *evaluation(study),
    ]
    return Document(study.title, blocks)


def tree_and_rules(tree: Tree) -> Iterator[Block]:
    yield Heading("The tree and its rules")
    yield from whole_tree(tree, "The final tree")
    yield introduction("Each leaf gives one rule.")
    yield from _rules([leaf_rule(leaf) for leaf in tree.leaves], tree.table.target_name)


def _rules(rules: list[Rule], target: str) -> Iterator[Block]:
    yield Bullets([shorten(rule.sentence(target), 1000) for rule in rules[:_MOST_RULES]])
    if len(rules) > _MOST_RULES:
        yield note(f"These are the first {_MOST_RULES} of {len(rules):,} rules.")


def _records(study: Study) -> Iterator[Block]:
    model, table = study.model, study.model.problem.table
    yield Heading("The records")
    records, attributes = plural(table.records, "record"), plural(len(table.attributes), "attribute")
    sentences = [f"The tree is grown from {records}, to predict {table.target_name} from {attributes}."]
    if table.weight_name:
        sentences.append(f"Each row stands for as many records as {table.weight_name} says.")
    sentences += _preparation(model)
    if any(column.missing.any() for column in table.attributes):
        sentences.append(f"A missing value is shown as “{MISSING}”.")
    yield introduction(" ".join(sentences))
    shown = table if len(table) <= _MOST_ROWS else table.take(np.arange(_FIRST_ROWS))
    columns = columns_used(shown)
    del columns[_MOST_ATTRIBUTES : len(table.attributes)]
    yield from records_table(columns)
    if len(shown) < len(table):
        yield note(f"These are the first {len(shown)} of {len(table):,} rows. The counts below are of all of them.")
    if len(table.attributes) > _MOST_ATTRIBUTES:
        yield note(f"Only the first {_MOST_ATTRIBUTES} of {attributes} are shown.")


def _preparation(model: Model) -> list[str]:
    prepared = dict.fromkeys(step.column for step in model.recipe.steps)
    if not prepared:
        return []
    return [f"The values of {listing(prepared)} are shown as prepared: checked, ordered, filled in or binned."]


def _method(problem: Problem) -> Iterator[Block]:
    yield Heading("The method")
    best = FORMULAS[problem.criterion].best
    yield introduction(f"The method is {problem.algorithm.about}. At each node, the attribute with {best} wins.")
    yield from formulas_in_letters(problem.criterion)
    if problem.algorithm.cuts.mdl_cost and any(column.numeric for column in problem.table.attributes):
        yield Paragraph(
            "A number pays for its choice of threshold. That MDL cost is log₂ of the thresholds allowed, over N. "
            "What is left is its net gain, which takes the place of its gain."
        )
    yield note(ROUNDING)


def _simplified(study: Study) -> Iterator[Block]:
    if not (simplified := study.simplified):
        return
    rules = [*(final.rule for final in simplified.rules), simplified.default]
    yield Heading("The rules, simplified", 2)
    yield introduction(
        "A condition is dropped if a χ² test finds it independent of the rule's class. "
        "The first rule that fits a record decides."
    )
    yield from _rules(rules, study.model.tree.table.target_name)
