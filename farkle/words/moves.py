"""From the words that people use in a turn to a move."""

import re

from farkle.errors import BadInput, IllegalAction
from farkle.game.actions import Bank, Keep, Roll, Total
from farkle.game.engine import legal_actions
from farkle.game.notation import Which, parse_pick, parse_throw
from farkle.game.state import State, options
from farkle.rulebook.dice import LETTERS, spell_dice
from farkle.rulebook.typed_dice import spaced
from farkle.text import NUMBER_WORDS, dice_count, listed

ROLL_WORDS, KEEP_WORDS, BANK_WORDS = ("roll", "r", "throw"), ("keep", "k"), ("bank", "b")
# Dice need no space after one of those words: `r135`, `rJ15`, `kA1`. `Raj 500` is no such line.
BEFORE_DICE = r"(?=[\d(\[-]|(?=.*[1-6]|.*j.*j)[a-f]?[1-6j][\W1-6_a-fj]*$)"

# For the rule card, and for the lesson in someone's first game.
THROW_OR_BANK = "Then throw the rest, or stop and bank the points."
A_FARKLE = "A throw with nothing that scores is a farkle: the turn's points are lost."

_THROW_ON = {*ROLL_WORDS, "reroll", "re-roll", "go", "continue", "more", "hit", "risk"}
_SET_ASIDE = {*KEEP_WORDS, "hold", "pick", "select", "take"}
_STOP = {*BANK_WORDS, "stop", "pass", "stay", "stand", "stick", "done", "cash", "collect", "end"}
_VERBS = _THROW_ON | _SET_ASIDE | _STOP
_FILLER = {"again", "on", "turn", "it", "in", "out", "dice", "the", "and", "then", "rest", "my"}
_FILLER |= {"just", "only", "please"}
_FIGURES = {NUMBER_WORDS[figure]: figure for figure in range(1, 7)}
_PLURALS = {"ones": 1, "twos": 2, "threes": 3, "fours": 4, "fives": 5, "sixes": 6}
_MOST_EXAMPLES = 4


def spoken(line: str) -> tuple[str, str] | None:
    """`keep` or `bank` and the dice, for a line like `1 5`, `roll again` or `keep 5 and stop`."""
    words = re.findall(r"[a-z]+(?:-[a-z]+)?|[^a-z\s]+", spaced(line).lower())
    first = words[0] if words else ""
    if not (first in _VERBS or first[:1].isdigit() or first in ("all", "j")):
        return None
    verbs = {word for word in words if word in _VERBS and (len(word) > 1 or word is first)}
    dice = " ".join(
        word
        for n, word in enumerate(words)
        if not (word in _FILLER or (word in verbs and (n == 0 or len(word) > 1)))
    )
    if verbs & _STOP:
        return "bank", dice
    if (dice and first in _THROW_ON and verbs <= _THROW_ON) or (not dice and first == "take"):
        return None  # the faces of a real throw, or a piggyback
    if not dice and first == "hold":
        raise BadInput('"Hold" can mean two things. Type "keep" to throw again, or "bank" to stop.')
    return "keep", dice


def spelt_keeps(state: State, *, to_bank: bool = False) -> dict[str, int]:
    """Each with its points. The fewest dice come first, so that the order recommends nothing."""
    paid = options(state)
    allowed = set(paid)
    if to_bank:
        allowed = {move.dice for move in legal_actions(state) if isinstance(move, Bank)}
    in_order = sorted(allowed, key=lambda dice: (len(dice), dice))
    return {spell_dice(dice): paid[dice].points for dice in in_order}


def keep_or_bank(*, example: bool) -> str:
    like = ' (like "keep 1 5")' if example else ""
    return f'Type "keep" and your dice{like} to throw again, or "bank" to stop.'


def keep_from(state: State, typed: str) -> Keep:
    legal = list(options(state))
    if not legal:
        return Keep(())  # for the engine to refuse, with the reason
    if typed.lower() == "all" or (not typed and len(legal) == 1):
        return Keep(legal[0])
    if not typed:
        named = list(spelt_keeps(state))
        choice = (
            listed(named, "or") if len(named) <= _MOST_EXAMPLES else 'type "?" to see your choices'
        )
        raise IllegalAction(f"Say which dice to keep: {choice}.")
    return Keep(*parse_pick(_in_figures(typed.lower(), state), state))


def _in_figures(typed: str, state: State) -> str:
    """The faces meant by `1s`, `both fives`, `all four 2s`, `3 ones`, `one 5` or `five`."""
    if typed in _FIGURES:
        return str(_FIGURES[typed])

    def several(named: re.Match[str]) -> str:
        face = _PLURALS.get(named["faces"]) or int(named["faces"][0])
        count = counted.get(named["count"], state.showing.count(face))
        return " ".join([str(face)] * max(count, 1))

    counted = {**_FIGURES, "both": 2}
    if (first := typed[:1]) in tuple("23456") and (int(first),) not in options(state):
        counted[first] = int(first)  # in `3 ones` it is no die, since it would not score
    counts = "|".join(f"^{word}" if word.isdigit() else word for word in counted)
    plurals = "|".join(_PLURALS)
    single = "one" if state.which else "one|a"  # with a loadout, A is a die
    typed = re.sub(rf"\b({single}) (?=[1-6]\b(?!\W*s\b))", "", typed)
    return re.sub(
        rf"\b(all )?((?P<count>{counts}) )?(?P<faces>{plurals}|[1-6]['’]? s)\b", several, typed
    )


def bank_from(state: State, typed: str) -> Bank | Total:
    if not typed and not state.showing and state.stake:  # real dice: kept, then thought better
        return Total(state.stake)
    keep = keep_from(state, typed or "all")  # the first pick, which the page shows on its button
    return Bank(keep.dice, keep.which)


def roll_from(state: State, typed: str) -> Roll:
    return parse_throw(typed, letters_due(state))


def letters_due(state: State) -> Which:
    """The dice that a real throw's faces belong to, in order. Empty if the dice are all alike."""
    return state.in_play if state.player.loadout else ()


def dice_due(state: State) -> str:
    """Such as `5 dice`, or `A B D`."""
    return " ".join(LETTERS[die] for die in letters_due(state)) or dice_count(state.dice_left)
