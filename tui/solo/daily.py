"""`farkle daily`: ten turns alone, with dice that follow from the date.

A try is its save, in a place fixed by the name and the date. Each move is saved before it is shown,
and the dice never change, so a game that was left or killed can only be gone on with.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import field, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Self

from rich.text import Text

from ai.players.builtin import Solved
from farkle.errors import BadInput, FarkleError, IllegalAction
from farkle.game.actions import Roll
from farkle.game.history import Step, Turn, turns
from farkle.game.table import Seat, Setup, Table
from farkle.results import Result
from farkle.rooms.bot_runner import MakeBot
from farkle.rooms.local import LocalOptions
from farkle.rooms.mode import Mode
from farkle.rooms.rollers import dice_from, fair_roller
from farkle.rooms.status import RoomStatus
from farkle.rulebook.presets import DAILY_RULES
from farkle.rulebook.rules import Dice
from farkle.storage import store
from farkle.storage.record import daily_date, daily_id, new_setup
from farkle.text import plural
from tui.console.output import Output, heading
from tui.console.theme import Look
from tui.solo.progress import everyones_folder, folder_name, folder_of
from tui.solo.rooms import CountedRoom

TURNS = DAILY_RULES.rounds
_SQUARES = ((10, "🟩"), (50, "🟨"), (float("inf"), "🟥"))  # for a turn that lost less than so much
_NO_ZONE = "+00:00"  # ends the start in saves that kept only UTC; a player's own UTC is written Z
ONE_TRY = "There is one try a day."
_ANOTHER_DAY = "Only today's game counts for your streak."


def daily_throw(day: date, steps: Sequence[Step], count: int) -> Dice:
    """The throw that follows these steps. Each throw of each turn has six dice of its own, of
    which the first `count` are used. Every release on every system must give the same."""
    turn, throw = 1, 1
    for step in steps:
        if step.ends_turn:
            turn, throw = turn + 1, 1
        elif isinstance(step.action, Roll):
            throw += 1
    digest = hashlib.sha256(f"farkle daily {day.isoformat()} {turn} {throw}".encode()).digest()
    return dice_from(int.from_bytes(digest, "big"), count)


def daily_game(name: str, day: date) -> Setup:
    setup = new_setup("local", DAILY_RULES, [Seat(name)])
    # The start is by the player's own clock, so that its day is the same wherever it is read.
    now = datetime.now().astimezone().isoformat(timespec="seconds").replace(_NO_ZONE, "Z")
    return replace(setup, id=daily_id(day, folder_name(name)), started=now)


def daily_file(name: str, day: date) -> Path:
    return folder_of(name) / f"daily-{day.isoformat()}{store.SUFFIX}"


def is_begun(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


class Daily(Result):
    """Of the turns that have been played."""

    date: str
    player: str
    finished: bool
    score: int
    best_play_score: int
    points_lost: float  # by the choices, on average over all the dice that might have followed
    streak: int
    bot_moves: int
    share: str | None  # None until it is finished
    lost_by_turn: tuple[float, ...]
    share_in_words: str | None = field(repr=False)


def _lost(turn: Turn) -> float:
    from ai.coaching.evaluators import ByPoints
    from ai.coaching.review import cost_of
    from ai.turn.measures import A_WIN

    return sum(cost_of(step, ByPoints()) for step in turn.moves) * A_WIN


def best_play(day: date) -> Table:
    table, bot = Table(daily_game("Best play", day)), Solved()
    while not (state := table.state).over:
        showing = state.showing
        table.submit(
            bot(state) if showing else Roll(daily_throw(day, table.moves, state.dice_left))
        )
    return table


def is_finished(path: Path) -> bool:
    with suppress(BadInput):
        return store.load(path, lambda torn: None).state.over
    return False


def _begun_on(setup: Setup, day: date) -> bool:
    """By the player's calendar at the time. If the save has no zone, by any in the world."""
    with suppress(ValueError, OverflowError):  # a date that no clock could give
        start = datetime.fromisoformat(setup.started)
        if not setup.started.endswith(_NO_ZONE):
            return start.date() == day
        return (start - timedelta(hours=12)).date() <= day <= (start + timedelta(hours=14)).date()
    return False


def _counts(table: Table, day: date, bot_moves: int) -> bool:
    """Is this a game for the streak, once it is finished?"""
    return _begun_on(table.setup, day) and not bot_moves


def _builds_streak(name: str, day: date) -> bool:
    path = daily_file(name, day)
    with suppress(BadInput):
        table = store.load(path, lambda torn: None)
        return table.state.over and _counts(table, day, sum(store.bot_moves(path, table)))
    return False


def _days_before(name: str, day: date) -> int:
    """The streak as it stood the day before."""
    days = 0
    while day > date.min and _builds_streak(name, day := day - timedelta(1)):
        days += 1
    return days


def result_of(table: Table, day: date, bot_moves: int) -> Daily:
    name, over, score = table.setup.seats[0].name, table.state.over, table.state.player.score
    lost = [_lost(turn) for turn in turns(table.moves)]
    streak = _days_before(name, day) + int(over) if _counts(table, day, bot_moves) else 0
    words, squares = f"Farkle {day}: {score:,}", ""
    if bot_moves:
        words += " (auto)"
    else:
        words += f", choices cost {sum(lost):,.0f}" + (f", streak {streak}" if streak else "")
        squares = "".join(next(mark for most, mark in _SQUARES if each < most) for each in lost)
    return Daily(
        date=day.isoformat(),
        player=name,
        finished=over,
        score=score,
        best_play_score=sum(turn.points for turn in turns(best_play(day).moves)[: len(lost)]),
        points_lost=round(sum(lost, 0.0), 2),
        streak=streak,
        bot_moves=bot_moves,
        share=f"{words} {squares}".strip() if over else None,
        lost_by_turn=tuple(round(float(each), 2) for each in lost),
        share_in_words=words if over else None,
    )


def _command(day: date) -> str:
    return "farkle daily" if day == date.today() else f"farkle daily --date {day}"


def saved_result(name: str, day: date, warn: store.Warn, *, anyones: bool = False) -> Daily:
    """With `anyones`, that of whoever played last if this person has not played."""
    path = daily_file(name, day)
    if anyones and not is_begun(path):
        others = everyones_folder().glob(f"*/{path.name}")
        path = max(others, key=lambda other: other.stat().st_mtime_ns, default=path)
    if not is_begun(path):
        raise FarkleError(
            f'{name} has not played the game of {day}. Type "{_command(day)}" to play.'
        )
    table = store.load(path, warn)
    return result_of(table, day, sum(store.bot_moves(path, table)))


def _sentences(result: Daily, look: Look) -> Iterator[str]:
    scored = (
        f"{result.score:,}. With the same dice, the computer scored {result.best_play_score:,}."
    )
    played = len(result.lost_by_turn)
    so_far = "You" if result.finished else f"In {plural(played, 'turn')}, you"
    yield f"{so_far} scored {scored}"
    if result.bot_moves:
        moves = plural(result.bot_moves, "move")
        yield f"A bot made {moves} for you, so this game does not count for your streak."
    elif result.points_lost >= 0.5:
        worst = max(range(played), key=result.lost_by_turn.__getitem__)
        yield (
            f"Your choices cost about {result.points_lost:,.0f} points. "
            f"Turn {worst + 1} cost most ({result.lost_by_turn[worst]:,.0f})."
        )
    elif played:
        yield "You made the best choice every time."
    if result.share and result.share_in_words:
        if result.streak:
            yield f"Your streak: {plural(result.streak, 'day')} in a row."
        elif not result.bot_moves:
            yield _ANOTHER_DAY
        yield "A line to paste to friends:"
        yield result.share_in_words if look.ascii or look.plain else result.share
    else:
        yield f'To finish the game, type "{_command(date.fromisoformat(result.date))}".'


def report(out: Output, result: Daily) -> None:
    if out.as_json:
        out.answer(result.to_dict(), Text)
        return
    out.console.print(heading(f"{result.player}'s daily game of {result.date}"))
    for sentence in _sentences(result, out.look):
        out.console.print(sentence, soft_wrap=True)


class DailyRoom(CountedRoom):
    """One game, with the day's dice in place of any roller, and with no help from the coach."""

    _look = Look(plain=True)

    @classmethod
    def of(
        cls,
        name: str,
        day: date,
        asked_pace: float | None,
        pace: float,
        make_bot: MakeBot,
        look: Look,
    ) -> Self:
        """This person's try, new or where it was left. That keeps its pace, unless one is asked."""
        path, setup = daily_file(name, day), daily_game(name, day)
        if is_begun(path):
            room = cls.resume(path, setup, make_bot, fair_roller, asked_pace, usual_pace=pace)
        else:
            room = cls(setup, LocalOptions(pace), make_bot, fair_roller, path)
        room._look = look
        return room

    @cached_property
    def _day(self) -> date:
        day = daily_date(self.table.setup)
        assert day
        return day

    @cached_property
    def _ending(self) -> tuple[str, ...]:
        return tuple(_sentences(result_of(self.table, self._day, self._bot_moves), self._look))

    @property
    def _mode(self) -> Mode:
        in_time = _begun_on(self.table.setup, self._day)
        return Mode(
            f"daily {self._day}, {TURNS} turns",
            "Score all you can! Everyone gets the same dice. You have one try, and no hints."
            + ("" if in_time else f" {_ANOTHER_DAY}"),
            'Type "review" to see your mistakes, or "quit" to copy the line for friends.',
            ("review",),
            self._ending if self.table.state.over else (),
            cost_of_auto="If a bot plays for you, this game won't count for your streak.",
        )

    @property
    def status(self) -> RoomStatus:
        return replace(super().status, hints=False)

    async def open(self) -> None:
        self._roller = lambda count: daily_throw(self._day, self.table.moves, count)
        await super().open()

    def _again(self, target: int | None, first: str | None) -> None:
        raise IllegalAction(f"{ONE_TRY} Tomorrow brings new dice.")
