"""A phone in the lab: a desktop WebKit, Firefox or Chromium at a phone's size, over WebDriver."""

import ctypes
import json
import os
import shutil
import socket
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from signal import SIGTERM
from subprocess import DEVNULL, Popen
from tempfile import TemporaryDirectory

from PIL import Image

from tests.net.players import PATIENCE, eventually
from tests.net.web.browser import need

DRIVERS = {"webkit": "WebKitWebDriver", "firefox": "geckodriver", "chromium": "chromedriver"}
WIDTH, HEIGHT = 390, 844
_PORT = 4444  # each namespace has ports of its own
_NOTE_ERRORS = """
window.errors = [];
for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"]) {
  addEventListener(kind, (it) => errors.push(`${it.message ?? it.reason ?? it.violatedDirective}`));
}"""
_FIRST_SHOWING = """
const [css, text] = arguments;
const all = [...document.querySelectorAll(css)];
return all.find((it) => it.offsetWidth && it.textContent.includes(text))
"""


class RedrawnError(RuntimeError):
    """The element that was found has since left the page."""


def _program(*names):
    return need(next(filter(None, map(shutil.which, names)), None), f"{names[0]} is not on PATH")


def _capabilities(engine):
    if engine == "webkit":
        binary = next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"), None)
        args = ["--automation", "--javascript-can-open-windows-automatically=true"]
        options = {"binary": str(need(binary, "WebKit has no MiniBrowser")), "args": args}
        return {"webkitgtk:browserOptions": options}
    if engine == "firefox":
        return {"moz:firefoxOptions": {"binary": _program("firefox-esr", "firefox")}}
    binary = _program("google-chrome", "chromium")
    return {"goog:chromeOptions": {"binary": binary, "args": ["--no-sandbox", "--disable-gpu"]}}


def _socket_in(namespace):
    """A socket stays in the namespace where it was made, so only a passing thread need enter."""

    def make():
        with open(f"/run/netns/{namespace}") as handle:
            assert ctypes.CDLL(None).setns(handle.fileno(), 0) == 0
        return socket.socket()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(make).result()


class Browser:
    def __init__(self, namespace):
        self._namespace, self.session = namespace, ""

    def call(self, path, body=None, method="GET"):
        method, data = (method, None) if body is None else ("POST", json.dumps(body))
        with closing(HTTPConnection("127.0.0.1", _PORT)) as link:
            link.sock = _socket_in(self._namespace)
            link.sock.settimeout(PATIENCE)
            link.sock.connect((link.host, link.port))
            link.request(method, self.session + path, data, {"Content-Type": "application/json"})
            reply = link.getresponse()
            value = json.load(reply)["value"]
        if reply.status != 200:
            kind = RedrawnError if value["error"] == "stale element reference" else RuntimeError
            raise kind(f"{path}: {value['error']}: {value['message']}")
        return value

    def started(self):
        with suppress(ConnectionRefusedError):
            return self.call("/status")
        return None

    def run(self, script, *args):
        """Runs a function's body in the page. A promise that it returns is awaited."""
        return self.call("/execute/sync", {"script": script, "args": args})

    def showing(self, css, text=""):
        return self.run(_FIRST_SHOWING, css, text)

    def find(self, css, text=""):
        """The path of an element that holds this text, once it is showing."""

        def complaint():
            return f"There is no {css} {text} in:\n{self.run('return document.body.innerText')}"

        [element] = eventually(lambda: self.showing(css, text), complaint).values()
        return f"/element/{element}"

    def tap(self, css, text=""):
        """Finding and clicking are two requests, and the page may be redrawn between them."""

        def clicked():
            with suppress(RedrawnError):
                self.call(self.find(css, text) + "/click", {})
                return True
            return False

        eventually(clicked, lambda: f"{css} {text} is always being redrawn")

    def close_dialog(self, css):
        """The page hears of it a frame later, and only then ignores taps for a moment."""
        self.run("document.querySelector(arguments[0]).onclose = () => (window.heard = true)", css)
        self.run("window.heard = false")
        self.tap(f"{css} [method] button")
        eventually(lambda: self.run("return window.heard"))

    def texts(self, css):
        script = "return [...document.querySelectorAll(arguments[0])].map((it) => it.textContent)"
        return self.run(script, css)

    def open(self, url):
        self.call("/url", {"url": url})
        self.run(_NOTE_ERRORS)

    @property
    def errors(self):
        return self.run("return window.errors")

    def sit(self, name):
        self.call(self.find("#name") + "/value", {"text": name})
        self.tap("#join")
        self.find("#table")

    def wake(self):
        """What a page is told when its phone is unlocked."""
        self.run("document.dispatchEvent(new Event('visibilitychange'))")

    def screenshot(self):
        """Of the page at rest. WebKit gives the last frame that it drew, so wait for new ones."""
        self.run("for (const each of document.getAnimations()) each.cancel()")
        for _ in range(3):
            self.run("return new Promise(requestAnimationFrame)")
        return Image.open(BytesIO(b64decode(self.call("/screenshot")))).convert("RGB")


@contextmanager
def phone_in(namespace, engine):
    driver, capabilities = _program(DRIVERS[engine]), _capabilities(engine)
    screen = (_program("xvfb-run"), "--auto-servernum")
    browser = Browser(namespace)
    # Chromium keeps a socket in this folder, for which pytest's paths are too long.
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as home,
        Popen(
            ["ip", "netns", "exec", namespace, *screen, driver, f"--port={_PORT}"],
            env={"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home, "LANG": "C.UTF-8"},
            stdout=DEVNULL,
            stderr=DEVNULL,
            start_new_session=True,
        ) as process,
    ):
        try:
            eventually(browser.started, lambda: f"{driver} did not start")
            made = browser.call("/session", {"capabilities": {"alwaysMatch": capabilities}})
            browser.session = f"/session/{made['sessionId']}"
            # A window's toolbar keeps it wider than a phone, and a pop-up has none.
            first = browser.call("/window")
            browser.run(f"open('about:blank', '', 'popup,width={WIDTH},height={HEIGHT}')")
            [popup] = eventually(lambda: {*browser.call("/window/handles")} - {first})
            browser.call("/window", {"handle": popup})
            yield browser
        finally:
            with suppress(OSError, RuntimeError):
                browser.call("", method="DELETE")
            os.killpg(process.pid, SIGTERM)
