"""Who leads: the scoreboard, the score sheet, and the summing-up of a finished game."""

from collections.abc import Iterator, Mapping
from math import inf

from msgspec import Struct

from farkle.game.actions import Adjusted, Farkled, Joined, Skip, Took
from farkle.game.history import Step, numbered, turns
from farkle.game.state import State, places
from farkle.game.table import Table
from farkle.words.line import Line, line
from farkle.words.narration import name_and_score


class Cell(Struct, frozen=True):
    turn: int | None  # its number, for `edit`; None for any other change to a score
    text: str  # 450, farkle, skip, +100, or win for a winning hand that pays nothing
    lost: bool
    points: int = 0  # that the turn scored
    note: str = ""  # `took 500`, if it began with a piggyback


class Row(Struct, frozen=True):
    label: str  # the round's number, or `adjust`, `start` or `bumped`
    title: str  # the same in a sentence: `round 3`
    cells: tuple[Cell | None, ...]  # by seat


class ScoreChange(Struct, frozen=True):
    seat: int
    round: int
    points: int
    score: int  # after it
    step: Step | None = None  # a head start has none
    note: str = ""  # `skip`, `adjust`, `start` or `bumped`
    turn: int | None = None  # its number, if it is a turn
    took: int = 0  # the piggyback that the turn began with


def score_changes(table: Table) -> Iterator[ScoreChange]:
    """Each turn, and all else that changes a score, in order. So the points add up to the score."""
    return (change for change in _changes(table) if change.turn or change.points)


def _changes(table: Table) -> Iterator[ScoreChange]:
    for seat, player in enumerate(table.start.players):
        yield ScoreChange(seat, 1, player.score, player.score, note="start")
    took = 0
    for number, step in numbered(table.moves):
        if isinstance(event := step.events[0], Took):
            took = event.stake
        elif step.ends_turn:
            note = "skip" if isinstance(step.action, Skip) else ""
            yield _change(step, step.before.seat, note, number, took)
            took = 0
            for bump in step.bumps:
                yield _change(step, bump.seat, "bumped")
        elif isinstance(event, (Adjusted, Joined)):
            yield _change(step, event.seat, "start" if isinstance(event, Joined) else "adjust")


def _change(
    step: Step, seat: int, note: str, turn: int | None = None, took: int = 0
) -> ScoreChange:
    score = step.after.players[seat].score
    return ScoreChange(seat, step.before.round, step.gain(seat), score, step, note, turn, took)


def sheet(table: Table) -> tuple[Row, ...]:
    """A row for each round, as on paper, and one for each other move that changed a score."""
    seats = len(table.state.players)
    rows: list[tuple[str, dict[int, Cell]]] = []
    this_round: tuple[str, dict[int, Cell]] = "", {}
    noted: Step | None = None
    for change in score_changes(table):
        step, seat, gain = change.step, change.seat, change.points
        if step and change.turn:
            label = str(change.round)
            if label != this_round[0] or seat in this_round[1]:
                rows.append(this_round := (label, {}))
            text = f"{gain:,}" if gain else "farkle" if step.farkled else change.note or "win"
            note = f"took {change.took:,}" if change.took else ""
            this_round[1][seat] = Cell(change.turn, text, step.farkled, max(0, gain), note)
        else:
            if step is not noted or not rows:  # head starts share a row, as one bank's bumps do
                rows.append((change.note, {}))
                noted = step
            rows[-1][1][seat] = Cell(None, f"{gain:+,}", gain < 0)
    return tuple(
        Row(label, _title(label), tuple(map(cells.get, range(seats)))) for label, cells in rows
    )


def _title(label: str) -> str:
    return f"round {label}" if label.isdigit() else label


def ordinal(place: int) -> str:
    return {1: "1st", 2: "2nd", 3: "3rd"}.get(place, f"{place}th")  # there is no 21st


def has_places(state: State) -> bool:
    """A game alone has none."""
    return not state.alone


def by_place(state: State) -> list[tuple[int, int | None]]:
    """Each seat with its place: the best first, and then those who left."""
    placed = places(state)
    seats = sorted(state.playing_order, key=lambda seat: placed[seat] or inf)
    return [(seat, placed[seat]) for seat in seats]


def podium(state: State) -> tuple[int, ...]:
    return tuple(seat for seat, place in by_place(state)[:3] if place and has_places(state))


def ranking(state: State) -> str:
    """`1st Bob 1,200, equal 2nd Ann 200, equal 2nd Cy 200`, and then those who left."""
    placed, told = places(state), []
    for seat, place in by_place(state):
        words = name_and_score(state.players[seat])
        equal = "equal " if placed.count(place) > 1 else ""
        told.append(f"{equal}{ordinal(place)} {words}" if place else words)
    return ", ".join(told)


def tell_places(state: State) -> list[Line]:
    return [line("Places: ", "banner", (f"{ranking(state)}.", ""))] if has_places(state) else []


def tell_tally(state: State, tally: Mapping[str, int]) -> list[Line]:
    """The night's wins, if there are any. At a large table it names only those who have won."""
    if not (has_places(state) and any(tally.values())):
        return []
    told = [f"{name} {wins}" for name, wins in tally.items() if wins or len(tally) <= 4]
    return [line(f"Games won tonight: {', '.join(told)}.", "banner")]


def highlights(table: Table) -> list[Line]:
    """The best turn, the worst farkle and the biggest bump, if there were any."""
    players, lines = table.state.players, []
    best = max(turns(table.moves), key=lambda turn: turn.points, default=None)
    if best and best.points > 0:
        words = f"{players[best.seat].name}'s {best.points:,} in round {best.round}."
        lines.append(line("Best turn: ", "good", (words, "")))
    farkles = [
        (event, move.before.round)
        for move in table.moves
        for event in move.events
        if isinstance(event, Farkled) and event.lost
    ]
    if farkles:
        worst, round_ = max(farkles, key=lambda pair: pair[0].lost)
        words = f"{players[worst.seat].name} lost {worst.lost:,} in round {round_}."
        lines.append(line("Worst farkle: ", "bad", (words, "")))
    if bumps := [(bump, move.before.round) for move in table.moves for bump in move.bumps]:
        biggest, round_ = max(bumps, key=lambda pair: pair[0].points)
        words = f"{players[biggest.seat].name} fell {biggest.points:,} in round {round_}."
        lines.append(line("Biggest bump: ", "bad", (words, "")))
    return lines
