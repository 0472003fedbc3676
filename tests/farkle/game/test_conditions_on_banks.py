"""`confirm`, `bank_dice` and `throws` in the engine, alone and where they meet other rules."""

import pytest

from farkle import BadInput, Bank, IllegalAction, Keep, Roll, apply, legal_actions, load_rules
from farkle.game.actions import Farkled, Total
from farkle.game.refusals import bad_total
from farkle.game.state import changed, new_game, throw_risk
from farkle.rulebook.odds import throws
from farkle.rulebook.playable import playable_with
from farkle.storage.catalogue import parse_loadout
from farkle.storage.rules_file import typed_rules
from tests.kit import played, scores


def game(settings, moves, **more):
    return played(moves, "classic", *settings.split(), **more)


def banks(table):
    moves = legal_actions(table.state)
    return ["".join(map(str, move.dice)) for move in moves if isinstance(move, Bank)]


@pytest.mark.parametrize(
    ("settings", "moves", "allowed"),
    [
        ("confirm=alike", "roll 111234", ["11", "1"]),
        ("confirm=alike", "roll 444426", []),
        ("confirm=alike", "roll 444236, keep 444, roll 123", ["1"]),
        ("confirm=alike add_to_triple=true", "roll 444236, keep 444, roll 423", ["4"]),
        ("confirm=alike keep_all=true", "roll 444126", []),
        ("confirm=straight", "roll 123456", ["15", "1", "5"]),
        ("confirm=straight", "roll 222346", ["222"]),
        ("confirm=three_pairs three_pairs=750", "roll 112233", ["11", "1"]),
        ("bank_dice=2", "roll 111534", ["1115"]),
        ("bank_dice=2", "roll 122346", []),
        ("bank_dice=0 dice=2", "roll 15", ["15"]),
        ("bank_dice=1 dice=2 hot_dice=must", "roll 15", ["1", "5"]),
        ("throws=1 opening=150", "roll 152236", ["15"]),
        ("throws=1 dice=2 hot_dice=must", "roll 15", ["1", "5"]),
    ],
)
def test_what_may_be_banked(settings, moves, allowed):
    assert banks(game(settings, moves)) == allowed


def test_a_joker_counts_as_the_face_that_it_stands_for():
    rules = load_rules("kcd2", ["confirm=alike"])
    state = new_game(rules, "AB", loadouts=[parse_loadout("devil's head", rules)])
    state, _ = apply(state, Roll([7, 2, 2, 3, 6, 6], range(6)))
    assert {type(move) for move in legal_actions(state)} == {Keep}


@pytest.mark.parametrize(
    ("settings", "moves", "why"),
    [
        (
            "confirm=alike",
            "roll 111234, bank 111",
            "thrown again. Throw again, or bank 1 1 for 200",
        ),
        ("confirm=alike", "roll 444236, bank 444", "Keep your dice and throw again"),
        ("confirm=alike", "roll 444236, keep 444, total 400", "can't bank three or more alike"),
        ("confirm=straight", "roll 123456, keep 123456, total 1500", "can't bank a straight"),
        ("confirm=alike exact_finish=true", "roll 111234, keep 111", "can't finish with three"),
        ("confirm=alike exact_finish=true", "roll 111234, bank 111", "can't finish with three"),
        ("bank_dice=2", "roll 122346, bank 1", "2 dice or fewer left, and that leaves 5"),
        ("bank_dice=2", "roll 122346, keep 1, total 100", "that leaves 5"),
        ("bank_dice=2", "total 150", "No turn"),
        ("throws=2", "roll 122346, keep 1, roll 12346, keep 1", "last throw, so you must bank"),
        ("throws=1 dice=2", "roll 15, keep 15", "last throw"),
        ("throws=1 confirm=alike", "roll 444126, bank 4441", "no throws left: bank 1 for 100"),
        ("throws=1 opening=150", "roll 152236, bank 1", "You need 150 to start scoring"),
        ("throws=1", "total 8050", "at most 1 throw"),
    ],
)
def test_a_refusal_says_why(settings, moves, why):
    with pytest.raises(IllegalAction, match=why):
        game(settings, moves)


@pytest.mark.parametrize(
    ("settings", "moves", "lost", "cause"),
    [
        ("throws=2 opening=500", "roll 122346, keep 1, roll 12346", 100, "last-throw"),
        ("throws=1 confirm=alike", "roll 444236", 0, "last-throw"),
        ("throws=1 confirm=alike keep_all=true", "roll 444126", 0, "last-throw"),
        ("throws=1 bank_dice=2", "roll 122346", 0, "last-throw"),
        ("throws=1 pits=0-500", "roll 122346", 0, "last-throw"),
        ("throws=1", "roll 223346", 0, "nothing"),
        ("confirm=alike exact_finish=true target=400", "roll 444236", 0, "confirm"),
    ],
)
def test_dice_that_score_can_still_lose_the_turn(settings, moves, lost, cause):
    table = game(f"{settings} farkle_penalty=100", moves)
    assert table.moves[-1].events[-1] == Farkled(0, lost, cause)
    assert (table.state.seat, table.state.players[0].farkles) == (1, 1)


@pytest.mark.parametrize(
    ("settings", "moves"),
    [
        ("confirm=alike", "roll 111234, keep 111, roll 523, bank 5"),
        ("confirm=alike hands.666=win", "roll 666234, bank 666"),
        ("bank_dice=2 exact_finish=true", "roll 111234, bank 111"),
        ("throws=1 opening=500 exact_finish=true target=100", "roll 122346, keep 1"),
    ],
)
def test_ways_to_win(settings, moves):
    assert game(settings, moves).state.winners == (0,)


def test_each_turn_and_each_piggyback_has_all_its_throws():
    moves = "roll 122346, keep 1, roll 12346, bank 1, take, roll 1234, keep 1, roll 523, bank 5"
    table = game("throws=2 piggyback=true", moves)
    assert scores(table) == [200, 350]
    left = [move.after.throws_left for move in table.moves]
    assert left == [1, 1, 0, 2, 2, 1, 1, 0, 2]


@pytest.mark.parametrize("settings", ["opening=300", "confirm=alike bank_dice=1", "hot_dice=must"])
def test_the_risk_of_a_last_throw_counts_dice_that_cannot_be_banked(settings):
    state = game(f"dice=4 throws=2 {settings}", "roll 1234, keep 1").state
    lost = sum(ways for dice, ways in throws(3) if apply(state, Roll(dice))[0].seat)
    assert throw_risk(state) == pytest.approx(lost / 216)


@pytest.mark.parametrize(
    "settings",
    ["throws=2", "throws=3 confirm=alike hot_dice=must", "bank_dice=0", "bank_dice=1 confirm=all"],
)
def test_the_totals_that_may_be_typed_are_those_that_dice_can_make(settings):
    start = game(f"dice=3 target=9000 {settings}", "").state
    made, waiting = set(), [start]
    for state in waiting:
        for dice, _ in throws(state.dice_left):
            thrown = apply(state, Roll(dice))[0]
            for move in legal_actions(thrown):
                after = changed(apply(thrown, move)[0], kept=(), last_throw=())
                if isinstance(move, Bank):
                    made.add(after.players[0].score)
                elif after.stake < 800 and after not in waiting:
                    waiting.append(after)
    typed = {points for points in range(50, 801, 50) if not bad_total(start, points)}
    assert typed == {points for points in made if points <= 800}


def test_a_total_counts_the_throws_that_were_entered():
    state = game("dice=2 throws=2", "roll 12, keep 1").state
    assert [n for n in range(50, 500, 50) if not bad_total(state, n)] == [100, 150, 200]
    assert apply(state, Total(100))[0].players[0].score == 100


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ("bank_dice=0 hot_dice=must", "only hot dice be banked"),
        ("bank_dice=0 throws=1 confirm=all", "No keep may be banked"),
        ("bank_dice=0 throws=1 confirm=straight,alike hands.112233=50", None),
        ("throws=1 opening=4000", "1 turn in 1,000 can reach opening"),
        ("throws=1 confirm=all bank_minimum=350", "1 turn in 1,000 can reach bank_minimum"),
        ("throws=1 confirm=all pits=0-400", "get out of the pit"),
        ("throws=1 confirm=all exact_finish=true", None),
        (
            "throws=1 bank_dice=0 exact_finish=true keep_all=true single_five=0",
            "could never finish",
        ),
        ("throws=1 dice=1 bank_minimum=100 single_five=0", None),
        ("confirm=three_pairs", "no effect"),
        ("bank_dice=5", "no effect"),
        ("throws=11", "from 0 to 10"),
    ],
)
def test_rules_under_which_a_game_could_not_end_are_refused(settings, why):
    if why:
        with pytest.raises(BadInput, match=why):
            typed_rules("classic", settings.split())
    else:
        assert typed_rules("classic", settings.split()).throws == 1


def test_a_bank_that_is_allowed_but_too_rare_is_refused():
    no_triples = [f"hands.{face * 111}=0" for face in range(2, 7)]
    with pytest.raises(BadInput, match="1 turn in 1,000 can be banked"):
        load_rules("minimal", ["bank_dice=0", "throws=1", "single_five=0", *no_triples])


@pytest.mark.parametrize(
    ("settings", "dice"),
    [
        ("confirm=alike", "0:1:1:1:0:1 x6"),
        ("bank_dice=1", "0:1:0:0:0:0, 0:0:1:0:0:0, 1:0:0:0:1:0 x4"),
        ("throws=1 opening=750", "0:1:1:0:0:0 x2, 1:0:0:0:1:0, 0:1:1:0:0:0 x3"),
    ],
)
def test_dice_that_could_never_bank_are_refused(settings, dice):
    rules = load_rules("classic", [*settings.split(), "hands.444=0", "hands.666=0", "alike=none"])
    with pytest.raises(BadInput, match=r"ever be banked|to bank"):
        playable_with(rules, parse_loadout(dice, rules))


@pytest.mark.parametrize("hand", ["234", "222", "111"])
@pytest.mark.parametrize("settings", ["opening=100000", "throws=1 bank_minimum=9000"])
def test_a_winning_hand_is_a_way_to_end_whatever_it_pays(hand, settings):
    with pytest.raises(BadInput, match="never end"):
        load_rules("classic", settings.split())
    rules = load_rules("classic", [*settings.split(), f"hands.{hand}=win"])
    assert parse_loadout("1:1:1:1:0:0 x5, 0:0:0:0:0:1", rules)


def test_a_winning_hand_that_is_too_rare_is_no_way_to_end():
    with pytest.raises(BadInput, match="never end"):
        load_rules("classic", ["opening=100000", "hands.111111=win"])
