"""`farkle score --web` waits for a phone to say who is playing, but the keyboard can too."""

import asyncio
import re
from datetime import date, datetime

import aiohttp
import pytest

from tests.kit import scores
from tests.net.web.asking import ask, play, screen
from tests.net.web.rig import Client
from tests.terminal import Terminal

WEB = ("score", "--web", "--address", "127.0.0.1", "--web-port", 0)


@pytest.mark.slow
def test_names_can_be_piped_in_and_last_times_taken(player):
    host = player("Host").run(*WEB, "--date", "2020-02-03", "--first", "Bank")
    host.type("Ann\nann\nBank\n\n450\nend\nnew sheet\nnew Di, Bank\n100")
    host.quit()
    assert "both be called" in host.output and "with commas" in host.output
    assert (host.table.state.names_in_order, scores(host.table)) == (("Di", "Bank"), [100, 0])
    assert datetime.fromisoformat(host.table.setup.started).astimezone().date() == date(2020, 2, 3)
    host.run(*WEB).type("\n200")
    host.quit()
    assert (host.table.state.names_in_order, scores(host.table)) == (("Di", "Bank"), [200, 0])


def test_a_sheet_that_nobody_set_up_leaves_no_save(player):
    host = player("Host").run(*WEB)
    host.expect("Enter the players on a phone")
    host.type("help")
    host.quit()
    assert "see what scores" in host.output and "rematch" not in host.output
    assert host.saves == []


NO_ADVICE = """
import ai.coaching.advice, farkle.errors
def refuse(*arguments):
    raise farkle.errors.FarkleError("These rules are too large.")
ai.coaching.advice.advice = refuse
"""


def test_a_tutor_that_cannot_help_holds_a_phone_up_only_once(player):
    async def bank(url):
        async with aiohttp.ClientSession() as http:
            phone = await Client(http, url).join()
            assert await ask(phone, "newsheet", names=["Ann"], **screen(phone)) == ""
            return [await play(phone, line) for line in ("roll 1 2 3 3 4 6", "bank", "bank")]

    host = player("Host").patched(NO_ADVICE).run(*WEB, "--tutor")
    thrown, first, second = asyncio.run(bank(host.expect(r"Web: (\S+)")[1]))
    assert (thrown, second, scores(host.table)) == ("", "", [100])
    assert "is now off" in first


def test_names_can_be_typed_on_the_full_screen():
    with Terminal(*WEB) as terminal:
        terminal.see("Enter the players on a phone")
        terminal.enter("Ann, Bob")
        terminal.see("Playing: Ann and Bob")
        terminal.enter("")
        terminal.see("Ann's turn")


def test_the_code_gives_way_to_the_sheet_that_a_phone_sets_up():
    async def set_up(url):
        async with aiohttp.ClientSession() as http:
            phone = await Client(http, url).join()
            assert await ask(phone, "newsheet", names=["Ann", "Bob"], **screen(phone)) == ""

    with Terminal(*WEB, size=(100, 40)) as terminal:
        shown = terminal.until(lambda: re.search(r"Web: (\S+)", "\n".join(terminal.screen.display)))
        asyncio.run(set_up(shown[1]))
        terminal.see("Ann's turn")
        terminal.see("to 4,000")
        assert "Web: " not in "".join(terminal.screen.display)
