"""An Explanation in words. Nothing here is a cell, and nothing is worked out."""

from xltree.choices import Pruning
from xltree.emitter.criteria import FORMULAS
from xltree.emitter.stopping import STOPS, limits, no_split_sentence
from xltree.planner.explanation import Barred, Explanation, Search, Won
from xltree.planner.problem import Problem
from xltree.planner.pruning.bottom_up import Verdict
from xltree.planner.pruning.pessimistic import MARGIN
from xltree.planner.tree import Place, Stop
from xltree.words import listing, shorten

KNOWN_SHARE = (
    "Where values are missing, gain = known records / all records × (the known row's impurity − the split's impurity)."
)
SHARING = "Records that lack the value go down every branch in proportion. Data shows each one's weight at each node."
CLASSES_TIE = "The classes tie, and a tie goes to the first class."

HOW_PRUNED = {
    Pruning.VALIDATION: "A node becomes a leaf if that does no worse on the validation records than its subtree.",
    Pruning.PESSIMISTIC: (
        "Each leaf is charged the upper confidence limit of its errors. A node becomes a leaf unless its subtree "
        f"is better by more than {MARGIN}."
    ),
    Pruning.EARLY: (
        "From the root down, a node is split only if its branches, as leaves, make fewer validation errors than it "
        "does."
    ),
    Pruning.COST: "The smallest tree with the least validation error is kept.",
    Pruning.CV: "The smallest tree within one standard error of the fewest cross-validated errors is kept.",
}
RAISING = "J48 also tries raising the largest branch into the node's place, with all of the node's records."
BY_SIZE = "The largest tree with at most {leaves} is kept."
VERDICTS = {Verdict.KEEP: "keep", Verdict.PRUNE: "make a leaf", Verdict.RAISE: "raise"}

_MOST_BARRED = 5
_BARRED = {
    Barred.SMALL_BRANCHES: "{rival} has a higher {score}, but it has no two branches of {least} records.",
    Barred.MDL_COST: "{rival} has a higher {score}, but the MDL cost of choosing its threshold takes that lead away.",
    Barred.BELOW_AVERAGE_GAIN: "{rival} has a higher {score}, but its gain is below average.",
}


def branch_name(place: Place, longest: int = 200) -> str:
    return shorten(str(place.branch), longest) if place.branch else "All records"


def why_it_won(problem: Problem, explanation: Explanation) -> str:
    victory, formulas = explanation.victory, FORMULAS[problem.criterion]
    if not victory:
        return no_split_sentence(problem)
    templates = {
        Won.OUTRIGHT: "{winner} has {best}.",
        Won.AS_FIRST_COLUMN: "{tied} tie with {best}. {winner} wins as the first column.",
        Won.BY_TIE_BREAK: formulas.tie_break,
    }
    best = f"{formulas.best} among those that may compete" if problem.average_gain else formulas.best
    tied = listing(candidate.name for candidate in victory.tied)
    sentences = [templates[victory.how].format(winner=victory.winner.name, best=best, tied=tied)]
    for rival, reason in victory.barred[:_MOST_BARRED]:
        sentences.append(_BARRED[reason].format(rival=rival.name, score=formulas.title, least=problem.options.min_leaf))
    return " ".join(sentences)


def why_a_leaf(problem: Problem, leaf: Place) -> str:
    assert leaf.node.stop
    is_empty = leaf.node.stop is Stop.EMPTY
    if problem.criterion.numeric:
        outcome = "its parent's mean" if is_empty else "the mean"
    else:
        outcome = f"its parent's majority, {leaf.prediction}" if is_empty else str(leaf.prediction)
    template = STOPS[leaf.node.stop].on_level(problem)
    return template.format(branch=branch_name(leaf), outcome=shorten(outcome, 250), **limits(problem))


def search_title(name: str, search: Search) -> str:
    shown, tried = len(search.shown), search.tried
    if search.shown[0].split.numeric:
        if search.is_complete:
            return f"{name}: the thresholds tried"
        return f"{name}: the best {shown} of {tried:,} thresholds tried"
    if search.is_complete:
        return f"{name}: the subsets tried"
    return f"{name}: the best {shown} of {tried:,} subsets tried"


def how_searched(problem: Problem, search: Search) -> str:
    if search.is_forced:
        return "--split gives this threshold."
    if search.sorted_labels and problem.most_labels_for_all_subsets == 2:
        return "The values were sorted, by their mean or their share of the first class, and cut in that order."
    if search.sorted_labels:
        return (
            f"With more than {problem.most_labels_for_all_subsets} values there are too many subsets, so the values "
            "were sorted (by their mean, or by their share of the largest class) and only cuts in that order were "
            "tried."
        )
    if not search.shown[0].split.numeric:
        return "In a tie, the first wins."
    if problem.options.thresholds.statistic:
        return "Missing values are tried on each side."
    return "Each threshold is halfway between neighbouring values. In a tie, the lowest wins."
