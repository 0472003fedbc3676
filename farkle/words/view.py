"""One pure function says what a seat is shown and may do. Terminals and phones only draw it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from farkle.game.state import State, places
from farkle.game.table import Table
from farkle.rooms.status import Lobby, has_a_vote
from farkle.rulebook.presets import title
from farkle.rulebook.rules import Rules
from farkle.text import listed, plural
from farkle.words import standings
from farkle.words.badges import badge_note
from farkle.words.line import Line, line
from farkle.words.preview import Pick, Preview, answers, picks
from farkle.words.prompts import Button, Phase, buttons, phase_of, status
from farkle.words.standings import Row
from farkle.words.throw import ShownThrow, last_throw
from farkle.words.viewer import ABSENT, LEFT, Viewer

_WAITING = "Waiting for a seat"


class Notes(NamedTuple):
    """What stands beside a score, the most wanted first. Any may be empty."""

    farkles: str = ""
    absence: str = ""
    wins: str = ""
    role: str = ""
    badge: str = ""
    dice: str = ""


class Standing(Struct, frozen=True, gc=False, kw_only=True):
    """One row of the scoreboard."""

    name: str
    score: int = 0
    bar: tuple[int, int] = (0, 0)  # how much of the goal is filled: now, and with the stake
    place: int | None = None  # None in the lobby, and for a player who was removed
    playing: bool = False  # it is their turn
    winner: bool = False
    left: bool = False
    bot: bool = False
    farkles: int = 0  # in a row, towards a penalty
    wins: int = 0  # tonight
    chance: float | None = None
    note: str = ""  # `host`, `away`, `slow link`
    loadout: tuple[str, ...] = ()  # the names of their dice, A to F; empty for fair dice
    badge: str = ""  # `Eye badge`
    notes: Notes = Notes()


Scoreboard = tuple[Standing, ...]  # by seat


class View(Struct, frozen=True, gc=False, kw_only=True):
    title: str
    phase: Phase
    status: Line
    buttons: tuple[Button, ...]
    players: Scoreboard
    my_move: bool = False  # the table is waiting for something from this viewer
    my_turn: int = 0  # the round, while it is their turn: they are called when this changes
    between_games: bool = True
    number: int = 0  # to be sent with a move, so that a late one is refused
    round: int = 0
    goal: int = 0  # the score that fills a player's bar
    throw: ShownThrow | None = None  # None in the lobby
    picks: tuple[Pick, ...] = ()  # in the phase `pick`
    offer: tuple[Preview, ...] = ()  # in the phase `offer`: take, and fresh
    order: tuple[int, ...] = ()  # of the seats, as they play
    sheet: tuple[Row, ...] = ()  # with real dice, where it is drawn
    ending: tuple[Line, ...] = ()  # in the phase `over`
    podium: tuple[int, ...] = ()  # then too: the first three seats by place
    next_game: tuple[Line, ...] = ()  # then too, at a network table


def view(rules: Rules, table: Table | None, viewer: Viewer, players: Scoreboard = ()) -> View:
    """`table` is None in the lobby. Several views of one moment may share their `players`."""
    phase = phase_of(table, viewer)
    told, offered = status(table, viewer, phase), buttons(table, viewer, phase)
    if table is None:
        people = at_the_table(viewer)
        return View(title=title(rules), phase=phase, status=told, buttons=offered, players=people)
    state, mode = table.state, viewer.status.mode
    over = state.over
    return View(
        title=mode.title if mode else title(state.rules),
        phase=phase,
        status=told,
        buttons=offered,
        players=players or scoreboard(table, viewer),
        my_move=phase not in ("wait", "over"),
        my_turn=0 if over or viewer.auto or state.seat not in viewer.status.mine else state.round,
        between_games=over,
        number=table.number,
        round=state.round,
        goal=goal(state),
        throw=last_throw(table, viewer.status.mine),
        picks=picks(state) if phase == "pick" else (),
        offer=answers(state) if phase == "offer" else (),
        order=state.playing_order,
        sheet=standings.sheet(table)
        if table.setup.kind == "score" and viewer.controls != "typing"
        else (),
        ending=_ending(table, viewer) if over else (),
        podium=standings.podium(state) if over else (),
        next_game=_next_game(viewer.lobby) if over and viewer.lobby else (),
    )


def at_the_table(viewer: Viewer) -> Scoreboard:
    """Those who have a seat at a network table, and what they bring to its next game."""
    lobby = viewer.status.lobby
    return tuple(
        Standing(
            name=member.name,
            wins=(wins := viewer.tally.get(member.name, 0)),
            note=(note := viewer.members.get(member.name, "")),
            loadout=member.loadout,
            badge=(badge := badge_note(lobby.badges.get(member.name))),
            notes=_notes(0, note, member.presence == "bot", wins, badge, bool(member.loadout)),
        )
        for member in lobby.members
    )


def goal(state: State) -> int:
    """In a last round, the race is to beat a score that is past the target."""
    least = state.player.score + state.stake if state.rules.rounds else state.rules.target
    return max(1, least, *[player.score for player in state.players])


def scoreboard(table: Table, viewer: Viewer) -> Scoreboard:
    """It is the same from every seat."""
    state = table.state
    placed, tally, over = places(state), viewer.tally, state.over
    charted = len(viewer.chances) == len(state.players)
    seat, notes, bots = state.seat, viewer.members, table.setup.bot_seats
    # A rename between games is in the tally, but not on the finished game's score sheet.
    names = viewer.status.dealt_in or [player.name for player in state.players]
    rows = [
        Standing(
            name=(name := names[n] if over else player.name),
            score=player.score,
            bar=(max(0, player.score), max(0, player.score + (state.stake if n == seat else 0))),
            place=placed[n],
            playing=n == seat and not over,
            winner=over and state.has_won(n),
            left=player.removed,
            bot=n in bots,
            farkles=player.farkles,
            wins=(wins := tally.get(name, 0)),
            chance=viewer.chances[n] if charted else None,
            note=(note := LEFT if player.removed else notes.get(names[n], "")),
            loadout=tuple([die.name for die in player.loadout]) if player.loadout else (),
            badge=(badge := "" if player.loadout == () else badge_note(player.badge)),
            notes=_notes(player.farkles, note, n in bots, wins, badge, bool(player.loadout)),
        )
        for n, player in enumerate(state.players)
    ]
    return tuple(rows)


@lru_cache(maxsize=256)  # a server wants them for each seat at each move
def _notes(farkles: int, note: str, bot: bool, wins: int, badge: str, own_dice: bool) -> Notes:
    return Notes(
        farkles=plural(farkles, "farkle") if farkles else "",
        absence=note if note in ABSENT else "",
        wins=plural(wins, "win") if wins else "",
        role="" if note in ABSENT else "bot" if bot else note,
        badge=badge,
        dice="own dice" if own_dice else "",
    )


def _ending(table: Table, viewer: Viewer) -> tuple[Line, ...]:
    if mode := viewer.status.mode:
        records = () if mode.practice else viewer.records
        return (*(line(record, "hot") for record in records), *map(line, mode.ending))
    return (
        *standings.tell_places(table.state),
        *standings.highlights(table),
        *(line(record, "hot") for record in viewer.records),
        *standings.tell_tally(table.state, viewer.tally),
    )


def sidelines(lobby: Lobby, newly_seated: Sequence[str] = ()) -> list[Line]:
    """Those who are not playing. The `newly_seated` have a seat, but are on no scoreboard yet."""
    coming, waiting = lobby.line_up()
    groups = {
        "Seated in the next game": [*newly_seated, *coming],
        _WAITING: waiting,
        "Watching": [name for name in lobby.watchers if lobby.only_watches(name)],
    }
    return [_naming(label, names) for label, names in groups.items() if names]


def _naming(label: str, names: Sequence[str]) -> Line:
    return line(f"{label}: ", "prompt", (f"{listed(names)}.", ""))


def _next_game(lobby: Lobby) -> tuple[Line, ...]:
    if not lobby.names:  # as for a guest who is yet to hear from the table
        return ()
    coming, waiting = lobby.line_up()
    names = [*(member.name for member in lobby.members), *coming]
    players = f", for {listed(names)}" if names else ""
    lines = [line("Next game: ", "prompt", (f"{title(lobby.rules)}{players}.", ""))]
    if waiting:
        lines.append(_naming(_WAITING, waiting))
    if lobby.votes:
        voters = [member.name for member in lobby.members if has_a_vote(member.presence)]
        due = [name for name in voters if name not in lobby.votes]
        wait = f" Waiting for {listed(due)}." if due else ""
        lines.append(line("For a rematch: ", "prompt", (f"{listed(lobby.votes)}.{wait}", "")))
    return tuple(lines)
