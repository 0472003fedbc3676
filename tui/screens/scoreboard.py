"""Everyone's score, with a bar towards the target."""

from collections.abc import Mapping
from functools import lru_cache

from rich.cells import cell_len
from rich.text import Text

from farkle.game.state import State
from tui.console.score_sheet import fit
from tui.console.theme import Look

_NARROWEST = 19  # a mark, a short name and a score


def _bar(state: State, seat: int, look: Look, width: int) -> Text:
    """Banked points are solid, and the stake is a lighter stretch after them."""
    score = max(0, state.players[seat].score)
    stake = state.stake if seat == state.seat else 0
    leader = max(1, score + stake, *(player.score for player in state.players))
    goal = leader if state.rules.rounds else state.rules.target
    banked = min(width, score * width // goal)
    risked = min(width, -(-(score + stake) * width // goal)) - banked if stake else 0
    return Text.assemble(
        (look.glyph("━", "#") * banked, "good"),
        (look.glyph("╍", "+") * risked, "points"),
        (look.glyph("·", ".") * (width - banked - risked), "faint"),
    )


@lru_cache(maxsize=64)  # typing changes no score
def _entry(state: State, seat: int, note: str, widths: tuple[int, ...], look: Look) -> Text:
    player, (name, score, bar, noted) = state.players[seat], widths
    playing = seat == state.seat and not state.over
    star = look.glyph("★", "*") if seat in state.winners else ""
    mark = look.glyph("▶", ">") if playing else star
    style = "banner" if seat in state.winners else "bold" if playing else ""
    line = Text.assemble((f" {mark:1} ", "banner"), fit(player.name, name, look, style))
    line.append(f" {player.score:>{score},}", style)
    if bar:
        line += Text(" ") + _bar(state, seat, look, bar)
    if noted:
        line += Text(" ") + fit(note, noted, look, "faint")
    return line


def scoreboard(
    state: State, notes: Mapping[int, str], look: Look, width: int, most_rows: int
) -> list[Text]:
    """In as few columns as fit the rows. If not everyone fits, the player to move always does."""
    count = len(state.players)
    across = max(1, min(-(-count // most_rows), width // _NARROWEST))
    rows = min(most_rows, -(-count // across))
    first = min(state.seat // rows * rows, max(0, count - rows * across))
    seats = range(first, min(count, first + rows * across))
    score = max(len(f"{n:,}") for n in (state.rules.target, *(p.score for p in state.players)))
    spare = width // across - 4 - score - (across == 1)
    longest = max(cell_len(player.name) for player in state.players)
    noted = max(map(cell_len, notes.values()), default=0)
    noted = min(noted, max(0, spare - min(longest, 6) - 1))
    noted = noted if noted >= 3 else 0
    spare -= noted + bool(noted)
    name = min(longest, spare if spare < 14 else max(8, spare - 8))
    bar = spare - name - 1 if spare - name > 4 else 0
    widths = (name if bar else spare, score, bar, noted)
    cells = [_entry(state, seat, notes.get(seat, ""), widths, look) for seat in seats]
    return [Text().join(cells[row::rows]) for row in range(rows)]
