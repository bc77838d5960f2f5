"""What the page asks before an action that would lose the instructor's work."""

from xltree.app.state import Slot, State


def question_before(state: State, do: str, name: str) -> str:
    """Empty if nothing would be lost."""
    if do == "lesson" and not state.lesson:
        return "Replace your own table, and its options, with this lesson?"
    if do == "file" and name == Slot.KEPT and state.is_unsaved:
        return "The homework that you made is not yet downloaded. Replace it?"
    if do == "make" and state.is_handed_out and not state.is_unsaved:
        kept = state.files[Slot.KEPT]["name"]
        return f"What you downloaded to hand out can be marked only with {kept}. Make new homework in its place?"
    return ""
