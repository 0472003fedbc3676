"""What a server's tables ask of the bots and the coach, which `net` knows nothing of."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from farkle.game.table import Seat
from farkle.rooms.bot_runner import MakeBot, Think
from farkle.rooms.room import CheckGame
from farkle.rulebook.rules import Rules
from net.rooms.sheet import Query
from net.web.controls import Bots
from net.web.hints import Advise
from net.web.reviews import Summarise


class Thinking(NamedTuple):
    """One table's. Whatever is awaited here must be worked out in another process."""

    offered: Bots
    make_bot: MakeBot
    think: Think
    check_game: CheckGame  # only what is quick to check
    check_fully: Callable[[Rules, Sequence[Seat]], Awaitable[None]]
    advise: Advise
    summarise: Summarise
    query: Query


NewThinking = Callable[[], Thinking]
