"""`solve`, `advise` and `review`, as a user sees them."""

import io
import json
import re
from dataclasses import replace

import pytest
from click.testing import CliRunner
from rich.cells import cell_len

import cli
from ai.coaching.review import judged
from ai.players.registry import make_bot
from farkle import BadInput, load_rules
from farkle.game.notation import parse
from farkle.storage import record
from tests.kit import play_out, played, table_for
from tui.console.output import console_for
from tui.console.theme import Look
from tui.reports.review import render


def run(line, *more):
    """In this process, which has the solver loaded already."""
    return CliRunner().invoke(cli.farkle, [*line.split(), *more], catch_exceptions=False).stdout


def answer(line, *more):
    return json.loads(run(line, *more, "--json"))


def words(text):
    return " ".join(text.split())


def game(rules, names, seed=3):
    return play_out(table_for(rules, names), [make_bot("rookie", seed=seed)] * len(names), seed)


def test_solve_as_a_process(farkle):
    done = farkle("solve", "--json")
    assert done.stderr == ""
    assert json.loads(done.stdout) == {
        "first_player_wins": pytest.approx(0.609801, abs=1e-6),
        "win": pytest.approx(0.609801, abs=1e-6),
        "fair_head_start": 350,
        "exact": True,
        "chances": pytest.approx([0.609801, 0.390199], abs=1e-6),
    }
    assert "too large to solve" in farkle("solve", "1000000", status=2).stderr


def test_solve_at_some_scores():
    found = answer("solve 10k --rules minimal --scores 0,200")
    assert (found["win"], found["fair_head_start"]) == (pytest.approx(0.504002, abs=1e-6), 200)
    assert run("solve 10k --rules minimal --scores 0,200").startswith(
        "You win 50.400% of games from here.\nIt is your turn, you have 0 and your rival has 200."
    )
    with pytest.raises(BadInput, match="your score and then your rival's"):
        run("solve --scores 500")


def test_the_map_is_the_first_players_wherever_the_solver_tells_the_seats_apart():
    assert "as first player" not in run("solve 1000 --set ending=last-turn --set tie=share")
    assert "as first player" in run("solve 1000 --set ending=last-turn --set tie=play-off")


def test_the_map():
    assert re.search(r"^ +0 +54 +41 +28 .* <1 $", run("solve 10000"), re.MULTILINE)
    assert "Your score 0: 54, 41, 28," in run("solve 10000 --plain")


@pytest.mark.parametrize(
    "line",
    [
        "solve --rounds 3",
        "solve --scores 0,0,0,0,0",
        "advise 1 5 --rounds 3 --scores 0,0",
        "advise 1 5 --scores 0,0,0,0,0",
    ],
)
def test_estimates_are_labelled(line):
    assert answer(line)["exact"] is False
    assert "Approximate" in run(line)


def test_advise_for_points():
    found = answer("advise 5 5 4 --turn 150")
    assert found["exact"]
    assert len(found["moves"]) == 4
    assert found["moves"][0] == {
        "action": "keep",
        "dice": [5, 5],
        "points": 100,
        "expected": pytest.approx(280.006, abs=1e-3),
        "win": None,
    }
    assert "1. keep 5 5: points 100, farkle risk 67%, average 280.0" in run(
        "advise 554 --turn 150 --plain"
    )
    assert "the game" not in run("advise 1 1 1 1")


def test_advise_for_the_win():
    moves = answer("advise 1 5 2 3 3 6 --scores 900,950")["moves"]
    assert (moves[0]["action"], moves[0]["dice"], moves[0]["win"]) == ("bank", [1, 5], 1)
    wins = [move["win"] for move in moves]
    assert wins == sorted(wins, reverse=True)
    assert "too large to solve" in answer("advise 1 --scores 0,0 --target 1000000")["notes"][0]


def test_advise_on_a_farkle():
    assert answer("advise 2 3 4 --scores 0,0")["moves"] == []
    assert "farkle" in run("advise 2 3 4")


@pytest.mark.parametrize("line", ["solve 10000", "advise 1 1 1 1 5 5 --scores 0,0"])
def test_reports_fit_and_can_be_ascii(line):
    assert max(map(len, run(line).splitlines())) <= 80
    simple = run(line, "--ascii")
    assert simple.isascii()
    assert simple.count("?") == run(line).count("?")  # no glyph lacks a plain form


def test_review_of_a_saved_game(tmp_path):
    table, path = game(load_rules("party", target=2000), ["Ann", "Bob"]), tmp_path / "game.jsonl"
    path.write_bytes(record.encode(table))
    found = answer("review", str(path))
    ann, bob = found["players"]
    assert (ann["name"], ann["start"]) == ("Ann", pytest.approx(0.5628, abs=1e-4))
    swing = ann["luck"] - bob["luck"] - ann["error"] + bob["error"]
    assert ann["result"] - ann["start"] == pytest.approx(swing, abs=1e-5)
    worst = found["mistakes"][0]
    assert f"Played {worst['played']}; best was {worst['best']}." in words(run("review", str(path)))
    assert found["exact"]


def test_solitaires_json_keeps_points_apart_from_chances(tmp_path):
    path = tmp_path / "game.jsonl"
    path.write_bytes(record.encode(game(load_rules("classic", rounds=10), ["Ann"])))
    (ann,) = answer("review", str(path))["players"]
    assert (ann["start"], ann["result"], ann["luck"], ann["error"]) == (1, 1, 0, 0)
    assert ann["error_points"] > 50


def page(table, look, width):
    console = console_for(replace(look, colour=False), io.StringIO(), width=width)
    console.print(render(judged(table), look, width))
    return console.file.getvalue()


NAMES = ["[bold]Zoë[/] :smile:", "山田太郎山田太郎", "C", "D", "E", "F", "G", "H"]


@pytest.mark.parametrize("players", [1, 2, 4, 8])
@pytest.mark.parametrize("width", [80, 40])
def test_the_review_fits_and_names_stay_text(players, width):
    table = game(load_rules("party", target=2000), NAMES[:players])
    shown = page(table, Look(), width)
    assert max(map(cell_len, shown.splitlines())) <= width
    assert NAMES[0] in words(shown)
    assert ("Approximate" in shown) == (players != 2)
    assert ("through the game" in words(shown)) == (players > 1)
    assert page(table, Look(ascii=True), width).isascii()
    lettered = game(table.setup.rules, list("ABCDEFGH"[:players]))
    assert "?" not in page(lettered, Look(ascii=True), width)  # no glyph lacks a plain form
    assert not set(page(table, Look(plain=True), width)) & set("│─█▄")


def test_the_chart_ends_at_the_result():
    table = table_for(load_rules("classic"), kind="score")
    assert "no play to judge" in page(table, Look(), 80)
    for line in ("farkle", "total 500", "total 1000"):
        table.submit(parse(line))
    top = next(line for line in page(table, Look(), 80).splitlines() if line.startswith("100%"))
    assert re.fullmatch("100% │ +█+", top)
    assert "After round 2: Ann 100%, Bob 0%" in page(table, Look(plain=True), 80)


def test_a_figure_that_is_only_a_bound_is_not_also_called_rough():
    assert run("solve --rounds 2 --scores 9000,0").startswith("You win >99.9% of games")


def test_a_review_does_not_count_someone_who_left_as_a_rival(tmp_path):
    moves = "remove Cy, roll 1 1 1 2 3 4, keep 1 1 1, roll 2 3 4"
    path = tmp_path / "game.jsonl"
    path.write_bytes(record.encode(played(moves, names=("Ann", "Bob", "Cy"))))
    assert "Scores: Ann 0, Bob 0, Cy 0 (left). Threw 1 1 1 2 3 4." in run("review", str(path))
