"""The menu, a co-host and a score sheet offer the same sets of rules, which give the same games."""

import pytest

from farkle.rooms.blank_sheet import BlankSheet
from farkle.rooms.commands import ChooseRules, NewSheet
from farkle.rooms.local import LocalOptions
from farkle.rooms.status import Lobby, RoomStatus
from farkle.storage.config import set_value
from farkle.storage.rules_file import load_rules, save_rules
from net.web.sheet_scene import sheet_scene
from tests.net.web.asking import ask, at, screen
from tests.net.web.rig import blank_sheet, table
from tui import questions
from tui.menu import Choices


@pytest.mark.parametrize(("setting", "target"), [("", 4000), ("2500", 2500), ("1000", 1000)])
def test_classic_after_party_is_the_same_game_everywhere(setting, target):
    if setting:
        set_value("target", setting)
    party, classic = load_rules("party"), load_rules("classic", target=target)
    status = RoomStatus(rules=party, lobby=Lobby(rules=party))
    assert ChooseRules.named("classic", party) == ChooseRules.of(classic)
    assert ChooseRules.parse("classic", status) == ChooseRules.of(classic)
    assert NewSheet(("Ann",), "classic").rules_after(party) == classic
    assert Choices("classic").game() == Choices().game() == classic


def test_a_list_keeps_a_target_of_1000_that_the_table_chose():
    short = ChooseRules.named("classic", load_rules("party", target=1000))
    assert short == ChooseRules.of(load_rules("classic"))


def test_typing_one_preset_and_then_another_chooses_no_target():
    for now, name in ("party", "kcd1"), ("kcd1", "box"), ("classic", "box"):
        assert ChooseRules.named(name, load_rules(now)) == ChooseRules.of(load_rules(name))


@at(lambda: table(watch=True))
async def test_a_cohosts_list_marks_the_set_in_use_and_keeps_the_target(room, client):
    mine = load_rules("box", ["opening=350"], target=3000)
    save_rules("mine", mine)
    ann = await client("Ann").join()
    for name, rules in ("mine", mine), ("party", load_rules("party", target=3000)):
        [command] = [it["command"] for it in ann.scene["next_game"]["rules"] if it["name"] == name]
        assert await ask(ann, command.pop("type"), **command) == ""
        assert (room.status.lobby.rules, ann.scene["next_game"]["chosen"]) == (rules, name)


@at(blank_sheet)
async def test_a_sheet_lists_the_saved_set_in_use_once(room, client):
    save_rules("mine", load_rules("box", ["opening=350"]))
    phone = await client().join()
    assert await ask(phone, "newsheet", **screen(phone), names=["Ann"], rules="mine") == ""
    names = [each["name"] for each in phone.scene["sheet"]["set_up"]["sets"]]
    assert names[:2] == ["mine", "classic"] and names.count("mine") == 1


def test_the_menu_leaves_out_a_set_that_cannot_be_read(monkeypatch):
    save_rules("mine", load_rules("box")).with_stem("broken").write_text("dice = 99")
    listed = []
    monkeypatch.setattr(questions, "choose", lambda out, asked, rows, at: listed.extend(rows) or 0)
    questions.ask_rules(None)
    assert [name for name, _ in listed[:3]] == ["usual", "mine", "classic"]


def test_a_blank_sheet_lists_its_own_rules_and_the_sets_as_they_are_now():
    def offered(name):
        room = BlankSheet(load_rules(name), (), None, LocalOptions(), None)
        return [each.name for each in sheet_scene(room, room.status).set_up.sets]

    assert [offered(name)[0] for name in ("kcd1", "kcd2")] == ["kcd1", "kcd2"]
    save_rules("mine", load_rules("box", ["opening=350"]))
    assert "mine" in offered("kcd2")
