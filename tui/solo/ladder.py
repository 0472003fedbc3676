"""`farkle ladder`: the tavern's rivals, met one by one from the weakest."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from farkle.errors import BadInput, IllegalAction
from farkle.game.history import Step
from farkle.game.table import Setup, Table
from farkle.results import Result
from farkle.rooms.commands import NextRival
from farkle.rooms.mode import Mode
from farkle.rooms.rivals import LADDER, LADDER_RULES, Rival, rival_called
from farkle.rooms.room import check_over
from farkle.rooms.seats import seats_for
from farkle.rulebook.dice import dice_names
from farkle.storage import store
from farkle.storage.record import new_setup
from farkle.text import listed, names_meant, quoted, same_name
from tui.console.output import Output, grid, heading
from tui.console.prompts import ask_until_read
from tui.console.theme import Look
from tui.solo.progress import Progress, keep_progress, load_progress
from tui.solo.rooms import CountedRoom, check_just_again

_RECENT_GAMES = 20
_ON_AUTO = "If a bot plays for you, a win does not unlock the next rival."
_ID = "ladder"  # ends the id of its games, so that `resume` knows one


class Rung(Result):
    rival: str
    style: str
    dice: tuple[str, ...]  # the loaded ones
    won: int
    lost: int
    open: bool


class Ladder(Result):
    player: str
    next: str | None  # None once all are beaten
    rungs: tuple[Rung, ...]


def _unlocked_by(beaten: Rival) -> Rival | None:
    """The rival on the rung above, if there is one."""
    rung = LADDER.index(beaten) + 1
    return LADDER[rung] if rung < len(LADDER) else None


def ladder_of(name: str) -> Ladder:
    progress = load_progress(name)
    coming: Rival | None = LADDER[0]
    while coming and progress.won.get(coming.trade):
        coming = _unlocked_by(coming)
    rungs = tuple(
        Rung(
            rival=rival.trade,
            style=rival.style,
            dice=tuple(die.name for die in rival.dice),
            won=progress.won.get(rival.trade, 0),
            lost=progress.lost.get(rival.trade, 0),
            open=coming is None or n <= LADDER.index(coming),
        )
        for n, rival in enumerate(LADDER)
    )
    return Ladder(player=name, next=coming.trade if coming else None, rungs=rungs)


def report(out: Output, ladder: Ladder) -> None:
    out.answer(ladder.to_dict(), lambda: Group(*_page(ladder, out.look)))


def _page(ladder: Ladder, look: Look) -> Iterator[RenderableType]:
    yield heading(f"{ladder.player}'s ladder: games to {LADDER_RULES.target:,}")
    table = grid(look, ">#", "Rival", "Style", "Loaded dice", "You")
    for n, (rival, rung) in enumerate(zip(LADDER, ladder.rungs, strict=True), 1):
        dice = dice_names(rung.dice)
        record = "next" if rung.rival == ladder.next else "locked"
        record = f"won {rung.won}/{rung.won + rung.lost}" if rung.won else record
        if look.plain:
            yield Text(
                f"{n}. {rival.name}, {record}: {rung.style}{f'; brings {dice}' if dice else ''}."
            )
        else:
            style = "good" if rung.won else "prompt" if rung.open else "faint"
            table.add_row(str(n), rival.name, rung.style, dice, record, style=style)
    if not look.plain:
        yield table
    yield Text("Loaded dice land on some numbers more often than others.", "faint")
    if ladder.next is None:
        yield Text("You have beaten them all.", "good")


def chosen_rival(ladder: Ladder, typed: str) -> Rival:
    """By name or by number; with nothing typed, the next, or else the last."""
    wanted = typed.strip().lower().removeprefix("the ") or ladder.next or LADDER[-1].trade
    trades = [rival.trade for rival in LADDER]
    if len(found := names_meant(wanted, trades, len(trades))) != 1:
        raise BadInput(f"There is no rival called {quoted(typed)}. They are the {listed(trades)}.")
    if not ladder.rungs[found[0]].open:
        raise BadInput(
            f"Beat the {chosen_rival(ladder, '').name} first. To play just for fun, type "
            f'"farkle play --bot {trades[found[0]]}".'
        )
    return LADDER[found[0]]


def ask_rival(out: Output, ladder: Ladder) -> Rival:
    usual = chosen_rival(ladder, "")
    earlier = "" if usual is LADDER[0] else ", or type the number of an earlier rival"
    question = f"Press Enter to play the {usual.name}{earlier}."
    return ask_until_read(out, question, lambda typed: chosen_rival(ladder, typed))


def ladder_game(name: str, rival: Rival) -> Setup:
    setup = new_setup("local", LADDER_RULES, seats_for([name], [rival.trade], LADDER_RULES))
    return replace(setup, id=setup.id + _ID)


def rival_in(setup: Setup) -> Rival | None:
    """None unless it is a ladder game."""
    return rival_called(setup.seats[-1].bot) if setup.id.endswith(_ID) else None


def left_unfinished(name: str, rival: Rival) -> Path | None:
    """The save of this person's latest ladder game, if it is against this rival and can go on."""
    for path, table in store.games(lambda skipped: None, store.saves()[:_RECENT_GAMES]):
        if rival_in(table.setup) and same_name(table.setup.seats[0].name, name):
            waiting = store.can_resume(path, table)
            return path if waiting and rival_in(table.setup) is rival else None
    return None


class LadderRoom(CountedRoom):
    """The player sits first, against one rival after another. Each result is kept."""

    @cached_property
    def _name(self) -> str:
        return self.table.setup.seats[0].name

    @property
    def _rival(self) -> Rival:
        rival = rival_in(self.table.setup)
        assert rival
        return rival

    @property
    def _won(self) -> bool:
        return self.table.state.has_won(0) and not self._bot_moves

    @property
    def _above(self) -> Rival | None:
        """The rival who can be played next, now that this game has been won."""
        return _unlocked_by(self._rival) if self._won else None

    @property
    def _mode(self) -> Mode:
        rival, above = self._rival, self._above
        what_next, commands = (
            'Type "again" to play again, "review" to see your mistakes, or "quit".',
            ["again", "review"],
        )
        if above:
            ending = f"You beat the {rival.name}! Your next rival is the {above.name}."
            what_next = f'Type "next" to meet the {above.name}. Or "again", "review" or "quit".'
            commands.insert(0, "next")
        elif self._won:
            ending = "You have beaten every rival. You are at the top of the ladder!"
        else:
            ending = _ON_AUTO if self.table.state.has_won(0) else rival.weakness
        target = self.table.state.rules.target
        return Mode(
            f"ladder {LADDER.index(rival) + 1} of {len(LADDER)}, to {target:,}",
            f"The {rival.name} {rival.style}.",
            what_next,
            tuple(commands),
            (ending,),
            cost_of_auto=_ON_AUTO,
        )

    def _again(self, target: int | None, first: str | None) -> None:
        check_over(self.table)
        check_just_again(target, first)
        self._begin(Table(ladder_game(self._name, self._rival)))

    def _next_rival(self) -> None:
        if not self._above:
            raise IllegalAction(NextRival.not_here)
        self._begin(Table(ladder_game(self._name, self._above)))

    def _moved(self, step: Step) -> None:
        super()._moved(step)

        def count(progress: Progress) -> None:
            games = progress.won if self._won else progress.lost
            games[self._rival.trade] = games.get(self._rival.trade, 0) + 1

        if self._won or (step.after.over and not step.after.has_won(0)):
            keep_progress(self._name, count, self.warn)
