"""What a move would do, said before it is made."""

from dataclasses import dataclass

from farkle.errors import FarkleError
from farkle.game.actions import Action, Bank, Banked, Keep, Kept
from farkle.game.engine import apply
from farkle.game.history import Move
from farkle.game.notation import spell
from farkle.game.state import State
from farkle.rulebook.odds import farkle_chance
from farkle.rulebook.scoring import Dice, keeps
from farkle.words.line import Line, line
from farkle.words.narration import dice_count, named_hands, risk, tell_move


@dataclass(frozen=True, slots=True)
class Preview:
    line: Line  # what the move does, or why it can't be made
    picked: Dice = ()
    command: str | None = None  # the move in the game's notation, if it is legal
    label: str = ""  # a few words for its button

    @property
    def key(self) -> str:
        """As a `Pick` has."""
        return "".join(map(str, self.picked))


@dataclass(frozen=True, slots=True)
class Pick:
    """Dice that score together, and the two things that can be done with them."""

    key: str  # the dice's own keys, sorted and joined
    points: int
    risk: float  # of a farkle on the next throw
    keep: Preview
    bank: Preview


def preview(state: State, action: Action) -> Preview:
    """Tries the action on the engine, so that the preview and the move can never disagree."""
    picked = action.dice if isinstance(action, (Keep, Bank)) else ()
    try:
        after, events = apply(state, action)
    except FarkleError as refusal:
        return Preview(line(str(refusal), "warning"), picked)
    if not isinstance(kept := events[0], Kept):
        told = tell_move(Move(action, state, after, events), frozenset({state.seat}))
        words = " ".join(each.plain for each in told)
        return Preview(line(words, told[-1].spans[0].role), command=spell(action))
    if banked := next((event for event in events if isinstance(event, Banked)), None):
        win = " and win" if state.seat in after.winners else ""
        label = f"bank {banked.points:,}{win}"
        outcome = f": bank {banked.points:,} for a score of {banked.score:,}{win}"
    else:
        hot = "hot dice: " if after.dice_left >= state.dice_left else ""
        left = dice_count(after.dice_left)
        label = f"throw {left}"
        outcome = f", {hot}{left} left, {risk(state.rules, after.dice_left)} farkle risk"
        outcome += f", {kept.stake:,} at stake" if state.stake else ""
    gain, hands = f"+{kept.score.points:,}", named_hands(kept.score)
    told_keep = line(gain, "points", (outcome, "good"), (hands, "faint"))
    return Preview(told_keep, picked, spell(action), label)


def picks(state: State) -> tuple[Pick, ...]:
    """Every pick that scores from the dice showing, best-paying first."""
    found = []
    for dice, paid in keeps(state.rules, state.showing).items():
        after, _ = apply(state, Keep(dice))
        found.append(
            Pick(
                "".join(map(str, dice)),
                paid.points,
                farkle_chance(state.rules, after.dice_left),
                preview(state, Keep(dice)),
                preview(state, Bank(dice)),
            )
        )
    return tuple(found)
