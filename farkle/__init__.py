"""Farkle's engine, solver and simulator. The names listed here are the whole public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from farkle.arguments import new_game
from farkle.errors import BadInput, FarkleError, IllegalAction
from farkle.game.actions import Bank, Fresh, Keep, Roll, Take
from farkle.game.engine import apply, choose
from farkle.game.state import Bot, Player, State
from farkle.rulebook.dice import JOKER, Die
from farkle.rulebook.odds import farkle_chance
from farkle.rulebook.presets import PRESETS
from farkle.rulebook.rules import Rules, Scoring
from farkle.rulebook.scoring import Score, score
from farkle.storage.rules_file import load_rules
from farkle.version import __version__ as __version__

__all__ = [
    "JOKER",
    "PRESETS",
    "BadInput",
    "Bank",
    "Bot",
    "Die",
    "FarkleError",
    "Fresh",
    "IllegalAction",
    "Keep",
    "Player",
    "Roll",
    "Rules",
    "Score",
    "Scoring",
    "State",
    "Take",
    "advise",
    "apply",
    "bank_rule",
    "best_loadouts",
    "best_turn",
    "bot",
    "choose",
    "farkle_chance",
    "legal_actions",
    "length",
    "load_game",
    "load_rules",
    "new_game",
    "odds",
    "position",
    "review",
    "score",
    "simulate",
    "solve",
    "turn_bot",
]

if TYPE_CHECKING:
    from ai.api import (
        advise,
        bank_rule,
        best_loadouts,
        best_turn,
        bot,
        length,
        load_game,
        odds,
        position,
        review,
        simulate,
        solve,
        turn_bot,
    )

    # The Any is a Take or a Fresh, which a bot never sees and should not have to rule out.
    def legal_actions(state: State) -> tuple[Keep | Bank | Any, ...]: ...

else:
    from farkle.game.engine import legal_actions

    def _calculations():
        from importlib.util import find_spec
        from pathlib import Path

        found = Path(find_spec("ai").origin or "ai").resolve()
        if found != Path(__file__).resolve().parents[1] / "ai" / "__init__.py":
            theirs = found.parent if found.stem == "__init__" else found
            raise FarkleError(f"{theirs} is in the way of farkle's own package, ai. Rename it.")
        return import_module("ai.api")

    def __getattr__(name):
        """The calculations are loaded at their first use, so that `import farkle` stays quick."""
        if name in __all__:
            return getattr(_calculations(), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
