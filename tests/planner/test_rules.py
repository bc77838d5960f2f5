"""A tree's rules, and dropping their conditions."""

import pandas
import pytest
from pytest import approx
from scipy import stats
from support.tables import random_frame

import xltree


@pytest.mark.parametrize("mode", ["within", "whole"])
def test_chi_square_equals_scipys(mode):
    table = random_frame(3)
    tested = xltree.tree(table, simplify=mode, max_depth=3).study.simplified.tested
    tests = [test for rule in tested for test in rule.tests if test.expected.all()]
    assert len(tests) > 5
    for test in tests:
        theirs = stats.chi2_contingency(test.observed, correction=False)
        assert (test.chi_square, test.kept) == (approx(theirs.statistic), theirs.pvalue < 0.05)


def test_rules_merge_their_bounds():
    table = pandas.DataFrame({"Income": [60, 65, 75, 90, 100, 120], "y": list("aabbaa")})
    assert xltree.tree(table).rules[1] == "IF 70 < Income <= 95 THEN y = b"
