"""The one handler. A request is the page's state and an action; the reply is the new state and the page's HTML."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from xltree.app.actions import ACTIONS
from xltree.app.desk import Desk, hold, is_held
from xltree.app.lessons import FIRST_LESSON, open_built_in
from xltree.app.questions import question_before
from xltree.app.state import State
from xltree.app.views.frame import page
from xltree.errors import OUT_OF_MEMORY, XltreeError
from xltree.progress import unwatched


def handle(message: str, report: Callable[[str], object]) -> str:
    """Both ways it is JSON, with files in base 64. `report` is told what a long job is doing."""
    request = json.loads(message)
    for file_id, content in request["files"].items():
        hold(file_id, b64decode(content))
    state, action = State(**request["state"]), request["action"]
    chosen = action["value"] if action["do"] == "file" else []
    if lacking := [file["id"] for file in [*state.files.values(), *chosen] if not is_held(file["id"])]:
        return json.dumps({"lacking": lacking})

    if not action.get("is_confirmed") and (question := question_before(state, action["do"], action["name"])):
        return json.dumps({"question": question})

    desk, problem = Desk(state, lambda progress: report(str(progress))), ""
    state.changed = f"{action['name']}-file" if action["do"] == "file" else action["name"]
    try:
        ACTIONS[action["do"]](desk, action["name"], action["value"])
    except XltreeError as error:
        problem, state.cause = str(error), state.changed
    except MemoryError:
        problem = OUT_OF_MEMORY
    if action["do"] == "file":
        state.cause = state.changed
    return json.dumps(_reply(desk, problem))


def first_screen(runs_in: str) -> str:
    """It is made beforehand, so that it shows while Python loads. `runs_in` is "server" or "worker"."""
    state = State()
    open_built_in(state, FIRST_LESSON)
    return json.dumps(_reply(Desk(state, unwatched), "") | {"runs_in": runs_in})


def _reply(desk: Desk, problem: str) -> dict[str, Any]:
    reply: dict[str, Any] = {"page": page(desk, problem), "state": asdict(desk.state), "has_failed": bool(problem)}
    reply["files"] = {file_id: b64encode(content).decode() for file_id, content in desk.made.items()}
    if desk.download:
        reply["download"] = {"name": desk.download.name, "content": b64encode(desk.download.content).decode()}
    return reply
