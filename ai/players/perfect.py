"""The bot that plays for the best chance of winning. Nothing heavy loads until it must move."""

from ai import Progress
from ai.players.builtin import Solved
from ai.solution.grid import check, starting_grid
from farkle.game.actions import Bank, Keep
from farkle.game.state import Bot, State, new_game
from farkle.rulebook.rules import Rules


def is_exact(rules: Rules, players: int) -> bool:
    """Is such a game solved, rather than approximated?"""
    return players == 2 and not rules.rounds


def check_size(rules: Rules, players: int) -> None:
    """Raises BadInput, with the estimate, if the game is too large to solve."""
    if players > 1:
        check(starting_grid(rules, players))


def prepare(rules: Rules, players: int, progress: Progress | None = None) -> None:
    """Solve or load the game now, so that no move has to wait."""
    if players > 1:
        from ai.chances.plans import plan

        plan(new_game(rules, [str(seat) for seat in range(players)]), progress)


def perfect(progress: Progress | None = None) -> Bot:
    """`progress` hears of any solve that a move has to wait for."""

    def move(state: State) -> Keep | Bank:
        if len(state.players) == 1:  # with nobody to beat, only points are left to play for
            return Solved()(state)
        from ai.chances.plans import plan

        return plan(state, progress).ranked(state)[0][0]

    return move
