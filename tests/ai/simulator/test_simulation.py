"""The kernel against the engine, the dice, and the published figures."""

import random
from collections import Counter
from contextlib import nullcontext
from functools import partial
from math import comb

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import farkle
from ai.chances.everyone import win_chances
from ai.selfplay import by_engine, by_kernel
from ai.selfplay.dice import streams, thrower
from ai.selfplay.match import Match, MatchCounts
from ai.simulator import significance
from ai.simulator.run import in_kernel, play_chunk, simulate, usual_games
from ai.simulator.sweep import family
from farkle import (
    PRESETS,
    BadInput,
    Die,
    FarkleError,
    legal_actions,
    load_rules,
    new_game,
    turn_bot,
)
from farkle.rooms.rollers import next_throw, seeded_roller
from tests.kit import SCORED_APART, any_rules

TABULATED = ("solved", "threshold:300", "myopic", "threshold:600:2")


def assert_same_games(match, games):
    kernel, engine = by_kernel.play_games(match, games), by_engine.play_games(match, games)
    assert kernel.scores.tolist() == engine.scores.tolist()
    assert kernel.turns.tolist() == engine.turns.tolist()


@pytest.mark.parametrize("name", SCORED_APART)
def test_the_kernel_and_the_engine_play_the_same_games(name):
    assert_same_games(Match(PRESETS[name], TABULATED, seed=1), range(3, 43))
    assert_same_games(Match(PRESETS[name], ("solved", "solved"), seed=2), range(30))


@pytest.mark.parametrize("name", SCORED_APART)
def test_the_kernel_and_the_engine_play_perfect_alike(name):
    rules = load_rules(name, ["score_floor=-500"], target=1000)
    assert_same_games(Match(rules, ("perfect", "perfect"), seed=1), range(8))
    assert_same_games(Match(rules, ("myopic", "perfect", *["solved"] * 3), seed=2), range(6))
    assert_same_games(Match(rules, ("perfect",), seed=3), range(5))


@settings(max_examples=20)
@given(any_rules(), st.integers(1, 4))
def test_the_kernel_and_the_engine_agree_under_generated_rules(rules, seats):
    assume(rules.dice > 4 or rules.rounds or not rules.farkle_penalty)  # else it may never end
    assert_same_games(Match(rules, TABULATED[:seats], seed=5), range(8))


@turn_bot
def by_faces(state):
    """It tells apart throws that pay alike, and heeds the minimum."""
    moves = legal_actions(state)
    bold = state.stake < state.minimum + 50 * state.showing[-1]
    return moves[sum(state.showing) % 2 % len(moves) if bold else -1]


@pytest.mark.parametrize("name", ["classic", "box", "zilch", "greed"])
def test_rookie_and_a_turn_bot_play_die_for_die_in_the_kernel(name):
    bots = "rookie", "by_faces", "solved", "rookie"
    match = Match(load_rules(name, target=3000), bots, seed=1, functions={1: by_faces})
    assert in_kernel(match)
    assert_same_games(match, range(70))


@pytest.mark.parametrize(
    "setting", ["toxic=2 2 2", "piggyback=true", "scoring.hands.35=150", "farkle_penalty=all"]
)
def test_a_newer_rule_changes_the_games(setting):
    plain, house = (load_rules("classic", ["farkle_streak=1", *more]) for more in ([], [setting]))
    usual, changed = (
        farkle.simulate(rules, ["myopic"] * 2, 100, seed=1) for rules in (plain, house)
    )
    assert usual.players != changed.players


def test_a_winning_hand_wins_whatever_the_scores():
    rules = load_rules("classic", ["scoring.hands.5=win"], target=100_000)
    found = farkle.simulate(rules, ["myopic"] * 2, 60, seed=1, fixed_seats=True)
    assert found.players[0].rounds < 2
    assert found.players[0].win_rate > 0.6


def test_a_loadout_goes_with_its_bot_from_seat_to_seat():
    found = farkle.simulate("kcd2", ["myopic"] * 2, 40, seed=1, loadouts=["", "weighted x6"])
    assert found.players[1].win_rate > 0.9
    assert found.gaps[0].real


@pytest.mark.parametrize("where", ["in a simulation", "at a table"])
def test_weighted_dice_fall_by_their_weights(where):
    """A table draws each die, with no numpy. The kernel has time for only one word a throw."""
    state = new_game(PRESETS["classic"], "A", loadouts=[[Die("Odd one", (5, 0, 1, 1, 1, 1, 1))]])
    at_a_table = partial(next_throw, seeded_roller(1))
    throw = at_a_table if where == "at a table" else thrower(streams(1, range(1))[0])
    seen = Counter(r.dice[r.which.index(0)] for r in (throw(state) for _ in range(5000)))
    assert [seen[face] / 5000 for face in (1, 2, 7)] == pytest.approx([0.5, 0, 0.1], abs=0.02)


def test_without_numba_the_engine_plays_the_same_games(monkeypatch):
    match = Match(PRESETS["classic"], ("solved", "rookie"), seed=1)
    compiled = simulate([match], 50).tallies
    monkeypatch.setattr("ai.compute.jit.HAVE_NUMBA", False)
    assert not in_kernel(match)
    assert simulate([match], 50).tallies == compiled


def test_long_games_get_fewer_by_default():
    def games(**length):
        return usual_games([Match(load_rules(**length), TABULATED[:2], seed=1)])

    assert (games(target=10_000), games(rounds=1000)) == (1_000_000, 50_000)
    assert games(target=1_000_000) <= 50_000


def test_perfect_against_itself_matches_the_solver():
    rules = PRESETS["classic"]
    tally = simulate([Match(rules, ("perfect",) * 2, 1, fixed_seats=True)], 400_000).tallies[0]
    rate = significance.win_rate(tally, 0)
    assert rate.low <= win_chances(new_game(rules, "AB"))[0] <= rate.high
    assert rate.margin < 0.002


def test_ten_rounds_of_facebook_alone():
    match = Match(load_rules("facebook", rounds=10), ("threshold:300",), seed=1)
    tally = simulate([match], 1_000_000).tallies[0]
    mean, over = significance.mean(tally.scores[0]), significance.over(tally, 0, 10_000)
    assert mean.low <= 4914.05 <= mean.high
    assert over.low <= 0.00278 <= over.high


@pytest.mark.parametrize(("players", "exact"), [(2, 18.50038), (4, 16.6788)])
def test_the_round_in_which_the_target_is_reached(players, exact):
    match = Match(load_rules(target=10_000), ("threshold:300",) * players, seed=1)
    rounds = significance.mean(significance.rounds(simulate([match], 200_000).tallies[0]))
    assert rounds.low <= exact <= rounds.high


@pytest.mark.parametrize(("bots", "games"), [(TABULATED, 30_000), (("rookie", "myopic"), 3000)])
def test_a_seed_gives_one_result_for_any_jobs_and_any_chunks(bots, games):
    match = Match(PRESETS["classic"], bots, seed=7)
    whole = play_chunk(match, range(games))[0]
    assert whole.games == games
    assert [simulate([match], games, jobs=jobs).tallies for jobs in (1, 3)] == [[whole]] * 2
    assert play_chunk(Match(match.rules, bots, seed=8), range(games))[0] != whole


def test_a_function_gives_one_result_on_any_number_of_cores():
    def fickle(state):
        return random.choice(legal_actions(state))

    one, two = (farkle.simulate("classic", [fickle, "rookie"], 150, seed=1, jobs=n) for n in (1, 2))
    assert one == two


def test_seats_rotate_unless_fixed():
    rules, bots = PRESETS["classic"], ("a", "b", "c")
    assert Match(rules, bots, 0).seating(range(4, 7)).tolist() == [[1, 2, 0], [2, 0, 1], [0, 1, 2]]
    assert Match(rules, bots, 0, True).seating(range(4, 6)).tolist() == [[0, 1, 2]] * 2


def test_every_face_comes_up_fairly_within_a_game_and_across_games():
    start, one_game = farkle.new_game(PRESETS["classic"], "A"), thrower(streams(1, range(1))[0])
    along = [face for _ in range(10_000) for face in one_game(start).dice]
    across = [face for stream in streams(1, range(3000)) for face in thrower(stream)(start).dice]
    for faces in (along, across):
        expected, seen = len(faces) / 6, Counter(faces)
        assert sum((seen[face] - expected) ** 2 / expected for face in range(1, 7)) < 20.5


@pytest.mark.parametrize("bot", ["solved", "rookie"])
def test_games_that_cannot_end_stop_with_a_message(bot):
    rules = load_rules(
        "classic", ["dice=1", "farkle_penalty=5000", "farkle_streak=1"], target=50_000
    )
    with pytest.raises(FarkleError, match="almost never end"):
        simulate([Match(rules, (bot,), seed=1)], 50)


def test_ctrl_c_keeps_the_games_so_far_from_every_match():
    def press_ctrl_c(share):
        if share > 0.001:
            raise KeyboardInterrupt

    matches = [Match(PRESETS["classic"], (bot, "myopic"), 1) for bot in TABULATED]
    run = simulate(matches, 10**7, jobs=1, stages=lambda _: nullcontext(press_ctrl_c))
    assert run.interrupted
    for match, tally in zip(matches, run.tallies, strict=True):
        assert 0 < tally.games < 10**6
        assert tally == play_chunk(match, range(tally.games))[0]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 1 / 0", "failed .ZeroDivisionError"),
        ("raise SystemExit", "failed .SystemExit"),
        ("return 'bank'", "neither a Keep nor a Bank"),
        ("return Keep((2, 2, 3, 3, 4, 6))", "chose keep 2 2 3 3 4 6, which was refused"),
        ("return legal_actions(state)[0]", "almost never end"),
        ("time.sleep(3)", "took more than 0.3 seconds"),
    ],
)
def test_a_users_bot_that_fails_is_named_with_the_cause(body, cause, tmp_path, monkeypatch):
    source = f"import time\nfrom farkle import *\ndef play(state):\n    {body}\n"
    module = "bot_" + tmp_path.name
    (tmp_path / f"{module}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("ai.selfplay.match.MOST_IDLE_TURNS", 500)
    if "sleep" in body:
        monkeypatch.setattr(by_engine, "MOST_SECONDS_A_MOVE", 0.3)
    with pytest.raises(FarkleError, match=cause):
        simulate([Match(PRESETS["classic"], (f"{module}:play",), seed=1)], 5)


def tally_of(winners):
    return MatchCounts(
        (Counter(), Counter()), Counter(winners), Counter({1: sum(winners.values())})
    )


def test_a_tie_is_half_a_win_and_the_interval_is_wilsons():
    assert significance.win_rate(tally_of({1: 5, 2: 3, 3: 2}), 0).value == 0.6
    none = significance.share(0, 10)
    assert (none.low, none.high) == (0, pytest.approx(0.27753, abs=1e-5))


@pytest.mark.parametrize(
    ("wins", "losses", "real"), [(5, 0, False), (6, 0, True), (60, 40, False), (61, 39, True)]
)
def test_a_gap_is_real_where_the_exact_sign_test_says_so(wins, losses, real):
    (gap,) = significance.gaps(tally_of({2: wins, 1: losses}))
    assert (gap.ahead, gap.real) == (1, real)


def test_19_intervals_in_20_hold_the_truth():
    held = [n for n in range(501) if (rate := significance.share(n, 500)).low <= 0.3 <= rate.high]
    chance = sum(comb(500, n) * 0.3**n * 0.7 ** (500 - n) for n in held)
    assert chance == pytest.approx(0.95, abs=0.01)


@pytest.mark.parametrize(
    ("text", "members"),
    [
        ("threshold:200..300:50", ["threshold:200", "threshold:250", "threshold:300"]),
        ("threshold: 1k .. 1,100", ["threshold:1000", "threshold:1050", "threshold:1100"]),
        ("threshold:300..400:100:2", ["threshold:300:2", "threshold:400:2"]),
        ("threshold:300:1..2", ["threshold:300:1", "threshold:300:2"]),
        ("mine:timid:1..3:2", ["mine:timid:1", "mine:timid:3"]),
    ],
)
def test_a_family(text, members):
    assert family(text) == members


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("threshold:300", "one range"),
        ("200..300", "one range"),
        ("threshold:1..2:3..4", "one range"),
        ("threshold:a..b", "not a whole number"),
        ("threshold:300..200", "upwards"),
        ("threshold:200..300:0", "upwards"),
        ("threshold:0..999999999999:1", "the limit is 200"),
    ],
)
def test_a_bad_family(text, cause):
    with pytest.raises(BadInput, match=cause):
        family(text)
