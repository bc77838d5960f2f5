"""What can be set on paper: a table that fits on a page, and can be counted by hand."""

from dataclasses import replace

import numpy as np

from xltree.errors import InputError
from xltree.study import Study
from xltree.table.model import Table

# A variant may have a fifth more rows than the table that it is made from.
_MOST_ROWS, _SAMPLE, _MOST_TEST_ROWS, _MOST_ATTRIBUTES = 32, 24, 20, 8


def cut_to_fit(study: Study, notices: list[str]) -> Study:
    """The same study, with a sample in place of a long table. Refuses what paper cannot do."""
    options, training, test = study.options, study.model.training, study.test
    if options.one_file:
        raise InputError("--paper puts the whole class's questions in one file anyway. Leave --one-file out.")
    if options.practice:
        raise InputError("Paper cannot mark itself. Leave --practice out, and hand out the solutions afterwards.")
    if len(training.attributes) > _MOST_ATTRIBUTES:
        raise InputError(
            f"A question on paper has room for {_MOST_ATTRIBUTES} attributes, and this table has "
            f"{len(training.attributes)}. Leave some out with --ignore."
        )
    if len(training) > _MOST_ROWS:
        notices.append(f"To fit on paper, the questions are made from {_SAMPLE} of the {len(training):,} rows.")
        training = _sample(training, _SAMPLE, options.seed)
    if test and len(test) > _MOST_TEST_ROWS:
        notices.append(f"To fit on paper, the questions have {_MOST_TEST_ROWS} of the {len(test):,} test rows.")
        test = _sample(test, _MOST_TEST_ROWS, options.seed)
    return replace(study, model=replace(study.model, training=training), test=test)


def _sample(table: Table, size: int, seed: int) -> Table:
    """At even steps through the target's values, so that each class keeps its share."""
    shuffled = np.random.RandomState(seed % 2**32).permutation(len(table))
    by_target = shuffled[np.argsort(table.target.data[shuffled], kind="stable")]
    return table.take(np.sort(by_target[np.linspace(0, len(table) - 1, size).astype(np.intp)]))
