"""Asking a bot for its move, such that no bot can stall the screen or wedge the table."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from farkle.game.actions import Bank, Keep
from farkle.game.engine import legal_actions
from farkle.game.state import Bot, State
from farkle.text import printable

T = TypeVar("T")


async def in_background(work: Callable[[], T]) -> T:
    """Like asyncio.to_thread, but work that is stuck never holds up the program's exit."""
    result: Future[T] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(result)


def safe_move(state: State) -> Keep | Bank:
    """Bank the most that is allowed, or else keep the most."""
    legal = legal_actions(state)
    return next((move for move in legal if isinstance(move, Bank)), legal[0])


def checked_move(bot: Bot, state: State) -> tuple[Keep | Bank, str | None]:
    """A legal move, and what went wrong if it had to be made for the bot."""
    legal = legal_actions(state)
    try:
        move = bot(state)
        if move in legal:
            return legal[legal.index(move)], None
        fault = f"chose {move!r}, which is not a legal move"
    except (Exception, SystemExit) as error:  # a user's own bot can fail in any way
        fault = f"failed ({type(error).__name__}: {error})"
    return safe_move(state), printable(f"{state.player.name}'s bot {fault[:200]}; playing safe.")


async def think(bot: Bot, state: State) -> tuple[Keep | Bank, str | None]:
    return await in_background(lambda: checked_move(bot, state))
