"""A room on this machine: the tally, a shared keyboard, pauses, and what is saved."""

import asyncio
import json
import sys

import pytest

from ai.players.checks import check_game
from ai.players.registry import make_bot
from farkle import BadInput, IllegalAction, Rules
from farkle.game.actions import Add, Redo, Rename, Roll, Target, Total, Undo
from farkle.game.notation import parse
from farkle.game.table import Seat, Table
from farkle.rooms.commands import Again, LetIn, Name, NewSheet, PassTable, Pause, ThrowDice
from farkle.rooms.local import LocalOptions, LocalRoom
from farkle.rooms.local_file import LocalFile
from farkle.rooms.replay import ReplayRoom
from farkle.rooms.rollers import seeded_roller
from farkle.rooms.room import pause_before
from farkle.rooms.tally import Tally, TallyLine
from farkle.storage import record, store
from farkle.storage.record import new_setup
from farkle.storage.rules_file import load_rules, save_rules
from farkle.storage.saver import Saver
from farkle.words.view import view
from farkle.words.viewer import viewer_of
from tests.net.conftest import rooms  # noqa: F401
from tests.net.in_process import in_a_loop, until

PAIR = [Seat("Ann"), Seat("Bob")]


def room_for(kind, seats):
    setup = new_setup(kind, Rules(), seats)
    return LocalRoom(setup, LocalOptions(pace=0), make_bot, seeded_roller(3))


@in_a_loop
async def test_the_tally_follows_an_undo_and_a_new_name_and_outlasts_a_resume(rooms):  # noqa: F811
    room = await rooms.open(room_for("score", PAIR))
    for entry in Total(1000), Undo(), Total(100), Total(1000):
        await room.submit(entry, room.table.number)
    assert room.status.tally.wins == {"Bob": 1, "Ann": 0}
    room.obey(Again(500, "ann"))
    await room.submit(Rename("Bob", "Rob"), 0)
    await room.close(leaving=True)
    room = LocalRoom.resume(room.status.saved_at, room.table.setup, make_bot, seeded_roller(3), 0)
    await rooms.open(room)
    await room.submit(Total(500), 1)
    assert (room.status.tally.games, room.status.tally.wins) == (2, {"Rob": 1, "Ann": 1})
    assert json.loads(room.status.saved_at.read_text().splitlines()[0])["version"] == 3


@in_a_loop
async def test_each_person_throws_their_own_first_dice_unless_paused(rooms):  # noqa: F811
    room = room_for("local", PAIR)
    room.own_throws = True
    await rooms.open(room)
    await asyncio.sleep(0)
    assert room.status.to_throw and not room.table.moves
    room.obey(Pause(on=False))
    assert not room.status.paused
    room.obey(Pause())
    room.obey(Pause(on=True))
    with pytest.raises(IllegalAction, match="paused"):
        room.obey(ThrowDice())
    room.obey(Pause())
    room.obey(ThrowDice())
    assert room.table.state.showing and not room.status.to_throw


@in_a_loop
async def test_what_auto_played_is_noted_beside_the_save(rooms):  # noqa: F811
    room = await rooms.open(room_for("local", [Seat("Ann"), Seat("Bot", "myopic")]))
    room.auto = True
    await until(lambda: room.table.state.over)
    anns = sum(step.before.seat == 0 and bool(step.before.showing) for step in room.table.moves)
    assert store.bot_moves(room.status.saved_at, room.table) == (anns, 0)


def test_a_save_stops_growing_while_it_can_still_be_opened(monkeypatch):
    monkeypatch.setattr(store, "LARGEST_SAVE", 1000)
    table, warnings = Table(new_setup("score", Rules(target=100_000), PAIR)), []
    saver = Saver.begin(table, None, warnings.append)
    for _ in range(100):
        table.submit(Total(50))
    saver.close()
    assert 0 < store.load(saver.path, pytest.fail).number < 100 and "is full" in warnings[0]


def test_a_save_that_got_no_byte_onto_the_disk_is_not_left_behind(monkeypatch):
    monkeypatch.setattr(store, "LARGEST_SAVE", 10)
    saver = Saver.begin(table := Table(new_setup("score", Rules(), PAIR)), None, print)
    table.submit(Total(50))
    assert store.saves() == []
    monkeypatch.setattr(store, "LARGEST_SAVE", 1000)
    table.submit(Total(100))
    saver.close()
    assert store.load(saver.path, pytest.fail).entries == table.entries


@in_a_loop
async def test_a_name_is_not_changed_to_itself_but_a_save_that_did_so_opens(rooms):  # noqa: F811
    room = await rooms.open(room_for("score", PAIR))
    with pytest.raises(IllegalAction, match="Ann already"):
        room.obey(Name("Ann"))
    with pytest.raises(IllegalAction, match="Bob already"):
        await room.submit(Rename("bob", "Bob"), 0)
    assert not room.table.entries
    assert Table(room.table.setup, [Rename("Ann", "Ann")]).number == 1


def test_a_new_name_does_not_shorten_the_pause_between_turns():
    table = Table(new_setup("score", Rules(), PAIR), [Total(100), Rename("Ann", "Di")])
    assert pause_before(table, 1, a_throw=True) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
@in_a_loop
async def test_a_rematch_follows_a_save_whose_name_is_not_unicode(rooms, tmp_path):  # noqa: F811
    setup, save = new_setup("score", Rules(), PAIR), tmp_path / "\udcff.jsonl"
    room = await rooms.open(LocalRoom(setup, LocalOptions(), make_bot, seeded_roller(3), save))
    await room.submit(Total(1000), 0)
    room.obey(Again())
    await room.submit(Total(50), 0)
    assert store.read_private(room.status.saved_at, LocalFile).tally.wins == {"Ann": 1, "Bob": 0}


@in_a_loop
async def test_a_name_in_another_case_keeps_its_line_of_the_tally(rooms):  # noqa: F811
    room = await rooms.open(room_for("score", PAIR))
    await room.submit(Total(1000), 0)
    room.obey(NewSheet(("ann", "Cy")))
    await room.submit(Add("BOB"), 0)
    await room.submit(Total(1000), 1)
    assert room.status.tally.wins == {"ann": 2, "BOB": 0, "Cy": 0}


@in_a_loop
async def test_undo_is_offered_only_while_it_would_do_something(rooms):  # noqa: F811
    room = await rooms.open(room_for("score", PAIR))

    def offered():
        shown = view(room.status.rules, room.table, viewer_of(room))
        return "undo" in [button.command for button in shown.buttons]

    for entry, undoable in (Total(450), True), (Undo(), False), (Total(1000), True):
        await room.submit(entry, room.table.number)
        assert offered() == undoable
    room.obey(Again())
    assert offered()


@in_a_loop
async def test_a_new_sheet_is_checked_as_the_first_one_is(rooms):  # noqa: F811
    save_rules(
        "endless",
        load_rules("party", ["farkle_penalty=5000", "farkle_streak=1", "dice=2", "opening=0"]),
    )
    setup = new_setup("score", Rules(), PAIR)
    room = LocalRoom(setup, LocalOptions(), make_bot, seeded_roller(1), None, check_game)
    await rooms.open(room)
    with pytest.raises(BadInput, match="never end"):
        room.obey(NewSheet(("Ann", "Bob"), "endless"))
    assert room.table.setup == setup


@in_a_loop
async def test_another_games_private_file_is_not_used_and_vouches_for_no_bot(rooms):  # noqa: F811
    mine = await rooms.open(room_for("local", PAIR))
    await mine.close(leaving=True)
    theirs = new_setup("local", Rules(), [Seat("Ann"), Seat("Bot", "theirs:bot")])
    save, made = mine.status.saved_at, []
    save.write_bytes(record.encode(Table(theirs)))
    room = LocalRoom.resume(save, theirs, made.append, seeded_roller(3), None)
    assert (made, room.options) == (["solved"], LocalOptions())


@in_a_loop
async def test_a_sheet_refuses_a_target_that_a_new_game_would(rooms):  # noqa: F811
    rules = load_rules("classic", ["farkle_penalty=100000", "farkle_streak=1"])
    setup, target = new_setup("score", rules, PAIR), Target(1_000_000)
    room = LocalRoom(setup, LocalOptions(), make_bot, seeded_roller(3), None, check_game)
    await rooms.open(room)
    with pytest.raises(BadInput, match="never"):
        await room.submit(target, 0)
    await room.submit(Target(500), 0)
    assert Table(setup, [target]).state.rules.target == 1_000_000  # a save may hold it


@in_a_loop
async def test_a_total_that_only_a_winning_hand_makes_is_refused_unless_saved(rooms):  # noqa: F811
    rules = load_rules("classic", ["hands.666=win"], target=4000)
    setup, throw = new_setup("score", rules, PAIR), Roll((2, 3, 4, 6, 6, 6))
    room = await rooms.open(LocalRoom(setup, LocalOptions(), make_bot, seeded_roller(3)))
    await room.submit(throw, 0)
    with pytest.raises(IllegalAction, match='win the game: type "bank 6 6 6"'):
        await room.submit(Total(700), 1)
    assert Table(setup, [throw, Total(700)]).state.players[0].score == 700


@pytest.mark.parametrize("correction", ["edit 1 200", "insert 2 100", "delete 1"])
@in_a_loop
async def test_a_correction_may_not_make_a_later_total_hide_a_win(rooms, correction):  # noqa: F811
    rules = load_rules("classic", ["hands.666=win", "exact_finish=true"], target=1000)
    setup = new_setup("score", rules, PAIR)
    room = await rooms.open(LocalRoom(setup, LocalOptions(), make_bot, seeded_roller(3)))
    lines = [Total(300), Total(100), Roll((2, 3, 4, 6, 6, 6)), Total(700)]
    for entry in lines:
        await room.submit(entry, room.table.number)
    with pytest.raises(IllegalAction, match=r"Nothing changed.*6 6 6 would win the game"):
        await room.submit(parse(correction), 4)
    assert room.table.entries == lines and room.table.state.winners == (0,)
    assert not Table(setup, [*lines, parse(correction)]).state.over  # a save may hold it


def test_a_saved_total_that_hides_a_win_does_not_stop_other_corrections():
    rules = load_rules("classic", ["hands.666=win"], target=4000)
    lines = [Total(300), Roll((2, 3, 4, 6, 6, 6)), Total(700)]
    table = Table(new_setup("score", rules, PAIR), lines)
    table.submit(parse("edit 1 200"), typed=True)
    table.submit(parse("edit 2 800"), typed=True)  # which replaces the dice as well
    assert [player.score for player in table.state.players] == [200, 800]
    table.submit(Undo(), typed=True)
    assert [player.score for player in table.state.players] == [200, 700]


def test_a_replay_shows_the_target_that_a_sheet_changed_to():
    table = Table(new_setup("score", Rules(), PAIR))
    table.submit(Target(5000))
    replay = ReplayRoom(table, 0)
    asyncio.run(replay.run())
    assert replay.status.rules.target == 5000


@pytest.mark.parametrize(
    ("kind", "typed", "why"),
    [(Again, "5000 6000", "one target"), (NewSheet, "1,000", "a turn's total")],
)
def test_a_number_too_many_is_refused(kind, typed, why):
    with pytest.raises(BadInput, match=why):
        kind.parse(typed, room_for("score", PAIR).status)


@in_a_loop
async def test_a_target_is_no_longer_chosen_once_its_rematch_is_undone(rooms):  # noqa: F811
    room = await rooms.open(room_for("score", PAIR))
    await room.submit(Total(1000), 0)
    room.obey(Again(5000))
    for entry, chosen in (Undo(), False), (Redo(), True):
        await room.submit(entry, room.table.number)
        assert room.status.target_chosen == chosen


def test_the_tally_knows_a_name_in_any_case():
    tally = Tally(2, (TallyLine("Ann", wins=2), TallyLine("Bob")))
    assert tally.renamed({"Bob": "ann"}).wins == {"ann": 0}
    assert tally.renamed({"ann": "Cy"}).wins == {"Cy": 2, "Bob": 0}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("threshold 300", Again(None, "threshold 300")),
        ("5000 with Threshold 300 first", Again(5000, "Threshold 300")),
        ("Threshold 3000", Again(3000, "Threshold")),
        ("Safety First", Again(None, "Safety First")),
    ],
)
@in_a_loop
async def test_again_takes_a_players_name_whole(rooms, typed, meant):  # noqa: F811
    room = await rooms.open(room_for("score", [Seat("Safety First"), Seat("Threshold 300")]))
    await room.submit(Total(1000), 0)
    assert Again.parse(typed, room.status) == meant


@pytest.mark.parametrize(
    ("kind", "typed", "name"),
    [
        *((LetIn, typed, "In-ho") for typed in ("In-ho in", "in In-ho", "In-ho", "In-ho back in")),
        *((LetIn, typed, "Jae-in") for typed in ("Jae-in in", "in Jae-in", "Jae-in")),
        (LetIn, "In Ho in", "In Ho"),
        (LetIn, "back in", ""),
        (PassTable, "over to Toby", "Toby"),
        (PassTable, "over", ""),
    ],
)
def test_the_words_around_a_name_take_none_of_it(kind, typed, name):
    assert kind.parse(typed, room_for("score", PAIR).status).name == name


def test_an_unchanged_name_takes_no_line_from_one_in_another_case():
    tally = Tally(4, (TallyLine("ann", 3), TallyLine("Ann", 1)))
    assert tally.renamed({"Ann": "Ann"}) == tally
