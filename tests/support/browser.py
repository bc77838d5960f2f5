"""The page in Chromium, served by `xltree app` or as the static site."""

import functools
import http.server
import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from support.needs import lacking, need

WIDE, NARROW = {"width": 1366, "height": 850}, {"width": 375, "height": 760}


@contextmanager
def app_server():
    command = [sys.executable, "-m", "xltree", "app", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http\S+", process.stdout.readline())[0]
        finally:
            process.terminate()


@contextmanager
def static_host(folder):
    """In a folder of the host's, as a repository's pages are."""

    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=folder.parent)) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{host.server_port}/{folder.name}/"
        host.shutdown()


@contextmanager
def chromium():
    program = need("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


class Visit:
    """Each step waits until the page has its answer."""

    def __init__(self, browser, url, size=WIDE):
        self.url, self.requests, self.errors = url, [], []
        self.page = browser.new_context(viewport=size).new_page()
        self.page.set_default_timeout(90_000)
        self.page.context.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.goto(url)
        self.page.wait_for_selector(".picture")

    def settle(self):
        self.page.wait_for_selector('#page:not([aria-busy="true"])')
        assert self.page.locator("#busy").is_hidden(), self.page.text_content("#doing")

    def press(self, name, exact=True):
        self.page.get_by_role("button", name=name, exact=exact).first.click()
        self.settle()

    def control(self, label):
        return self.page.get_by_label(label, exact=True)

    def choose(self, label, words):
        self.control(label).select_option(label=words)
        self.settle()

    def type(self, label, text):
        self.control(label).fill(text)
        self.control(label).blur()
        self.settle()

    def tick(self, label):
        self.control(label).click()
        self.settle()

    def unfold(self, summary):
        self.page.locator("summary", has_text=summary).first.click()

    def give(self, slot, *files):
        """Each is a name and its bytes."""
        payload = [{"name": name, "mimeType": "application/octet-stream", "buffer": content} for name, content in files]
        self.page.set_input_files(f"#control-{slot}-file", payload)
        self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.press(name)
        return started.value.suggested_filename, Path(started.value.path()).read_bytes()

    def text(self, selector="main"):
        return self.page.inner_text(selector)

    @property
    def figures(self):
        return dict(zip(*(self.page.locator(f".figures {part}").all_inner_texts() for part in ("dt", "dd"))))

    def barriers(self):
        """What axe finds against WCAG 2.1 AA and its own best practices; and whether the page is too wide."""
        script = Path(os.environ.get("AXE_CORE", "axe.min.js"))
        if not script.is_file():
            lacking("axe-core is not installed. Set AXE_CORE to the axe.min.js of npm's axe-core.")
        self.page.evaluate(f"() => {{ if (!window.axe) {{ {script.read_text()} }} }}")
        found = self.page.evaluate("axe.run().then((results) => results.violations)")
        is_too_wide = self.page.evaluate("document.documentElement.scrollWidth > innerWidth")
        return [(fault["id"], fault["nodes"][0]["html"][:160]) for fault in found] + ["too wide"] * is_too_wide
