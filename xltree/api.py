"""The Python API. Every option of the command line is a keyword here, with _ for -."""

import re
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xltree.errors import InputError
from xltree.files.writing import write_files
from xltree.planner.rules import leaf_rule
from xltree.progress import doing
from xltree.render.report import as_data, as_text
from xltree.study import Study, make_study
from xltree.table.spelling import raw_cell, tidy

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False, repr=False)
class DecisionTree:
    """A fitted tree. It prints as text, and shows as a picture in a notebook."""

    study: Study
    path: Path | None = None  # the workbook, if one was written

    @property
    def notices(self) -> tuple[str, ...]:
        """What was assumed about the table."""
        return self.study.notices

    @property
    def rules(self) -> list[str]:
        tree = self.study.model.tree
        return [leaf_rule(leaf).sentence(tree.root.table.target_name) for leaf in tree.leaves]

    def to_dict(self) -> dict[str, Any]:
        """What --json prints."""
        return as_data(self.study)

    def predict(self, new: Any) -> "pandas.DataFrame":
        """The records of a file or DataFrame, with `Predicted`, `Leaf` and the classes' probabilities."""
        import pandas

        from xltree.render.predictions import predict_columns

        columns, notices = predict_columns(self.study, new)
        for notice in notices:
            warnings.warn(notice, stacklevel=2)
        columns["Predicted"] = list(map(self._as_given().get, columns["Predicted"], columns["Predicted"]))
        frame = pandas.DataFrame(columns)
        if not isinstance(new, pandas.DataFrame):
            return frame
        if len(frame) < len(new):
            raise InputError("The DataFrame has rows with no value at all. Drop them with dropna(how='all').")
        added = frame.loc[:, "Predicted":].set_axis(new.index)
        return pandas.concat([new.drop(columns=added.columns, errors="ignore"), added], axis=1)

    def _as_given(self) -> dict[str, Any]:
        """The classes as a source DataFrame holds them, so that predictions equal its numbers or booleans."""
        source, name = self.study.lesson.data, self.study.model.problem.table.target_name
        columns = source.items() if hasattr(source, "columns") else ()
        values = (value for key, column in columns if tidy(str(key)) == name for value in column.dropna().unique())
        return {tidy(raw_cell(value)): value for value in values if not isinstance(value, str)}

    def save_picture(self, path: str | Path, *, force: bool = False) -> None:
        """Draw the tree as .svg or .png."""
        from xltree.render.picture import draw

        kind = Path(path).suffix.lower()
        if kind not in (".svg", ".png"):
            raise InputError(f"Cannot draw {path}. A picture's name ends in .svg or .png.")
        write_files({Path(path): draw(self.study.model.tree, kind[1:])}, force, self.study.inputs)

    def __repr__(self) -> str:
        return as_text(self.study)

    def _repr_svg_(self) -> str:
        from xltree.render.picture import draw

        return re.sub(r"(?s)\A.*?(?=<svg)", "", draw(self.study.model.tree, "svg").decode())


def tree(source: Any, **options: Any) -> DecisionTree:
    """Grow a tree from a DataFrame, a data file, a lesson file or a built-in lesson."""
    return DecisionTree(make_study(source, options))


def build(source: Any, output: str | Path | None = None, *, force: bool = False, **options: Any) -> DecisionTree:
    """Grow a tree and write its workbook, by default to output/<name>.xlsx."""
    from xltree.emitter.saving import check_output, save_workbook
    from xltree.emitter.workbook import describe_workbook

    study = make_study(source, options)
    path = check_output(output, study.lesson.name, force, study.inputs)
    doing("Laying out the sheets")
    sheets, notices = describe_workbook(study)
    save_workbook(sheets, path)
    return DecisionTree(replace(study, notices=(*study.notices, *notices)), path)


def predict(source: Any, new: Any, **options: Any) -> "pandas.DataFrame":
    """Grow a tree from `source`, and apply it to the records of `new`."""
    return tree(source, **options).predict(new)
