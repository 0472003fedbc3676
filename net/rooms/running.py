"""A host on the event loop, with a clock and bots. It has no port or file of its own, so the same
one serves a table on the LAN and each of a server's tables."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from farkle.errors import IllegalAction
from farkle.game.actions import Entry
from farkle.game.state import check_seats_for
from farkle.game.table import TOO_LATE
from farkle.rooms.bot_runner import Bots
from farkle.rooms.network import Link
from farkle.rooms.rollers import Roller
from farkle.rooms.room import CheckGame, News, any_game, check_next_game
from farkle.rooms.seats import with_loadouts
from farkle.rooms.status import most_seats
from farkle.rooms.ticker import Ticker
from farkle.rulebook.dice import Badge, Loadout
from farkle.rulebook.plain import to_plain
from farkle.rulebook.rules import Rules
from farkle.text import player_name
from net.files.private_file import HostFile
from net.host.games import Store
from net.host.host import Host
from net.host.roster import Person, Roster
from net.wire.limits import since_boot


def seat_first_players(
    private: HostFile,
    rules: Rules,
    bots: Sequence[str],
    loadouts: Sequence[Loadout],
    first: str | None,
    badges: Sequence[Badge | None] = (),
    check_game: CheckGame = any_game,
    target_chosen: bool | None = None,
) -> None:
    """Put the first game into a new table's file, with the bots after the people. `loadouts` and
    `badges` go to the seats in order, and so any that are left over go to guests. Raises BadInput,
    unless the game could be played once the guests have come."""
    roster = Roster(private.holders)
    taken, starts_at = len(roster.players) + len(bots), private.options.seats
    check_seats_for(taken, "players, counting the bots", most := most_seats(starts_at))
    for bot in bots:
        roster.add_bot(bot, rules)
    expected = min(max(starts_at or 2, len(loadouts), len(badges)), most)
    players = roster.players + [Person("Guest") for _ in range(taken, expected)]
    seats = with_loadouts([player.seat for player in players], loadouts, badges)
    check_next_game(rules, seats, check_game)
    for player, seat in zip(players, seats, strict=True):
        player.loadout, player.badge = tuple(seat.loadout), seat.badge
    private.night.badges = [seat.badge for seat in seats[taken : len(badges)]]
    private.holders = roster.holders
    private.night.rules, private.night.target_chosen = to_plain(rules), target_chosen
    private.night.first = first and player_name(first)
    private.night.loadouts = list(loadouts[taken:])


class Running:
    def __init__(
        self,
        private: HostFile,
        rules: Rules,
        *,
        store: Store,
        tell: Callable[[News], None],
        bots: Bots,
        roller: Roller,
        check_game: CheckGame,
    ) -> None:
        self._private, self._bots = private, bots
        self.host = host = Host(
            rules,
            Roster(private.holders, private.kicked),
            private.options,
            nonce=private.nonce,
            secret=private.secret,
            room_code=private.room_code,
            roller=roller,
            clock=since_boot,
            store=store,
            tell=tell,
            room_record=private.night,
        )
        self.ticker = Ticker(self._tick)
        host.wake, host.check_bot, host.games.check_game = self.ticker.soon, bots.get, check_game

    @property
    def private(self) -> HostFile:
        """What would reopen the table as it now stands."""
        private, host = self._private, self.host
        private.holders, private.kicked = host.roster.holders, tuple(host.roster.kicked)
        private.options = host.games.options
        if referee := host.games.referee:
            private.game, private.bot_moves = referee.table.setup.id, tuple(referee.bot_moves)
        return private

    def connect(
        self, link: Link, address: str, *, nearby: bool
    ) -> tuple[Callable[[bytes], None], Callable[[], None]]:
        """Take a terminal's call. Returns what to do with its data, and when it closes."""
        host, after = self.host, self.ticker.after
        peer = host.door.connect(link, address, nearby=nearby)
        return partial(after, host.received, peer), partial(after, host.connections.drop, peer)

    async def submit(self, entry: Entry, number: int, *, auto: bool) -> None:
        """`HostCore.move` holds a guest's move while the others gather. The keyboard's waits here
        instead, since any refusal must be raised to whoever made it."""
        table = self.host.table
        while self.host.succession.gathering and not self.host.closed:
            await asyncio.sleep(0.02)
        if self.host.table is not table:  # a guest's copy has taken its place
            raise IllegalAction(TOO_LATE)
        self.host.submit(entry, number, auto=auto)
        self.ticker.now()
        await asyncio.sleep(0)  # a keyboard that never waits must not starve the guests

    def _tick(self) -> float:
        wait = self.host.tick()
        self._bots.work_on(self.host.job, partial(self.ticker.after, self.host.bot_moved))
        return wait
