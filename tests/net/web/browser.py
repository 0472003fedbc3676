"""A real Chromium, and a phone that uses the page as a person or a screen reader would."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

AXE = Path(__file__).parent / "node_modules/axe-core/axe.min.js"
PATIENCE = 60_000  # milliseconds; only a failing test waits this long

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


def need(found, reason):
    if not found:
        (pytest.fail if os.environ.get("FARKLE_BROWSER") == "required" else pytest.skip)(reason)
    return found


@contextmanager
def chromium():
    path = need(next(filter(None, map(shutil.which, _BROWSERS)), None), "no Chromium is on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=_QUIET)


class Phone:
    """A browser with storage of its own. Motion is off unless asked for, so taps need not wait."""

    def __init__(self, browser, url, size=(390, 844), **options):
        options = {"reduced_motion": "reduce", "has_touch": True, **options}
        context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        context.set_default_timeout(PATIENCE)
        context.add_init_script("buzzes = 0; navigator.vibrate = () => ++buzzes")
        self.page, self.errors = context.new_page(), []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note)
        self.page.goto(url)

    def _note(self, message):
        unreachable = re.search(
            "WebSocket connection|net::ERR_(CONNECTION|EMPTY|INTERNET|SOCKET)", message.text
        )
        if message.type == "error" and not unreachable:
            self.errors.append(message.text)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, *names):
        for name in names:
            self.button(name).tap()

    def see(self, text, within="body"):
        self.page.locator(within).get_by_text(text).filter(visible=True).first.wait_for()

    def join(self, name, button="Join"):
        self.page.get_by_label("Your name").fill(name)
        self.tap(button)
        return self

    def sit(self, name):
        self.join(name).button("Rules").wait_for()
        return self

    @property
    def dice(self):
        return self.page.get_by_role("button", name=re.compile("^Die"))

    def faults(self):
        """What axe finds wrong with the page as it stands, and whether it is too wide."""
        need(AXE.exists(), "axe is not installed: run npm ci in tests/net/web")
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text("utf-8"))
        found = self.page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
        faults = [(v["id"], node["html"]) for v in found["violations"] for node in v["nodes"]]
        wide = self.page.evaluate("document.documentElement.scrollWidth > innerWidth")
        return [*faults, "the page scrolls sideways"] if wide else faults
