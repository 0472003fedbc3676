import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from farkle import FarkleError, IllegalAction
from farkle.game.actions import Add, Adjust, FinalRound, Rename
from farkle.game.history import turns
from farkle.game.notation import parse, spell
from farkle.game.state import places
from farkle.storage import record
from tests.kit import played, scores

LONG = "classic", "target=10000"
THREE = ("Ann", "Bob", "Cy")


def order_of(table):
    return "".join(table.state.players[turn.seat].name[0] for turn in turns(table.moves))


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("total 300+150", [450, 0, 0]),
        ("total 500, total 300, adjust Ann -100", [400, 300, 0]),
        ("total 500, total 200, total 300, insert 2 0", [800, 0, 200]),
        ("total 500, total 200, total 300, delete 2", [500, 300, 0]),
        ("total 500, insert 2 100", [500, 100, 0]),
        ("total 500, seat Di 450", [500, 0, 0, 450]),
        ("total 500, adjust Bob +50, total 200, edit 2 100", [500, 150, 0]),
        ("total 500, adjust Bob +50, total 200, delete 2", [500, 50, 0]),
        ("skip, total 200", [0, 200, 0]),
    ],
)
def test_each_line_changes_the_scores_is_saved_and_can_be_undone(script, expected):
    table = played(script, *LONG, names=THREE)
    assert scores(table) == expected
    assert record.decode(record.encode(table).decode())[0].moves == table.moves
    before = played(script.rpartition(", ")[0], *LONG, names=THREE).state
    table.submit(parse("undo"))
    assert table.state == before
    table.submit(parse("redo"))
    assert scores(table) == expected


def test_a_latecomer_plays_in_the_place_asked_for_and_keeps_the_last_seat():
    table = played("farkle, seat Di after Ann" + ", farkle" * 6, *LONG, names=THREE)
    assert order_of(table) == "ABCADBC"
    assert [seat.name for seat in table.seats] == [*THREE, "Di"]


def test_a_removed_player_is_passed_over_neither_wins_nor_loses_and_may_come_back():
    table = played("total 900, remove Ann, farkle, total 50, farkle, end", *LONG, names=THREE)
    assert (order_of(table), table.state.winners) == ("ABCB", (2,))
    assert places(table.state) == [None, 2, 1]
    table = played("total 900, remove Bob, farkle, add bob, farkle, farkle", *LONG, names=THREE)
    assert order_of(table) == "ACAB"


def test_a_skipped_turn_is_no_farkle():
    table = played("farkle, farkle, skip", "zilch", names=["Ann"])
    assert scores(table) == [0]
    assert [turn.farkled for turn in turns(table.moves)] == [True, True, False]


def test_the_last_round_is_called_and_called_off_as_scores_and_the_target_change():
    table = played("total 500, target 500", "party", names=THREE)
    assert table.moves[-1].events[-1] == FinalRound(0, 500)
    for line in "target 600", "adjust Ann -50", "remove Ann":
        assert played(f"total 500, target 500, {line}", "party", names=THREE).state.closer is None
    assert played("total 500, target 500, farkle, farkle", "party", names=THREE).state.over


@pytest.mark.parametrize(
    ("script", "next_up"), [("total 450, farkle, total 1050", 1), ("total 450, end", 1)]
)
def test_a_higher_target_takes_a_finished_game_up_again(script, next_up):
    state = played(f"{script}, target 10000").state
    assert (state.over, state.seat, state.rules.target) == (False, next_up, 10_000)


def test_equals_share_a_place():
    table = played("total 100, total 300, total 200, total 100, total 900", *LONG, names=THREE)
    assert places(table.state) == [2, 1, 2]


@pytest.mark.parametrize(
    ("script", "why"),
    [
        ("rename Bbo Bob", "Nobody here is called 'Bbo'"),
        ("rename Ann BOB", "can't both be called"),
        ("remove Ann, remove Bob", "last one playing"),
        ("remove Ann, remove Ann", "already left"),
        ("roll 123346, remove Ann", "middle of a turn"),
        ("seat Di 1000", "below the target"),
        ("adjust Ann 0", "changes nothing"),
        ("total 1000, target 500", "a target above 1,000"),
        ("total 1000, adjust Ann -100", "over"),
        ("total 500, delete 2", "no turn 2"),
        ("total 500, total 600, total 50, insert 1 400", "over before turn 4"),
        ("target 0", "must be from 1"),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(script, why):
    with pytest.raises(IllegalAction, match=why):
        played(script)


@pytest.mark.parametrize("name", ["Di 450", 'Di "D" after Ann', "\\", '"', "Zoë 王"])
def test_any_name_survives_the_notation(name):
    for entry in Add(name), Add(name, -50, name), Rename(name, name), Adjust(name, 50):
        assert parse(spell(entry)) == entry


LINES = st.sampled_from(
    [
        *("total 300", "total 550", "farkle", "skip", "roll 112346", "keep 1", "bank 11", "take"),
        *("undo", "undo", "redo", "edit 2 100", "edit 1 0", "insert 2 350", "delete 1", "delete 3"),
        *("add Di", "seat Ed 100 after Ann", "remove Bob", "remove Ann", "add Bob", "end"),
        *("rename Cy Cyrus", "adjust Bob +400", "adjust Ann -200", "target 900", "target 3000"),
    ]
)


@settings(max_examples=150)
@given(
    st.lists(LINES, max_size=30),
    st.sampled_from(["ending=last-turn", "ending=finish-round", "exact_finish=true", "rounds=2"]),
)
def test_whatever_is_typed_the_game_reopens_as_it_stood_and_undoes_to_its_start(lines, change):
    table = played("", "classic", "piggyback=true", "tie=play-off", change, names=THREE)
    for line in lines:
        before = table.state, table.number
        try:
            table.submit(parse(line))
        except FarkleError:
            assert (table.state, table.number) == before
        assert table.state.over or not table.state.player.removed
    reopened, _ = record.decode(record.encode(table).decode())
    assert (reopened.moves, reopened.state) == (table.moves, table.state)
    with pytest.raises(IllegalAction, match="nothing to undo"):
        for _ in range(len(lines) + 1):
            reopened.submit(parse("undo"))
    assert (reopened.moves, reopened.state) == ([], reopened.start)


def test_a_save_of_many_edits_is_replayed_once_and_not_at_each(monkeypatch):
    import farkle.game.table

    header = record.encode(played("", "classic", "target=1000000")).decode()
    lines = ["total 50"] * 1000 + ["edit 1 100", "total 50"] * 1000
    applied = []
    real = farkle.game.table.apply
    monkeypatch.setattr(farkle.game.table, "apply", lambda *at: applied.append(1) or real(*at))
    table, _ = record.decode(header + "".join(f'{{"move":"{line}"}}\n' for line in lines))
    assert scores(table) == [50_050, 50_000]
    assert len(applied) <= len(lines)


@pytest.mark.parametrize(
    ("correction", "expected"),
    [("edit 1 0", [0, 350]), ("insert 2 0", [800, 50]), ("delete 1", [300, 50])],
)
def test_a_bank_that_was_turned_down_can_still_be_corrected(correction, expected):
    script = "total 500, adjust Bob +50, fresh, total 300"
    table = played(f"{script}, {correction}", *LONG, "piggyback=true")
    assert scores(table) == expected
    assert record.decode(record.encode(table).decode())[0].moves == table.moves
    table.submit(parse("undo"))
    assert table.moves == played(script, *LONG, "piggyback=true").moves


@pytest.mark.parametrize(("leaver", "winner"), [("Ann", 1), ("Bob", 0)])
def test_a_play_off_is_won_when_the_other_tied_player_leaves(leaver, winner):
    script = f"total 500, total 500, farkle, remove {leaver}"
    table = played(script, "classic", "rounds=1", "tie=play-off", names=THREE)
    assert table.state.winners == (winner,)


@pytest.mark.parametrize(("score", "opened"), [(-100, False), (0, False), (100, True)])
def test_a_latecomer_has_opened_only_with_a_score_above_nothing(score, opened):
    table = played("total 500", "box")
    table.submit(Add("Di", score))
    assert table.state.players[-1].opened == opened
