"""Works out the Explanation of each node, by holding its contest again and keeping every number."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from xltree.arrays import Array
from xltree.planner.conditions import Condition, Path, condition_on
from xltree.planner.criteria import GAIN, Criterion, Division
from xltree.planner.explanation import (
    Barred,
    Candidate,
    Explanation,
    Group,
    Screening,
    Search,
    Standing,
    Trial,
    Victory,
    Won,
)
from xltree.planner.flow import Flow
from xltree.planner.problem import Problem
from xltree.planner.search.contest import Contest, attribute_contest, given_contest
from xltree.planner.search.frontier import NONE, Frontier, batches
from xltree.planner.search.scoring import ScoredTrials, is_searched, try_attribute
from xltree.planner.search.screening import least_on_a_side
from xltree.planner.splits import Split
from xltree.planner.tally import Tally, tallies
from xltree.planner.tree import Place, Tree

# A classroom table shows every threshold and subset; a larger one shows the best few.
CLASSROOM_RECORDS, MOST_SHOWN, BEST_FEW = 40, 40, 3


def explain(problem: Problem, tree: Tree, only: Collection[int] | None = None) -> Iterator[list[Explanation]]:
    """Level by level, each node at which a split was sought; or else the root, to say why none was.

    `only` has the serials of those that are wanted, if not all are.
    """
    if not tree.root.node.searched:
        yield [Explanation(tree.root, score_group(problem.criterion, tree.root.node.tally))]
        return
    for depth, (flow, _) in enumerate(tree.flows(problem.table)):
        searched = [place for place in tree.places if place.depth == depth and place.node.searched]
        if not searched or (only is not None and max(only, default=-1) < searched[0].node.serial):
            return
        searched = [place for place in searched if only is None or place.node.serial in only]
        serials = np.array([place.node.serial for place in searched])
        forced = problem.forced_among((place.node.serial, place.id) for place in searched)
        explanations = []
        for batch, frontier in batches(problem, flow.by_node(), serials, forced):
            explanations += _explain_nodes(frontier, [tree.places[serial] for serial in batch])
        yield explanations


def average_gain(candidates: Sequence[Candidate]) -> float | None:
    screenings = [candidate.screening for candidate in candidates if candidate.screening]
    gains = [screening.net_gain for screening in screenings if screening.valid and screening.averaged]
    return sum(gains) / len(gains) if gains else None


def weigh_splits(problem: Problem, rows: Array, splits: Sequence[Split]) -> list[Candidate]:
    """Splits that somebody else has chosen for these records, such as a student, each ranked against the others."""
    contest = given_contest(Frontier.of_one_node(problem, rows), splits)
    return [_candidate(contest, 0, competitor, ()) for competitor in range(len(splits))]


def best_threshold(problem: Problem, rows: Array, attribute: int) -> float | None:
    """The planner's threshold for these records, if it has one that divides them."""
    if not len(rows):
        return None
    scored = try_attribute(Frontier.of_one_node(problem, rows), attribute)
    (best,) = scored.best
    return None if best == NONE else scored.trials.split(best).threshold


def most_shown(problem: Problem) -> int:
    return MOST_SHOWN if len(problem.table) <= CLASSROOM_RECORDS else BEST_FEW


def score_group(criterion: Criterion, tally: Tally, condition: Condition | None = None) -> Group:
    terms = []
    if criterion.impurity.term:
        terms = criterion.impurity.term(np.array(tally.counts) / (tally.records or 1)).tolist()
    return Group(condition, tally, tuple(terms), tally.impurity(criterion.impurity))


def _explain_nodes(frontier: Frontier, places: list[Place]) -> list[Explanation]:
    problem = frontier.problem
    contest = attribute_contest(frontier, np.array([place.node.candidates for place in places]))
    candidates: list[list[Candidate]] = [[] for _ in places]
    for attribute in contest.entries:
        all_trials = try_attribute(frontier, attribute) if is_searched(problem, attribute) else None
        for node in np.flatnonzero(contest.candidate[:, attribute]).tolist():
            candidate = _candidate(contest, node, attribute, places[node].path)
            if all_trials and candidate.entry:
                candidate = replace(candidate, search=_search(all_trials, node, places[node].path))
            candidates[node].append(candidate)
    return [
        Explanation(
            place,
            score_group(problem.criterion, place.node.tally),
            tuple(candidates[node]),
            victory(problem, candidates[node]),
            forced=place.id in problem.forced_splits,
            average_gain=average_gain(candidates[node]),
            least_side=_least_side(problem, place.node.tally),
        )
        for node, place in enumerate(places)
    ]


def _candidate(contest: Contest, node: int, competitor: int, path: Path) -> Candidate:
    problem, entry = contest.frontier.problem, contest.entries[competitor]
    attribute, position = entry.scored.trials.attribute, entry.trial_at(node)
    name = problem.table.attribute_names[attribute]
    if position == NONE:
        return Candidate(attribute, name)
    screening = Screening(
        cuts=1 if entry.cuts is None else int(entry.cuts[position]),
        mdl_cost=float(entry.mdl_cost[position]),
        net_gain=float(contest.net_gain[node, competitor] * contest.frontier.unit[node]),
        valid=bool(contest.finalists[node, competitor]),
        averaged=bool(contest.is_averaged[node, competitor]),
        plain_score=float(entry.scored.division[problem.criterion.picks_attribute][position]),
    )
    standing = Standing(
        can_split=bool(contest.can_split[node, competitor]),
        contender=_finite(contest.contenders[node, competitor]),
        tied=bool(contest.ranks.tied[node, competitor]),
        top=bool(contest.ranks.top[node, competitor]),
    )
    return Candidate(attribute, name, _trial(entry.scored, position, path, standing, screening.mdl_cost), screening)


def _search(all_trials: ScoredTrials, node: int, path: Path) -> Search | None:
    first, end = np.searchsorted(all_trials.trials.nodes, [node, node + 1]).tolist()
    # One way to split two labels is no search. A lone threshold still is: it was read off the data.
    if end - first == 1 and not all_trials.trials.numeric:
        return None
    shown = all_trials.take(_worth_showing(all_trials, np.arange(first, end), all_trials.best[node]))
    trials = []
    for position, contender in enumerate(shown.contenders):
        tied, top = bool(shown.ranks.tied[position]), bool(shown.ranks.top[position])
        standing = Standing(bool(shown.can_split[position]), _finite(contender), tied, top)
        trials.append(_trial(shown, position, path, standing))
    frontier, known = all_trials.frontier, trials[0].known
    forced = frontier.forced.get(node)
    return Search(
        shown=tuple(trials),
        tried=end - first,
        sorted_labels=all_trials.trials.sorted_labels(first),
        is_forced=forced is not None
        and forced.attribute == all_trials.trials.attribute
        and forced.threshold is not None,
        least_side=_least_side(frontier.problem, known.tally) if known else None,
    )


def _least_side(problem: Problem, tally: Tally) -> float | None:
    rule = problem.algorithm.cuts.least_side
    return float(least_on_a_side(problem, rule, tally.records)) if rule else None


def _worth_showing(all_trials: ScoredTrials, positions: Array, best: int) -> Array:
    problem, contenders = all_trials.frontier.problem, all_trials.contenders
    if problem.algorithm.cuts.must_beat_held:
        # A ranking takes the first score within the tolerance of the highest. The scan can pass over such a one.
        is_near_top = contenders[positions] >= contenders[positions].max() - problem.algorithm.tolerance
        positions = positions[(positions >= best) | ~is_near_top]
    if len(positions) <= most_shown(problem):
        return positions
    leading = positions[np.argsort(-contenders[positions], kind="stable")]
    return np.sort([best, *leading[leading != best][: BEST_FEW - 1]])


def _trial(scored: ScoredTrials, position: int, path: Path, standing: Standing, mdl_cost: float = 0) -> Trial:
    """Its numbers are worked out afresh from the records, in the target's own unit, as the formulas will do."""
    problem, split = scored.frontier.problem, scored.trials.split(position)
    criterion, target, column = problem.criterion, problem.table.target, problem.table.attributes[split.attribute]
    earlier = condition_on(path, column.name)
    if earlier and not earlier.missing and not problem.shares_missing:
        split = split.without_missing()
    flow = scored.frontier.flow_of(scored.trials.nodes[position])
    flow = flow._replace(nodes=split.route(column.data[flow.rows]).astype(np.intp))
    branch_tallies = tallies(target, flow, split.branches)
    conditions = split.conditions(column, path)
    branches = tuple(score_group(criterion, tally, condition) for tally, condition in zip(branch_tallies, conditions))
    (node,) = tallies(target, Flow.at_one_node(flow.rows, flow.weights), 1)
    division, known = _division(criterion, node, branches), None
    if scored.has_unknown:
        division = division.with_last_unknown(criterion.impurity)
        known = score_group(criterion, Tally.of_weights(division.sums.sum(axis=1).tolist()))
    net = division.given({GAIN: division[GAIN] - mdl_cost})
    scores = {score: (division if score is GAIN else net)[score] for score in criterion.scores}
    return Trial(
        split, branches, {score: np.asarray(value).tolist() for score, value in scores.items()}, standing, known
    )


def _division(criterion: Criterion, node: Tally, branches: Sequence[Group]) -> Division:
    counts = np.array([branch.tally.counts for branch in branches], float).T
    records = np.array([branch.tally.records for branch in branches], float)
    masses = records * np.array([branch.impurity for branch in branches])
    return Division(counts, records, masses, node.records, node.impurity(criterion.impurity), node.unit)


def victory(problem: Problem, candidates: Sequence[Candidate]) -> Victory | None:
    tied = tuple(candidate for candidate in candidates if candidate.tied)
    top = tuple(candidate for candidate in tied if candidate.top)
    if not top:
        return None
    if len(tied) > len(top):
        how = Won.BY_TIE_BREAK
    elif len(top) > 1:
        how = Won.AS_FIRST_COLUMN
    else:
        how = Won.OUTRIGHT
    reasons = [(rival, _why_barred(problem, rival, top[0])) for rival in candidates]
    return Victory(top[0], how, tied, top, tuple((rival, reason) for rival, reason in reasons if reason))


def _why_barred(problem: Problem, rival: Candidate, winner: Candidate) -> Barred | None:
    """Only where the algorithm has rules of its own, which a student would not expect."""
    if not problem.average_gain or not rival.entry or not rival.screening:
        return None
    assert winner.entry and winner.screening
    score = problem.criterion.picks_attribute
    net_lead = rival.entry.scores[score] - winner.entry.scores[score]
    plain_lead = rival.screening.plain_score - winner.screening.plain_score
    if max(net_lead, plain_lead) <= problem.algorithm.tolerance:
        return None
    if not rival.entry.standing.can_split:
        return Barred.SMALL_BRANCHES if problem.limits_branches else None
    if not rival.screening.valid or net_lead <= 0:
        return Barred.MDL_COST
    return Barred.BELOW_AVERAGE_GAIN


def _finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
