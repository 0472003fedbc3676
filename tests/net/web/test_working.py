"""A hint or a review that fails says so, and the next one is worked out as usual."""

import asyncio

import pytest

from farkle.errors import BadInput
from farkle.game.actions import Keep
from net.web.hints import Hints
from net.web.reviews import Reviews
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
