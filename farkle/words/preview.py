"""What a move would do, said before it is made."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from farkle.errors import FarkleError
from farkle.game.actions import Action, Bank, Fresh, HotDice, Keep, Kept, Take
from farkle.game.engine import apply, may_keep, risk_after
from farkle.game.history import Step
from farkle.game.lettering import letterings
from farkle.game.notation import Which, spell
from farkle.game.refusals import bad_keep
from farkle.game.state import State, options, throw_risk, win_or_finish
from farkle.rulebook.dice import LETTERS
from farkle.rulebook.rules import Dice
from farkle.rulebook.scoring import worth
from farkle.rulebook.shapes import parts_of
from farkle.text import dice_count, percent
from farkle.words.line import Line, line
from farkle.words.narration import (
    dice_offered,
    in_a_pit,
    named_hands,
    tell_move,
    whom_it_bumps,
    wins_the_game,
)
from farkle.words.shared_turn import Turn, state_of, turn_of

GO_ON_PICKING = line("Go on picking: these score only with more dice.", "faint")  # no mistake yet


class Preview(Struct, frozen=True, gc=False):
    line: Line  # what the move does, or why it can't be made
    picked: Dice = ()
    command: str | None = None  # the move in the game's notation, if it is legal
    label: str = ""  # a few words for its button
    key: str = ""  # as a `Pick` has

    @property
    def outcome(self) -> str:
        """What is said after a legal keep's or bank's points."""
        return self.line.spans[1].text


class Pick(Struct, frozen=True, gc=False):
    """Dice that score together, and the two things that can be done with them."""

    key: str  # the dice's own keys, sorted and joined
    points: int
    risk: float  # of a farkle on the next throw
    keep: Preview
    bank: Preview

    @property
    def move(self) -> Preview:
        """The keep; or the bank, after a turn's last throw."""
        return self.keep if self.keep.command else self.bank


class Due(NamedTuple):
    dice: str
    risk: str


def dice_and_risk(state: State) -> Due | None:
    """Of the throw that is due, in words. None after a piggyback whose dice nobody counted."""
    return None if state.uncounted else Due(dice_count(state.dice_left), percent(throw_risk(state)))


def preview(state: State, action: Action) -> Preview:
    """Tries the action on the engine, so that the preview and the move can never disagree."""
    try:
        step = Step(action, state, *apply(state, action))
    except FarkleError as refusal:
        words = line(str(refusal), "warning")
        if isinstance(action, (Keep, Bank)):
            return Preview(words, action.dice, key=pick_key(action))
        return Preview(words)
    if isinstance(kept := step.events[0], Kept):
        return _set_aside(step, kept)
    after = step.after
    if isinstance(action, (Fresh, Take)) and (due := dice_and_risk(after)):
        start = f"{'Take' if after.stake else 'Start from'} {after.stake:,}"
        throw = f"throw {due.dice}"
        words = line(f"{start} and {throw}: {due.risk} farkle risk", "good")
        return Preview(words, command=spell(action), label=f"{start.lower()}, {throw}")
    told = tell_move(step, frozenset({state.seat}))
    words = line(" ".join(each.plain for each in told), told[-1].spans[0].role)
    return Preview(words, command=spell(action), label=spell(action))


def _set_aside(step: Step, kept: Kept) -> Preview:
    outcome, label = _outcome(step, kept)
    gain, hands = f"+{kept.score.points:,}", named_hands(kept.score)
    words = line(gain, "points", (outcome, "good"), (hands, "faint"))
    return Preview(words, kept.dice, spell(step.action), label, pick_key(kept))


def die_keys(faces: Dice, which: Which) -> list[str]:
    """Dice with one key are interchangeable: it is a loadout's letter, or else the face."""
    return [LETTERS[die] for die in which] or list(map(str, faces))


def joined(keys: Iterable[str]) -> str:
    """The key of a pick, from those of its dice. The page joins them too, so that no tap on a die
    waits for the host."""
    return "".join(sorted(keys))


def pick_key(move: Keep | Bank | Kept) -> str:
    return joined(die_keys(move.dice, move.which))


def _outcome(step: Step, kept: Kept) -> tuple[str, str]:
    """The rest of a keep's or a bank's sentence, and its button's label."""
    before, after = step.before, step.after
    win = win_or_finish(before.players)
    if kept.score.wins:
        return f": this {wins_the_game(before)} at once", win
    if step.ends_turn:
        label, score = f"bank {kept.stake:,}", after.players[before.seat].score
        lands = f": {label} for a score of {score:,}"
        if before.seat in after.winners:
            win = "share the win" if len(after.winners) > 1 else win
            return f"{lands} and {win}", f"{label} and {win}"
        lands += "" if after.over else in_a_pit(after.rules, score)
        if bumps := after.rules.bumps and whom_it_bumps(step):
            lands += f", which {bumps}"
        if after.offer:
            offer = f"{after.player.name} may take it with {dice_offered(after.offer.dice_left)}"
            return f"{lands}; {offer}", label
        lose = " and lose" if after.over else ""
        return lands + lose, label + lose
    left = dice_count(after.dice_left)
    hot = "hot dice: " if HotDice(before.seat) in step.events else ""
    outcome = f", {hot}{left} left, {percent(throw_risk(after))} farkle risk"
    if before.stake:
        outcome += f", {kept.stake:,} at stake"
    if after.must_bank:
        outcome += ", last throw"
    if after.points_to_go is not None:
        outcome += f", {after.points_to_go:,} to go"
    return outcome, f"throw {left}"


def picks(state: State) -> tuple[Pick, ...]:
    """Every pick that scores from the dice showing, best-paying first."""
    found = []
    for move, points, risk, kept in _keeps(turn_of(state)):
        bank = preview(state, move)
        # After a turn's last throw, the pick is described by its bank, and has no keep to make.
        kept = kept or Preview(bank.line, move.dice, key=bank.key)
        found.append(Pick(kept.key, points, risk, kept, bank))
    return tuple(found)


@lru_cache(maxsize=1 << 12)  # a server's tables share them, which saves a tenth of its work
def _keeps(turn: Turn) -> list[tuple[Bank, int, float, Preview | None]]:
    """For each pick: the move that banks it, its points, and the risk and preview of keeping it."""
    state, found = state_of(turn), []
    for dice, paid in options(state).items():
        for which in letterings(state, dice):
            risk, kept, keep = 0.0, None, Keep(dice, which)
            if may_keep(state, paid):
                kept = preview(state, keep)
                risk = risk_after(state, keep) or 0.0
            found.append((Bank(dice, which), paid.points, risk, kept))
    return found


def refused_picks(state: State) -> dict[str, Line]:
    """Why each other pick from the dice showing can't be set aside, by its key. One that
    doesn't score yet, but would with some more, gets `GO_ON_PICKING`."""
    refused = sorted({*parts_of(state.showing)} - {*options(state)})
    parts = {part for dice in options(state) for part in parts_of(dice)}
    begun = {part for part in parts if worth(state.own_rules, part, state.sets) is None}
    reasons = {
        dice: GO_ON_PICKING if dice in begun else line(bad_keep(state, dice), "warning")
        for dice in refused
    }
    return {
        pick_key(Keep(dice, which)): why
        for dice, why in reasons.items()
        for which in letterings(state, dice)
    }


def answers(state: State) -> tuple[Preview, ...]:
    """The two answers to a piggyback: take, and fresh."""
    return preview(state, Take()), preview(state, Fresh())
