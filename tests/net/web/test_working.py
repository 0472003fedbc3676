"""A hint or a review that fails says so, and the next one is worked out as usual."""

import asyncio

import pytest

from farkle.errors import BadInput
from farkle.game.actions import Keep
from net.web.hints import Hints
from net.web.reviews import Reviews
from net.web.working import TooBusy
from tests.kit import played

FAILURES = [(BadInput("Too large."), "Too large."), (MemoryError("full"), "MemoryError: full")]


def failing_once(error, answer):
    errors = [error]

    async def work(*_):
        if errors:
            raise errors.pop()
        return answer

    return work


@pytest.mark.parametrize(("error", "words"), FAILURES)
def test_a_hint_that_fails(error, words):
    async def run():
        hints = Hints(failing_once(error, (Keep((1,)), "Keep it.")), lambda: None)
        for screen, text in enumerate((words, "Keep it.")):
            hints.ask(0, screen, played("roll 122346").state)
            await asyncio.sleep(0)
            assert text in hints.shown_to(0, screen).text
            assert hints.shown_to(0, screen).progress is None

    asyncio.run(run())


@pytest.mark.parametrize(("error", "words"), FAILURES)
def test_a_review_that_fails(error, words):
    async def run():
        reviews = Reviews(failing_once(error, [["Lucky."], ["Unlucky."]]), lambda: None)
        for text in (words, "Unlucky."):
            game = played("roll 111234, bank 111")
            assert "Working" in reviews.shown_to(1, game)[0]
            await asyncio.sleep(0)
            assert text in reviews.shown_to(1, game)[0]

    asyncio.run(run())


def test_another_tap_tries_a_failed_hint_again_and_keeps_a_good_one():
    async def run():
        hints = Hints(failing_once(BadInput("Too busy."), (Keep((1,)), "Keep it.")), lambda: None)
        for text in ("Too busy.", "Keep it."):
            hints.ask(0, "one throw", state)
            await asyncio.sleep(0)
            assert hints.shown_to(0, "one throw").text == text
        hints.ask(0, "one throw", state)
        assert hints.shown_to(0, "one throw").text == "Keep it."

    state = played("roll 122346").state
    asyncio.run(run())


def test_a_review_waits_for_a_busy_server(monkeypatch):
    async def run():
        done, game = asyncio.Event(), played("roll 111234, bank 111")
        reviews = Reviews(failing_once(TooBusy("Too busy."), [["Lucky."]]), done.set)
        reviews.shown_to(0, game)
        await done.wait()
        assert reviews.shown_to(0, game) == ["Lucky."]

    monkeypatch.setattr("net.web.reviews._AGAIN_IN", 0)
    asyncio.run(run())
