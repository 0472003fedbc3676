"""The parts of the full screen, drawn with no terminal."""

import re

from farkle.rooms.status import RoomStatus
from farkle.words.view import view
from farkle.words.viewer import Viewer
from tests.kit import played
from tui.console.theme import Look
from tui.panels.score_sheet import recent_rounds
from tui.panels.scoreboard import score_lines
from tui.screens.footer import solving


def drawn(count, script):
    table = played(script, "box", names=[f"Name{n}" for n in range(1, count + 1)])
    shown = view(table.state.rules, table, Viewer(status=RoomStatus(rules=table.state.rules)))
    sheet = recent_rounds(table.state, shown.sheet, Look(), 80, 8)
    board = score_lines(shown.players, shown.goal, Look(), 80, 5)
    return ("\n".join(line.plain for line in lines) for lines in (board, sheet))


def test_each_turns_number_stands_by_its_own_score():
    _, sheet = drawn(5, "total 500, farkle, total 1050, total 600, total 550")
    cells = re.split(r" {2,}", sheet.splitlines()[1].strip())
    assert cells == ["1", "#1 500", "#2 farkle", "#3 1,050", "#4 600", "#5 550"]


def test_all_of_twenty_players_are_seen_and_the_sheet_says_whom_it_leaves_out():
    board, sheet = drawn(20, "total 500")
    assert len(set(re.findall(r"Name\d+", board))) == 20
    assert "Players 1 to 6 of 20" in sheet


def test_the_solvers_bar_moves_even_while_nothing_is_done():
    assert len({solving(0, frame, Look()).plain for frame in range(5)}) == 5
    assert "█" * 12 in solving(0.5, 0, Look()).plain
