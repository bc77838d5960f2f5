"""How to write the counts that a worksheet asks for: patterns with blanks, which answer none of its cells."""

from xltree.choices import Counting
from xltree.classroom.assignment import Assignment
from xltree.classroom.steps import Step
from xltree.emitter.records import Records
from xltree.xlsx.cells import REST
from xltree.xlsx.sheet import Sheet


def counting_function(assignment: Assignment) -> str:
    is_weighted = assignment.table.weight_name is not None
    if assignment.options.counts is Counting.DCOUNT:
        return "DSUM" if is_weighted else "DCOUNT"
    return "SUMIFS" if is_weighted else "COUNTIFS"


def write_how_to_count(sheet: Sheet, assignment: Assignment, data: Records) -> None:
    reads_data = {Step.COUNTS, Step.IMPURITIES} if assignment.table.target.numeric else {Step.COUNTS}
    if not reads_data & assignment.points.keys():
        return
    if assignment.options.counts is Counting.DCOUNT:
        _write_dcount(sheet, assignment, data)
    else:
        _write_countifs(sheet, assignment, data)


def _pattern(sheet: Sheet, label: str, formula: str, about: str) -> None:
    sheet.labelled(label, "rule").add(formula, "sentence bold", REST)
    sheet.line().at(2).add(about, "sentence", REST)


def _write_countifs(sheet: Sheet, assignment: Assignment, data: Records) -> None:
    table, target = assignment.table, sheet.resolve(f"{data.target}")
    first_name = table.attribute_names[0]
    first = sheet.resolve(f"{data.prepared[first_name]}")
    if data.weight:
        count = sheet.resolve(f"SUMIFS({data.weight}, ")
        lead = (
            "SUMIFS takes the column of weights, and then pairs: a column of Data, then what that column must hold. It "
            "adds up the weights of the rows that meet every pair. Replace each ‹blank› below."
        )
    else:
        count = "COUNTIFS("
        lead = (
            "COUNTIFS takes pairs: a column of Data, then what that column must hold. It counts the records that meet "
            "every pair. Replace each ‹blank› below."
        )
    sheet.block("How to count", lead)
    if table.target.numeric:
        of_class, about_class = "", ""
    else:
        of_class, about_class = f", {target}, ‹class›", " ‹class› is the heading above the count."
    _pattern(
        sheet,
        "A row's records",
        f"={count}‹column›, ‹value›{of_class})",
        f"‹column› is the attribute's records on Data, such as {first} for {first_name}. ‹value› is the row's cell "
        f"under Value.{about_class} A $ keeps a row or a column fixed when you fill the formula across and down.",
    )
    if any(question.split.numeric for question in assignment.questions):
        _pattern(
            sheet,
            "With a threshold",
            f'={count}‹column›, "<="&‹value›{of_class})',
            'The cell under Value shows a sign, but holds only the number. In a row that shows >, write ">".',
        )
    if any(question.split.sides for question in assignment.questions):
        _pattern(
            sheet,
            "Several values",
            f'={count}‹column›, "‹one›"{of_class}) + {count}‹column›, "‹another›"{of_class})',
            "Add one count for each of the row's values.",
        )
    _write_whole_node(sheet, assignment, data, count)
    if table.target.numeric:
        _write_moments(sheet, data)


def _write_moments(sheet: Sheet, data: Records) -> None:
    target, weight = sheet.resolve(f"{data.target}"), sheet.resolve(f"{data.weight}*") if data.weight else ""
    if weight:
        mean, about = f"=SUMPRODUCT((‹column›=‹value›)*{weight}{target})/‹records›", "Each row counts by its weight."
    else:
        mean, about = f"=AVERAGEIFS({target}, ‹column›, ‹value›)", "It takes the same pairs as the count."
    _pattern(sheet, "A mean", mean, about)
    _pattern(
        sheet,
        "A variance",
        f"=SUMPRODUCT((‹column›=‹value›)*{weight}({target}-‹mean›)^2)/‹records›",
        "Each condition is one more bracket to multiply by: (‹column›<=‹value›) or (‹column›>‹value›) for a "
        "threshold, and (‹the block's column›=1) below Level 1.",
    )


def _write_whole_node(sheet: Sheet, assignment: Assignment, data: Records, count: str) -> None:
    formula = f"={data.total}" if assignment.table.target.numeric else f"={count}{data.target}, ‹class›)"
    _pattern(sheet, "Before the split", sheet.resolve(formula), "This row takes all of the node's records.")
    if len(assignment.blocks_by_level) > 1:
        _pattern(
            sheet,
            "Below Level 1",
            f"={count}‹the block's column›, 1, …)",
            "Every count in a block needs this pair as well. The block's column on Data is headed 'In block'.",
        )


def _write_dcount(sheet: Sheet, assignment: Assignment, data: Records) -> None:
    classes, ids = len(assignment.table.target.labels), (data.weight or data.ids).head.value
    function = counting_function(assignment)
    database = sheet.resolve(f"{data.database:$}")
    sheet.block(
        "How to count",
        f"{function} counts the records that meet a criteria block: a row of Data's headings, over one of conditions. "
        "An empty condition allows anything. The blocks are written for you, to the left of each count. The framed "
        "cell in an attribute's title bar is for its weighted score, once its rows are done.",
    )
    _pattern(sheet, "A count", f'={function}({database}, "{ids}", ‹criteria›)', "‹criteria› is a block's two rows.")
    if not classes and data.weight:
        _write_moments(sheet, data)
    elif not classes:
        target = assignment.table.target_name
        _pattern(sheet, "A mean", f'=DAVERAGE({database}, "{target}", ‹criteria›)', "It takes the same block.")
        _pattern(sheet, "A variance", f'=DVARP({database}, "{target}", ‹criteria›)', "So does this.")
    headings, conditions = ["Animal", "Colour"], ["=Cat", "=Black"]
    if classes == 2:
        headings.append("Animal")
        conditions.append("=Dog")
    sheet.skip()
    top = sheet.labelled("An invented block").add_all(headings, "criteria-heading")
    bottom = sheet.line().at(2).add_all(conditions, "left")
    cats = top[0].to(bottom[1]).address()
    if classes == 2:
        dogs = top[1].to(bottom[2]).address()
        about = (
            f"With {cats} for ‹criteria›, it would count the black cats. One column to the right, {dogs} would "
            "count the black dogs. So the first class takes all of a block but its last column, the second takes all "
            "but its first, and one formula can be filled to the right."
        )
    elif classes:
        about = (
            f"With {cats} for ‹criteria›, it would count the black cats. On the Level sheets each class has a "
            "block of its own, one under another: the first for the first count, and so on."
        )
    else:
        about = f"With {cats} for ‹criteria›, it would count the black cats."
    sheet.line().at(2).add(about, "sentence", REST)
