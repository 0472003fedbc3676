"""Everyone's score, with a bar towards the target."""

from collections.abc import Sequence
from functools import lru_cache

from rich.cells import cell_len
from rich.text import Text

from farkle.words.view import Standing
from tui.console.theme import Look
from tui.panels.score_sheet import fit

_NARROWEST = 19  # a mark, a short name and a score


def _bar(player: Standing, goal: int, look: Look, width: int) -> Text:
    """Banked points are solid, and the stake is a lighter stretch after them."""
    score, hoped = player.bar
    banked = min(width, score * width // goal)
    risked = min(width, -(-hoped * width // goal)) - banked if hoped > score else 0
    return Text.assemble(
        (look.glyph("━", "#") * banked, "good"),
        (look.glyph("╍", "+") * risked, "points"),
        (look.glyph("·", ".") * (width - banked - risked), "faint"),
    )


def _entry(player: Standing, goal: int, widths: tuple[int, ...], look: Look) -> Text:
    name, score, bar, noted = widths
    star = look.glyph("★", "*") if player.winner else ""
    mark = look.glyph("▶", ">") if player.playing else star
    style = "banner" if player.winner else "bold" if player.playing else ""
    line = Text.assemble((f" {mark:1} ", "banner"), fit(player.name, name, look, style))
    line.append(f" {player.score:>{score},}", style)
    if bar:
        line += Text(" ") + _bar(player, goal, look, bar)
    if noted:
        line += Text(" ") + fit(player.note, noted, look, "faint")
    return line


@lru_cache(maxsize=8)  # typing changes no score
def score_lines(
    players: tuple[Standing, ...], goal: int, look: Look, width: int, most_rows: int
) -> Sequence[Text]:
    """In as few columns as fit the rows. If not everyone fits, the player to move always does."""
    count = len(players)
    across = max(1, min(-(-count // most_rows), width // _NARROWEST))
    rows = min(most_rows, -(-count // across))
    to_move = next((n for n, player in enumerate(players) if player.playing), 0)
    first = min(to_move // rows * rows, max(0, count - rows * across))
    expected = goal if across < 3 else 0  # room is kept for it, so that the bars hold still
    score = max(len(f"{n:,}") for n in (expected, *(player.score for player in players)))
    spare = width // across - 4 - score - (1 if across == 1 else 0)
    longest = max(cell_len(player.name) for player in players)
    noted = max(cell_len(player.note) for player in players)
    noted = min(noted, max(0, spare - min(longest, 5) - 1))
    noted = noted if noted >= 3 else 0
    spare -= noted + 1 if noted else 0
    name = min(longest, spare if spare < 14 else max(8, spare - 8))
    bar = spare - name - 1 if spare - name > 4 else 0
    widths = (name if bar else spare, score, bar, noted)
    cells = [
        _entry(player, goal, widths, look) for player in players[first : first + rows * across]
    ]
    return [Text().join(cells[row::rows]) for row in range(rows)]
