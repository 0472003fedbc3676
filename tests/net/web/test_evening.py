"""A whole evening that is run from a co-host's phone, with nothing typed at the host."""

import re

import pytest
from playwright.sync_api import expect

from farkle.rulebook.presets import PRESETS
from farkle.rulebook.values import MOST_POINTS
from farkle.storage.rules_file import load_rules, save_rules
from tests.net.players import eventually
from tests.net.web.rig import in_background, table

# Each first throw is 1 1 1 2 3 4, so every bank is the same.
KNOWN_DICE = """
import farkle.rooms.rollers
farkle.rooms.rollers.fair_roller = lambda count: (1, 1, 1, 2, 3, 4)[-count:]
"""


def unfold(phone, summary):
    phone.page.locator("summary", has_text=summary).tap()


def choose(phone, summary, name):
    unfold(phone, summary)
    phone.page.get_by_role("button", name=re.compile(f"^{name} ", re.I)).tap()


def seated(phone, *names):
    expect(phone.page.locator("#players .name")).to_have_text(list(names))


@pytest.mark.slow
def test_an_evening_needs_nothing_typed_at_the_host(phone, player, monkeypatch):
    laptop = player("Ann").patched(KNOWN_DICE)
    monkeypatch.setenv("FARKLE_HOME", str(laptop.home))
    save_rules("gran's", load_rules("classic", ["opening=350", "target=1000"]))
    laptop.host("--web", "--watch", "--web-port", 0)
    url = laptop.expect(r"Web: (\S+)")[1]
    ann, bob = phone(url).sit("Ann"), phone(url).sit("Bob")
    bob.see("Waiting for Ann to start.")
    assert not any(bob.button(name).count() for name in ("Start", "Add a bot", "Host"))

    # The first game: a preset, a target of her own, and one bot of the two that she adds.
    ann.tap("Add a bot", "Set up")
    choose(ann, "Choose a bot", "rookie")
    ann.tap("Remove Rookie")
    choose(ann, "Choose the rules", "zilch")
    ann.see("3 farkles in a row cost 500")
    unfold(ann, "Change the target")
    ann.page.get_by_label("Points to win").fill("2k")
    ann.tap("Set")
    ann.see("Next: zilch rules, to 2,000")
    ann.tap("Close", "Start")
    seated(bob, "Ann", "Bob", "Dicey")

    ann.tap("Host", "Pause the game", "Lock the table", "Close")
    bob.see("Ann has paused the game.")
    eve = phone(url).join("Eve")
    ann.tap("Turn Eve away")
    expect(eve.page.locator("#refusal")).not_to_contain_text("locked")
    bob.see("Ann turns Eve away.")
    cy = phone(url).join("Cy")
    ann.tap("Let Cy in", "Continue", "Bank")
    cy.see("Seated in the next game: Cy")

    # Bob's phone dies on his turn. He misses it, and comes back on another.
    bob.button("Bank").wait_for()
    bob.page.close()
    ann.tap("Host", "Skip Bob's turn", "Close")
    bob = phone(url).join("Bob")
    ann.see("Someone asks for Bob's seat.")
    ann.tap("Let Bob in")
    bob.button("Rules").wait_for()

    # The host is restarted, and Ann is still in charge.
    laptop.run("resume")
    ann.tap("Bank")
    bob.tap("Bank")
    ann.button("Play again").wait_for()
    assert laptop.table.state.rules == load_rules("zilch", target=2000)

    # The second game: the family's own rules, without Bob.
    ann.tap("Set up")
    choose(ann, "Choose the rules", "gran's")
    ann.see("Your first bank must be 350 or more.", "#next-about")
    ann.tap("Remove Dicey", "Remove Bob", "Sure? Bob", "Close")
    bob.see("removed you")
    cy.tap("Play again")
    ann.see("For a rematch: Cy. Waiting for Ann.")
    ann.tap("Play again")
    seated(ann, "Cy", "Ann")
    cy.tap("Bank")
    ann.see("Cy wins", "#announcer")
    assert laptop.table.state.rules.opening == 350


@pytest.mark.slow
@pytest.mark.parametrize(("size", "theme"), [((320, 568), "light"), ((1920, 1080), "dark")])
def test_axe_finds_no_fault_with_a_cohosts_screens(phone, size, theme):
    room = table("", "exact_finish=true", watch=True)
    with in_background(room):
        ann = phone(room.page_url, size=size, color_scheme=theme).sit("Ann")
        phone(room.page_url).sit("Bob")
        expect(ann.button("Start")).to_be_in_viewport(ratio=1)
        faults = {"lobby": ann.faults()}
        ann.tap("Set up")
        for summary in ("Choose the rules", "Change the target", "Choose a bot"):
            unfold(ann, summary)
        assert ann.page.locator("#rule-sets button").count() == 1 + len(PRESETS)
        expect(ann.page.locator("#rule-sets [aria-pressed=true]")).to_contain_text("house rules")
        ann.page.get_by_label("Points to win").fill("2,000,000")
        ann.tap("Set")
        ann.see(f"{MOST_POINTS:,}", "#hosting-refusal")
        ann.page.get_by_label("Points to win").fill("1025")
        ann.tap("Set")
        ann.see("target", "#hosting-refusal")
        faults["set up"] = ann.faults()
        ann.tap("Close", "Start", "Host", "Lock the table", "Pause the game")
        eventually(lambda: room.status.paused)
        faults["in play"] = ann.faults()
        ann.tap("Close")
        phone(room.page_url).join("Cy")
        ann.button("Let Cy in").wait_for()
        faults["asking"] = ann.faults()
        assert not any(faults.values()), faults
