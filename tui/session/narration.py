"""The sentences that only a terminal says."""

from farkle.game.state import State
from farkle.game.table import Seat, Table
from farkle.words.line import Line, line


def lesson(table: Table) -> list[Line]:
    """The whole game in a few lines, for someone's first."""
    if table.setup.kind == "score":
        lines = [
            "After each turn, type what it scored (450), or farkle.",
            "Or enter each throw (roll 1 2 3 3 4 6), then keep or bank. undo mends slips.",
        ]
    else:
        lines = [
            "Set aside dice that score. Then risk the rest, or stop and take the points:",
            "keep 1 5 scores those dice and throws again; bank scores and ends your turn.",
            "A throw with nothing that scores is a farkle, and loses the turn's points.",
        ]
    return [line(words, "prompt") for words in lines]


def approximate(seat: Seat, state: State) -> bool:
    """Is this the `perfect` bot, in a game that it can only play by approximation?"""
    if (seat.bot or "").lower() != "perfect":
        return False
    from ai.players.perfect import is_exact

    return not is_exact(state.rules, len(state.players))
