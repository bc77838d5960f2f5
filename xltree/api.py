"""The Python API. Every option of the command line is a keyword here, with _ for -."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xltree.errors import InputError
from xltree.files.reading import as_path, is_frame
from xltree.files.writing import Output
from xltree.planner.rules import leaf_rule
from xltree.progress import OnProgress, Progress, unwatched
from xltree.render.json_data import as_data
from xltree.render.text import as_text
from xltree.study import Study, make_study

if TYPE_CHECKING:
    import pandas

_PICTURE_KINDS = ("svg", "png")
_DOCUMENT_KINDS = ("docx", "html")


@dataclass(frozen=True, eq=False, repr=False)
class DecisionTree:
    """A fitted tree. It prints as text, and shows as a picture in a notebook."""

    study: Study
    path: Path | None = None  # the workbook or the document, if one was written to a file

    @property
    def notices(self) -> tuple[str, ...]:
        """What was assumed about the table."""
        return self.study.notices

    @property
    def rules(self) -> list[str]:
        tree = self.study.model.tree
        return [leaf_rule(leaf).sentence(tree.table.target_name) for leaf in tree.leaves]

    def to_dict(self) -> dict[str, Any]:
        """What --json prints."""
        return as_data(self.study)

    def to_xlsx(self, *, progress: OnProgress = unwatched) -> bytes:
        """The workbook that `build` writes."""
        content, _ = _workbook(self.study, progress)
        return content

    def to_html(self) -> bytes:
        """The worked solution, as the web page that `explain` writes."""
        from xltree.documents.formats.html import html_bytes
        from xltree.documents.solution import solution

        return html_bytes(solution(self.study))

    def to_docx(self) -> bytes:
        """The worked solution, as the Word file that `explain` writes."""
        from xltree.documents.formats import word_writer
        from xltree.documents.solution import solution

        return word_writer(instead="Ask for an .html page instead.")(solution(self.study))

    def to_picture(self, kind: str = "svg") -> bytes:
        """The tree, drawn as "svg" or "png"."""
        from xltree.render.picture import draw

        if kind not in _PICTURE_KINDS:
            raise InputError(f"Cannot draw a picture as '{kind}'. Ask for 'svg' or 'png'.")
        return draw(self.study.model.tree, kind)

    def save_picture(self, path: str | Path, *, force: bool = False) -> None:
        """Draw the tree as .svg or .png."""
        kind = Path(path).suffix.lower().removeprefix(".")
        if kind not in _PICTURE_KINDS:
            raise InputError(f"Cannot draw {path}. A picture's name ends in .svg or .png.")
        Output(as_path(path), force, self.study.inputs).write(self.to_picture(kind))

    def predict(self, new: Any) -> "pandas.DataFrame":
        """The records of a file or DataFrame, with `Predicted`, `Leaf` and the classes' probabilities."""
        from xltree.render.frames import as_frame
        from xltree.render.predictions import predict_records

        predictions = predict_records(self.study, new)
        for notice in predictions.warnings:
            warnings.warn(notice, stacklevel=2)
        return as_frame(self.study, predictions, new if is_frame(new) else None)

    def __repr__(self) -> str:
        return as_text(self.study)

    def _repr_svg_(self) -> str:
        return self.to_picture("svg").decode()


def tree(source: Any, *, progress: OnProgress = unwatched, **options: Any) -> DecisionTree:
    """Grow a tree from a DataFrame, a data file or its bytes, a lesson file or a built-in lesson."""
    return DecisionTree(make_study(source, options, progress))


def build(
    source: Any, output: Any = None, *, force: bool = False, progress: OnProgress = unwatched, **options: Any
) -> DecisionTree:
    """Grow a tree and write its workbook to a path or a binary stream; by default to output/<name>.xlsx."""
    study = make_study(source, options, progress, for_workbook=True)
    destination = Output.for_workbook(output, study.lesson.name, force, study.inputs)
    content, notices = _workbook(study, progress)
    destination.write(content)
    return DecisionTree(replace(study, notices=notices), destination.path)


def explain(
    source: Any,
    output: Any,
    *,
    kind: str | None = None,
    force: bool = False,
    progress: OnProgress = unwatched,
    **options: Any,
) -> DecisionTree:
    """Grow a tree and write its worked solution to a .docx or .html file. A stream needs the `kind` named."""
    kind = _document_kind(Output.to(output, force).path, kind)
    grown = tree(source, progress=progress, **options)
    progress(Progress("Writing the solution"))
    destination = Output.to(output, force, grown.study.inputs)
    destination.write(grown.to_docx() if kind == "docx" else grown.to_html())
    return replace(grown, path=destination.path)


def _document_kind(path: Path | None, kind: str | None) -> str:
    if not path:
        if kind not in _DOCUMENT_KINDS:
            raise InputError("A stream has no name to tell the format by. Give kind='docx' or kind='html'.")
        return kind
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in _DOCUMENT_KINDS:
        raise InputError(f"Cannot write {path}. A document's name ends in .docx or .html.")
    if kind not in (None, suffix):
        raise InputError(f"Cannot write {path} as '{kind}'. Leave kind out: the name tells the format.")
    return suffix


def predict(source: Any, new: Any, *, progress: OnProgress = unwatched, **options: Any) -> "pandas.DataFrame":
    """Grow a tree from `source`, and apply it to the records of `new`."""
    return tree(source, progress=progress, **options).predict(new)


def _workbook(study: Study, progress: OnProgress) -> tuple[bytes, tuple[str, ...]]:
    """Also gives the study's notices, with those about what the workbook leaves out."""
    from xltree.emitter.workbook import describe_workbook
    from xltree.xlsx.writer import workbook_bytes

    progress(Progress("Laying out the sheets"))
    sheets, notices = describe_workbook(study)
    progress(Progress("Writing the workbook"))
    return workbook_bytes(sheets), notices
