"""The sentences that only a terminal says."""

from pathlib import Path

from ai.players.registry import needs_solution, why_it_estimates
from farkle.game.state import State, nameless_game
from farkle.game.table import Seat, Table
from farkle.storage import store
from farkle.words.line import Line, line
from farkle.words.moves import A_FARKLE, THROW_OR_BANK, keep_or_bank
from farkle.words.prompts import PICK_KEYS

BANK_KEY = "."
MOVE_KEYS = f"Enter throws again; the full stop ({BANK_KEY}) banks."
CHOICES_KEY = "Press Down to see your choices"
TUTOR_ENTRY = (
    "With the tutor, type each throw as its faces, like 135131 or 1J5.",
    "The next throw, or Enter, takes the advice.",
)


def lesson(table: Table, *, keys: bool = False, tutor: bool = False) -> list[Line]:
    """The whole game in a few lines, for someone's first."""
    if table.setup.kind == "score" and tutor:
        lines = [
            TUTOR_ENTRY[0],
            f'{TUTOR_ENTRY[1]} Type "undo" to fix a mistake.',
        ]
    elif table.setup.kind == "score":
        lines = [
            'After each turn, type what it scored (450), or "farkle".',
            'Or type each throw ("roll 1 2 3 3 4 6"), and then "keep" or "bank".',
            'Type "undo" to fix a mistake, or "qr" to keep score from phones.',
        ]
    else:
        lines = [
            f"Set aside dice that score. {THROW_OR_BANK}",
            f"{PICK_KEYS}. {MOVE_KEYS}" if keys else keep_or_bank(example=True),
            A_FARKLE,
        ]
    return [line(words, "prompt") for words in lines]


def approximation(seat: Seat, state: State) -> str | None:
    """What to say of the `perfect` bot, if it does not play this game exactly from the start."""
    if not needs_solution(bot := seat.bot or ""):  # a screen asks at each redraw
        return None
    start = nameless_game(state.rules, len(state.players), [p.loadout for p in state.players])
    why = why_it_estimates(bot, state, start)
    return f"{seat.name} plays by an estimate: {why}." if why else None


def broken_records(game: Table, save: Path | None) -> list[str]:
    from farkle.statistics.records import broken  # slow to load, and not wanted before the end

    return broken(game, store.bot_moves(save, game) if save else ()) if game.state.over else []
