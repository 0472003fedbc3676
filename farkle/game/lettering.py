"""Which of a loadout's dice a move takes, when it names only their faces."""

from collections import Counter
from functools import lru_cache
from itertools import chain, combinations, product
from typing import TypeVar

from farkle.errors import IllegalAction
from farkle.game.actions import Bank, Keep
from farkle.game.state import State
from farkle.rulebook.dice import LETTERS, Loadout, kinds, spell_dice
from farkle.rulebook.rules import Dice

T = TypeVar("T")


def ways_to_take(state: State, dice: Dice) -> tuple[tuple[int, ...], ...]:
    """Each choice of dice that shows these faces and leaves different dice to throw.

    The first gives up the dice that score least often. Fair dice have one way, which names none.
    """
    if not state.which:
        return ((),)
    showing = zip(state.showing, state.which, strict=True)
    return _ways(state.player.loadout, tuple(pair for pair in showing if pair[0] in dice), dice)


@lru_cache(maxsize=1 << 12)
def _ways(
    loadout: Loadout, showing: tuple[tuple[int, int], ...], dice: Dice
) -> tuple[tuple[int, ...], ...]:
    ordered = sorted(showing, key=lambda pair: promise(loadout, pair[1]))
    ways: dict[tuple[int, ...], tuple[int, ...]] = {}
    for which in _every_way(ordered, dice):
        ways.setdefault(kinds_of(loadout, which), which)
    return tuple(ways.values())


def letterings(state: State, dice: Dice) -> list[tuple[int, ...]]:
    """As `ways_to_take`, but with every choice among dice that are alike, in order of letter."""
    if not state.which:
        return [()]
    return _every_way(sorted(zip(state.showing, state.which, strict=True)), dice)


def _every_way(showing: list[tuple[int, int]], dice: Dice) -> list[tuple[int, ...]]:
    by_face = [
        combinations([die for shown, die in showing if shown == face], count)
        for face, count in Counter(dice).items()
    ]
    return [tuple(chain.from_iterable(map(sorted, parts))) for parts in product(*by_face)]


def kinds_of(loadout: Loadout, which: tuple[int, ...]) -> tuple[int, ...]:
    """The same for two choices of dice that are alike."""
    return tuple(sorted(map(kinds(loadout).__getitem__, which)))


def promise(loadout: Loadout, die: int) -> tuple[float, int]:
    """Sorts the dice that score least often first, and keeps equal dice together.

    Advice goes by their worth, in `best_dice`. That needs numpy, and a save must replay alike in
    every release.
    """
    one, _, _, _, five, _, joker = loadout[die].chances
    return 2 * one + five + joker, kinds(loadout)[die]


def no_letters(state: State) -> str:
    return f"{state.player.name}'s dice are all alike, and have no letters. Name their faces."


def lettered(state: State, move: T) -> T:
    """A keep or a bank with its dice named, as a save holds it. Anything else is left as it is."""
    if not isinstance(move, (Keep, Bank)) or not (state.which or move.which):
        return move
    if not move.which:
        ways = ways_to_take(state, move.dice)
        return type(move)(move.dice, ways[0]) if ways else move
    if not state.player.loadout:
        raise IllegalAction(no_letters(state))
    shown = dict(zip(state.which, state.showing, strict=True))
    for face, die in zip(move.dice, move.which, strict=True):
        if shown.pop(die, None) != face:
            letter = LETTERS[die] if die in range(len(LETTERS)) else die
            raise IllegalAction(f"Die {letter} does not show a {spell_dice((face,))} to set aside.")
    return move
