"""The results of cross-validation."""

from xltree.planner.evaluation.cross_validation import CrossValidation
from xltree.xlsx.cells import across
from xltree.xlsx.formulas import Formula
from xltree.xlsx.sheet import Sheet


def write_folds(sheet: Sheet, validation: CrossValidation, numeric: bool) -> None:
    sheet.block(
        f"Cross-validation in {len(validation.folds)} folds",
        "Each fold is predicted by a tree prepared, grown and pruned without it. "
        "Counts in italics were computed by xltree.",
    )
    figures = ["Squared errors", "RMSE"] if numeric else ["Right", "Accuracy"]
    sheet.headings(["Fold"], ["Records", "Leaves", *figures])
    results = []
    for number, fold in enumerate(validation.folds, 1):
        line = sheet.line()
        line.add(number, "left")
        records, _ = line.add_all([fold.records, fold.leaves], "count fixed")
        total = line.add(fold.total, "decimal fixed" if numeric else "count fixed")
        formula = f"SQRT({total}/{records})" if numeric else f"{total}/{records}"
        results.append(line.add(Formula(formula, fold.result), "decimal"))
    column = across(results)
    sheet.labelled("Mean", "total").at(column.left).add(Formula(f"AVERAGE({column})", validation.mean), "score")
    sheet.labelled("Standard deviation").at(column.left).add(Formula(f"STDEV({column})", validation.spread), "score")
