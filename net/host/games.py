"""The host's games, one after another: dealing, pausing, the clocks and the tally."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from farkle.errors import IllegalAction
from farkle.game.actions import End, Entry, Rename
from farkle.game.history import Step
from farkle.game.table import Seat, Table
from farkle.rooms.carried_over import as_allowed
from farkle.rooms.next_rules import was_chosen
from farkle.rooms.referee import Referee
from farkle.rooms.rollers import Roller
from farkle.rooms.room import (
    NOT_STARTED,
    CheckGame,
    News,
    any_game,
    being_played,
    check_next_game,
    find_seat,
)
from farkle.rooms.status import has_a_vote, most_seats
from farkle.rooms.tally import Tally
from farkle.rulebook.badges import wearing_named
from farkle.rulebook.dice import Loadout
from farkle.rulebook.plain import to_plain
from farkle.rulebook.rules import Rules
from net.host.chat import ChatQueue
from net.host.feed import Feed
from net.host.roster import Person, Roster
from net.wire.limits import GAME_LENGTH, Clock, Stopwatch
from net.wire.options import HostOptions
from net.wire.protocol import Claim, RoomRecord, Shared


class Store(Protocol):
    def begin(self, table: Table) -> None:
        """Save this new game, and each move as it is made."""

    def remember(self) -> None:
        """The roster or the room's record has changed."""


def too_long(table: Table, most: int) -> str:
    """Why a game must end, if it has had all the moves that it may."""
    if table.number < most:
        return ""
    return f"This game can't go on: it has had {most:,} moves, the most that one may have here."


class Games:
    """Holds the latest game's referee, and passes each saved move to the guests and the screen."""

    def __init__(
        self,
        rules: Rules,
        options: HostOptions,
        room_record: RoomRecord,
        roster: Roster,
        feed: Feed,
        chat: ChatQueue,
        roller: Roller,
        now: Clock,
        stopped: Callable[[], bool],
        tell: Callable[[News], None],
    ) -> None:
        self.options, self.room_record = options, room_record
        self.now = Stopwatch(now)  # for the turn clock and the grace
        self.referee: Referee | None = None
        self.people: Sequence[Person] = ()  # by seat
        self.longest = GAME_LENGTH - 100  # moves; a few more may be made before the next tick
        self.check_game: CheckGame = any_game  # set by whoever drives the host
        self.shared = Shared()  # kept with the save
        self._roster, self._feed, self._chat = roster, feed, chat
        self._roller, self._stopped, self._tell = roller, stopped, tell
        self.set_rules(rules)
        room_record.target_chosen = was_chosen(rules, room_record.target_chosen)

    def set_rules(self, rules: Rules) -> None:
        self.rules = rules
        self.room_record.rules = to_plain(rules)

    def set_hints(self, on: bool) -> None:
        self.options = replace(self.options, hints=on)

    @property
    def table(self) -> Table | None:
        return self.referee.table if self.referee else None

    @property
    def claim(self) -> Claim:
        if table := self.table:
            return Claim(table.setup.id, self.room_record.dealt, table.number, self.shared)
        return Claim(None, 0, 0, None)

    @property
    def playing(self) -> bool:
        return being_played(self.table)

    @property
    def renames(self) -> int:
        return sum(isinstance(entry, Rename) for entry in self.running().table.entries)

    @property
    def seated(self) -> list[Person]:
        """Those who have left keep a seat only while there is a game for a bot to finish."""
        return [player for player in self._roster.players if not player.left or self.playing]

    @property
    def dealt_in(self) -> tuple[str, ...]:
        return tuple([person.name for person in self.people])

    @property
    def starts_at(self) -> int | None:
        """How many seats must be filled for a game to start by itself. Only the first one does."""
        return None if self.table else self.options.seats

    @property
    def seats(self) -> int:
        """In the next game."""
        return most_seats(self.starts_at)

    @property
    def next_seated(self) -> list[Person]:
        """Who plays in the next game. The first to give up a seat at a full table comes last."""
        wanting = [p for p in self._roster.everyone if p.wants_seat and not p.left]
        absent = [p for p in reversed(self._roster.giving_way) if p in wanting]
        return [*(p for p in wanting if p not in absent), *absent][: self.seats]

    def holds_a_seat(self, person: Person) -> bool:
        """In the latest game, so that it stays theirs if they go."""
        return person in self.people and not (person.bot or person.watching)

    def check_seat(self, seat: Seat, owner: Person | None = None) -> None:
        """Raises BadInput, unless the next game could be played with this seat in its `owner`'s
        place, or else as a newcomer's."""
        playing = self.next_seated
        seats = [seat if player is owner else player.seat for player in playing]
        seats = seats if owner in playing else [*seats[: self.seats - 1], seat]
        # Another's dice must not stand in the way: `make_ready` replaces any that don't suit.
        seats = [
            each if each is seat else as_allowed(each, self.rules, lambda why: None)
            for each in seats
        ]
        check_next_game(self.rules, seats, self.check_game)

    def equip(self, person: Person, dice: Loadout, badge: str | None) -> None:
        """However a player or a newcomer comes by them. Raises BadInput, and then has changed
        nothing, unless the next game could be played with these dice and this badge."""
        self.check_seat(Seat(person.name, None, wearing_named(dice, badge)), person)
        person.loadout, person.badge = dice, badge

    @property
    def voters(self) -> list[Person]:
        return [player for player in self.seated if has_a_vote(player.presence)]

    @property
    def tally(self) -> Tally:
        return self.room_record.tally.including(self.table)

    @property
    def chooser(self) -> Person | None:
        """Whose choice the table is waiting for."""
        table = self.table
        return self.people[table.state.seat] if table and table.state.phase == "choice" else None

    @property
    def clock(self) -> float | None:
        """Seconds until a bot makes the move that is due, if anything is counting them."""
        if not self.referee or not (chooser := self.chooser) or self.room_record.paused:
            return None
        counts = (self.referee.seconds_left, self.time_to_return(chooser))
        left = min((count for count in counts if count is not None), default=None)
        return left and round(max(0, left), 2)

    def time_to_return(self, person: Person) -> float | None:
        """Seconds for which someone who is not connected is still waited for."""
        grace = self.options.grace
        if person.presence == "away":
            return None if grace is None else person.due_back - self.now()
        if person.presence != "asleep" or person is not self.chooser or not self.referee:
            return None
        if self.options.turn_time:
            return self.referee.deadline - self.now()
        if grace is None:
            return None
        return max(person.due_back, self.referee.since + grace) - self.now()

    def find(self, typed: str) -> Person:
        """Anyone in the room by name, or one who is seated by number."""
        seated = self.seated
        people = [*seated, *(person for person in self._roster.everyone if person not in seated)]
        return people[find_seat(typed, [person.seat for person in people], len(seated))]

    def running(self) -> Referee:
        if not self.referee:
            raise IllegalAction(NOT_STARTED)
        return self.referee

    def take_up(self, table: Table, bot_moves: Sequence[int] = ()) -> None:
        self.people = self._roster.match(table)
        for person in self._roster.everyone:
            person.saw_the_end = person.voted = False
        self.referee = Referee(
            table,
            self.people,
            self.options,
            self._roller,
            self.now,
            self._stopped,
            self._chat.news,
            bot_moves,
            self._moved,
        )
        self._roster.changed = True

    def begin_feed(self) -> None:
        """Start sending the guests the game that was taken up, once it is saved."""
        referee = self.running()
        self._feed.begin(referee.table, self.room_record.dealt, referee.bot_moves)

    def record(self, entry: Entry) -> None:
        """A move that is not the referee's: a new name, or one that only a guest had saved."""
        step = self.running().table.submit(entry)
        assert isinstance(step, Step)
        self._moved(step)

    def end_if_too_long(self) -> None:
        if self.playing and (why := too_long(self.running().table, self.longest)):
            self._chat.news(why, warning=True)
            self.record(End())

    def note_company(self, company: bool) -> bool:
        """Is anyone else being sent the moves? True if that has changed."""
        if company == (self.shared.at_most is None):
            return False
        claim = self.claim
        self.shared = Shared(self.shared.surely, None if company else (claim.dealt, claim.have))
        return True

    def note_seen(self, number: int) -> None:
        """A guest has shown that it has this many of the game's moves."""
        self.shared = Shared((self.room_record.dealt, number), self.shared.at_most)

    def count_result(self) -> bool:
        """Put a finished game into the tally. True the first time."""
        table, room_record = self.table, self.room_record
        if not table or not table.state.over or room_record.tally.last == table.setup.id:
            return False
        pairs = zip(table.state.players, self.people, strict=True)
        room_record.tally = self.tally.renamed(
            {player.name: person.name for player, person in pairs}
        )
        return True

    def _moved(self, step: Step) -> None:
        self._feed.moved()  # the next tick sends it, with any throw that follows
        self._tell(step)
