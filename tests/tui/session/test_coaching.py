import pytest

from ai.coaching.advice import advice
from ai.coaching.reasons import Option, reason
from farkle import Bank, Keep, load_rules
from farkle.game.position import Standings, position
from tests.in_process import json_of, run
from tests.terminal import Terminal
from tui.phones import PhonePage
from tui.session.coaching import Coach

ANN = ("play", "--player", "Ann", "--seed", 3, "--pace", 0)  # she first throws 1 2 3 4 4 4

pytestmark = pytest.mark.usefixtures("solved_once")


@pytest.fixture
def solved_once(home, tmp_path_factory):
    """These tests share their solved games."""
    (shared := tmp_path_factory.getbasetemp() / "solved").mkdir(exist_ok=True)
    home.mkdir()
    (home / "cache").symlink_to(shared, target_is_directory=True)


def test_a_hint_agrees_with_advise_and_changes_nothing():
    best = json_of("advise", "123444", "--scores", "0,0")["moves"][0]
    said = run(*ANN, typed="hint\n").stdout
    line = next(line for line in said.splitlines() if line.startswith("1. "))
    assert f"{best['action']} {' '.join(map(str, best['dice']))}:" in line
    assert f"wins {best['win']:.1%}" in line
    assert "approximate" not in said
    assert json_of("show")["moves"] == ["roll 1 2 3 4 4 4"]


def test_five_players_are_told_that_the_figures_are_approximate():
    said = run(*ANN, "--bot", "perfect", *["--bot", "rookie"] * 3, typed="hint\n").stdout
    assert "Hint (approximate)" in said
    assert "plays by an estimate" in said


def test_the_tutor_stops_a_costly_move_once_and_is_still_there_after_resume():
    ranked = json_of("advise", "123444", "--scores", "0,0")["moves"]
    chance = next(m["win"] for m in ranked if (m["action"], m["dice"]) == ("bank", [1]))
    said = run(*ANN, "--tutor", typed="bank 1\n").stdout
    assert (
        f"Tutor: bank 1 costs {(ranked[0]['win'] - chance) * 100:.1f}% in chance of winning" in said
    )
    assert f"against {chance:.1%}" in said
    assert json_of("show")["moves"] == ["roll 1 2 3 4 4 4"]
    said = run("resume", typed="bank 1\nbank 1\n").stdout
    assert (said.count("Tutor:"), said.count("Ann banks 100")) == (1, 1)


def test_the_tutor_lets_the_best_move_pass():
    best = json_of("advise", "123444", "--scores", "0,0")["moves"][0]
    move = f"{best['action']} {' '.join(map(str, best['dice']))}"
    assert "Tutor" not in run(*ANN, "--tutor", typed=move).stdout
    assert json_of("show")["moves"][1] == move


def test_a_reviewed_mistake_is_practised_and_counted_in_stats():
    assert "Review" in run(*ANN, typed="bank 1\nbank\nreview\n").stdout
    found = json_of("review")
    rate = next(p for p in json_of("stats")["players"] if p["name"] == "Ann")
    assert rate["reviewed_games"] == 1
    assert 0 < rate["error_rate"] < found["players"][0]["error"]
    best = json_of("advise", "123444", "--scores", "0,0")["moves"][0]
    right = f"{best['action']} {''.join(map(str, best['dice']))}"
    said = run("review", "--practice", typed=f"keep 2\nwhat\n?\n{right}\n").stdout
    assert all(words in said for words in ("1 2 3 4 4 4 showing", "doesn't score", "got 1 of 1"))
    assert "The dice that score: 1, 4 4 4 or 1 4 4 4." in said
    assert "got 0 of 1" in run("review", "--practice", typed="bank 1\n").stdout


def test_the_live_win_chance_follows_the_game():
    with Terminal(*ANN) as terminal:
        terminal.see('Type "keep"')
        terminal.enter("chances")
        before = terminal.see(r"Ann wins +(\d+\.\d)% \[")[1]
        terminal.enter("keep 1")
        terminal.see(rf"Ann wins +(?!{before})\d+\.\d% \[")


@pytest.mark.parametrize("allowed", [True, False])
def test_at_a_network_table_hints_are_the_hosts_to_allow_and_everyone_is_told(allowed):
    loopback = ("--address", "127.0.0.1")
    with Terminal(
        "play", "10k", "--create", "--player", "Ann", "--port", 0, *loopback, *["--hints"] * allowed
    ) as host:
        code = host.see(r"Lobby ID: (\w+)")[1]
        said = run("play", "--join", code, *loopback, typed="hint\n").stdout
    assert ("Hints are on" in said) == allowed
    assert ("Hints are off" in said) != allowed


def test_a_hint_says_when_it_goes_by_points(house):
    ann = house.play("123444", "classic", "target=1000000")
    said = " ".join(ann("dice;hint").split())
    assert "too large to solve, so this aims for the most points." in said


@pytest.mark.parametrize(
    ("throw", "rule"), [("222346", "hands.222=win"), ("111234", "exact_finish=true")]
)
def test_a_hint_promises_no_win_to_someone_alone(house, throw, rule):
    said = house.play(throw, "classic", rule, names="Ann")("dice;hint")
    assert "finishes the game" in said
    assert "win" not in said


@pytest.mark.parametrize(
    ("streak", "cost"), [(1, "a farkle costs"), (2, "2 farkles in a row cost")]
)
def test_a_hint_names_the_penalty_as_the_card_does(streak, cost):
    rules = load_rules("classic", {"farkle_penalty": 500, "farkle_streak": streak})
    state = position(rules, Standings(scores=[600, 0], farkles=[streak - 1, 0]), (1, 2, 3, 4, 6))
    bank, keep = Option(Bank((1,)), 100, 100, 0.6, 0.6), Option(Keep((1,)), 100, 250, 0.5, 0.5)
    assert reason(state, [bank, keep]).startswith(f"As {cost} 500, a sure 100 beats")


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_a_phone_is_told_how_much_of_its_hint_is_done(house, monkeypatch, share):
    state, told = position(load_rules(), Standings(scores=[0, 0]), (1, 2, 3, 4, 6)), []
    found = advice(state)
    monkeypatch.setattr("ai.coaching.advice.advice", lambda _, progress: progress(share) or found)
    house.run(PhonePage(None, Coach())._hint(state, told.append))
    assert told == [share]
