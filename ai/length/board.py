"""A race board game, as a chain and as simulated games."""

from collections import Counter
from collections.abc import Callable
from itertools import cycle

import numpy as np

from ai.compute.arrays import Floats, Ints
from ai.length.board_file import Board, Draw
from ai.length.markov import Chain, Lengths, TooLong, race
from ai.selfplay.match import counted
from ai.simulator.run import until_stopped
from farkle.errors import BadInput

_GAMES_AT_ONCE = 1 << 16


def _cards(board: Board) -> tuple[list[Draw], Floats]:
    draws = [draw for draw in board.draws if draw.weight]
    weights = np.array([draw.weight for draw in draws], np.float64)
    return draws, weights / weights.sum()


def _aimed(draw: Draw, here: Ints, colours: dict[int, str]) -> Ints:
    """Where a draw points from each square. It may be past the end."""
    if draw.goto is not None:
        return np.full_like(here, draw.goto)
    if draw.step is not None:
        return np.maximum(here + draw.step * draw.times, 0)
    own = [square for square, colour in colours.items() if colour == draw.colour]
    ahead = np.searchsorted(own, here, "right") + draw.times - 1
    return np.take(np.array([*own, len(here) + 1], np.int64), np.minimum(ahead, len(own)))


def moves(board: Board) -> Ints:
    """[square, draw]: where the turn ends. The last square is the finish."""
    here, bare = np.arange(board.squares, dtype=np.int64), set(board.uncoloured)
    painted = (square for square in range(1, board.squares + 1) if square not in bare)
    colours = dict(zip(painted, cycle(board.colours), strict=False))
    jumped = np.arange(board.squares + 1, dtype=np.int64)
    for start, end in board.jumps:
        jumped[start] = end
    columns = []
    for draw in _cards(board)[0]:
        aimed = _aimed(draw, here, colours)
        stays = (aimed == here) | ((aimed > board.squares) & (board.finish == "exact"))
        stays[[square for square in board.sticky if colours[square] != draw.colour]] = True
        columns.append(np.where(stays, here, jumped[np.minimum(aimed, board.squares)]))
    return np.stack(columns, axis=1)


def _reached(start: int, links: list[set[int]]) -> set[int]:
    seen, fringe = {start}, [start]
    while fringe:
        new = links[fringe.pop()] - seen
        seen |= new
        fringe += new
    return seen


def _check_finish(table: Ints) -> None:
    finish = len(table)
    onward = [*map(set, table.tolist()), set()]
    backward: list[set[int]] = [set() for _ in onward]
    for square, ends in enumerate(onward):
        for end in ends:
            backward[end].add(square)
    traps = _reached(0, onward) - _reached(finish, backward)
    if 0 in traps:
        raise BadInput(
            "This board can't be finished: no cards or throws can take a player to square "
            f"{finish:,}."
        )
    if traps:
        raise BadInput(
            f"This board can't always be finished: a player can reach square {min(traps):,}, and "
            f"no cards or throws lead from there to square {finish:,}."
        )


def board_lengths(board: Board, players: int) -> Lengths:
    """Raises BadInput if a game might never end."""
    table = moves(board)
    _check_finish(table)
    squares, draws = np.nonzero(table < board.squares)
    chances = _cards(board)[1]
    finishing = (table == board.squares) @ chances
    chain = Chain(finishing, squares, table[squares, draws], chances[draws])
    try:
        return race([(chain, 0)] * players)
    except TooLong:
        raise BadInput(
            "Games on this board run too long to work out. "
            "Use fewer squares or draws, or fewer ways to be sent back."
        ) from None


def play_board(
    board: Board,
    players: int,
    games: int,
    seed: int,
    progress: Callable[[float], None],
    keep_partial: bool = True,
) -> Counter[int]:
    """How many games ended in each turn, drawing card by card."""
    table, chances = moves(board), _cards(board)[1]
    source, ended = np.random.default_rng(seed % 2**128), Counter[int]()
    with until_stopped(lambda: bool(ended), keep_partial):
        for done in range(0, games, _GAMES_AT_ONCE):
            progress(done / games)
            pawns = np.zeros((players, min(games - done, _GAMES_AT_ONCE)), np.int64)
            turns, turn = np.zeros(pawns.shape[1], np.int64), 0
            going = np.arange(len(turns))
            while len(going):
                pawn, turn = pawns[turn % players], turn + 1
                pawn[going] = table[pawn[going], source.choice(len(chances), len(going), p=chances)]
                turns[going] = turn
                going = going[pawn[going] < board.squares]
            ended = ended + counted(turns)
    return ended
