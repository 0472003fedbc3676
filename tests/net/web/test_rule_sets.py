"""The menu, a co-host and a score sheet offer the same sets of rules, which give the same games."""

import asyncio

import pytest
from click.testing import CliRunner

import cli
from farkle.game.actions import Total
from farkle.game.table import Table
from farkle.rooms.blank_sheet import BlankSheet
from farkle.rooms.carried_over import carried_over
from farkle.rooms.commands import ChooseRules, NewSheet, SetRules, SetTarget
from farkle.rooms.local import LocalOptions, LocalRoom
from farkle.rooms.next_rules import NextRules, seems_chosen
from farkle.rooms.rollers import fair_roller
from farkle.rooms.seats import seats_for, with_loadouts
from farkle.rooms.status import Lobby, RoomStatus
from farkle.rulebook.presets import PRESETS
from farkle.storage.catalogue import parse_loadout
from farkle.storage.config import set_value
from farkle.storage.folders import config_file
from farkle.storage.record import new_setup
from farkle.storage.rules_file import load_rules, save_rules
from net.rooms.shared import HostRoom
from net.web.controls import ControlPanel
from net.web.sheet_scene import sheet_scene
from net.wire.options import HostOptions
from tests.in_process import run
from tests.net.web.asking import ask, at, screen
from tests.net.web.rig import blank_sheet, table
from tui import questions
from tui.menu import Choices
from tui.starting import Start


@pytest.mark.parametrize(("setting", "target"), [("", 4000), ("2500", 2500), ("1000", 1000)])
def test_classic_after_party_is_the_same_game_everywhere(setting, target):
    if setting:
        set_value("target", setting)
    party, classic = load_rules("party"), load_rules("classic", target=target)
    status = RoomStatus(rules=party, lobby=Lobby(rules=party))
    assert ChooseRules.named("classic").rules == ChooseRules.of(classic).rules
    assert ChooseRules.parse("classic", status) == ChooseRules.named("classic")
    assert NextRules(party, False).after_set("classic").rules == classic
    assert Choices("classic").game() == Choices().game() == classic


def targets_after(room, *lines):
    kinds = {"rules": ChooseRules, "target": SetTarget, "set": SetRules}

    async def typing():
        await room.open()
        try:
            for word, _, typed in (line.partition(" ") for line in lines):
                room.obey(kinds[word].parse(typed, room.status))
                targets.append(room.status.lobby.rules.target)
        finally:
            await room.close(leaving=True)

    targets = []
    asyncio.run(typing())
    return targets


def party_table():
    options = HostOptions(address="127.0.0.1", port=0)
    return HostRoom.create(load_rules("party"), "Ann", (), options, None, fair_roller, None)


def test_typing_one_preset_and_then_another_chooses_no_target():
    assert targets_after(party_table(), "rules classic", "rules box") == [4000, 10_000]
    lines = "set opening=350", "rules kcd1", "rules box"
    assert targets_after(party_table(), *lines) == [10_000, 4000, 10_000]


@pytest.mark.parametrize(
    ("choice", "target"),
    [
        ("rules classic 1000", 1000), ("target 1000", 1000), ("target 10000", 10_000),
        ("set target=4000", 4000), ("rules short", 1000), ("rules {file}", 1000),
    ],
)  # fmt: skip
def test_a_table_keeps_a_target_that_it_chose(choice, target):
    choice = choice.format(file=save_rules("short", load_rules(target=1000)))
    assert targets_after(party_table(), choice, "rules classic", "rules box") == [target] * 3


@pytest.mark.parametrize(
    ("flags", "target"),
    [("4000", 4000), ("1000", 1000), ("", 10_000), ("--rules kcd1 --set opening=300", 10_000)],
)
def test_a_table_keeps_a_target_from_the_command_line(monkeypatch, flags, target):
    rooms = []
    monkeypatch.setattr(Start, "_sit", lambda start, room: rooms.append(room))
    words = ["play", *flags.split(), "--create", "--address", "127.0.0.1", "--port", "0"]
    assert CliRunner().invoke(cli.farkle, [*words, "--player", "Ann"]).exit_code == 0
    assert targets_after(rooms[0], "rules box") == [target]


@pytest.mark.parametrize(
    ("flags", "first", "later"), [("", 3000, 3000), ("--rules classic", 1000, 10_000)]
)
def test_the_settings_target_goes_only_with_the_settings_rules(monkeypatch, flags, first, later):
    set_value("target", "3000")
    rooms = []
    monkeypatch.setattr(Start, "_sit", lambda start, room: rooms.append(room))
    words = ["play", *flags.split(), "--create", "--address", "127.0.0.1", "--port", "0"]
    assert CliRunner().invoke(cli.farkle, [*words, "--player", "Ann"]).exit_code == 0
    assert targets_after(rooms[0], "set opening=300", "rules box") == [first, later]


@at(blank_sheet)
async def test_a_sheet_offers_and_keeps_only_a_target_that_was_chosen(room, client):
    phone = await client().join()
    for rules, typed, box in (
        ("party", "", "10,000"),
        ("classic", "", "10,000"),
        ("", "4k", "4,000"),
    ):
        wanted = {"names": ["Ann"], "rules": rules, "target": typed}
        assert await ask(phone, "newsheet", **screen(phone), **wanted) == ""
        offered = {each["name"]: each["target"] for each in phone.scene["sheet"]["set_up"]["sets"]}
        assert offered["box"] == box
    room.obey(NewSheet(("Ann",), "box"))
    assert room.status.rules == load_rules("box", target=4000)


@pytest.mark.parametrize(("chosen", "target"), [(True, 4000), (False, 10_000), (None, 10_000)])
def test_a_resumed_sheet_knows_whether_its_target_was_chosen(tmp_path, chosen, target):
    setup = new_setup("score", load_rules(target=4000), seats_for(["Ann"], ()))

    async def sittings(save):
        first = LocalRoom(setup, LocalOptions(target_chosen=chosen), None, fair_roller, save)
        await first.open()
        await first.submit(Total(4000), 0)
        await first.close(leaving=True)
        second = LocalRoom.resume(save, setup, None, fair_roller, None)
        await second.open()
        second.obey(NewSheet(("Bob",), "box"))
        await second.close(leaving=True)
        return second.status.rules.target

    assert asyncio.run(sittings(tmp_path / "sheet.jsonl")) == target


@at(lambda: table(watch=True))
async def test_a_cohosts_list_marks_the_set_in_use_and_keeps_the_target(room, client):
    mine = load_rules("box", ["opening=350"], target=3000)
    save_rules("mine", mine)
    ann = await client("Ann").join()
    for name, rules in ("mine", mine), ("party", load_rules("party", target=3000)):
        [command] = [it["command"] for it in ann.scene["next_game"]["rules"] if it["name"] == name]
        assert await ask(ann, command.pop("type"), **command) == ""
        assert (room.status.lobby.rules, ann.scene["next_game"]["chosen"]) == (rules, name)


@pytest.mark.parametrize("changes", [[], ["opening=350"], ["catalogue=kcd1"]])
def test_a_table_and_a_sheet_list_the_same_rules_with_those_in_use_first(changes):
    rules = load_rules("box", changes)
    sheet = BlankSheet(rules, (), None, LocalOptions(), None)
    on_a_sheet = [(each.name, each.about) for each in sheet_scene(sheet, sheet.status).set_up.sets]
    offered = ControlPanel({"solved": ""}).next_game(
        RoomStatus(rules=rules, lobby=Lobby(rules=rules))
    )
    assert [(each.name, each.about) for each in offered.rules] == on_a_sheet
    in_use = offered.rules[0]
    assert in_use.name == offered.chosen
    assert (in_use.command.rules, in_use.command.preset) == (ChooseRules.of(rules).rules, True)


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


@pytest.mark.parametrize(
    ("name", "typed", "preset"),
    [("classic", "", True), ("classic", "5000", False), ("usual", "", False), ("box", "", True)],
)
def test_a_question_knows_whether_a_target_was_chosen(monkeypatch, name, typed, preset):
    set_value("target", "5000")
    monkeypatch.setattr(questions, "choose", lambda out, asked, rows, at: [*dict(rows)].index(name))
    monkeypatch.setattr(questions, "ask_until_read", lambda out, asked, read: read(typed))
    assert questions.ask_rules(None)[1].target_chosen is not preset


@pytest.mark.parametrize(("flags", "preset"), [("4000", False), ("--rules box", True)])
def test_last_times_rules_remember_whether_their_target_was_chosen(flags, preset):
    run("score", *flags.split(), "--player", "Ann", typed="500\n")
    assert questions.last_sheet()[0].target_chosen is not preset


def test_the_menu_does_not_pass_off_a_presets_target_as_chosen():
    assert Choices("box").rule_flags() == ["--rules", "box"]
    assert Choices("box", 10_000).rule_flags() == ["10000", "--rules", "box"]


@pytest.mark.parametrize("usual", [None, "box"])
@pytest.mark.parametrize("name", ["", *PRESETS])
def test_the_menu_starts_the_game_that_it_shows(monkeypatch, usual, name):
    set_value("rules", usual)
    started = []
    monkeypatch.setattr(Start, "play", lambda start, rules, *seats: started.append(rules))
    run(*Choices(name).command())
    assert started == [Choices(name).game()]


def test_a_blank_sheet_lists_its_own_rules_and_the_sets_as_they_are_now():
    def offered(name):
        room = BlankSheet(load_rules(name), (), None, LocalOptions(), None)
        return [each.name for each in sheet_scene(room, room.status).set_up.sets]

    assert [offered(name)[0] for name in ("kcd1", "kcd2")] == ["kcd1", "kcd2"]
    save_rules("mine", load_rules("box", ["opening=350"]))
    assert "mine" in offered("kcd2")


def test_a_sheet_says_whose_dice_its_new_rules_refuse():
    rules, said = load_rules("kcd2"), []
    seats = with_loadouts(seats_for(["Ann"], ()), [parse_loadout("lucky x6", rules)])
    last = Table(new_setup("score", rules, seats))
    [ann] = carried_over(last, load_rules("greed"), seats_for(["Ann"], ()), said.append)
    assert not ann.loadout and said[0].startswith("Ann plays with ordinary dice and no badge.")


def test_a_typo_in_the_settings_stops_no_room_from_guessing_about_its_target():
    games = [load_rules("classic", target=target) for target in (1000, 4000, 2500)]
    set_value("pace", "1")
    config_file().write_text("pace = = 1")
    assert list(map(seems_chosen, games)) == [False, False, True]
