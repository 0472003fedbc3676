"""The page in all three engines, at a home network's address: loopback allows what a phone's
browser does not. A browser is slow to start, so each test uses its own for several things."""

import re

import pytest

from net.web.files import PAGE
from tests.kit import scores
from tests.net.players import eventually
from tests.netlab.pips import read_dice
from tests.netlab.webdriver import DRIVERS, phone_in

pytestmark = pytest.mark.slow

FACES = [1, 2, 3, 4, 5, 6]
WINDOWS_ONLY = {"forced-color-adjust"}  # styles for its high-contrast themes
# Six dice show every face, and fewer always have a 1 among them.
KNOWN_DICE = """
import farkle.rooms.rollers
farkle.rooms.rollers.fair_roller = lambda count: tuple(range(1, count + 1))
"""
COUNT_SOCKETS = """
window.sockets = 0;
window.WebSocket = class extends WebSocket {
  constructor(url) { super(url); window.sockets++; }
}"""


@pytest.fixture(params=DRIVERS)
def phone(request, lab):
    with phone_in(f"{lab.name}_lan2", request.param) as browser:
        yield browser


def styles_not_understood(phone):
    """An engine drops them without a word, unless their rule has the same with Safari's prefix."""
    sheets = "".join(sheet.read_text("utf-8") for sheet in PAGE.rglob("*.css"))
    rules = re.findall(r"\{([^{}]*)\}", re.sub(r"(?s)/\*.*?\*/", "", sheets))
    wanted = [
        (name, value, f"-webkit-{name}:" in rule)
        for rule in rules
        for name, value in re.findall(r"([\w-]+):([^;!]+)[;!]", rule)
        if not name.startswith("-") and name not in WINDOWS_ONLY
    ]
    assert wanted
    script = """return arguments[0].filter(([name, value, prefixed]) =>
      !CSS.supports(name, value) && !(prefixed && CSS.supports(`-webkit-${name}`, value)))"""
    return phone.run(script, wanted)


def wake_on_a_dead_link(lab, phone, button):
    """The Wi-Fi carries nothing, and neither end is told. The player taps before it is back."""
    phone.find(f"{button}:enabled")
    lab.ip("rtr", "link set p11 nomaster")
    phone.wake()
    phone.tap(button)
    assert "Reconnecting" in phone.texts("#offline")[0]
    lab.ip("rtr", "link set p11 master br0")
    phone.find(f"{button}:enabled")
    assert phone.texts("#offline") == [""]


def test_a_game_is_played_with_every_pip_drawn_and_through_a_dead_link(lab, phone, tmp_path):
    def check_pips(css, name):
        meant, drawn = read_dice(phone, css, picture := tmp_path / f"{name}.png")
        assert sorted(set(meant)) == FACES
        assert drawn == meant, f"see {picture}"

    ann = lab.player("Ann", "lan").patched(KNOWN_DICE)
    ann.host("--web", "--rounds", 2, "--first", "Ann")
    phone.open(ann.expect(r"Web: (http://192\.168\.\S+)")[1])
    assert phone.run("return isSecureContext") is False
    assert styles_not_understood(phone) == []
    phone.sit("Cy")
    phone.tap("#open-rules")
    check_pips("#card .die", "rules")
    phone.tap("#rules button")

    for line in ("auto", "start"):
        ann.type(line)
    phone.find("#bank:enabled")
    check_pips("#dice .die", "throw")
    wake_on_a_dead_link(lab, phone, "#bank")

    phone.screenshot()  # the dice have stopped tumbling
    phone.tap("#dice [data-face='1']")
    check_pips("#dice .die", "picked")
    phone.tap("#keep:enabled")
    eventually(lambda: len(phone.texts("#dice .die")) == 5)
    while eventually(lambda: phone.showing("#bank:enabled, #again")) and not phone.showing(
        "#again"
    ):
        number = ann.table.number
        phone.tap("#bank:enabled")
        eventually(lambda before=number: ann.table.number > before)
    ann.expect("(wins|share the win) with")
    assert phone.texts("#players .score") == [f"{score:,}" for score in scores(ann.table)]
    assert "plays for Cy" not in ann.output
    check_pips("#dice .die", "ending")
    assert phone.errors == []


def test_a_cohost_runs_two_games_with_nothing_typed_at_the_host(lab, phone):
    laptop = lab.player("Ann", "lan").patched(KNOWN_DICE).host("--web", "--watch")
    phone.open(laptop.expect(r"Web: (http://192\.168\.\S+)")[1])
    phone.sit("Ann")
    phone.tap("#first button", "Add a bot")
    laptop.expect("Dicey, a bot, sits down")
    phone.find("#players", "Dicey")
    phone.tap("#set-up")
    phone.tap("details:has(#targets) summary")
    phone.call(phone.find("#target") + "/value", {"text": "1500"})
    phone.tap("#own-target button")
    laptop.expect("The next game: classic rules, to 1,500")
    phone.find("#next-title", "1,500")  # a tap can miss while the page is being laid out again
    phone.close_dialog("#hosting")
    phone.tap("#first button", "Start")
    phone.find("#bank:enabled")
    phone.tap("#open-hosting")
    phone.tap("#switches button", "Pause")
    laptop.expect("Ann has paused the game")
    phone.find("#switches button", "Unpause")
    phone.close_dialog("#hosting")
    phone.tap("#first button", "Continue")
    phone.tap("#bank:enabled")
    laptop.expect("Ann wins with 1,500")

    for css in "#set-up", "details:has(#rule-sets) summary", "#rule-sets > :nth-child(3)":
        phone.tap(css)
    laptop.expect("The next game: box rules, to 1,500")
    phone.find("#next-title", "box")
    phone.tap("#people button", "Remove")
    laptop.expect("Ann removed Dicey")
    eventually(lambda: not phone.showing("#people button"))
    phone.close_dialog("#hosting")
    phone.tap("#again:enabled")
    laptop.expect("Farkle, box rules, to 1,500")
    assert phone.errors == []


def test_a_score_pad_outlasts_a_dead_link_and_a_stopped_host(lab, phone, tmp_path):
    ann = lab.player("Ann", "lan").run("score", 4000, "--player", "Ann", "--player", "Bob", "--web")
    phone.open(ann.expect(r"Web: (http://192\.168\.\S+)")[1])
    for key in ("3", "50"):
        phone.tap(f"#digits [value='{key}']")
    wake_on_a_dead_link(lab, phone, "#enter")

    # Firefox delays each WebSocket by more than the last that failed, so none may be wasted.
    phone.run(COUNT_SOCKETS)
    ann.stop()
    phone.find("#offline:not(:empty)")
    ann.run("resume")
    phone.tap("#enter:enabled")
    eventually(lambda: scores(ann.table) == [350, 0])
    assert phone.run("return window.sockets") == 1
    assert phone.errors == []
    phone.screenshot().save(tmp_path / "sheet.png")
