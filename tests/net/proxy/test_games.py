"""Browsers and terminals play over HTTPS, through the set-ups that the manual shows."""

import re

import pytest
from playwright.sync_api import expect

from farkle.game.actions import Bank
from net.wire.online import parse_link
from tests.net.players import eventually
from tests.net.proxy.caddy import ONE_COMMAND, ONE_SERVER, TWO_COMMANDS, TWO_SERVERS, behind_caddy

pytestmark = pytest.mark.slow

LINK = r"Link: (\S+)\s"


@pytest.fixture
def visit(phone):
    """A browser that takes Caddy's own certificate. A 502 is what a stopped server looks like."""
    made = []

    def make(url):
        made.append(phone(str(url), ignore_https_errors=True))
        return made[-1]

    yield make
    for each in made:
        each.page.close()
        each.errors[:] = [error for error in each.errors if "status of 502" not in error]


def faces(phone):
    return sorted(phone.dice.evaluate_all("dice => dice.map(die => +die.dataset.face)"))


def welcomes(phone):
    """A function that counts the times for which the page has been let in since now."""
    frames = []
    phone.page.on("websocket", lambda socket: socket.on("framereceived", frames.append))

    def count():
        phone.page.title()  # which lets the browser's events in
        return sum('"type":"welcome"' in frame for frame in frames)

    return count


def open_table(phone, name):
    phone.page.get_by_label("Your name").fill(name)
    phone.tap("Open a table")
    phone.button("Start").wait_for()
    return parse_link(phone.page.url)


def tokens_of(*phones):
    stored = [each.page.evaluate("JSON.stringify(localStorage)") for each in phones]
    tokens = [re.findall("[0-9a-f]{32}", text) for text in stored]
    assert all(tokens)
    return [token for each in tokens for token in each]


def assert_none_logged(keys, caddy, *servers):
    """Caddy's log is at its most talkative here, with every request's address and headers."""
    assert '"uri":"/table?code=' in caddy.log and '"uri":"/tables?code=' in caddy.log
    logs = [caddy.log, *(re.sub("Owner link: .*", "", each.output) for each in servers)]
    assert all("INFO table" in log for log in logs[1:])
    assert [key for key in keys for log in logs if key.lower() in log.lower()] == []


class Game:
    """Everyone banks their first throw. The terminal's own save says how the game stands."""

    def __init__(self, terminal, phones):
        self.terminal, self.phones = terminal, phones
        self._reach(0)

    def _reach(self, number):
        def waiting():
            table = self.terminal.table
            ready = table and table.number > number and (table.state.showing or table.state.over)
            return ready and table

        self.table = eventually(waiting, lambda: self.terminal.output)

    def see_the_dice(self):
        showing = sorted(self.table.state.showing)
        eventually(lambda: all(faces(each) == showing for each in self.phones.values()))

    def bank(self):
        before = self.table
        self.see_the_dice()
        if mover := self.phones.get(before.state.player.name):
            mover.tap("Bank")
        else:
            self.terminal.type("bank")
        self._reach(before.number)
        assert list(self.table.entries)[: before.number] == list(before.entries)
        assert isinstance(self.table.entries[before.number], Bank)  # and not another throw


def test_two_browsers_and_a_terminal_finish_a_game_across_a_kill_and_a_reload(
    tmp_path, visit, player, monkeypatch
):
    with behind_caddy(tmp_path, ONE_SERVER, ONE_COMMAND) as (caddy, server):
        monkeypatch.setenv("SSL_CERT_FILE", str(caddy.certificate))
        owner, cy = server.owner, player("Cy")
        cy.play("--create", f"--server={owner}", "--rounds=2", "--pace=0", "--seats=3")
        link = parse_link(cy.expect(LINK)[1])
        assert link.url == caddy.url
        ann, bob = visit(link).sit("Ann"), visit(link).sit("Bob")
        game, counts = Game(cy, {"Ann": ann, "Bob": bob}), [welcomes(ann), welcomes(bob)]
        counts.append(lambda: cy.output.count("Cy is back."))
        keys = [owner.key[1:], link.secret, *tokens_of(ann, bob)]
        game.bank()

        server.stop()  # with SIGKILL
        assert_none_logged(keys, caddy, server)
        ann.see("Lost the connection to the server")
        cy.expect("Lost the connection to the server")
        eventually(lambda: '"status":502' in caddy.log)
        assert server.start().owner == owner
        eventually(lambda: all(count() for count in counts), lambda: cy.output)
        bob.page.reload()  # so that it has only the server's word for the dice
        game.bank()

        before = [count() for count in counts]
        caddy.reload()
        eventually(lambda: all(count() > n for count, n in zip(counts, before, strict=True)))
        while not game.table.state.over:
            game.bank()

        cy.expect("(wins|share the win) with")
        for each in ann, bob:
            with each.page.expect_download() as coming:
                each.tap("Download the game")
            assert coming.value.path().read_bytes() == cy.saves[-1].read_bytes()
        cy.quit()
        assert_none_logged(keys, caddy, server)


def test_two_servers_behind_one_proxy_each_hold_tables(tmp_path, visit, player, monkeypatch):
    with behind_caddy(tmp_path, TWO_SERVERS, TWO_COMMANDS) as (caddy, first, second):
        monkeypatch.setenv("SSL_CERT_FILE", str(caddy.certificate))
        ann, bob, cy, keys = visit("about:blank"), visit("about:blank"), player("Cy"), []
        for server, other, letters in (first, second, "[B-M]"), (second, first, "[N-Z]"):
            ann.page.goto(str(server.owner))
            link = open_table(ann, "Ann")
            assert re.match(letters, link.code)
            assert server.file_of(link).exists() and not other.file_of(link).exists()
            cy.join(link)
            bob.page.goto(caddy.url)
            bob.page.get_by_label("Room code").fill(link.code.lower())
            bob.join("Bob")
            ann.tap("Let Bob in")
            expect(bob.page.locator("#players .name")).to_have_text(["Ann", "Cy", "Bob"])
            keys += [server.owner.key[1:], link.secret, *tokens_of(ann, bob)]
        assert_none_logged(keys, caddy, first, second)

        # Even the page's own files still come, with the other server down.
        first.stop()
        bob.page.reload()
        bob.see("Waiting for Ann")
        ann.tap("Start")
        Game(cy, {"Ann": ann, "Bob": bob}).bank()
