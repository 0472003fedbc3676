"""Badges in everything that calculates, held to an independent solver and to the engine."""

from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import farkle
from ai.turn.stakes import Terms, for_points
from farkle.rulebook.badges import BADGES
from farkle.rulebook.dice import wearing
from farkle.rulebook.playable import playable_with
from farkle.storage import record
from tests.ai.selfplay.test_same_games import BUILT_IN, OWN, assert_same_games, game, match_of
from tests.ai.solver.test_house_rules import agrees_with_the_slow_solver
from tests.in_process import json_of, run
from tests.kit import any_loadout, house_rules, play_out, table_for

TO_2000 = farkle.load_rules(target=2000)
EYE_FOR_ALL = farkle.load_rules(TO_2000, ["scoring.hands.135=500"])


@pytest.mark.parametrize(
    ("badges", "first", "behind"),
    [
        (["eye"], 0.648349, 0.471680),
        (["emperor", "tyche"], 0.595705, 0.443386),
        (["eye", "gold-defence"], 0.579642, 0.417562),
    ],
)
def test_an_independent_solvers_figures(badges, first, behind):
    found = json_of("solve", 2000, "--scores", "500,1000", *(f"--badge={each}" for each in badges))
    assert (found["first_player_wins"], found["win"]) == pytest.approx((first, behind), abs=5e-6)
    assert found["exact"]


def test_a_head_start_is_a_game_from_that_score():
    found = farkle.solve(TO_2000, badges=["gold-headstart", "tin-headstart"])
    assert found.first_player_wins == pytest.approx(farkle.solve(TO_2000, (400, 100)).win)
    evened = farkle.solve(TO_2000, (400, 100 + found.fair_head_start)).win
    assert found.first_wins_with_head_start == pytest.approx(evened)
    assert evened == pytest.approx(0.5, abs=0.01)


def test_one_turn_with_a_badge_is_one_under_its_hands():
    assert farkle.odds(TO_2000, badge="eye").dice == farkle.odds(EYE_FOR_ALL).dice
    mine, everyones = farkle.best_turn(TO_2000, badge="eye"), farkle.best_turn(EYE_FOR_ALL)
    assert mine.to_dict() == everyones.to_dict()
    best = farkle.advise(farkle.position(TO_2000, stake=500, showing="135", badges=["eye"]))
    assert best.moves[0].points == 500


def test_a_review_judges_each_seat_by_its_own_badge(tmp_path):
    typed = "roll 135266\nbank 15\nroll 135266\nbank 15\n"
    save = tmp_path / "game.jsonl"
    run("score", 2000, "--player=Ann", "--player=Bob", "--badge=eye", "--save", save, typed=typed)
    mistakes = json_of("review", save)["mistakes"]
    assert (mistakes[0]["player"], mistakes[0]["best"]) == ("Ann", "bank 1 3 5")
    assert not any("3" in each["best"] for each in mistakes if each["player"] == "Bob")


@pytest.mark.slow
def test_loadout_counts_the_badge():
    def ranked(rules, **more):
        found = farkle.best_loadouts(rules, "odd x2, weighted", top=1, **more).loadouts[0]
        return found.dice, found.expected, found.win

    assert ranked(TO_2000, badge="eye") == ranked(EYE_FOR_ALL) != ranked(TO_2000)
    assert ranked(TO_2000, badge="eye", against_badge="gold-defence") == ranked(TO_2000, against="")
    dice, _, win = ranked(TO_2000, badge="eye", against_badge="tyche")
    solved = farkle.solve(TO_2000, loadouts=[dice], badges=["eye", "tyche"])
    assert win == pytest.approx(solved.first_player_wins)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "badges"),
    [
        ("dice=3 target=600 opening=200", ["cut", "silver-headstart"]),
        ("dice=3 target=600 exact_finish=true keep_all=true", ["eye", "gallows"]),
    ],
)
def test_the_solver_equals_the_slow_one(changes, badges):
    rules = farkle.load_rules("classic", changes.split())
    agrees_with_the_slow_solver(farkle.new_game(rules, "AB", badges=badges))


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [("kcd2 target=1500",), ("classic dice=4 piggyback=true add_to_triple=true", "", "devil")],
    ids=lambda words: words[0],
)
def test_the_kernel_plays_the_engines_games(words):
    rules, dice = game(*words)

    def match(bots, *badges):
        return replace(match_of(rules, bots, dice), badges=tuple(map(BADGES.get, badges)))

    every = "eye", "gallows", "tin-headstart", None, "emperor", "gold-headstart", "cut", "tyche"
    assert_same_games(match((*BUILT_IN[:6], *OWN), *every), range(16))
    assert_same_games(match(["solved"] * 3, "cut", "tin-defence", "silver-headstart"), range(30))
    assert_same_games(match(["perfect"] * 2, "tin-headstart", "eye"), range(10))
    assert_same_games(match(["myopic"] * 2, None, "eye"), range(200))


@pytest.mark.parametrize(
    ("dice", "points"), [("tengri", 758.1), ("tengri x3, odd x3", 1699.2), ("tengri x6", 2089.0)]
)
def test_a_turn_with_tengris_die(dice, points):
    rules, (loadout,) = game("kcd2", dice)
    assert for_points(rules, loadout, Terms(cap=4000)).expected == pytest.approx(points, abs=0.05)


@pytest.mark.slow
@settings(max_examples=8)
@given(
    st.data(),
    house_rules(),
    st.lists(st.sampled_from([*BUILT_IN[:6], *OWN]), min_size=2, max_size=3),
)
def test_games_under_generated_rules_end_replay_and_suit_the_kernel(data, rules, bots):
    assume(rules.dice > 4 or rules.rounds or not rules.farkle_penalty)  # else it may never end
    loadouts = [data.draw(any_loadout(rules)), *[()] * (len(bots) - 1)]
    for seat, dice in enumerate(loadouts):
        badge = data.draw(st.sampled_from(list(BADGES.values())))
        with suppress(farkle.BadInput):
            loadouts[seat] = playable_with(rules, wearing(dice, badge))
    table = table_for(rules, "ABC"[: len(bots)], loadouts=loadouts)
    play_out(table, [farkle.bot("myopic")] * len(bots), seed=0)
    assert table.state.over
    assert record.decode(record.encode(table).decode())[0].state == table.state
    assert_same_games(match_of(rules, bots, loadouts), range(6))


@pytest.mark.slow
@pytest.mark.parametrize("seats", [3, 4])
def test_badges_count_at_a_larger_table(seats):
    def chances(*badges, rules=TO_2000):
        short = farkle.load_rules(rules, target=800)
        return farkle.solve(short, players=seats, badges=badges).chances

    plain = chances()
    assert chances(*["eye"] * seats) == pytest.approx(chances(rules=EYE_FOR_ALL), abs=1e-4)
    assert chances("eye", "tin-headstart", "gold-defence") == pytest.approx(plain, abs=1e-4)
    assert chances(None, None, "eye")[2] > plain[2] + 0.01
    assert chances(None, None, "gold-headstart")[2] > plain[2] + 0.01
