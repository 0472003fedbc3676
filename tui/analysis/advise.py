"""`farkle advise`: every legal move from one throw, best first."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from ai import SOLVING
from ai.coaching.results import RankedMove, Recommendation, advise
from ai.coaching.wording import APPROXIMATE, as_a_sentence, faced
from farkle.game.actions import Keep
from farkle.game.notation import spell
from farkle.game.state import State
from farkle.rulebook.dice import first_free, spell_dice
from farkle.rulebook.presets import rules_called, title
from farkle.text import percent, plural
from farkle.words.narration import lettered_names
from tui.analysis.shared import badge_lines, standing
from tui.console.charts import figure_rows
from tui.console.output import Output, heading
from tui.console.theme import Look

MOST_SHOWN = 12  # for a loadout, whose equal faces multiply the moves


def report(out: Output, state: State, cap: int | None = None, *, throw_given: bool = False) -> None:
    with out.progress(SOLVING) as progress:
        found = advise(state, cap=cap, progress=progress)
    out.answer(found.to_dict(), lambda: Group(*_lines(state, found, out.look, throw_given)))


def _situation(state: State, with_scores: bool) -> str:
    facts = [f"you {faced(state)}"]
    facts += [f"{spell_dice((face,) * count)} set aside" for face, count in state.sets]
    if state.rules.throws and not state.offer:
        facts.append(f"throw {state.throws_used + 1} of {state.rules.throws}")
    told = [", ".join(facts)]
    if with_scores:
        told.append(standing(state) + (", and this is your last turn" if state.last_turn else ""))
    return " ".join(map(as_a_sentence, told))


def _figures(found: Recommendation, move: RankedMove) -> dict[str, str]:
    """A move's figures, by column heading."""
    risk = "Risk" if getattr(move.move, "which", ()) else "Farkle risk"  # letters need the room
    figures = {
        "Points": f"{move.points:,}" if move.dice else "",
        risk: "" if move.risk is None else percent(move.risk),
        "Average": f"{move.expected:,.1f}",
    }
    if move.turns is not None:
        figures["Turns to go"] = f"{move.turns:.2f}"
    if move.win is not None:
        figures["Win chance"] = percent(move.win, 2 if found.exact else 1)
        cost = round(move.cost, 6)  # a game is solved no more closely
        figures["Worse by"] = "" if move is found.moves[0] else percent(cost, 2)
    return figures


def _lines(
    state: State, found: Recommendation, look: Look, throw_given: bool
) -> Iterator[RenderableType]:
    loadout = state.player.loadout
    with_scores = not found.for_points or state.rules.exact_finish  # which goes by the target
    if found.moves:
        throws = isinstance(found.best, Keep) and found.moves[0].risk is not None
        then = ", then throw again" if throws and "throw again" not in found.why.lower() else ""
        yield Text.assemble("Best: ", (spell(found.best), "good"), f"{then}. {found.why}")
    else:
        yield Text(found.why, "bad")
    yield Text()
    aim = title(state.rules) if with_scores else f"{rules_called(state.rules)}, for the most points"
    yield heading(f"Advice: {aim}")
    if loadout:
        dice = first_free(state.offer.dice_left) if state.offer else state.in_play
        yield Text(f"Dice: {lettered_names(loadout, dice)}.")
    names = [player.name.lower() for player in state.players]
    yield from badge_lines(names, [player.loadout for player in state.players], state.rules)
    yield Text(_situation(state, with_scores))
    if not found.moves:
        return
    yield Text()
    shown = found.moves[:MOST_SHOWN] if loadout else found.moves
    rows = [(spell(move.move), _figures(found, move)) for move in shown]
    yield from figure_rows("Move", rows, look, ranked=True)
    if more := len(found.moves) - len(shown):
        yield Text(f"And {plural(more, 'worse move')}.", "faint")
    yield Text()
    yield Text(
        "Average: the points that this turn scores, if you then aim for the most points.", "faint"
    )
    if found.moves[0].win is not None:
        yield Text("Worse by: how much lower your win chance is than with the best move.", "faint")
    for note in found.notes:
        yield Text(note, "warning" if note.startswith(APPROXIMATE) else "faint")
    if state.throws_used == 1 and not (state.must_bank or throw_given):
        yield Text("For a later throw of the turn, add --throw N.", "faint")
    if not with_scores:
        yield Text("To aim for a win instead, add --scores MINE,THEIRS.", "faint")
    elif state.alone and found.moves[0].turns is not None:
        yield Text("To play against a rival, add --scores MINE,THEIRS.", "faint")
    elif state.alone:
        until = "" if state.rules.rounds else ", up to the target"
        yield Text(f"With no rival's score, this aims for the most points{until}.", "faint")
