"""The attributes of a node side by side, and why the winner wins."""

from collections.abc import Iterator

from xltree.documents.attribute import BEST, CANNOT_SPLIT, divides, is_charged
from xltree.documents.equations import EQUATIONS
from xltree.documents.maths import Fraction, Text, added, count, decimal, decimal_text, row
from xltree.documents.model import Block, Equation, Heading, Paragraph, Table, equation, fitted, note
from xltree.emitter.criteria import FORMULAS
from xltree.emitter.wording import why_it_won
from xltree.planner.criteria import GAIN, TIE, Score
from xltree.planner.explanation import Candidate, Explanation, Won
from xltree.planner.problem import Problem
from xltree.words import listing, shorten

# More gains than this would not fit over one fraction bar.
_MOST_IN_A_FRACTION = 5


def comparison(problem: Problem, explanation: Explanation) -> Iterator[Block]:
    yield Heading("The comparison", 3)
    rivals = [candidate for candidate in explanation.candidates if divides(explanation, candidate)]
    if rivals:
        yield from fitted(_table(problem, explanation, rivals))
    if rivals and (idle := [candidate.name for candidate in explanation.candidates if candidate not in rivals]):
        yield note(f"These records cannot be divided by {listing(idle, 'or')}.")
    if problem.average_gain and explanation.average_gain is not None:
        yield _average_gain(explanation, explanation.average_gain)
        slack = problem.average_gain.slack
        if slack > TIE:
            yield Paragraph(f"To compete, an attribute needs at least this gain, less {slack}.")
        else:
            yield Paragraph("To compete, an attribute needs at least this gain.")
    yield Paragraph(why_it_won(problem, explanation))


def _table(problem: Problem, explanation: Explanation, rivals: list[Candidate]) -> Table:
    columns = {"Attribute": [shorten(rival.name, 200) for rival in rivals]}
    for score in _scores(problem, explanation):
        heading = FORMULAS[problem.criterion].columns[score].heading
        columns[heading] = [decimal_text(rival.entry.scores[score]) for rival in rivals if rival.entry]
        if score is GAIN and any(is_charged(problem, rival) for rival in rivals):
            columns["Net gain"] = [decimal_text(rival.screening.net_gain) for rival in rivals if rival.screening]
    columns["Best"] = [_standing(problem, explanation, rival) for rival in rivals]
    winner = explanation.victory.winner if explanation.victory else None
    marked = [position for position, rival in enumerate(rivals) if rival is winner]
    return Table(list(columns), list(zip(*columns.values())), range(1, len(columns) - 1), marked)


def _scores(problem: Problem, explanation: Explanation) -> list[Score]:
    """Those that were worked, and any that broke a tie."""
    criterion = problem.criterion
    worked = list(EQUATIONS[criterion].scores)
    if explanation.victory and explanation.victory.how is Won.BY_TIE_BREAK:
        return [*worked, *criterion.scores[criterion.scores.index(worked[-1]) + 1 :]]
    return worked


def _standing(problem: Problem, explanation: Explanation, candidate: Candidate) -> str:
    assert candidate.entry and candidate.screening
    standing, screening = candidate.entry.standing, candidate.screening
    if explanation.victory and candidate is explanation.victory.winner:
        return BEST
    if standing.tied:
        return "tied"
    if not standing.can_split:
        return CANNOT_SPLIT
    if standing.contender is not None:
        return ""
    if screening.net_gain <= problem.algorithm.tolerance:
        return "no gain"
    if not screening.valid:
        return "another cut gains more"
    return "may not compete" if explanation.average_gain is None else "gain below average"


def _average_gain(explanation: Explanation, average: float) -> Equation:
    screenings = [candidate.screening for candidate in explanation.candidates if candidate.screening]
    gains = [decimal(screening.net_gain) for screening in screenings if screening.valid and screening.averaged]
    if len(gains) <= _MOST_IN_A_FRACTION:
        terms = added([Fraction(row(*added(gains)), count(len(gains)))])
    else:
        terms = added(Fraction(gain, count(len(gains))) for gain in gains)
    return equation(Text("Average gain"), terms, [decimal(average)])
