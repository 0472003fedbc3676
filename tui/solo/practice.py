"""`farkle review --practice`, and the drills of `farkle learn`: mistakes, dealt again."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rich.text import Text

from ai import SOLVING
from ai.coaching.advice import advice, cost, costly, why_not
from ai.coaching.decision import Decision
from ai.coaching.drills import Drill, by_question, drills_in, mixed, played_by
from ai.coaching.review import review, why_nothing_to_judge
from farkle.errors import BadInput
from farkle.game import actions
from farkle.game.engine import apply
from farkle.game.notation import spell
from farkle.game.state import State
from farkle.game.table import Table
from farkle.rulebook.presets import title
from farkle.statistics.selection import Edits, load_edits
from farkle.storage import store
from farkle.text import listed, quoted, same_name, shell_words
from farkle.words import narration
from farkle.words.entries import decision_from
from farkle.words.moves import keep_or_bank, spelt_keeps
from farkle.words.throw import showing
from tui.console.output import Output, heading
from tui.console.prompts import Left, ask_until_read
from tui.panels import dice_panel
from tui.panels.dice import MEDIUM_ROWS, size_for
from tui.session.lobby import if_house_rules

_HOW = keep_or_bank(example=True)


class DrillSource(NamedTuple):
    table: Table
    seats: set[int]  # whose mistakes are wanted
    on_auto: set[int]  # in which a bot sometimes played


def source_in(save: Path | None, table: Table, player: str | None, edits: Edits) -> DrillSource:
    """With no `player`, for every person in the game."""
    seats = set(table.people)
    if player:
        names = edits.names([seat.name for seat in table.seats])
        name = edits.meant(player, names)
        seats = {n for n, each in enumerate(names) if same_name(each, name)}
    made = store.bot_moves(save, table) if save and seats else ()
    return DrillSource(table, seats, {n for n, moves in enumerate(made) if moves})


def practise(out: Output, table: Table, player: str | None, save: Path | None = None) -> None:
    """Every mistake of one game."""
    out, (_, seats, on_auto) = out.for_dialogue(), source_in(save, table, player, load_edits())
    if player and not seats:
        names = listed([seat.name for seat in table.seats])
        raise BadInput(f"{quoted(player)} was not in this game. Its players were {names}.")
    if not played_by(table, seats):
        out.console.print(nothing_to_judge([table]))
        return
    with out.progress(SOLVING) as progress:
        found = review(table, progress)
    if drills := drills_in(table, found, seats, on_auto):
        deal(out, mixed([worst for worst, *_ in by_question(drills)]))
        return
    names = listed([table.seats[seat].name for seat in sorted(seats)])
    out.console.print(nothing_to_practise(f"{names} made no mistake in this game"))
    if found.mistakes:
        rival = shell_words(found.mistakes[0].state.player.name)
        out.console.print(f"To try another player's mistakes, add: --player {rival}")


def nothing_to_judge(games: Sequence[Table]) -> str:
    moves = (step.action for game in games for step in game.moves)
    return nothing_to_practise(why_nothing_to_judge(moves))


def nothing_to_practise(why: str) -> str:
    return f"There is nothing to practise: {why}."


def deal(
    out: Output,
    drills: Sequence[Drill],
    answered: Callable[[Drill, bool], str] = lambda drill, right: "",
) -> None:
    """`answered` may give something more to say."""
    tried = got = 0
    out.console.print(Text(_HOW, "faint"))
    try:
        for drill in drills:
            whose = f"{drill.mistake.state.player.name}, {drill.day}"
            about = f"  {whose}{'' if drill.exact else '; figures are estimates'}"
            top = heading(f"\nMistake {tried + 1} of {len(drills)}: {drill.kind}")
            out.console.print(top.append(about, "faint"))
            if more := answered(drill, right := _try_again(out, drill.mistake)):
                out.console.print(Text(more, "faint"))
            tried, got = tried + 1, got + right
    except Left:
        pass
    if tried:
        out.console.print(f"\nYou got {got} of {tried} right.")


def _try_again(out: Output, mistake: Decision) -> bool:
    state = mistake.state
    for line in _position(out, state):
        out.console.print(line)
    move, best = _ask_move(out, state), advice(state)
    answer, right = f'"{spell(best.moves[0].action)}"', not costly(best, move)
    if not right:
        verdict = Text(f"Not this time. The best move is {answer}.", "warning")
    elif not cost(best, move):
        verdict = Text("Right: that is the best move.", "good")
    else:
        verdict = Text(f"Close enough. The very best is {answer}.", "good")
    out.console.print(verdict)
    out.console.print(f'{why_not(state, best, move)} In the game it was "{spell(mistake.played)}".')
    return right


def _position(out: Output, state: State) -> Iterator[Text]:
    rules = state.rules
    goal = title(rules).capitalize() + (f", {narration.round_name(state)}" if rules.rounds else "")
    yield Text(f"{goal}. {narration.tell_scores(state)}")
    if own := if_house_rules(rules):
        yield Text(own, "faint")
    yield from (Text(words, "faint") for words in narration.tell_brought(state))
    if state.offer or out.look.plain:
        need = narration.needs(state)
        yield Text(narration.tell_dice(state) + (f" ({need})" if need else ""))
    else:
        width, size = out.console.width, size_for(rules.dice, out.console.width, MEDIUM_ROWS)
        scene = dice_panel.scene_of(showing(state, frozenset({state.seat})))
        yield from dice_panel.draw_scene(scene, rules.dice, size, out.look, width)


def _ask_move(out: Output, state: State) -> actions.Decision:
    def read(typed: str) -> actions.Decision:
        if state.offer:  # at this question, unlike at a game's prompt, one letter is enough
            typed = {"t": "take", "f": "fresh"}.get(typed.lower(), typed)
        if typed == "?" and state.showing:
            raise BadInput(f"The dice that score: {listed(list(spelt_keeps(state)), 'or')}.")
        if (move := decision_from(state, typed)) is None:
            raise BadInput('Type "take", "fresh" or "quit".' if state.offer else _HOW)
        apply(state, move)
        return move

    return ask_until_read(out, "Take it, or start fresh?" if state.offer else "Your move:", read)
