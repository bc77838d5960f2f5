"""From a source and options to a fitted tree. Every command starts here, so all give the same tree."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from xltree.choices import Pruning
from xltree.errors import InputError
from xltree.files.reading import is_in_memory, paths_of
from xltree.lesson_files import Lesson, open_lesson
from xltree.options import Group, Options, check_keywords, resolve
from xltree.planner.evaluation.cross_validation import CrossValidation, cross_validate
from xltree.planner.evaluation.judging import Judged, positive_class
from xltree.planner.evaluation.payoffs import REWARDS_A_MISTAKE, Decisions
from xltree.planner.model import Model, fit
from xltree.planner.sampling import dealing_notices, hold_out
from xltree.planner.simplify import Simplified, simplify
from xltree.progress import OnProgress, Progress
from xltree.table.load import load_table
from xltree.table.model import Table
from xltree.table.others import load_like
from xltree.words import plural


@dataclass(frozen=True, eq=False)
class Study:
    lesson: Lesson
    options: Options
    model: Model
    test: Table | None  # as read
    cross_validation: CrossValidation | None
    simplified: Simplified | None
    notices: tuple[str, ...]
    inputs: list[Path]  # the files that it was made from

    @property
    def title(self) -> str:
        return self.lesson.title or f"A decision tree for {self.model.tree.table.target_name}"

    @cached_property
    def positive(self) -> int:
        table = self.model.problem.table
        return 0 if table.target.numeric else positive_class(table, self.options.positive)

    @cached_property
    def on_training(self) -> Judged:
        return Judged(self.model.tree, self.model.problem.table, self.positive)

    @cached_property
    def on_test(self) -> Judged | None:
        return Judged(self.model.tree, self.model.recipe.apply(self.test), self.positive) if self.test else None

    @cached_property
    def on_validation(self) -> Judged | None:
        model = self.model
        return Judged(model.tree, model.recipe.apply(model.validation), self.positive) if model.validation else None

    @cached_property
    def decisions(self) -> Decisions | None:
        payoff = self.options.payoff
        return Decisions(payoff, self.on_training, self.on_validation, self.on_test) if payoff else None


def make_study(
    source: Any, settings: Mapping[str, Any], progress: OnProgress, *own_groups: Group, for_workbook: bool = False
) -> Study:
    """`own_groups` are the options that the command takes besides the common ones."""
    check_keywords(settings, *own_groups)
    lesson = open_lesson(source)
    options = resolve(lesson.settings, settings)
    progress(Progress("Reading the table"))
    table, notices = load_table(lesson.data, options, for_workbook)

    def other_records(given: Any) -> Table | None:
        if given is None or isinstance(given, float):
            return None
        other, _, more = load_like(given, table, options, labelled=True)
        notices.extend(more)
        return other

    test, validation = other_records(options.test), other_records(options.validation)
    if isinstance(options.test, float):
        table, test = hold_out(table, options.test, options.seed, "--test")
        notices.append(f"Set {plural(test.records, 'record')} aside for testing, with seed {options.seed}.")
    progress(Progress("Growing the tree"))
    model = fit(table, options, validation, notices)
    holds_out = isinstance(options.test, float) or (model.validation and not validation)
    if holds_out or options.folds or options.prune is Pruning.CV:
        notices += dealing_notices(table)
    if options.payoff and model.problem.criterion.numeric:
        raise InputError(f"--payoff needs classes, and {table.target_name} holds numbers. Cut them with --bins.")
    if options.payoff and options.payoff.rewards_a_mistake:
        raise InputError(f"--payoff: {REWARDS_A_MISTAKE}")
    if options.positive:
        positive_class(model.problem.table, options.positive)  # a mistyped class is reported by every command
    folds = cross_validate(table, options, validation, progress) if options.folds else None
    simplified = simplify(model.tree, options.simplify) if options.simplify else None
    streams = [source] if is_in_memory(source) else []
    inputs = [*lesson.files, *paths_of(*streams, settings.get("test"), settings.get("validation"))]
    return Study(lesson, options, model, test, folds, simplified, tuple(notices), inputs)
