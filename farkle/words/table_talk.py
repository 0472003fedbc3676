"""What the rivals say. It follows from the moves alone, so every screen hears the same."""

from farkle.game.actions import Banked, Farkled
from farkle.game.history import Step
from farkle.game.table import Table
from farkle.rooms.rivals import Talk, talk_of
from farkle.text import printable
from farkle.words.line import Line, line

_WORTH_A_WORD = 300  # points banked or lost


def greetings(table: Table) -> list[Line]:
    return [_said(table, seat, talk.hello) for seat, talk in _talkers(table).items()]


def remarks(step: Step, table: Table) -> list[Line]:
    """On a step that has just been made. Nobody says the same thing twice in a game."""
    if not step.ends_turn and not step.after.over:
        return []
    lines = []
    for seat, talk in _talkers(table).items():
        words = _remark(step, seat, talk)
        earlier = (_remark(old, seat, talk) for old in table.moves if old is not step)
        if words and words not in earlier:
            lines.append(_said(table, seat, words))
    return lines if step.after.over else lines[:1]


def _talkers(table: Table) -> dict[int, Talk]:
    return {n: talk for n, seat in enumerate(table.setup.seats) if (talk := talk_of(seat))}


def _remark(step: Step, seat: int, talk: Talk) -> str | None:
    if step.after.over:
        return talk.wins if step.after.has_won(seat) else None if step.after.alone else talk.loses
    own = step.before.seat == seat
    for event in step.events:
        if isinstance(event, Farkled) and event.lost >= _WORTH_A_WORD:
            return talk.farkles if own else talk.gloats
        if isinstance(event, Banked) and event.points >= _WORTH_A_WORD and own:
            return talk.banks
    return None


def chat(name: str, words: str) -> Line:
    """With only a colon, a guest who is called Room code could pass for the table."""
    return line(printable(name), "bold", (" says: ", ""), (printable(words), "chat"))


def _said(table: Table, seat: int, words: str) -> Line:
    return chat(table.state.players[seat].name, words)
