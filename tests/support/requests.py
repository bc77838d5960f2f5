"""The page without a browser: its requests go straight to the handler."""

import html
import json
import re
from base64 import b64decode, b64encode
from html.parser import HTMLParser
from uuid import uuid4

from xltree.app.handler import first_screen, handle


class Controls(HTMLParser):
    """Each element that sends an action, with its attributes and any choices."""

    def __init__(self, page):
        super().__init__()
        self.found, self.tags = [], set()
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.add(tag)
        if "data-do" in attributes or "data-node" in attributes:
            self.found.append(attributes | {"tag": tag, "choices": []})
        elif tag == "option":
            self.found[-1]["choices"].append(attributes["value"])


class Client:
    def __init__(self):
        self.reply, self.files = json.loads(first_screen("server")), {}
        self.questions = []  # each is answered with yes

    def do(self, action, name="", value=""):
        request = {"state": self.reply["state"], "action": {"do": action, "name": name, "value": value}, "files": {}}
        reply = json.loads(handle(json.dumps(request), lambda _: None))
        if "lacking" in reply:
            request["files"] = {file_id: self.files[file_id] for file_id in reply["lacking"]}
            reply = json.loads(handle(json.dumps(request), lambda _: None))
        if "question" in reply:
            self.questions.append(reply["question"])
            request["action"]["is_confirmed"] = True
            reply = json.loads(handle(json.dumps(request), lambda _: None))
        self.reply, self.files = reply, self.files | reply["files"]
        return self

    def give(self, slot, **files):
        """A keyword's _ stands for the dot in the file's name."""
        given = {str(uuid4()): (name.replace("_", "."), content) for name, content in files.items()}
        self.files |= {file_id: b64encode(content).decode() for file_id, (_, content) in given.items()}
        return self.do("file", slot, [{"id": file_id, "name": name} for file_id, (name, _) in given.items()])

    def download(self, name):
        return b64decode(self.do("download", name).reply["download"]["content"])

    @property
    def page(self):
        return self.reply["page"]

    @property
    def text(self):
        return html.unescape(re.sub("<style>.*?</style>|<[^>]+>", " ", self.page))

    @property
    def problems(self):
        """By the control that each stands beside."""
        found = re.findall('id="problem-([^"]+)" role="alert">(.*?)</p>', self.page)
        return {control: html.unescape(re.sub("<[^>]+>", "", message)) for control, message in found if message}

    @property
    def controls(self):
        return Controls(self.page).found
