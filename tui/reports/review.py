"""`farkle review`, and the same page after a game."""

from collections.abc import Collection, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from ai import SOLVING
from ai.coaching.advice import MARK_NAMES, MARKS
from ai.coaching.decision import Decision
from ai.coaching.results import game_review
from ai.coaching.review import FEWEST_TO_GRADE, Card, Review, Throw, review
from ai.coaching.wording import APPROXIMATE, as_a_sentence, cost_in_words, faced, worth_figure
from farkle.game.actions import Roll, Total
from farkle.game.notation import spell
from farkle.game.state import State, changed
from farkle.game.table import Table
from farkle.rulebook.presets import title
from farkle.text import percent, plural
from farkle.words import narration
from tui.console.charts import figure_rows
from tui.console.output import Output, heading
from tui.console.theme import Look
from tui.reports.win_chart import chart_lines

WORST, OTHERS = 5, 3  # mistakes shown: the reader's own, and everyone else's
EXTREMES = 3  # throws shown, of each kind
_WORDS = ("a small mistake", "warning"), ("a mistake", "hot"), ("a big mistake", "bad")
_SIZES = dict(zip(MARK_NAMES, _WORDS, strict=True))


def report(out: Output, table: Table) -> None:
    with out.progress(SOLVING) as progress:
        found = review(table, progress)
    out.answer(game_review(found).to_dict(), lambda: render(found, out.look, out.console.width))


def render(found: Review, look: Look, width: int, mine: Collection[int] = ()) -> RenderableType:
    """For whoever played the seats `mine`: by default, all the people."""
    return Group(*_lines(found, look, width, mine or found.people))


def _lines(
    found: Review, look: Look, width: int, mine: Collection[int]
) -> Iterator[RenderableType]:
    names = [player.name for player in found.players]
    own = found.mistakes_of(mine)
    others = [each for each in found.mistakes if each.state.seat not in mine]
    yield heading(
        f"Review: {title(found.state.rules)}{'' if found.state.over else ' (unfinished)'}"
    )
    if verdict := _verdict(found):
        yield Text(verdict)
    yield Text(found.lesson_for(mine), "good")
    if own:
        whose = f"{names[min(mine)]}'s biggest mistakes" if len(mine) == 1 else "Biggest mistakes"
        yield from (Text(), heading(whose))
        yield from _mistakes(found, own, WORST, look)
        yield Text('To try these again, run "farkle review --practice".', "faint")
    for caveat in found.caveats:
        yield Text(f"{APPROXIMATE}. {caveat}", "warning")
    if len(found.chart) > 1:
        whose = f"{names[0]}'s win chance" if len(names) == 2 and not look.plain else "Win chances"
        yield from (Text(), heading(f"{whose} through the game"))
        yield from chart_lines(found.chart, names, look, width)
    unit = "to the chance of winning" if found.by_chance else "to the score"
    yield from (Text(), heading(f"What luck and mistakes did {unit}"))
    yield from _cards(found, look, width)
    if others:
        yield from (Text(), heading("Other players' mistakes"))
        yield from _mistakes(found, others, OTHERS, look)
    for name, sign in (("Luckiest", 1), ("Unluckiest", -1)):
        if throws := [t for t in found.throws[::sign][:EXTREMES] if sign * t.luck > 1e-5]:
            yield from (Text(), heading(f"{name} throws"))
            yield from (_throw(found, throw, look) for throw in throws)


def _verdict(found: Review) -> str:
    """Who won, and of two players, who played better and who was luckier."""
    state = found.state
    if not state.over:
        return ""
    if not (found.by_chance and len(state.players) == 2 and len(state.winners) == 1):
        return narration.result(state)
    winner, loser = found.players[state.winners[0]], found.players[1 - state.winners[0]]
    return f"{winner.name} won, {winner.score:,} to {loser.score:,}. {_why(winner, loser)}".strip()


def _why(one: Card, other: Card) -> str:
    def ahead(lead: float) -> str:
        return "" if abs(lead) < MARKS[0] else one.name if lead > 0 else other.name

    better, luckier = ahead(other.error - one.error), ahead(one.luck - other.luck)
    if not (one.decisions and other.decisions):  # typed totals hide the play
        return ""
    if not better:
        return f"Both played equally well{f', but {luckier} was luckier' if luckier else ''}."
    if luckier in ("", better):
        return f"{better} played better{', and was luckier too' if luckier else ''}."
    return f"{better} played better, but {luckier} was luckier."


def _cards(found: Review, look: Look, width: int) -> Iterator[RenderableType]:
    rows = []
    for player in found.players:
        accuracy = player.accuracy if player.grade else None
        figures = {"Score": f"{player.score:,}"}
        if found.by_chance:  # in place of the score, which is in other units
            figures = {"Start": percent(player.start, 0), "Result": percent(player.result, 0)}
        figures |= {
            "Luck": worth_figure(player.luck, by_chance=found.by_chance, signed=True),
            "Mistakes": worth_figure(player.error, by_chance=found.by_chance),
            "Accuracy": "" if accuracy is None else percent(accuracy, 1),
            "Grade": player.grade or "",
        }
        rows.append((player.name, figures))
    wide = look.plain or width >= 76
    columns = [c for c in rows[0][1] if wide or c in ("Luck", "Mistakes", "Grade")]
    columns = [c for c in columns if any(figures[c] for _, figures in rows)]
    shown = [(name, {column: figures[column] for column in columns}) for name, figures in rows]
    yield from figure_rows("Player", shown, look)
    yield Text("Luck: how good the throws were. Mistakes: what poor choices cost.", "faint")
    if any(player.grade for player in found.players):
        yield Text("Accuracy: 100% is the best move every time, and 0% is guessing.", "faint")
    if any(player.decisions and not player.grade for player in found.players):
        yield Text(f"A grade needs {FEWEST_TO_GRADE} choices: play a longer game.", "faint")


def _position(state: State) -> str:
    streak = f", after {plural(state.player.farkles, 'farkle')}" if state.player.farkles else ""
    facts = filter(None, [faced(state) + streak, narration.needs(state)])
    return " ".join([narration.tell_scores(state), *map(as_a_sentence, facts)])


def _mistakes(
    found: Review, mistakes: Sequence[Decision], most: int, look: Look
) -> Iterator[RenderableType]:
    for decision in mistakes[:most]:
        state, mark = decision.state, decision.mark or ""
        who = f"{state.player.name} in round {state.round}: "
        size, style = _SIZES[mark]
        cost = cost_in_words(decision.cost, by_chance=found.by_chance, exact=found.exact)
        yield Text.assemble(who, (size, style), f". It cost {cost}.")
        played, best = (spell(decision.played), "bad"), (spell(decision.best), "good")
        for line in (
            Text(_position(state)),
            Text.assemble("Played ", played, "; best was ", best, "."),
        ):
            yield line if look.plain else Padding(line, (0, 0, 0, 2), expand=False)
    if (more := len(mistakes) - most) > 0:
        yield Text(f"And {plural(more, 'smaller mistake')}.")


def _throw(found: Review, throw: Throw, look: Look) -> Text:
    state, action = throw.state, throw.action
    if isinstance(action, Roll):
        what = faced(changed(state, showing=action.dice, which=action.which))
        what += " and farkled" if throw.farkled else ""
    else:
        what = f"banked {action.points:,}" if isinstance(action, Total) else "farkled"
    figure = worth_figure(throw.luck, by_chance=found.by_chance, signed=True)
    name = state.player.name
    return Text.assemble(
        (f"{figure}:" if look.plain else f"{figure:>7} ", "good" if throw.luck > 0 else "bad"),
        f" {name} in round {state.round} {what}.",
    )
