"""What a server's tables ask of the bots and the coach, which `net` knows nothing of."""

from collections.abc import Callable
from typing import NamedTuple

from farkle.rooms.bot_runner import MakeBot, Think
from farkle.rooms.room import CheckGame
from net.rooms.sheet import Query
from net.serve.checking import Judge
from net.web.controls import Bots
from net.web.hints import Advise
from net.web.reviews import Summarise


class Thinking(NamedTuple):
    """One table's. Whatever is awaited here must be worked out in another process."""

    offered: Bots
    make_bot: MakeBot
    think: Think
    check_game: CheckGame  # whatever is slow in it goes through `check_once`
    judge: Judge
    advise: Advise
    summarise: Summarise
    query: Query


NewThinking = Callable[[], Thinking]
