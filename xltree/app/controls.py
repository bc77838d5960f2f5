"""The form's controls. An option's comes from its declaration in options.py."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from xltree.app.labels import CHOICE_WORDS, label_of
from xltree.app.markup import Html, Piece, button, tag
from xltree.app.messages import problem_place
from xltree.app.state import Slot, State
from xltree.option_values import names, pairs, records, switch
from xltree.options import OPTIONS, Group, Option, Options
from xltree.words import capitalised

_DEFAULT = re.compile(r" \(default[^)]*\)")
_WHILE_EMPTY = {
    "max_depth": "no limit",
    "leaves": "no limit",
    "range": "such as B4:F18",
    "payoff": "such as TP=90,FP=-10",
    "order": "such as Size=small,large",
    "bins": "such as Age=30,60",
    "valid": "such as Age=0..120",
    "split": "such as 1.2=Age",
    "points": "such as counts=20",
}
_SHARES = ("20%", "25%", "30%", "40%")


def field(control: str, widget: Piece, about: str = "", label: str = "") -> Html:
    heading = tag("label", label or label_of(control), for_=f"control-{control}")
    return tag("div.field", heading, widget, _about(control, about), problem_place(control))


def _about(control: str, about: str) -> Html | None:
    return tag("p.about", about, id=f"about-{control}") if about else None


def _sends(control: str, do: str) -> dict[str, object]:
    return {"id": f"control-{control}", "name": control, "data_do": do}


def select(control: str, choices: Mapping[str, str], chosen: str, do: str = "set", **more: object) -> Html:
    """`choices` has each value's words."""
    listed = [tag("option", words, value=value, selected=value == chosen) for value, words in choices.items()]
    return tag("select", listed, **_sends(control, do) | more)


def text_box(control: str, text: str, placeholder: str = "", do: str = "set") -> Html:
    return tag(
        "input", type="text", value=text, placeholder=placeholder or None, autocomplete="off", **_sends(control, do)
    )


def tick(control: str, label: str, is_ticked: bool, do: str = "set", about: str = "") -> Html:
    box = tag("input", type="checkbox", checked=is_ticked, **_sends(control, do))
    return tag("div.field.tick", tag("label", box, label), _about(control, about), problem_place(control))


def _chooser(slot: Slot, several: bool = False) -> Html:
    return tag("input", type="file", multiple=several, **_sends(f"{slot}-file", "file") | {"name": slot})


def file_box(state: State, slot: Slot, label: str, about: str = "", several: bool = False) -> Html:
    """Takes a file that is dropped on it, or chosen."""
    held = None if slot is Slot.TABLE and state.lesson else state.files.get(slot)
    prompt = (
        tag("span.file-name", held["name"]) if held else tag("span", "Drop a file here, or ", tag("u", "choose one"))
    )
    zone = tag("label.drop.full" if held else "label.drop", tag("strong", label), prompt, _chooser(slot, several))
    clear = button("Remove", "remove", name=slot, look="inline", aria_label=f"Remove: {label}")
    can_clear = held and slot not in (Slot.TABLE, Slot.KEPT)
    return tag(
        "div.field", zone, clear if can_clear else None, _about(f"{slot}-file", about), problem_place(f"{slot}-file")
    )


@dataclass(frozen=True)
class OptionControls:
    state: State
    options: Options  # what holds where nothing is set

    def of(self, name: str, is_brief: bool = False) -> Html:
        option, typed = OPTIONS[name], self.state.settings.get(name)
        about = "" if is_brief else capitalised(_DEFAULT.sub("", option.about)) + "."
        if option.parser is switch and name != "header":
            return tick(name, label_of(name), bool(typed), about=about)
        if option.parser is records:
            return self._records(option, about)
        return field(name, self._widget(option, typed), about)

    def of_groups(self, groups: Iterable[Group], but: Collection[str] = ()) -> list[Html]:
        """Each group folded away."""
        folds = []
        for group in groups:
            controls = [self.of(name) for name, option in OPTIONS.items() if option.group is group and name not in but]
            folds.append(tag("details", tag("summary", group.value), controls, id=f"group-{group.name.lower()}"))
        return folds

    def _widget(self, option: Option, typed: Any) -> Html:
        name, holding = option.name, getattr(self.options, option.name)
        if name == "header":
            return select(
                name, {"": "As recognised", "yes": "Yes", "no": "No"}, {True: "yes", False: "no"}.get(typed, "")
            )
        if option.choices:
            words = CHOICE_WORDS.get(name, {})
            choices = {str(choice): words.get(str(choice), capitalised(str(choice))) for choice in option.choices}
            unset = {"": "No" if name == "simplify" else "As suits"} if getattr(Options(), name) is None else {}
            return select(name, unset | choices, str(typed or holding or "").lower())
        if option.parser is pairs:
            lines = "\n".join(as_lines(typed))
            return tag("textarea", lines, rows=2, placeholder=_WHILE_EMPTY.get(name), **_sends(name, "set"))
        is_plain = isinstance(holding, int | float | str)
        return text_box(name, ", ".join(as_lines(typed)), f"{holding}" if is_plain else _WHILE_EMPTY.get(name, ""))

    def _records(self, option: Option, about: str) -> Html:
        slot, typed = Slot(option.name), str(self.state.settings.get(option.name, ""))
        held = self.state.files.get(slot)
        if held:
            return file_box(self.state, slot, label_of(slot), about)
        shares = {share: f"{share} of the table" for share in dict.fromkeys([*_SHARES, typed]) if share}
        widget = [
            select(slot, {"": "None", **shares}, typed),
            tag("label.choose", tag("u", "or from a file"), _chooser(slot)),
        ]
        return field(slot, [widget, problem_place(f"{slot}-file")], about)


def as_lines(setting: Any) -> list[str]:
    """A setting as it is typed: several, for an option that repeats."""
    if setting is None:
        return []
    if isinstance(setting, Mapping):
        return [f"{key}={value}" for key, value in pairs(setting).items()]
    return list(names(setting))
