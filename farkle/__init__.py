"""Farkle's rules engine. The names listed here are the whole public Python interface."""

from farkle.actions import Bank, Keep, Roll
from farkle.engine import apply, legal_actions
from farkle.errors import BadInput, FarkleError, IllegalAction
from farkle.house_rules import load_rules
from farkle.odds import farkle_chance
from farkle.rules import PRESETS, Rules
from farkle.scoring import Score, score
from farkle.state import Bot, Player, State, new_game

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
