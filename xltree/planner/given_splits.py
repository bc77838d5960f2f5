"""Scores splits that somebody else has chosen, such as a student, at one node."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xltree.arrays import Array
from xltree.planner.criteria import CLEAN_BRANCH_WEIGHT, TIE
from xltree.planner.explanation import Candidate, Trial, score_group, spell_out
from xltree.planner.search.contest import NONE, Scored, top_scores
from xltree.planner.search.frontier import Frontier, Problem
from xltree.planner.search.trials import Trials, find_trials
from xltree.planner.splits import Split
from xltree.planner.tree import Tally


def _frontier(problem: Problem, rows: Array) -> Frontier:
    return Frontier(problem, rows, np.zeros(len(rows), np.intp), 1)


def best_threshold(problem: Problem, rows: Array, attribute: int) -> float | None:
    """The planner's threshold for these records, if it has one that divides them."""
    if not len(rows):
        return None
    frontier = _frontier(problem, rows)
    scored = Scored(frontier, find_trials(frontier, attribute))
    return None if scored.best[0] == NONE else scored.trials.split(scored.best[0], problem).threshold


def rank_splits(problem: Problem, rows: Array, splits: Sequence[Split]) -> list[Candidate]:
    """Each split's numbers, and which of them tie for the best."""
    frontier = _frontier(problem, rows)
    trials = [_trial(frontier, split) for split in splits]
    ratios = [trial.gain / trial.split_info if trial.split_info > 1e-12 else 0.0 for trial in trials]
    contenders = (-np.inf if own.contender is None else own.contender for own in trials)
    scores = np.array(
        [ratio if problem.criterion.by_ratio and own >= 0 else own for own, ratio in zip(contenders, ratios)]
    )
    breaks = np.array([CLEAN_BRANCH_WEIGHT * trial.clean_branches - trial.mixed_branches for trial in trials])
    groups = np.zeros(len(trials), np.intp)
    ties = top_scores(scores, groups, 1, TIE, None)
    tops = top_scores(scores, groups, 1, TIE, breaks) if problem.criterion.name == "error" else ties
    ranked = (
        replace(
            trial,
            contender=float(score) if trial.can_split else None,
            tie_break=int(order) if tie else None,
            top=bool(top),
        )
        for trial, score, order, tie, top in zip(trials, scores, breaks, ties, tops)
    )
    return [Candidate(trial.split.attribute, trial, (), 1, False, ratio) for trial, ratio in zip(ranked, ratios)]


def _trial(frontier: Frontier, split: Split) -> Trial:
    table = frontier.problem.table
    column = table.attributes[split.attribute]
    if not len(frontier.rows):
        nobody = Tally(0, (0,) * len(table.target.labels))
        branches = tuple(score_group(frontier.problem.criterion, nobody, own) for own in split.conditions(column))
        return Trial(split, branches, 0, 0, 0, 0, 0, False, None, None, False)
    sums = frontier.sums(split.route(column.data[frontier.rows]), split.branches)[:, :, None]
    return spell_out(Scored(frontier, Trials(split.attribute, np.zeros(1, np.intp), sums)), 0, split)
