"""The parts of the full screen, drawn with no terminal."""

import re

from farkle.rooms.status import RoomStatus
from farkle.words.view import view
from farkle.words.viewer import Viewer
from tests.kit import played
from tui.console.theme import Look
from tui.panels.score_sheet import recent_rounds, whole_sheet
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


def seen_by(table, *seats):
    status = RoomStatus(rules=table.state.rules, mine=frozenset(seats))
    return view(table.state.rules, table, Viewer(status=status))


def test_a_stake_that_only_pays_off_a_debt_fills_no_bar():
    table = played("adjust Ann -500, roll 4 4 4 2 3 6, keep 4 4 4", "box")
    shown = seen_by(table)
    assert (shown.players[0].score, table.state.stake, shown.players[0].bar) == (-500, 400, (0, 0))
    assert "╍" not in score_lines(shown.players, shown.goal, Look(), 80, 5)[0].plain


def test_each_turn_of_a_game_alone_calls_its_player_anew():
    scripts = "total 500", "total 500, roll 1 2 3 3 4 6", "total 500, farkle"
    tables = [played(script, "box", names=["Ann"]) for script in scripts]
    assert [seen_by(table, 0).my_turn for table in tables] == [2, 2, 3]
    assert [seen_by(table).my_turn for table in tables] == [0, 0, 0]


def test_a_sheet_in_words_tells_of_a_piggyback():
    table = played(
        "total 1000, total 1000, take, total 1500", "classic", "piggyback=true", "target=10000"
    )
    assert "1,500 (turn 3, took 1,000)" in whole_sheet(table, Look(plain=True), 80).plain


def test_the_solvers_bar_moves_even_while_nothing_is_done():
    assert len({solving(0, frame, Look()).plain for frame in range(5)}) == 5
    assert "█" * 12 in solving(0.5, 0, Look()).plain
