"""The estimate for a table that is not solved."""

import numpy as np
import pytest

from ai.chances import fetch
from ai.chances.contest import why_estimated
from ai.chances.everyone import win_chances
from ai.chances.plans import plan
from ai.players.registry import make_bot
from farkle import Bank, Roll, apply, load_rules
from farkle.game.position import Standings, position
from farkle.game.state import changed
from farkle.rulebook.odds import throws
from farkle.storage.catalogue import parse_loadout
from tests.kit import play_out, table_for

TWO = pytest.param([], marks=pytest.mark.slow)  # with no other players, the game is solved


def at(words, scores, dice=(), stake=0, **more):
    preset, *settings = words.split()
    return position(load_rules(preset, settings), Standings(scores=scores, **more), dice, stake)


def with_banks(state, seat, *banks):
    players = list(state.players)
    players[seat] = changed(players[seat], banks=banks)
    return changed(state, players=tuple(players))


@pytest.fixture
def unsolved(monkeypatch):
    """Three and four players get the estimate too."""
    monkeypatch.setattr(fetch, "grid_of", lambda state: None)


@pytest.mark.parametrize(
    ("target", "scores", "won"),
    [(4000, [800, 3650, 2750, 3400, 3150, 2750, 3700, 3200], 0.783), (1000, [0] * 8, 0.235)],
)
def test_the_second_of_eight_has_the_chance_that_games_give(target, scores, won):
    assert win_chances(at(f"classic target={target}", scores))[1] == pytest.approx(won, abs=0.01)


@pytest.mark.parametrize(
    ("words", "scores", "solved"),
    [
        ("classic", [0, 0, 0], [0.471744, 0.316242, 0.212014]),
        ("classic target=2000", [0, 0, 0], [0.417709, 0.323668, 0.258623]),
        ("classic target=2000", [500, 1500, 1000], [0.208085, 0.650873, 0.141042]),
        ("classic target=2000", [1500, 0, 1900], [0.610311, 0.035607, 0.354082]),
        ("classic target=4000", [0, 0, 0], [0.392968, 0.328295, 0.278736]),
        ("box target=1500", [0, 0, 0], [0.397617, 0.326589, 0.275794]),
        ("classic", [0, 0, 0, 0], [0.412479, 0.276887, 0.185867, 0.124767]),
    ],
)
def test_it_is_close_to_games_that_were_solved_outright(unsolved, words, scores, solved):
    assert win_chances(at(words, scores)) == pytest.approx(solved, abs=0.015)


@pytest.mark.parametrize(
    ("words", "scores", "more", "true"),
    [
        ("classic target=2000 exact_finish=true", [0, 1000, 0], {}, [0.239, 0.631, 0.129]),
        ("classic target=2000 bump=0", [1000, 850], {}, [0.609, 0.391]),
        # These two were played out, and the others solved. Chances go by seat.
        (
            "classic rounds=6",
            [1550, 3800, 2600, 3150],
            {"seat": 4, "round": 4},
            [0.517, 0.121, 0.266, 0.096],
        ),
        (
            "greed ending=finish-round",
            [0, 900, 1100, 700, 300],
            {"seat": 4},
            [0.265, 0.155, 0.082, 0.098, 0.4],
        ),
    ],
)
def test_it_knows_what_a_lead_is_worth_under_each_ending_and_a_bump(
    unsolved, words, scores, more, true
):
    assert win_chances(at(words, scores, **more)) == pytest.approx(true, abs=0.02)


GAMES = [
    "classic target=1500 ending=finish-round opening=350",
    "party target=1500 piggyback=true tie=play-off",
    "facebook target=1500 score_floor=-500",
    "classic exact_finish=true piggyback=true",
    "classic rounds=3 piggyback=true farkle_penalty=200",
    "greed target=1000 bump=last farkle_penalty=last farkle_streak=1",
    "classic target=1500 pits=300-900 bump=0 confirm=alike throws=3",
    "classic target=1500 scoring.hands.222=win farkle_penalty=all farkle_streak=2",
]


@pytest.mark.parametrize(
    "words", [GAMES[0], *(pytest.param(game, marks=pytest.mark.slow) for game in GAMES[1:])]
)
def test_the_chances_make_one_all_through_a_game(words):
    table = table_for(at(words, [0]).rules, "ABCDE")
    for move in play_out(table, [make_bot("perfect")] * 5, 3).moves:
        chances = win_chances(move.after)
        assert sum(chances) == pytest.approx(1)
        assert min(chances) >= 0


def test_a_throw_moves_nobodys_chance_on_average():
    state = changed(at("party target=2000", [1200, 1700, 900, 1850, 300], stake=400), dice_left=3)
    each = [(ways, win_chances(apply(state, Roll(dice))[0])) for dice, ways in throws(3)]
    mean = np.average([chances for _, chances in each], 0, [ways for ways, _ in each])
    assert mean == pytest.approx(win_chances(state), abs=0.02)


def test_of_equal_scores_the_next_to_throw_is_best_placed():
    chances = win_chances(at("classic target=4000", [3000] * 20))
    assert list(chances) == sorted(chances, reverse=True)
    assert chances[0] > 20 * chances[-1]


@pytest.mark.slow
def test_the_last_chaser_has_the_chance_of_a_game_for_two():
    five = win_chances(at("party target=2000", [1500, 2300, 0, 900, 1900]))
    two = win_chances(at("party target=2000", [1500, 2300]))
    assert five == pytest.approx((*two, 0, 0, 0), abs=1e-4)


def test_a_tie_at_the_end_is_shared_among_all_who_are_level():
    state = at("party target=2000", [1500, 2300, 2300, 0, 900])
    assert [plan(state).banked(state, n) for n in (750, 800, 850)] == pytest.approx([0, 1 / 3, 1])


def test_when_the_round_is_played_out_only_later_seats_reply():
    def holds(seat):
        state = at("party target=2000 ending=finish-round", [1900] * 5, seat=seat)
        return plan(state).banked(state, 400)

    assert holds(1) < holds(3) < holds(4) < holds(5) == 1


def test_an_opening_still_to_make_and_an_exact_finish_are_burdens():
    scores = [1000, 1000, 0, 1000, 1000]
    opened = win_chances(at("box target=3000 opening=1500", scores, opened=[True] * 5))
    assert win_chances(at("box target=3000 opening=1500", scores))[2] < 0.95 * opened[2]
    nearly = [0, 950, 0, 0, 0]
    exactly = win_chances(at("classic exact_finish=true", nearly))
    assert exactly[1] < win_chances(at("classic", nearly))[1] - 0.03


@pytest.mark.slow
def test_better_dice_win_more_in_whichever_seat():
    rules = load_rules("classic", target=2000)
    dice = [(), (), (), parse_loadout("weighted x2", rules), ()]
    chances = win_chances(position(rules, Standings(scores=[0] * 5), loadouts=dice))
    assert chances[3] > 1.5 * max(chances[:3])


def test_a_pit_holds_back_whoever_is_in_it():
    scores = [0, 1000, 950, 0, 0]
    plain = win_chances(at("classic target=4000", scores))
    pitted = win_chances(at("classic target=4000 pits=1000-2500", scores))
    assert plain[1] > plain[2]
    assert pitted[1] < pitted[2]


def test_a_bank_that_bumps_the_leader_is_worth_more_than_a_larger_one():
    state = at("classic target=4000 bump=0", [3000, 3400, 500, 500, 500])
    assert plan(state).banked(state, 400) > plan(state).banked(state, 450) + 0.2


def test_a_leader_within_reach_of_a_bump_is_less_safe():
    scores = [0, 2700, 0, 0, 3000]
    plain = win_chances(at("classic target=4000", scores))
    assert win_chances(at("classic target=4000 bump=0", scores))[4] < plain[4] - 0.03


@pytest.mark.parametrize("others", [TWO, [300], [300, 300, 300]])
def test_a_bump_undoes_the_rivals_own_latest_bank(others):
    def bumping(*banks):
        state = with_banks(at("classic dice=3 bump=last", [500, 800, *others]), 1, *banks)
        assert "take back banked points" in why_estimated(state)
        return plan(state).banked(state, 300)

    assert bumping(800) > bumping(400, 400) + 0.02 > bumping(750, 50) + 0.04


@pytest.mark.parametrize("others", [TWO, [300, 300, 300]])
def test_a_penalty_undoes_the_movers_own_latest_bank(others):
    def farkled(*banks):
        words = "classic dice=3 farkle_penalty=last farkle_streak=1"
        return plan(with_banks(at(words, [800, 500, *others]), 0, *banks)).farkle

    assert farkled(800) < farkled(400, 400) - 0.02 < farkled(750, 50) - 0.04


def test_a_bank_that_leaves_many_dice_to_take_over_is_worth_less():
    state = at("classic target=4000 piggyback=true", [1000] * 5, stake=1000)
    one, five = (changed(state, dice_left=count) for count in (1, 5))
    assert plan(state).banked(five, 1000) < plan(state).banked(one, 1000) - 0.02


@pytest.mark.parametrize(("rule", "follower"), [("opening=500", 0), ("exact_finish=true", 1000)])
def test_the_dice_left_dont_matter_to_a_bank_that_the_engine_would_not_offer(rule, follower):
    words = f"classic target=2000 piggyback=true {rule}"
    state = at(words, [500, follower, 500, 500, 500], (1, 2, 3, 4, 6, 6), stake=900)
    assert not apply(state, Bank((1,)))[0].offer
    one, five = (changed(state, dice_left=count, showing=(), stake=1000) for count in (1, 5))
    assert plan(state).banked(five, 1000) == plan(state).banked(one, 1000)
