"""Farkle's rules engine. The names listed here are the whole public Python interface."""

from farkle._old_paths import old_modules
from farkle.errors import BadInput, FarkleError, IllegalAction
from farkle.game.actions import Bank, Keep, Roll
from farkle.game.engine import apply, legal_actions
from farkle.game.state import Bot, Player, State, new_game
from farkle.rulebook.odds import farkle_chance
from farkle.rulebook.rules import PRESETS, Rules
from farkle.rulebook.scoring import Score, score
from farkle.storage.rules_file import load_rules

__version__ = "1.0.0"

__all__ = [
    "PRESETS",
    "BadInput",
    "Bank",
    "Bot",
    "FarkleError",
    "IllegalAction",
    "Keep",
    "Player",
    "Roll",
    "Rules",
    "Score",
    "State",
    "apply",
    "farkle_chance",
    "legal_actions",
    "load_rules",
    "new_game",
    "score",
]

__getattr__ = old_modules(__name__)
