from dataclasses import replace
from statistics import fmean, stdev

import pytest

from ai.chances.everyone import win_chances
from ai.coaching.advice import MARKS, advice, cost
from ai.coaching.drills import played_by
from ai.coaching.review import GRADES, judged, review
from ai.players.registry import make_bot
from farkle import PRESETS, Bank, Keep, load_rules
from farkle.game.notation import parse
from farkle.game.position import Standings, position
from farkle.statistics.error_rates import ErrorRate, reviews
from tests.kit import SCORED_APART, play_out, table_for

ENDINGS = ("instant", "last-turn", "finish-round")
SHORT = load_rules("classic", target=1500)


def game(rules, bots, seed):
    players = [make_bot(bot, seed=seed) for bot in bots]
    return play_out(table_for(rules, ("Ann", "Bob", "Cy", "Di")[: len(bots)]), players, seed)


def scored(*lines, rules=PRESETS["classic"]):
    table = table_for(rules, kind="score")
    for line in lines:
        table.submit(parse(line))
    return table


def unexplained(found):
    me, rival = found.players
    return me.result - me.start - (me.luck - rival.luck) + (me.error - rival.error)


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("preset", SCORED_APART)
@pytest.mark.slow
def test_luck_and_error_explain_every_result(preset, ending):
    rules = replace(PRESETS[preset], target=1000, ending=ending, score_floor=-500)
    for seed in range(4):
        found = judged(game(rules, ["rookie", "perfect"][:: 1 if seed % 2 else -1], seed))
        assert found.exact
        assert abs(unexplained(found)) < 1e-5
        assert found.players[seed % 2].error == 0


@pytest.mark.parametrize("rounds", [3, 30])
def test_luck_and_error_explain_a_game_of_fixed_rounds_too(rounds):
    rules = load_rules("facebook", ["score_floor=0", "farkle_streak=1"], rounds=rounds)
    for seed in range(3):
        found = judged(game(rules, ["perfect", "rookie"], seed))
        assert not found.exact
        assert abs(unexplained(found)) < 1e-5


def test_the_floor_turns_a_last_farkle_into_a_tie():
    rules = load_rules("facebook", ["score_floor=0", "farkle_streak=1"], rounds=1)
    level = position(rules, Standings(scores=[0, 0], seat=2))
    sheer = replace(level, rules=replace(rules, score_floor=-500))  # where a farkle loses
    assert win_chances(level)[1] == pytest.approx((1 + win_chances(sheer)[1]) / 2)


@pytest.mark.slow
def test_luck_averages_nothing_and_grades_follow_strength():
    rules, bots = load_rules("classic", target=4000), ("perfect", "solved", "myopic", "rookie")
    cards = [
        [judged(game(rules, [bot, "solved"], 100 * n + seed)).players[0] for seed in range(30)]
        for n, bot in enumerate(bots)
    ]
    luck = [card.luck for games in cards for card in games]
    assert abs(fmean(luck)) < 2 * stdev(luck) / len(luck) ** 0.5
    grades = [fmean(GRADES.index(card.grade) for card in games if card.grade) for games in cards]
    assert grades[0] == GRADES.index("A+")
    assert grades == sorted(set(grades), reverse=True)


def test_mistakes_come_worst_first_as_the_coach_prices_them():
    found = judged(game(load_rules("party", target=2000), ["rookie", "rookie"], 3))
    costs = [mistake.cost for mistake in found.mistakes]
    assert len(costs) > 1
    assert costs == sorted(costs, reverse=True)
    for mistake in found.mistakes:
        told = advice(mistake.state)
        assert (mistake.best, mistake.cost) == (told.moves[0].action, cost(told, mistake.played))
        assert mistake.cost >= MARKS[0]


def test_throwing_away_a_win():
    found = judged(scored("roll 1 1 1 2 3 4", "keep 1 1 1", "roll 2 3 4"))
    (blunder,) = found.mistakes
    assert (blunder.played, blunder.best) == (Keep((1, 1, 1)), Bank((1, 1, 1)))
    assert (blunder.mark, blunder.turn, found.state.over, found.exact) == (
        "blunder",
        1,
        False,
        True,
    )
    lucky, unlucky = found.throws
    assert lucky.luck == pytest.approx(1 - 0.609801, abs=1e-6)
    assert blunder.cost == pytest.approx(60 / 216 * 0.609801, abs=1e-6)
    assert unlucky.farkled
    assert abs(unexplained(found)) < 1e-6


def test_totals_count_as_luck_and_say_so():
    found = judged(scored("total 450", "farkle", "roll 1 2 3 3 4 6", "keep 1", "total 600"))
    assert found.caveats == ("A turn entered as a total shows no choices, so it counts as luck.",)
    assert [player.decisions for player in found.players] == [1, 0]
    assert found.players[1].grade is None
    assert abs(unexplained(found)) < 1e-5


def test_only_what_stands_after_corrections_is_judged():
    slips = ("roll 1 1 1 2 3 4", "bank 1", "total 300", "undo", "total 200", "edit 1 500")
    assert judged(scored(*slips)) == judged(scored("total 500", "total 200"))


def test_a_latecomer_starts_from_where_they_sat_down():
    found = judged(scored("total 600", "add Cy", "total 300", "total 1000"))
    assert [len(moment.chances) for moment in found.chart] == [2, 2, 3, 3, 3]
    assert 0 < found.players[2].start < 1 / 3
    assert [player.result for player in found.players] == [0, 0, 1]
    assert "as a total" in found.caveats[0]  # and nothing else, since three are solved too


@pytest.mark.parametrize(
    ("rules", "players", "caveat"),
    [
        (load_rules("party", target=2000), 4, "4 players"),
        (load_rules("classic", rounds=3), 2, "fixed number of rounds"),
        (load_rules("classic", target=4000), 1, "nobody to beat"),
    ],
)
def test_an_estimate_says_so_and_still_agrees_with_the_bot(rules, players, caveat):
    found = judged(game(rules, ["perfect"] * players, 1))
    assert not found.exact
    assert caveat in found.caveats[0]
    assert {(player.error, player.accuracy) for player in found.players} == {(0, 1)}


def test_rules_too_large_to_solve_are_reviewed_in_points():
    rules = load_rules("classic", target=1_000_000)
    found = review(scored("roll 1 1 1 2 3 4", "bank 1", rules=rules))
    assert "too large to solve" in found.caveats[0]
    assert found.players[0].error == pytest.approx(900 / 10_000)
    assert reviews() == {}


def test_a_game_not_begun():
    found = judged(scored())
    assert [(player.luck, player.error, player.grade) for player in found.players] == [
        (0, 0, None)
    ] * 2
    assert found.players[0].start == found.players[0].result


def test_each_game_counts_once_towards_an_error_rate(home):
    tables = [game(PRESETS["classic"], ["rookie", "perfect"], seed) for seed in (1, 2)]
    tables[0].setup = replace(tables[0].setup, id="../../elsewhere")
    cards = [review(table).players[0] for table in (*tables, tables[0])][:2]
    (home / "reviews" / "damaged.json").write_text('[{"name": "Ann", "decisions": -1')
    ann = ErrorRate.over(
        [each for game in reviews().values() for each in game if each.name == "Ann"]
    )
    assert (ann.games, ann.decisions) == (2, sum(card.decisions for card in cards))
    assert ann.error == pytest.approx(sum(card.error for card in cards))
    assert ann.per_decision == pytest.approx(ann.error / ann.decisions)
    assert len(list((home / "reviews").iterdir())) == 3


def test_a_faultless_player_is_not_given_anothers_lesson():
    table = scored("roll 111234", "bank 111", "roll 111234", "bank 1", rules=SHORT)
    found = judged(table)
    assert found.lesson_for([0]) == "Ann made no mistake that mattered."
    assert found.lesson_for([1]) == found.lesson_for(found.people)
    assert found.lesson_for([1]).startswith("Bob: ")


def test_a_forced_move_is_nothing_to_judge_or_to_practise():
    table = scored("roll 122346", "keep 1", rules=replace(SHORT, opening=500))
    assert not played_by(table, [0])
    assert judged(table).lesson_for([0]).startswith("No choices were made")
