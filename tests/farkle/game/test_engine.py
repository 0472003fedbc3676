import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from farkle import Bank, IllegalAction, Keep, apply, legal_actions
from farkle.game.actions import FinalRound, HotDice, Total
from farkle.game.history import turns
from farkle.game.notation import parse
from farkle.rooms.rollers import fair_roller, seeded_roller
from farkle.rulebook.odds import throws
from farkle.rulebook.scoring import keeps
from farkle.rulebook.totals import can_gain
from farkle.storage import record
from tests.kit import any_rules, play_out, played, scores, table_for


@pytest.mark.parametrize(
    ("preset", "before", "move", "why"),
    [
        ("classic", "roll 123346", "keep 123346", "The 2, 3, 3, 4 and 6 don't score."),
        ("classic", "roll 123346", "keep 134", "The 3 and the 4 don't score."),
        ("classic", "roll 123346", "keep 5", "There is no 5 in this throw"),
        ("classic", "roll 123346", "keep 11", "There is only one 1"),
        ("classic", "roll 222346", "keep 22", "don't score without the rest of the hand"),
        ("classic", "roll 123346", "roll 123346", "First keep or bank"),
        ("classic", "roll 123346, keep 1", "roll 123346", "needs 5 dice, not 6"),
        ("classic", "", "keep 1", "No dice are showing"),
        ("classic", "total 1000", "roll 123346", "The game is over"),
        ("facebook", "roll 333344", "keep 333344", "The 4 and the 4 don't score"),
        (
            "box",
            "roll 444236",
            "bank 444",
            "You need 500 to start scoring; this is 400, which is 100 short",
        ),
        ("zilch", "total 300, farkle", "total 250", "You need 300 to bank"),
        ("classic", "", "total 475", "a multiple of 50"),
        ("classic", "", "total -50", "more than 0"),
        ("classic", "roll 111234, keep 111", "total 500", "With 1,000 already kept"),
        ("classic", "roll 123346", "total 50", "can't lead to a total of 50"),
        ("classic", "", "add ANN", "can't both be called"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(preset, before, move, why):
    table = played(before, preset)
    state, number = table.state, table.number
    with pytest.raises(IllegalAction, match=why):
        table.submit(parse(move))
    assert (table.state, table.number) == (state, number)


def test_a_farkle_loses_the_stake_and_passes_the_turn():
    table = played("roll 111234, keep 111, roll 234")
    assert (scores(table), table.state.seat, table.state.stake) == ([0, 0], 1, 0)


def test_dice_never_combine_across_throws():
    assert played("roll 112346, keep 11, roll 1234, keep 1").state.stake == 300


def test_hot_dice_come_back():
    table = played("roll 111234, keep 111, roll 555, keep 555")
    assert table.state.dice_left == 6
    assert isinstance(table.moves[-1].events[-1], HotDice)


def test_forced_hot_dice_cannot_be_banked_but_fewer_can():
    state = played("roll 111555", "classic", "hot_dice=must").state
    with pytest.raises(IllegalAction, match="must be thrown again"):
        apply(state, Bank((1, 1, 1, 5, 5, 5)))
    assert apply(state, Bank((1, 1, 1, 5, 5)))[0].players[0].score == 1100


def test_the_opening_holds_only_until_the_first_bank():
    assert scores(played("total 500, farkle, total 50", "box")) == [550, 0]


def test_the_penalty_falls_on_the_third_farkle_and_stops_at_the_floor():
    def after(script):
        return scores(played(script, "zilch", "score_floor=-700", names=["Ann"]))

    assert after("farkle, farkle") == [0]
    assert after("farkle, farkle, farkle, farkle, farkle") == [-500]
    assert after("farkle, farkle, total 300, farkle, farkle") == [300]
    assert after(", ".join(["farkle"] * 6)) == [-700]


@pytest.mark.parametrize(
    ("ending", "more"), [("instant", 0), ("finish-round", 1), ("last-turn", 2)]
)
def test_each_ending_gives_its_own_number_of_last_turns(ending, more):
    table = played("farkle, total 1000", "classic", f"ending={ending}", names="ABC")
    assert any(isinstance(event, FinalRound) for event in table.moves[-1].events) == bool(more)
    for _ in range(more):
        assert not table.state.over
        table.submit(parse("farkle"))
    assert table.state.winners == (1,)


def test_a_last_turn_can_overtake_or_share_the_win():
    assert played("total 3000, total 3050", "greed").state.winners == (1,)
    assert played("total 3000, total 3000", "greed").state.winners == (0, 1)


def test_rounds_replace_the_target():
    table = played("total 5000, total 50, farkle", "classic", "rounds=2")
    assert not table.state.over
    table.submit(parse("total 6000"))
    assert table.state.winners == (1,)


def test_all_but_the_first_get_the_head_start():
    assert scores(played("add Cy", "classic", "head_start=200")) == [0, 200, 200]


@settings(max_examples=60)
@given(any_rules(targets=(300, 600)), st.integers(1, 4), st.integers(0, 99))
def test_any_game_ends_adds_up_and_replays(rules, count, seed):
    chance = random.Random(seed)

    def bot(state):
        return chance.choice(legal_actions(state))

    table = play_out(table_for(rules, "ABCD"[:count]), [bot] * count, seed)
    totals = [player.score for player in table.start.players]
    for turn in turns(table.moves):
        assert turn.points >= -rules.farkle_penalty
        totals[turn.seat] += turn.points
        if turn.points > 0:  # so the scorekeeper would have taken it as a total
            apply(turn.moves[0].before, Total(turn.points))
    assert totals == scores(table)
    assert {totals[seat] for seat in table.state.winners} == {max(totals)}
    assert record.decode(record.encode(table).decode())[0].moves == table.moves


@settings(max_examples=15)
@given(any_rules())
def test_a_total_is_possible_exactly_when_some_turn_makes_it(rules):
    choices = {
        count: {
            (paid.points, len(keep))
            for dice, _ in throws(count)
            for keep, paid in keeps(rules, dice).items()
        }
        for count in range(1, rules.dice + 1)
    }
    bankable, reached = set(), [(0, rules.dice)]
    for stake, count in reached:
        for points, size in choices[count]:
            if size < count or rules.hot_dice == "may":
                bankable.add(stake + points)
            onward = stake + points, count - size or rules.dice
            if onward[0] <= 2000 and onward not in reached:
                reached.append(onward)
    for total in range(25, 2001, 25):
        assert can_gain(rules, rules.dice, total) == (total in bankable)


def test_moves_sort_their_dice_and_a_keep_is_not_a_bank():
    assert Keep([5, 1]) == Keep((1, 5)) != Bank((1, 5))


@pytest.mark.parametrize("roller", [fair_roller, seeded_roller(1)])
def test_every_face_comes_up_evenly(roller):
    seen = Counter(face for _ in range(10_000) for face in roller(6))
    # Fair dice pass 50 about once in 700 million runs.
    assert sum((seen[face] - 10_000) ** 2 / 10_000 for face in range(1, 7)) < 50
