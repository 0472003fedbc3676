"""The table holds a game's list of moves. Everything else watches it or feeds it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Literal

from farkle.errors import IllegalAction
from farkle.frozen import Frozen
from farkle.game.actions import (
    Action,
    Add,
    Amendment,
    Correction,
    Decision,
    End,
    Entry,
    Rename,
    Rewrite,
    Roll,
)
from farkle.game.corrections import Corrections
from farkle.game.engine import apply
from farkle.game.history import ENDS_A_TURN, MAY_END_A_TURN, Step, turns
from farkle.game.lettering import lettered
from farkle.game.notation import spell
from farkle.game.refusals import hidden_win
from farkle.game.state import State, new_game
from farkle.rulebook.dice import Loadout, badge_of, spell_dice
from farkle.rulebook.rules import Rules

Kind = Literal["local", "network", "score"]  # `score` is a game with real dice
USUAL_BOT = "solved"  # plays when no bot is named
DAILY_ID = "daily"  # how the id of a daily game begins
TOO_LATE = "Too late: that move was for an earlier throw."
REAL_DICE_ONLY = "That is only for keeping score with real dice (farkle score)."
_IN_ANY_GAME = Roll | Decision | Rename | End  # a host ends a game that has grown too long


def check_players_entry(entry: Entry) -> Decision:
    """Raise IllegalAction unless a player may make this entry with the computer's dice."""
    if not isinstance(entry, Decision):
        raise IllegalAction("A move is a keep or a bank: the computer throws the dice.")
    return entry


def outdates_a_move(entry: Entry) -> bool:
    """Is a move that was chosen before this entry too late? A rename leaves the dice alone."""
    return not isinstance(entry, Rename)


class Seat(Frozen):
    name: str
    bot: str | None = None
    loadout: Loadout = ()

    @property
    def badge(self) -> str | None:
        """Its name."""
        return badge.name if (badge := badge_of(self.loadout)) else None


class Setup(Frozen, kw_only=True):
    """All that is known of a game before its first throw."""

    id: str
    started: str  # ISO 8601, UTC
    kind: Kind
    rules: Rules
    seats: tuple[Seat, ...]

    @property
    def bot_seats(self) -> set[int]:
        """No latecomer is a bot, so these hold for the whole game."""
        return {n for n, seat in enumerate(self.seats) if seat.bot}


class Corrected(Frozen):
    """The list of moves was rewritten: the `removed` moves at its end became the `added` ones."""

    entry: Correction
    removed: tuple[Step, ...]
    added: tuple[Step, ...]


Change = Step | Corrected
Watcher = Callable[[Change], None]


def entry_of(change: Change) -> Entry:
    return change.action if isinstance(change, Step) else change.entry


class Table:
    """One game: its set-up and its moves. Every move is checked here, and told to the watchers."""

    def __init__(self, setup: Setup, entries: Iterable[Entry] = ()) -> None:
        self.setup = setup
        names, loadouts = [s.name for s in setup.seats], [s.loadout for s in setup.seats]
        self.start = new_game(setup.rules, names, loadouts=loadouts)
        self.state = self.start
        self.moves: list[Step] = []  # the game as it stands, after any corrections
        self.entries: list[Entry] = []  # all that was submitted: the lines of the save
        self._corrections = Corrections()  # of a scored game only
        self._watchers: list[Watcher] = []
        for entry in entries:
            self.load(entry)
        self.catch_up()

    @property
    def number(self) -> int:
        """The number that the next entry will have, from 0."""
        return len(self.entries)

    @property
    def good_from(self) -> int:
        """A move that was chosen at this number, or since, is not too late."""
        number = len(self.entries)
        while number and not outdates_a_move(self.entries[number - 1]):
            number -= 1
        return number

    @property
    def seats(self) -> tuple[Seat, ...]:
        """Everyone playing, latecomers included, under their present names."""
        seats, players = self.setup.seats, self.state.players
        first = (
            seat if seat.name == player.name else replace(seat, name=player.name)
            for seat, player in zip(seats, players, strict=False)
        )
        return (*first, *(Seat(late.name) for late in players[len(seats) :]))

    @property
    def last_played(self) -> Step | None:
        """The latest move that is more than a change of name."""
        for step in reversed(self.moves):
            if outdates_a_move(step.action):
                return step
        return None

    @property
    def people(self) -> frozenset[int]:
        """The seats that are not bots'."""
        return frozenset(range(len(self.state.players))) - self.setup.bot_seats

    @property
    def can_undo(self) -> bool:
        return self._corrections.can_undo

    def watch(self, watcher: Watcher) -> None:
        """Watchers hear of each change in the order added, so the one that saves goes first."""
        self._watchers.append(watcher)

    def snapshot(self) -> Callable[[], "Table"]:
        """Makes a copy of the game as it stands now. The replay that takes is left to whichever
        thread or process calls it."""
        return partial(Table, self.setup, tuple(self.entries))

    def is_current(self, game: str, number: int) -> bool:
        """Does what was chosen in this game, at this number, still hold?"""
        return game == self.setup.id and self.good_from <= number <= self.number

    def check_turn(self, seat: int | None, number: int | None, game: str | None = None) -> None:
        """Raise IllegalAction unless this seat is to move, and this is the move that is due."""
        state = self.state
        if game is not None and game != self.setup.id:
            raise IllegalAction("That move is not for the game that is being played.")
        if seat is not None and seat != state.seat and not state.over:
            raise IllegalAction(f"It is {state.player.name}'s turn.")
        if number is None or number == len(self.entries):
            return
        if not self.is_current(self.setup.id, number):
            raise IllegalAction(TOO_LATE)

    def submit(
        self,
        entry: Entry,
        *,
        seat: int | None = None,
        number: int | None = None,
        typed: bool = False,
    ) -> Change:
        """Apply an entry or raise IllegalAction, checking who sent it and when, if given.

        One that has just been `typed` may leave no total that hides a win. A saved one may.
        """
        state, scored = self.state, self.setup.kind == "score"
        if seat is not None or number is not None:
            self.check_turn(seat, number)
        if not scored and not isinstance(entry, _IN_ANY_GAME):
            raise IllegalAction(REAL_DICE_ONLY)
        change: Change
        if isinstance(entry, Correction):
            change = self._correct(entry, typed)
        elif typed and (hand := hidden_win(state, entry)):
            raise IllegalAction(f'Those dice win the game: type "bank {spell_dice(hand)}".')
        else:
            entry = lettered(state, entry)
            self.state, events = apply(state, entry)
            # This takes two thirds of the time of Step(...).
            change = tuple.__new__(Step, (entry, state, self.state, events))
            self.moves.append(change)
            if scored:
                self._corrections.append(entry, change.ends_turn)
        self.entries.append(entry)
        for watcher in self._watchers:
            watcher(change)
        return change

    def load(self, entry: Entry) -> None:
        """`submit`, for a save's lines. Call `catch_up` after the last of them.

        Replaying the later turns at every edit would take quadratic time, so it is put off.
        """
        if self.setup.kind != "score":
            self.submit(entry)
            return
        corrections = self._corrections
        behind = len(self.moves) < len(corrections.actions)
        rewrites = isinstance(entry, Rewrite)
        if not (behind or rewrites) or isinstance(entry, MAY_END_A_TURN):
            self.catch_up()
            self.submit(entry)
            return
        if isinstance(entry, Correction):
            splice = corrections.plan(entry)
            corrections.make(splice, entry)
            del self.moves[splice.at :]
            self.state = self._state_before(len(self.moves))
        else:
            corrections.append(entry, isinstance(entry, ENDS_A_TURN))
        self.entries.append(entry)

    def catch_up(self) -> None:
        if waiting := self._corrections.actions[len(self.moves) :]:
            self.moves += self._replayed(len(self.moves), waiting, 0)
            self.state = self.moves[-1].after

    def _correct(self, entry: Correction, typed: bool) -> Corrected:
        splice = self._corrections.plan(entry)
        at, later = splice.at, self._corrections.actions[splice.at + len(splice.old) :]
        added = self._replayed(at, [*splice.new, *later], len(splice.new))
        if typed and isinstance(entry, Rewrite):
            self._check_later_totals([*self.moves[:at], *added], len(later))
        self._corrections.make(splice, entry)
        removed = tuple(self.moves[at:])
        self.moves[at:] = added
        self.state = self._state_before(len(self.moves))
        return Corrected(entry, removed, tuple(added))

    def _check_later_totals(self, moves: list[Step], later: int) -> None:
        """These `moves` would replace the present ones, and end in the same `later` actions."""
        for place in range(-later, 0):
            action, state = moves[place].action, moves[place].before
            hand = hidden_win(state, action)
            if hand and not hidden_win(self.moves[place].before, action):
                why = f"Its {spell_dice(hand)} would win the game."
                raise IllegalAction(_spoilt(moves[:place], action, state, why))

    def _state_before(self, place: int) -> State:
        return self.moves[place - 1].after if place else self.start

    def _replayed(self, at: int, actions: list[tuple[Action, bool]], new: int) -> list[Step]:
        """The steps that these actions make from place `at`. The first `new` of them are new."""
        steps: list[Step] = []
        state = self._state_before(at)
        for action, ends_turn in actions:
            try:
                step = Step(action, state, *apply(state, action))
                if step.ends_turn != ends_turn:
                    raise IllegalAction(
                        "The dice entered for that turn would no longer give the same result."
                    )
            except IllegalAction as error:
                if len(steps) < new:
                    raise
                earlier = [*self.moves[:at], *steps]
                raise IllegalAction(_spoilt(earlier, action, state, str(error))) from None
            steps.append(step)
            state = step.after
        return steps


def amendment_name(amendment: Amendment) -> str:
    return f"adding {amendment.name}" if isinstance(amendment, Add) else spell(amendment)


def _spoilt(earlier: list[Step], action: Action, state: State, why: str) -> str:
    number = 1 + len(turns(earlier))
    if state.over:
        return (
            f"Nothing changed: the game would be over before turn {number}, "
            f"in round {state.round}. Undo back to there."
        )
    what = amendment_name(action) if isinstance(action, Amendment) else f"{state.player.name}'s"
    turn = f"in round {state.round}, turn {number} ({what})"
    return f"Nothing changed: {turn} would no longer be legal. {why}"
