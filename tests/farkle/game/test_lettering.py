import pytest

from farkle import BadInput, IllegalAction, Keep, Roll, legal_actions, load_rules, position, score
from farkle.game.notation import parse_pick, parse_throw, spell
from farkle.game.state import throw_risk
from farkle.rulebook.dice import JOKER
from farkle.storage import record
from farkle.storage.catalogue import parse_loadout
from tests.kit import played

KCD = load_rules("kcd2")
J = JOKER


def with_dice(script, loadout="weighted x2, devil's head", *changes):
    return played(script, "kcd2", *changes, loadouts=[parse_loadout(loadout, KCD)])


@pytest.mark.parametrize(
    ("dice", "points"),
    [
        ((J,), None),
        ((1, J), None),
        ((J, J), None),
        ((1, 1, J), 1000),
        ((4, J, J), 400),
        ((J, J, J), 1000),
        ((1, 5, J), None),
        ((2, 3, 4, 5, J), 750),
        ((1, 2, 3, 4, J, J), 1500),
        ((6, 6, 6, J, 5), 1250),
    ],
)
def test_a_joker_stands_for_the_best_face_in_a_hand_of_three_or_more(dice, points):
    paid = score(KCD, dice)
    assert (paid and paid.points) == points


@pytest.mark.parametrize(
    ("loadout", "risk"),
    [
        ("weighted", 0.012346),
        ("devil's head", 0.030864),
        ("odd x2, heavenly kingdom", 0.011306),
        ("favourable x6", 0.000042),
        ("weighted x6", 0.000126),
    ],
)
def test_a_first_throw_farkles_as_often_as_is_known(loadout, risk):
    assert throw_risk(with_dice("", loadout).state) == pytest.approx(risk, abs=1e-6)


def test_faces_alone_take_the_dice_that_score_least_and_the_save_names_them():
    table = with_dice("roll A1 B1 CJ D1 E3 F4, keep 1")
    assert spell(table.entries[-1]) == "keep D1"
    assert table.state.in_play == (0, 1, 2, 4, 5)
    assert record.decode(record.encode(table).decode())[0].moves == table.moves


def test_each_different_way_to_take_the_same_faces_is_a_legal_action():
    state = with_dice("roll A1 B1 C2 D1 E3 F4").state
    ones = [move for move in legal_actions(state) if type(move) is Keep and move.dice == (1,)]
    assert ones == [Keep((1,), (3,)), Keep((1,), (0,))]


def test_a_typed_throw_is_in_the_order_of_the_dice():
    state = with_dice("roll A1 B2 C3 D3 E4 F6, keep A1").state
    expected = Roll((5, J, 2, 3, 1), (1, 2, 3, 4, 5))
    for typed in "- 5 j 2 3 1", "-5J231", "5,J,2,3,1", "B5 CJ D2 E3 F1":
        assert parse_throw(typed, state.in_play) == expected
    assert parse_throw("- 5 2 2 3 1") == Roll((1, 2, 2, 3, 5))


def test_dice_are_picked_by_letter_or_by_face():
    state = with_dice("roll A1 B2 C5 D3 E4 F6").state
    assert parse_pick("a c", state) == ((1, 5), (0, 2))
    assert parse_pick("5 1", state) == ((1, 5), ())
    with pytest.raises(BadInput, match="Die A is not in this throw"):
        parse_pick("a", with_dice("roll A1 B2 C5 D3 E4 F6, keep 1, roll B1 C2 D3 E3 F4").state)


def test_a_piggyback_is_thrown_with_the_takers_own_first_dice():
    script = "farkle, roll 111234, bank 111, take, roll A1 B2 C3, keep 1"
    assert with_dice(script, "weighted x2", "piggyback=true").state.in_play == (1, 2)


@pytest.mark.parametrize(
    ("script", "why"),
    [
        ("roll 123346", "which die shows each face"),
        ("roll A1 B2 C1 D3 E4 F6", r"Die C \(Devil's head die\) never shows 1"),
        ("roll AJ B2 C2 D3 E4 F6", "never shows J"),
        ("roll A1 B2 CJ D3 E4 F6, keep J", "hand of three or more"),
        ("roll A1 B2 CJ D3 E4 F6, keep B1", "Die B does not show a 1"),
        ("roll A1 B1 CJ D3 E4 F6, keep A1 A1", "Die A does not show a 1"),
        ("roll A1 B2 CJ D3 E4 F6, keep 1, roll A1 C2 D3 E4 F6", "B, C, D, E and F"),
        ("farkle, roll 12334J", "Ordinary dice have no jokers"),
        ("farkle, roll 123346, keep A1", "all alike"),
    ],
)
def test_dice_that_cannot_be_are_refused(script, why):
    with pytest.raises(IllegalAction, match=why):
        with_dice(script)


def test_dice_that_differ_only_in_name_need_no_letters():
    assert position(KCD, showing="1 5", loadouts=["ci x3, fer x3"]).showing == (1, 5)
    with pytest.raises(BadInput, match="Say which dice"):
        position(KCD, showing="1 5", loadouts=["ci x3, weighted x3"])
