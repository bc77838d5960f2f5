"""Tree: the picture, the options that change it, and the working at a node."""

from xltree.api import DecisionTree
from xltree.app.controls import field, select, tick
from xltree.app.markup import Html, Piece, button, card, figure_list, scrolling, tag
from xltree.app.presets import PRESETS, preset_of
from xltree.app.state import View
from xltree.app.views.screen import Screen, waiting
from xltree.app.views.table import lesson_picker
from xltree.documents.fragment import node_html
from xltree.options import Group
from xltree.planner.tree import Place
from xltree.quantities import Quantity
from xltree.render.picture import draw_tree
from xltree.study import Study
from xltree.words import plural, rounded

_FIRST = ("algorithm", "criterion", "max_depth", "prune", "test")
_MOST_RULES = 200
_WIDEST_SHOWN_WHOLE = 1000  # pixels of drawing, on a laptop's screen
_PRESET = "It sets the method, the stopping and the pruning, and undoes forced splits."


def tree_view(screen: Screen) -> Piece:
    study = screen.study
    main = (
        [_picture(screen, study), _working(screen, study), _rules(study)]
        if study
        else waiting("The tree will show here")
    )
    return [
        screen.heading(screen.state.about),
        tag("div.columns", tag("div.wide", main), tag("div.side", _options(screen))),
    ]


def _options(screen: Screen) -> Piece:
    preset, controls = preset_of(screen.study.options) if screen.study else "", screen.controls
    presets = ({} if preset else {"": "Your own options"}) | {name: name for name in PRESETS}
    groups = (Group.PREPARING, Group.GROWING, Group.STOPPING, Group.JUDGING)
    return [
        tag("div.card", lesson_picker(screen), button("Use your own table", "go", View.TABLE)),
        card(
            "How it grows",
            field("preset", select("preset", presets, preset, "preset"), _PRESET, "Match a textbook or a tool"),
            [controls.of(name, is_brief=True) for name in _FIRST],
            tag("h3", "More options"),
            controls.of_groups(groups, but=_FIRST),
        ),
    ]


def _picture(screen: Screen, study: Study) -> Html:
    drawing = screen.attempt(lambda: draw_tree(study.model.tree, screen.state.node, has_buttons=True))
    is_wide = bool(drawing and drawing.width > _WIDEST_SHOWN_WHOLE)
    look = "scroll.picture.fitted" if is_wide and screen.state.is_fitted else "scroll.picture"
    picture = scrolling("The tree", Html(drawing.svg), look) if drawing else None
    fit = tick("fit", "Shrink the tree to show it whole", screen.state.is_fitted, "fit") if is_wide else None
    forced = study.model.problem.forced_splits
    undo = tag("p.row", f"You have forced {plural(len(forced), 'split')}.", button("Undo", "set", name="split"))
    hint = tag("p.about.centre", "Choose any box to see its working, and to try another split there.")
    return tag(
        "section.card", figure_list(_figures(study)), undo if forced else None, fit, picture, hint, aria_label="Result"
    )


def _figures(study: Study) -> dict[str, str]:
    tree, numeric = study.model.tree, study.model.problem.criterion.numeric
    figures = {"Records": f"{round(tree.table.records, 2):,}", "Leaves": f"{tree.leaf_count:,}"}
    for name, judged in (("Training", study.on_training), ("Test", study.on_test)):
        if judged and numeric:
            figures[f"{name} RMSE"] = rounded(judged.rmse)
        elif judged:
            figures[f"{name} accuracy"] = f"{judged.accuracy:.1%}"
    if folds := study.cross_validation:
        figures["Cross-validated"] = rounded(folds.mean) if numeric else f"{folds.mean:.1%}"
    if decisions := study.decisions:
        figures["Best cut-off"] = rounded(decisions.cut_off)
        judged = decisions.test or decisions.training
        figures["Test total" if decisions.test else "Training total"] = (
            f"{decisions.total_at(decisions.cut_off, judged):,.10g}"
        )
    return figures


def _working(screen: Screen, study: Study) -> Html | None:
    place = _place(study.model.tree.root, screen.state.node)
    if not place:
        return None
    close = button("Close", "node", look="inline")
    title = tag("div.row", tag("h2", "The working"), close)
    working = scrolling("The working", Html(node_html(study, place.id)))
    return tag("section.card", title, _other_split(study, place), working, id="working")


def _place(root: Place, node: str) -> Place | None:
    place = root
    while place.id != node:
        below = next((child for child in place.children if f"{node}.".startswith(f"{child.id}.")), None)
        if not below:
            return None
        place = below
    return place


def _other_split(study: Study, place: Place) -> Html | None:
    if not place.children:
        return None
    names, forced = place.table.attribute_names, study.model.problem.forced_splits.get(place.id)
    choices = {"": "The best one"} | {name: name for name, was_tried in zip(names, place.node.candidates) if was_tried}
    fields = [
        field(
            "force",
            select("force", choices, place.column.name if forced else "", "force"),
            label="Try another split here",
        )
    ]
    if place.node.split and place.node.split.numeric:
        quantity = place.column.quantity
        box = tag(
            "input",
            type="text",
            inputmode="decimal" if quantity is Quantity.NUMBERS else None,
            value=quantity.spell(place.node.split.threshold),
            id="control-threshold",
            name="threshold",
            data_do="force",
            data_before=f"{place.column.name}<=",
        )
        fields.append(field("threshold", box, label="Or another threshold"))
    return tag("div.pair", fields)


def _rules(study: Study) -> Html | None:
    if study.model.tree.leaf_count > _MOST_RULES:
        return None
    rules = tag("ol", [tag("li", rule) for rule in DecisionTree(study).rules])
    return tag("details.card", tag("summary", "The tree as rules"), rules, id="rules")
