"""A score sheet's phones are read by the keyboard's parser, and may do all that it does."""

import json
import re

from farkle.storage import store
from farkle.storage.rules_file import load_rules
from tests.kit import scores
from tests.net.web.asking import ask, at, piggyback_sheet, play, screen
from tests.net.web.rig import blank_sheet, sheet


@at(lambda: sheet("Ann", "Bob"))
async def test_a_phone_may_word_an_entry_as_the_keyboard_does(room, client):
    phone = await client().join()
    for line in ("Ann 450", "bust", "300 for Ann", "oops", "bank 500 points"):
        assert await play(phone, line) == ""
    assert scores(room.table) == [950, 0]
    assert "It is Bob's turn, not Ann's" in await play(phone, "Ann 100")
    assert "not a move" in await play(phone, "hello")


@at(lambda: sheet("Ann", "Bob"))
async def test_a_phone_may_throw_and_correct(room, client):
    phone = await client().join()
    lines = "450; 1 2 3 3 4 6; bank; edit 1 500; undo; redo; skip; add Di; rename Bob Rob; end"
    for line in lines.split("; "):
        assert await play(phone, line) == "", line
    assert scores(room.table) == [500, 100, 0]
    assert room.table.state.names_in_order == ("Ann", "Rob", "Di")


AWKWARD = ("Ann", "Ann Marie", "Di 450", "Jo after Ann", '"Q"', "Chris'", "to Bob", "500", "a\\")


@at(lambda: sheet("First"))
async def test_any_name_can_be_added_moved_renamed_and_removed(room, client):
    phone = await client().join()
    for name in AWKWARD:
        assert await play(phone, f"add {json.dumps(name)}") == ""
        assert await play(phone, f'move {json.dumps(name)} before "First"') == ""
    assert room.table.state.names_in_order == (*AWKWARD, "First")
    for name in map(json.dumps, AWKWARD):
        for line in (f'rename {name} "Marie"', f'rename "Marie" {name}', f"adjust {name} to 50"):
            assert await play(phone, line) == "", line
    assert room.table.state.names_in_order == (*AWKWARD, "First")
    assert scores(room.table) == [0, *[50] * len(AWKWARD)]
    for name in AWKWARD:
        assert await play(phone, f"remove {json.dumps(name)}") == ""
    assert room.table.state.names_in_order == ("First",)
    assert "too long" in await play(phone, "add " + "x" * 70)


@at(lambda: piggyback_sheet("Ann", "Bob"))
async def test_after_taking_a_total_a_throw_may_be_of_fewer_dice(room, client):
    phone = await client().join()
    assert phone.scene["sheet"]["throw"]["fewest"] == 6
    for line in ("450", "take"):
        assert await play(phone, line) == ""
    assert phone.scene["sheet"]["throw"]["fewest"] == 1
    assert await play(phone, "roll 1 3") == ""
    assert phone.scene["sheet"]["throw"] is None


@at(lambda: sheet("Ann", "Bob"))
async def test_of_two_phones_that_take_out_one_turn_only_the_first_does(room, client):
    first, second = await client().join(), await client().join()
    for line in ("100", "200"):
        assert await play(first, line) == ""
    seen = screen(first)
    assert await play(first, "delete 1") == ""
    assert "entered something first, so yours" in await ask(second, "move", move="delete 1", **seen)
    assert scores(room.table) == [200, 0]


@at(lambda: blank_sheet("Mum", "Dad"))
async def test_a_blank_sheet_is_set_up_once_and_saved_only_then(room, client):
    first, second = await client().join(), await client().join()
    assert first.scene["sheet"]["set_up"]["known"] == ["Mum", "Dad"]
    blank = screen(first)
    assert "who is playing" in await play(first, "450")
    assert "who is playing" in await ask(first, "again", **blank)
    for wrong, why in (
        ({"names": []}, "at least one player"),
        ({"names": ["Ann", "ann"]}, "both be called"),
        ({"names": ["Ann"], "target": "lots"}, "not a whole number"),
        ({"names": ["Ann"], "rules": "../rules.toml"}, "no rules called"),
    ):
        assert why in await ask(first, "newsheet", **blank, **wrong)
    assert (room.table, store.saves()) == (None, [])
    chosen = {"names": ["Dad", "Jo"], "rules": "box", "target": "5,000"}
    assert await ask(first, "newsheet", **blank, **chosen) == ""
    assert "changed before your tap" in await ask(second, "newsheet", **blank, names=["Mum"])
    assert room.table.state.rules == load_rules("box", target=5000)
    assert store.saves() == [room.status.saved_at]


@at(lambda: sheet("Ann", "Bob"))
async def test_a_new_sheet_replaces_an_empty_one_or_follows_a_finished_one(room, client):
    phone = await client().join()
    assert phone.scene["sheet"]["set_up"]
    assert await ask(phone, "newsheet", names=["Cy", "Ann"], **screen(phone)) == ""
    assert store.saves() == [room.status.saved_at]
    assert await play(phone, "100") == ""
    assert "Finish this game" in await ask(phone, "newsheet", names=["Di"], **screen(phone))
    assert phone.scene["sheet"]["set_up"] is None
    assert await play(phone, "2000") == ""
    assert phone.scene["sheet"]["set_up"]
    assert await ask(phone, "newsheet", names=["Di", "Ann"], rules="greed", **screen(phone)) == ""
    assert (room.table.state.rules.dice, room.status.tally.wins["Ann"]) == (5, 1)
    assert await play(phone, "undo") == ""
    assert scores(room.table) == [100, 2000]


@at(lambda: sheet("Ann", "Bob"))
async def test_only_the_phone_that_was_asked_can_confirm_an_unlikely_total(room, client):
    first, second = await client().join(), await client().join()
    assert "Enter it again" in await play(first, "45000")
    assert "Enter it again" in await play(second, "45000")
    assert await play(second, "45000") == ""
    assert scores(room.table) == [45000, 0]


@at(lambda: sheet("Ann", "Bob"))
async def test_a_phone_may_start_a_rematch_and_undo_it_but_gives_no_other_command(room, client):
    phone = await client().join()
    assert "Finish this game first" in await ask(phone, "again", **screen(phone))
    assert "on a score sheet" in await ask(phone, "name", name="Eve")
    assert await play(phone, "2000") == ""
    assert await ask(phone, "again", **screen(phone)) == ""
    assert [player["name"] for player in phone.view["players"]] == ["Bob", "Ann"]
    assert await play(phone, "undo") == ""
    assert (phone.view["phase"], scores(room.table)) == ("over", [2000, 0])


@at(lambda: sheet("Ann", "Bob"))
async def test_a_refusal_never_tells_a_phone_to_make_the_keyboards_entries(room, client):
    phone = await client().join()
    for line, why in (("-50", "tap Farkle"), ("155234", "155,234"), ("Bob 100", "Ann's turn")):
        refusal = await play(phone, line)
        assert why in refusal
        assert not any(word in refusal for word in ("adjust", "roll", "skip", "edit"))
    assert room.table.number == 0
    assert await play(phone, "remove Bob") == ""
    refusals = [await play(phone, line) for line in ("remove Ann", "move Bob before Ann")]
    refusals.append(await ask(phone, "again", **screen(phone)))
    assert all(each and not re.search(r"(?i)\btype\b|: ", each) for each in refusals)
