"""The calls that `farkle` exports for each command that calculates.

Each checks its arguments, and then makes the very call that its command makes. What a call needs
is imported when it runs, so that one call never pays for another's.
"""

from ai.api.analysis import advise, best_loadouts, best_turn, odds, position, review, solve
from ai.api.bot_games import bot, length, simulate
from ai.players.bank_rule import bank_rule
from ai.players.turn_bot import turn_bot
from farkle.storage.saved_game import load_game

__all__ = [
    "advise", "bank_rule", "best_loadouts", "best_turn", "bot", "length", "load_game", "odds",
    "position", "review", "simulate", "solve", "turn_bot",
]  # fmt: skip
