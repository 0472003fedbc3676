"""The exact chain: for Farkle against its figures and the kernel, and for race boards."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from ai.length import markov
from ai.length.board import board_lengths, moves, play_board
from ai.length.board_file import load_board
from ai.length.forecast import forecast, typical_rounds
from ai.length.score_chain import _plays, exact_lengths, exact_scores
from ai.players.registry import make_bot
from ai.selfplay.match import Match
from ai.simulator import significance
from ai.turn.graph import FULL, turn_graph
from farkle import BadInput, Bank, load_rules, new_game
from farkle.game.state import changed, options
from farkle.rulebook.odds import throws
from tests.kit import AS_SAVED, any_rules


def forecast_for(rules, bot, players, check=None, seed=0):
    return forecast(Match(rules, (bot,) * players, seed, fixed_seats=True), check)


@pytest.mark.parametrize(("players", "mean"), [(2, 18.50038), (4, 16.6788)])
def test_classic_to_10000(players, mean):
    lengths = exact_lengths(load_rules(target=10_000), make_bot("threshold:300"), players)
    assert round(lengths.mean, 5 if players == 2 else 4) == mean
    assert lengths.by_round.sum() == pytest.approx(1, abs=1e-10)
    if players == 2:
        assert (lengths.done_by(0.5), lengths.done_by(0.95)) == (19, 24)


def test_ten_rounds_of_facebook_alone():
    scores = exact_scores(load_rules("facebook", rounds=10), make_bot("threshold:300"))
    assert round(sum(score * chance for score, chance in scores.items()), 2) == 4914.05
    assert round(sum(chance for score, chance in scores.items() if score > 10_000), 5) == 0.00278


@pytest.mark.parametrize("name", ["solved", "myopic", "threshold:350", "fussy"])
@pytest.mark.parametrize("stake", [0, 200])
def test_the_chain_makes_the_moves_that_the_bot_does(name, stake):
    rules, bot = load_rules("party", target=100_000), make_bot(name)
    start, graph = new_game(rules, "AB"), turn_graph(rules)
    orders = bot.usual(start).orders(graph.step * np.arange(200))
    edges, banks = _plays(graph, orders, (stake + graph.points) // graph.step, graph.may_bank)
    in_the_chain, at_a_table = Counter(), Counter()
    for n in np.flatnonzero(graph.throws.node == FULL):
        in_the_chain[graph.edges[edges[n]], bool(banks[n])] += graph.throws.chances[n]
    for dice, ways in throws(rules.dice):
        if options(state := changed(start, stake=stake, showing=dice)):
            move = bot(state)
            at_a_table[graph.edge_of(state, move), isinstance(move, Bank)] += ways / 6**rules.dice
    assert in_the_chain == pytest.approx(at_a_table)


def assert_chain_matches_games(rules, bot, players):
    found = forecast_for(rules, bot, players, check=40_000, seed=1)
    assert found.exact
    assert found.lengths.chances.sum() == pytest.approx(1, abs=1e-9)
    turns = significance.mean(found.sample.turns)  # in turns, so that the seat must be right too
    exact = markov.Lengths(found.lengths.chances.reshape(-1, 1)).mean
    assert abs(turns.value - exact) <= 2 * turns.margin


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("box", ["ending=finish-round", "head_start=325"]),
        ("facebook", ["farkle_penalty=525", "score_floor=-310", "opening=600"]),
    ],
)
@pytest.mark.slow
def test_the_chain_matches_played_games(preset, settings):
    assert_chain_matches_games(load_rules(preset, settings, target=2000), "solved", 3)


@settings(max_examples=10)
@given(any_rules(rounds=(0,)), st.sampled_from(["solved", "myopic", "threshold:350"]))
@pytest.mark.slow
def test_the_chain_matches_played_games_under_generated_rules(rules, bot):
    assume(rules.dice > 4 or not rules.farkle_penalty)  # or the penalty may outrun the points
    assert_chain_matches_games(rules, bot, 2)


@pytest.mark.parametrize(("ending", "turns"), [("instant", 0), ("last-turn", 2)])
def test_the_last_turns_count_towards_the_time(ending, turns):
    found = forecast_for(load_rules("classic", [f"ending={ending}"]), "myopic", 3)
    assert found.mean_turns == pytest.approx(
        markov.Lengths(found.lengths.chances.reshape(-1, 1)).mean + turns
    )


def test_whole_rounds_are_played_under_finish_round_and_fixed_rounds():
    found = forecast_for(load_rules("classic", ["ending=finish-round"]), "myopic", 3)
    assert found.mean_turns == pytest.approx(3 * found.lengths.mean)
    fixed = forecast_for(load_rules("party", rounds=10), "rookie", 3)
    assert (fixed.lengths.mean, fixed.mean_turns, fixed.exact) == (10, 30, True)


def test_rules_too_large_for_the_chain_are_simulated():
    found = forecast_for(load_rules(target=500_000), "threshold:300", 2, check=50)
    assert "too many different scores" in found.why_simulated
    assert found.sample.games == 50


@pytest.mark.parametrize("key", ["piggyback", "add_to_triple", "exact_finish"])
def test_rules_that_the_chain_does_not_know_are_simulated(key):
    found = forecast_for(load_rules("classic", {key: True}), "myopic", 2, check=20)
    assert (found.exact, key in found.why_simulated, found.sample.games) == (False, True, 20)


def test_a_play_off_counts_towards_the_time():
    rules = load_rules("classic", {"tie": "play-off", "dice": 1}, rounds=1)
    assert forecast_for(rules, "myopic", 2, check=100).mean_turns > 3


def test_the_typical_length_is_exact_or_else_close():
    plain = load_rules(target=3000)
    exact = forecast_for(plain, "solved", 2).mean_turns / 2
    assert typical_rounds(plain) == exact
    assert typical_rounds(load_rules(plain, {"tie": "play-off"})) == pytest.approx(exact, 0.06)
    assert typical_rounds(load_rules(plain, {"dice": 1}, target=1_000_000)) is None


def test_rusins_candy_land():
    lengths = board_lengths(load_board("candyland"), 1)
    assert (round(lengths.mean, 4), lengths.done_by(0.5), lengths.least) == (39.1611, 32, 4)


def test_candy_land_for_four():
    assert round(board_lengths(load_board("Candyland"), 4).mean, 4) == 18.6326
    simple = board_lengths(load_board("candyland_simple"), 4)
    assert round(simple.mean, 4) == 20.0868
    assert (simple.done_by(0.95), simple.done_by(1 - 1e-6)) == (36, 115)


@pytest.mark.parametrize(
    ("name", "players", "exact"),
    [("candyland", 1, 39.1611), ("candyland", 4, 18.6326), ("candyland-simple", 4, 20.0868)],
)
def test_played_boards_agree(name, players, exact):
    turns = play_board(load_board(name), players, 60_000, 1, lambda share: None)
    rounds = significance.mean(significance.in_rounds(turns, players))
    assert rounds.low <= exact <= rounds.high


@pytest.fixture
def board(tmp_path):
    def load(text, save=str.encode):
        (tmp_path / "board.toml").write_bytes(save(text))
        return load_board(str(tmp_path / "board.toml"))

    return load


def test_an_exact_finish_waits_for_the_one_throw_in_six(board):
    die = ", ".join(f"{{ step = {n} }}" for n in range(1, 7))
    assert board_lengths(board(f'squares = 6\nfinish = "exact"\ndraws = [{die}]'), 1).mean == (
        pytest.approx(6)
    )


SMALL = """\
# Zoë's board
squares = 6
finish = "reach"
jumps = [[1, 4]]
draws = [
    { step = -2, weight = 2 }, { goto = 2 }, { colour = "red", times = 2 }, { colour = "blue" },
]
colours = ["red", "blue"]
uncoloured = [2]
sticky = [3]
"""


def test_where_each_draw_leads(board):
    """Squares 1, 4 and 6 are red, and 3 and 5 blue."""
    assert moves(board(SMALL)).tolist() == [
        [0, 2, 4, 3],
        [0, 2, 6, 3],
        [0, 2, 6, 3],
        [3, 3, 3, 5],
        [2, 2, 6, 5],
        [3, 2, 6, 6],
    ]


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_board_however_it_is_saved(board, form):
    assert board(SMALL, AS_SAVED[form]) == board(SMALL)


@pytest.mark.parametrize(
    "retype",
    [
        str.upper,
        lambda text: text.replace("colour", "color"),
        lambda text: text.replace("= 6", '= "6"').replace("weight = 2", "weight = 2.0"),
        lambda text: text.replace('"blue" }', '" Blue " }'),
    ],
)
def test_a_board_however_it_is_typed(board, retype):
    assert board(retype(SMALL)) == board(SMALL)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("squares = 6", "", "needs the key `squares`"),
        ("squares = 6", "sqares = 6", "Did you mean squares"),
        ("squares = 6", "squares = 1.5", "squares: '1.5' is not a whole number"),
        ("squares = 6", "squares = 10001", "squares: Expected a whole number <= 10000"),
        ("squares = 6", "squares = 6\nSquares = 7", "given twice"),
        ("squares = 6", "squares: 6", "not valid TOML"),
        ('"reach"', '"bounce"', 'finish: Expected "reach" or "exact"'),
        ("[[1, 4]]", "[1, 4]", "jumps, entry 1: Expected a list"),
        ("[[1, 4]]", "[[1, 7]]", "jumps: square 7 is not from 0 to 6"),
        ("[[1, 4]]", "[[1, 4], [1, 5]]", "two from square 1"),
        ("{ goto = 2 }", "{ goto = 9 }", "entry 2: square 9"),
        ("{ goto = 2 }", "{ goto = 2, step = 1 }", "entry 2 needs just one of"),
        ("{ goto = 2 }", "{ goto = 2, times = 2 }", 'use "weight"'),
        ("{ goto = 2 }", "2", "draws, entry 2: Expected a table"),
        ("weight = 2", "weight = -2", "draws, entry 1 weight: Expected a number >= 0"),
        ("weight = 2", "weight = nan", "weight: 'nan'"),
        ('"blue" }', '"bleu" }', "Did you mean blue"),
        ("sticky = [3]", "sticky = [2]", "square 2 has no colour"),
    ],
)
def test_a_bad_board_is_refused_with_its_cause(board, old, new, cause):
    with pytest.raises(BadInput, match=cause):
        board(SMALL.replace(old, new))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('finish = "exact"\ndraws = [{ step = 2 }]', "can't be finished"),
        ("draws = [{ step = 1 }]\njumps = [[8, 0]]", "can't be finished"),
        ('finish = "exact"\ndraws = [{ step = 2 }, { step = 3 }]', "can reach square 8"),
        ("draws = [{ step = 1 }, { goto = 0, weight = 99 }]", "too long"),
    ],
)
def test_a_board_that_cannot_be_finished_is_refused(board, text, cause, monkeypatch):
    monkeypatch.setattr(markov, "MOST_WORK", 10**7)
    with pytest.raises(BadInput, match=cause):
        board_lengths(board(f"squares = 9\n{text}"), 2)


def test_an_unknown_board_gets_a_suggestion():
    with pytest.raises(BadInput, match="Did you mean candyland"):
        load_board("candy land")


@pytest.mark.parametrize(("usual", "played"), [(600, 200), (2, 100)])
def test_a_length_that_is_not_exact_takes_its_share_of_a_usual_simulation(
    usual, played, monkeypatch
):
    monkeypatch.setattr("ai.simulator.run.KERNEL_GAMES", usual)
    assert forecast_for(load_rules(target=500), "rookie", 3).sample.games == played
