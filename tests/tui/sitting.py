"""Sessions in this process: lines go in as typed, and plain mode's words come back."""

import asyncio
from contextlib import AsyncExitStack

from ai.players.checks import check_game
from ai.players.registry import make_bot
from farkle.game.notation import parse_throw, spell
from farkle.rooms.local import LocalOptions, LocalRoom
from farkle.rooms.rollers import fair_roller
from farkle.rooms.seats import seats_for, with_loadouts
from farkle.storage.catalogue import parse_loadout
from farkle.storage.record import new_setup
from farkle.storage.rules_file import load_rules
from net.rooms.shared import GuestRoom, HostRoom
from net.wire.options import HostOptions
from tui.console.theme import Look
from tui.prompt import commands
from tui.screens.plain import PlainScreen
from tui.session.coaching import Coach
from tui.session.session import Session

LOOPBACK = "127.0.0.1"
PATIENCE = 30  # seconds; only a failing test waits this long


class _Heard(PlainScreen):
    def __init__(self, session):
        super().__init__(session, listening=False)
        self.text, self.rings = "", 0

    def _write(self, text):
        self.text += text

    def bell(self):
        self.rings += 1


class Keyboard:
    def __init__(self, house, session):
        self._house, self.session, self.room = house, session, session.room

    def __call__(self, lines):
        """Types these lines, with `;` between them, and gives the answer to the last."""
        for line in lines.split(";"):
            start = len(self.text)
            self._house.run(commands.obey(self.session, line))
            self.until(lambda: self.session.records is not None)
            if not self.session.network:
                self.until(lambda: not self.session.awaiting_dice)
        return self.text[start:]

    def until(self, ready):
        self._house.run(self.session.until(ready))

    def hear(self, words):
        self.until(lambda: words in self.text)

    @property
    def text(self):
        return self.session.screen.text

    @property
    def scores(self):
        return {player.name: player.score for player in self.room.table.state.players}

    @property
    def moves(self):
        return [spell(entry) for entry in self.room.table.entries]


class House:
    """Any number of keyboards, on one event loop."""

    def __init__(self, runner):
        self._runner, self.closing = runner, AsyncExitStack()

    def run(self, work):
        return self._runner.run(asyncio.wait_for(work, PATIENCE))

    def sit(self, room, *, tutor=False, at_terminal=False):
        async def enter():
            coach, look = Coach(tutor=tutor), Look(plain=True)
            session = Session(room, look, coach, make_bot, _Heard, at_terminal=at_terminal)
            await room.open()
            running = asyncio.create_task(session.run())
            self.closing.push_async_callback(room.close, leaving=True)
            self.closing.push_async_callback(lambda: running)
            self.closing.callback(session.leave)
            await asyncio.sleep(0.001)
            return session

        return Keyboard(self, self.run(enter()))

    def play(self, throws, rules="classic", *changes, names="Ann Bob", bots=(), dice=(), **how):
        """A game whose dice fall as given, with `;` between throws. With none, they are real."""
        rules, falls = load_rules(rules, changes), iter((throws or "").split(";"))
        seats = seats_for(names.split(",") if "," in names else names.split(), bots)
        seats = with_loadouts(seats, [parse_loadout(text, rules) for text in dice])
        setup = new_setup("local" if throws else "score", rules, seats)

        def roller(count):
            return parse_throw(next(falls, "1" * count)).dice

        return self.sit(
            LocalRoom(setup, LocalOptions(pace=0), make_bot, roller, None, check_game), **how
        )

    def score(self, rules="classic", *changes, **how):
        return self.play(None, rules, "target=10000", *changes, **how)

    def host(self, name, **how):
        options = HostOptions(address=LOOPBACK, port=0, pace=0)
        rules = load_rules(target=300)
        return self.sit(
            HostRoom.create(
                rules, name, [], options, make_bot, fair_roller, None, check_game=check_game
            ),
            **how,
        )

    def join(self, host, name, watch=False, **how):
        code = host.room.status.lobby.lobby_id
        room = GuestRoom.join(
            code,
            name,
            watch=watch,
            address=LOOPBACK,
            save=None,
            make_bot=make_bot,
            check_game=check_game,
        )
        return self.sit(room, **how)
