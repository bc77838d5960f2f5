"""Small tables as the text of a file."""

import csv

from xltree.lesson_files import TEMPLATES


def lesson_rows(name):
    return list(csv.reader((TEMPLATES / f"{name}.csv").read_text().splitlines()))


def joined(table, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in table)


def column(*values):
    return joined([["Kind", "Result"], *([value, "ab"[row % 2]] for row, value in enumerate(values))])


GAPS = "Age,Team,y\n10,p,a\n20,p,a\n,p,b\n60,q,b\n90,q,a\n,q,b\n900,,a\n"
