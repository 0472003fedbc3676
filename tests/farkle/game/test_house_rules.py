import random
from dataclasses import fields, make_dataclass
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from farkle import (
    BadInput,
    Bank,
    IllegalAction,
    Keep,
    Player,
    Roll,
    State,
    apply,
    legal_actions,
    load_rules,
    new_game,
)
from farkle.game.actions import Banked, Farkled, Fresh, Kept, Penalised, PlayOff, Take, Total
from farkle.game.engine import choose
from farkle.game.history import turns
from farkle.game.state import Offer, places, throw_risk
from farkle.rulebook.odds import throws
from farkle.rulebook.scoring import keeps, sets_after
from farkle.storage import record
from tests.kit import any_loadout, house_rules, play_out, played, scores, table_for

PIGGYBACK = "classic", "piggyback=true", "target=5000"
EXACT = "classic", "exact_finish=true"
GROWING = "classic", "add_to_triple=true", "target=20000"


def test_a_piggyback_starts_with_the_bank_and_the_dice_left_and_is_offered_on():
    table = played("roll 111234, bank 111", *PIGGYBACK)
    assert (table.state.phase, legal_actions(table.state)) == ("choice", (Take(), Fresh()))
    table = played("roll 111234, bank 111, take, roll 235, bank 5", *PIGGYBACK)
    assert scores(table) == [1000, 1050]
    assert table.state.offer == Offer(1050, 2)


def test_a_piggyback_after_hot_dice_has_all_the_dice():
    assert played("roll 123456, bank 123456, take", *PIGGYBACK).state.dice_left == 6


def test_a_lost_piggyback_costs_the_banker_nothing_and_offers_nothing():
    table = played("roll 111234, bank 111, take, roll 234", *PIGGYBACK)
    assert (scores(table), table.state.offer) == ([1000, 0], None)


@pytest.mark.parametrize("declined", ["fresh, roll 122346", "roll 122346"])
def test_starting_fresh_throws_every_die_with_no_stake(declined):
    state = played(f"roll 111234, bank 111, {declined}", *PIGGYBACK).state
    assert (state.stake, state.dice_left, state.offer) == (0, 6, None)


@pytest.mark.parametrize(
    ("script", "changes", "names"),
    [
        ("roll 111234, bank 111", ["opening=500"], "AB"),
        ("roll 111234, bank 111", [], "A"),
        ("total 50, total 4000, fresh, roll 111234, bank 111", ["exact_finish=true"], "AB"),
    ],
    ids=["not opened", "alone", "the stake would reach the target"],
)
def test_no_piggyback_is_offered(script, changes, names):
    assert played(script, *PIGGYBACK, *changes, names=names).state.offer is None


def test_a_scorekeeper_piggybacks_on_a_total_with_any_number_of_dice():
    assert scores(played("total 450, take, total 550", *PIGGYBACK)) == [450, 550]
    assert played("total 450, take, roll 15, keep 15", *PIGGYBACK).state.stake == 600
    assert scores(played("total 450, total 100", *PIGGYBACK)) == [450, 100]


def test_a_bot_declines_a_piggyback_unless_it_has_the_hook():
    def bot(state):
        raise AssertionError("no dice are showing")

    state = played("roll 111234, bank 111", *PIGGYBACK).state
    assert choose(bot, state) == Fresh()
    bot.piggyback = lambda state: state.offer.stake >= 1000
    assert choose(bot, state) == Take()


@pytest.mark.parametrize(
    ("script", "changes", "stake"),
    [
        ("roll 222346, keep 222, roll 234, keep 2", [], 400),
        ("roll 222346, keep 222, roll 234, keep 2, roll 25, keep 25", [], 850),
        ("roll 222346, keep 222, roll 224, keep 22", ["scoring.alike=add"], 600),
        ("roll 111346, keep 111, roll 134, keep 1, roll 13, keep 1", ["alike=flat"], 2000),
        ("roll 222346, keep 222, roll 234, keep 2", ["scoring.hands.2222=1000"], 1000),
        ("roll 112346, keep 11, roll 1234, keep 1, roll 134, keep 1", [], 400),
    ],
)
def test_dice_add_to_a_set_what_it_would_have_paid_at_once(script, changes, stake):
    assert played(script, *GROWING, *changes).state.stake == stake


def test_a_set_ends_with_hot_dice_and_passes_on_with_a_piggyback():
    table = played("roll 222346, keep 222, roll 115, keep 115, roll 233446", *GROWING)
    assert table.moves[-1].events[-1] == Farkled(0, 450)
    table = played("roll 222346, bank 222, take, roll 234, bank 2", *GROWING, "piggyback=true")
    assert scores(table) == [200, 400]


def test_toxic_dice_farkle_whatever_else_scores():
    assert played("roll 122225", "zilch", "toxic=2222").moves[-1].events[-1].cause == "toxic"
    assert played("roll 122235", "zilch", "toxic=2222").state.showing


def test_keep_all_leaves_the_richest_keep_and_on_a_tie_the_most_dice():
    state = played("roll 111555", "classic", "keep_all=true").state
    assert legal_actions(state) == (Keep((1, 1, 1, 5, 5, 5)), Bank((1, 1, 1, 5, 5, 5)))
    state = played("roll 122346", "classic", "keep_all=true", "hands.146=100").state
    assert legal_actions(state)[0] == Keep((1, 4, 6))


def test_under_an_exact_finish_keep_all_chooses_among_the_keeps_that_fit():
    state = played("total 800, farkle, roll 111523", *EXACT, "keep_all=true").state
    assert legal_actions(state) == (Keep((1, 1)), Bank((1, 1)))


@pytest.mark.parametrize("last", ["roll 123346, keep 1", "roll 123346, bank 1", "total 100"])
def test_landing_on_the_target_wins_before_the_ending_and_the_minimum(last):
    table = played(f"total 900, farkle, {last}", *EXACT, "ending=last-turn", "bank_minimum=300")
    assert (table.state.winners, scores(table)) == ((0,), [1000, 0])


def test_a_throw_whose_every_keep_overshoots_is_a_farkle():
    table = played("total 950, farkle", *EXACT)
    assert throw_risk(table.state) == pytest.approx((5 / 6) ** 6)
    table.submit(Roll((1, 1, 2, 3, 4, 6)))
    assert table.moves[-1].events[-1] == Farkled(0, 0, "overshoot")


@pytest.mark.parametrize("move", ["keep", "bank"])
def test_a_winning_hand_wins_from_behind_and_before_every_other_rule(move):
    changes = "scoring.hands.111111=win", "hot_dice=must", "exact_finish=true", "target=2000"
    table = played(f"total 1900, roll 111111, {move} 111111", "box", *changes)
    assert (table.state.winners, places(table.state)) == ((1,), [2, 1])
    assert table.moves[-1].events[-1].how == "hand"


def test_the_tied_alone_play_off_until_one_leads():
    script = "total 3000, total 300, total 3000"
    table = played(script, "greed", "tie=play-off", names="ABC")
    assert table.moves[-1].events[-1] == PlayOff((0, 2), 3000)
    table = played(
        f"{script}, total 50, total 50, farkle, total 50", "greed", "tie=playoff", names="ABC"
    )
    assert (table.state.winners, scores(table)) == ((2,), [3050, 300, 3100])


def test_a_play_off_follows_fixed_rounds_too():
    table = played("total 50, total 50, total 100, farkle", "classic", "rounds=1", "tie=play-off")
    assert table.state.winners == (0,)


def test_a_streak_can_cost_the_whole_score():
    table = played(
        "total 900, farkle, farkle", "classic", "farkle_penalty=all", "farkle_streak=2", names="A"
    )
    assert table.moves[-1].events[-1] == Penalised(0, 900, 0)


@pytest.mark.parametrize(
    ("rules", "before", "move", "why"),
    [
        (["classic"], "total 450", "take", "no piggybacking"),
        (PIGGYBACK, "farkle", "take", "no bank to piggyback on"),
        (PIGGYBACK, "total 450", "keep 1", "First take the 450"),
        (PIGGYBACK, "roll 111234, bank 111", "roll 123", 'type "take" first'),
        (PIGGYBACK, "total 450, take", "total 450", "After taking 450"),
        (EXACT, "total 950, farkle, roll 152346", "keep 1", "50 past the target"),
        (EXACT, "total 950, farkle", "total 100", "50 past the target"),
        (["classic", "keep_all=true"], "roll 115234", "keep 1", "score most: 1 1 2 3 4 5"),
        (["box"], "", "total 350", "fell short, type 0"),
    ],
)
def test_a_house_rule_says_why_it_refuses(rules, before, move, why):
    with pytest.raises(IllegalAction, match=why):
        played(f"{before}, {move}", *rules)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"add_to_triple": True}, 684.523400),
        ({"toxic": "2 2 2 2"}, 555.668612),
        ({"scoring.full_house_bonus": 250}, 634.725198),
        ({"scoring.hands": {"3 5": 150, "1 1 1": 3000}, "loose_hands": True}, 819.324837),
    ],
)
def test_the_keeps_give_a_turn_its_known_worth(change, expected):
    rules = load_rules("classic", change)

    @cache
    def choices(count, sets):
        ways_by_choices = {}
        for dice, ways in throws(count):
            after = frozenset(
                (paid.points, count - len(keep), sets_after(rules, sets, paid))
                for keep, paid in keeps(rules, dice, sets).items()
            )
            ways_by_choices[after] = ways_by_choices.get(after, 0) + ways
        return ways_by_choices

    @cache
    def best(stake, count, sets):
        """Nobody throws fewer than six dice for 6,000, nor any dice for 30,000."""
        if stake > (30_000 if count == 6 else 6000):
            return stake
        thrown = sum(
            ways * max((best(stake + p, n or 6, s if n else ()) for p, n, s in after), default=0)
            for after, ways in choices(count, sets).items()
        )
        return max(stake, thrown / 6**count)

    for stake in range(30_000, 0, -1000):  # from the top down, to keep the recursion shallow
        best(stake, 6, ())
    assert best(0, 6, ()) == pytest.approx(expected, abs=1e-4)


@settings(max_examples=60)
@given(st.data(), house_rules(targets=(300, 600)), st.integers(1, 3), st.integers(0, 99))
@pytest.mark.slow
def test_any_game_under_any_house_rules_and_dice_ends_adds_up_and_replays(data, rules, count, seed):
    chance = random.Random(seed)

    def bot(state):
        return chance.choice(legal_actions(state))

    bot.piggyback = lambda state: chance.random() < 0.5
    loadouts = [data.draw(any_loadout(rules)) for _ in range(count)]
    table = play_out(table_for(rules, "ABC"[:count], loadouts=loadouts), [bot] * count, seed)
    totals = [player.score for player in table.start.players]
    for turn in turns(table.moves):
        totals[turn.seat] += turn.points
        for bump in turn.moves[-1].bumps:
            totals[bump.seat] -= bump.points
        events = [event for move in turn.moves for event in move.events]
        taken = sum(move.after.stake for move in turn.moves if move.action == Take())
        kept = sum(event.score.points for event in events if isinstance(event, Kept))
        for banked in (event for event in events if isinstance(event, Banked)):
            assert banked.points == taken + kept == turn.points
            if not turn.moves[-1].after.over and not taken:
                apply(turn.moves[0].before, Total(turn.points))  # a scorekeeper could enter it
    assert totals == scores(table)
    for began, player in zip(table.start.players, table.state.players, strict=True):
        assert sum(player.banks) <= player.score - min(began.score, rules.lowest_score)
    won = table.moves[-1].events[-1]
    if won.how == "exact":
        assert totals[won.seats[0]] == rules.target
    elif won.how == "score":
        assert won.score == max(totals[n] for n in table.state.play_off or range(count))
        assert len(won.seats) == 1 or rules.tie == "share"
    assert record.decode(record.encode(table).decode())[0].moves == table.moves


def test_a_field_that_the_engine_has_never_heard_of_survives_a_game():
    Member = make_dataclass("Member", [("team", str, "")], bases=(Player,), frozen=True)
    Night = make_dataclass("Night", [("pub", str, "")], bases=(State,), frozen=True)
    table = played("roll 111234, keep 111, roll 155, bank 15, farkle, farkle, farkle", "zilch")
    start = new_game(table.setup.rules, "AB")
    given = {field.name: getattr(start, field.name) for field in fields(start)}
    state = Night(**given | {"players": (Member("A", team="x"), Member("B", team="y"))}, pub="z")
    for move in table.moves:
        state, _ = apply(state, move.action)
    assert (state.pub, [player.team for player in state.players]) == ("z", ["x", "y"])


def test_a_game_is_not_begun_from_a_score_that_could_never_finish_exactly():
    with pytest.raises(BadInput, match="multiples of 50"):
        new_game(load_rules("classic", ["exact_finish=true"]), ["Ann"], scores=[25])
