"""What a family types at `farkle score`."""

import asyncio

import pytest

from ai.chances.contest import grid_of
from ai.chances.fetch import Solutions, is_solved
from tui.prompt.commands import obey

THREE = "Ann Bob Cy"


@pytest.mark.parametrize(
    ("lines", "scores"),
    [
        ("300+150", {"Ann": 450, "Bob": 0}),
        ("300 + 150;bob 1k", {"Ann": 450, "Bob": 1000}),
        ("Ann: 600;Bob got 50", {"Ann": 600, "Bob": 50}),
        ("Ann got 300 points;50pts", {"Ann": 300, "Bob": 50}),
        ("500;300;back;200;undo last", {"Ann": 500, "Bob": 0}),
        ("500;300;change turn 1 to 450;fix 2 50", {"Ann": 450, "Bob": 50}),
        ("500;end;new game;50", {"Ann": 0, "Bob": 50}),
        ("Ann bust;200", {"Ann": 0, "Bob": 200}),
        *((f"{word};200", {"Ann": 0, "Bob": 200}) for word in ("zilch", "Bust", "-", "skip")),
        ("500;300;add Di 450", {"Ann": 500, "Bob": 300, "Di": 450}),
        ("add Player 2", {"Ann": 0, "Bob": 0, "Player 2": 0}),
        ("add Mary Jo on 1,000 after ann;50;100", {"Ann": 50, "Bob": 0, "Mary Jo": 1100}),
        ("500;300;adjust Ann -100", {"Ann": 400, "Bob": 300}),
        ("450.;550 Bob;1k for ann", {"Ann": 1450, "Bob": 550}),
        ("rename Bob Grandma Jo;0;Grandma 700;0;jo: 50", {"Ann": 0, "Grandma Jo": 750}),
        ("add Ed before Bob;50;100", {"Ann": 50, "Bob": 0, "Ed": 100}),
        ("add Mary Jo;remove jo;50;100;150", {"Ann": 200, "Bob": 100, "Mary Jo": 0}),
        ("500;adjust Ann to 2,000", {"Ann": 2000, "Bob": 0}),
        ("adjust bob by + 50", {"Ann": 0, "Bob": 50}),
        ("rename bob to Big Bob;rename Big Bob Rob", {"Ann": 0, "Rob": 0}),
        ("500;300;edit 1 zilch", {"Ann": 0, "Bob": 300}),
        ("1 1 2 3 4 6;1 1;roll 5 2 3 3;stop", {"Ann": 250, "Bob": 0}),
        ("roll 112346;1 1 and stop", {"Ann": 200, "Bob": 0}),
    ],
)
def test_entries_are_taken_as_people_say_them(house, lines, scores):
    keeper = house.score()
    keeper(lines)
    assert keeper.scores == scores


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("Bob 600", "It is Ann's turn, not Bob's"),
        ("600 for Bob", "It is Ann's turn, not Bob's"),
        ("Bob -100", 'type "adjust Bob -100"'),
        ("five hundred", "Type a number, like 450"),
        ("delete", 'like "delete 3"'),
        ("add", 'like "add Di"'),
        ("remove", 'like "remove Dad"'),
        ("pause", "nothing to pause"),
        ("again", 'or "end" it here'),
        ("skip Bob", "It is Ann's turn, not Bob's"),
        ("Cat 600", "The next to play is Ann"),
        ("adjust Cat 50", "The names are Ann and Bob"),
        ("adjust Ann", "by how much"),
        ("rename", "Add the name"),
        ("rename Ann bob", "both be called"),
        ("remove Dad", "Nobody here is called 'Dad'"),
        ("155234", 'For dice, type "roll 155234"'),
        ("stop", 'Type the turn\'s total, "farkle", or "skip"'),
        ("edit Ann 500", "number (#) from the sheet"),
        ("delete 1", "no turn 1"),
        ("target soon", "not a whole number"),
        ("auto", "can't throw real dice"),
    ],
)
def test_a_slip_is_explained_and_changes_nothing(house, line, answer):
    keeper = house.score()
    assert answer in keeper(line)
    assert keeper.moves == []


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("add Di 450", "Di joins the game with 450."),
        ("rename Bob Rob", "Bob is now called Rob."),
        ("remove Cy", "Cy leaves the game with 300."),
        ("skip", "Ann's turn is skipped."),
        ("adjust Ann -100", "Ann's score is changed by -100, to 400."),
        ("insert 2 0", "Ann 800, Bob 0, Cy 200"),
        ("delete 1", "Ann 200, Bob 300, Cy 0"),
        ("target 3000", "The target is now 3,000."),
        ("end", "Ann wins with 500!"),
    ],
)
def test_every_change_is_told_and_can_be_undone(house, line, told):
    keeper = house.score(names=THREE)
    keeper("500;200;300")
    before = keeper.room.table.state
    assert told in keeper(line)
    assert "Undone" in keeper("undo")
    assert keeper.room.table.state == before


def test_scores_ranks_the_players_and_shows_every_line_of_the_sheet(house):
    keeper = house.score(names=THREE)
    said = keeper("100;300;200;100;900;scores")
    assert "Places: 1st Bob 1,200, equal 2nd Ann 200, equal 2nd Cy 200." in said
    said = keeper("skip;adjust Bob -50;remove Ann;scores")
    assert "Cy skip (turn 6)" in said
    assert "Adjust: Bob -50." in said
    assert "1st Bob 1,150, 2nd Cy 200, Ann 200 (left)." in said


def test_a_turn_that_fell_short_is_told_what_to_type(house):
    assert "For a turn that fell short, type 0" in house.score("box")("350")


@pytest.mark.parametrize("line", ["45000", "edit 1 45000"])
def test_an_unlikely_total_is_queried_at_a_terminal_until_it_is_repeated(house, line):
    keeper = house.score("classic", "target=100000", at_terminal=True)
    keeper("4000")
    assert "Fewer than one turn in 100,000" in keeper(line)
    assert keeper.moves == ["total 4000"]
    keeper(line)
    assert 45_000 in keeper.scores.values()


def test_totals_typed_ahead_go_to_their_players_in_order(house):
    keeper = house.score("classic", "target=100000", at_terminal=True)

    async def in_a_rush():
        await asyncio.gather(*(obey(keeper.session, line) for line in ("8500", "300", "f")))

    house.run(in_a_rush())
    assert keeper.moves == ["total 8500", "total 300", "farkle"]


def test_a_script_is_never_queried(house):
    assert "Ann wins with 45,000" in house.score()("45000")


def test_a_piggyback_is_taken_or_passed_over_by_the_next_total(house):
    keeper = house.score("classic", "piggyback=true")
    assert "Bob may take the 500" in keeper("500")
    keeper("take;650;200")
    assert keeper.scores == {"Ann": 700, "Bob": 650}


def test_the_companion_reads_lettered_throws_and_tells_the_move(house):
    keeper = house.score("kcd2", "target=500", names="Ann", dice=["devil's head"], tutor=True)
    said = keeper("J 2 2 3 4 6")
    assert "Ann throws AJ B2 C2 D3 E4 F6." in said
    best = said.split("1. ")[1].split(":")[0]
    assert "Tutor" not in keeper(best)
    assert keeper.moves[-1] == best
    keeper.session.coach.tutor = False
    assert "Ann throws AJ C2 D3 E4 F4." in keeper("undo;undo;2 1 3 4 6 6;keep b;j - 2 3 4 4")


def test_with_a_loadout_a_hint_is_ready_before_it_is_asked_for(house, monkeypatch):
    def sit():
        keeper = house.score("kcd2", "target=300", "dice=3", dice=["odd"], at_terminal=True)
        keeper.until(lambda: keeper.session.coach.prepared_for is keeper.room.table.state)
        return keeper

    state = sit().room.table.state
    assert not is_solved(state)  # nobody asked
    Solutions().get(grid_of(state))
    keeper = sit()
    monkeypatch.delattr("ai.chances.plans.work_back")
    monkeypatch.delattr("ai.turn.stakes.StakeValues")
    assert "wins" in keeper("roll 1 2 5;hint")


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        ("undo", "Undone: Bob's 300."),
        ("undo;redo", "Redone: Bob's 300."),
        ("delete 2;undo", "Undone: the edit."),
        ("delete 2;undo;redo", "Redone: the edit."),
    ],
)
def test_undo_and_redo_name_what_they_did(house, lines, told):
    assert told in house.score()(f"450;300;{lines}")
