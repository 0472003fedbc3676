"""Every screen says the same of the next game: who plays, who starts, and by which rules."""

from dataclasses import replace
from types import SimpleNamespace

import msgspec
import pytest

from farkle import load_rules
from farkle.errors import BadInput, IllegalAction
from farkle.game.table import Seat, Table
from farkle.rooms.commands import AddBot, Again, ChooseRules, Cohost, Kick, SetTarget, Start, Watch
from farkle.rooms.room import next_order
from farkle.storage import record
from farkle.words.rule_card import card_for
from farkle.words.view import goal
from net.files.last_games import LastGames
from net.host.cohosts import cohosts
from net.host.roster import Roster
from net.rooms.hosting import new_host_file, next_rules
from net.rooms.running import seat_first_players
from net.wire import limits
from net.wire.options import HostOptions
from net.wire.protocol import Contact, RoomRecord, SavedPerson, Summary
from net.wire.refusals import Reason
from tests.net.host.test_night import seats, won_by_ann
from tests.net.rig import GuestRig, HostRig
from tui.session.lobby import roll_call


def test_who_promises_only_the_seats_that_there_are():
    rig = HostRig()
    for name in ("Bob", "Cy", "Di", "Ed", "Flo", "Gus"):
        rig.join(name)
    rig.host.obey(Start())
    rig.join("Hal")
    rig.join("Ivy")
    rig.join("Jo", watch=True)
    assert "Hal is watching, and has a seat in the next game" in rig.notices
    assert "Ivy is watching, and gets a seat when one is free" in rig.notices
    said = [line.plain for line in roll_call(SimpleNamespace(status=rig.host.status))]
    assert said[-3:] == [
        "Seated in the next game: Hal.",
        "Waiting for a seat: Ivy.",
        "Watching: Jo.",
    ]
    rig.host.obey(Watch())
    assert rig.host.status.lobby.line_up() == (["Hal", "Ivy"], [])


def test_between_games_the_card_is_all_of_the_next_game():
    rig, bob = won_by_ann("Bob", guest_dice=True)
    rules = load_rules("kcd2")
    rig.host.obey(ChooseRules.of(rules))
    rig.join("Bob", token=bob.token, badge="eye", loadout="devil")
    between = card_for(rig.host.table, rig.host.status)
    assert (between.rules, between.joker, len(between.badges)) == (rules, True, 1)
    rig.host.obey(Again())
    assert card_for(rig.host.table, rig.host.status) == between


@pytest.mark.parametrize(
    ("names", "first", "order"),
    [
        (["Ann", "Bob", "Cy"], None, [1, 2, 0]),
        ([None, "Bob", "Cy"], None, [1, 2]),
        (["Ann", None, "Cy"], None, [2, 0]),
        ([None, "Bob", "Cy"], "2", [2, 1]),
        (["Ann"], None, [0]),
    ],
)
def test_a_rematch_is_started_by_the_next_who_is_still_there(names, first, order):
    assert next_order([name and Seat(name) for name in names], first, rematch=True) == order


def test_someone_who_has_left_gives_up_a_seat_before_one_who_may_come_back():
    rig = HostRig("111234", seats=8, grace=1)
    bob, cy, *_ = [rig.join(name) for name in ("Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")]
    bob.drop()
    cy.say("leave")
    rig.wait(2)
    rig.join("Ivy")
    rig.bank()
    rig.host.obey(Again())
    names = {seat.name for seat in rig.host.table.seats}
    assert names == {"Ann", "Bob", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy"}


def test_a_new_table_is_checked_with_every_seat_that_it_expects():
    checked, rules = [], load_rules()
    file = new_host_file(HostOptions(seats=4), (SavedPerson("Ann", host=True),))
    seat_first_players(
        file, rules, ["rookie"], [], None, [], lambda _, seats: checked.extend(seats)
    )
    assert [seat.bot for seat in checked] == [None, "rookie", None, None]


def test_a_bar_is_full_at_the_best_score_once_that_is_past_the_target():
    state = won_by_ann("Bob")[0].state
    ahead = replace(state.players[0], score=1500)
    assert goal(replace(state, players=(ahead, state.players[1]))) == 1500


def test_the_catalogue_that_an_old_file_kept_beside_the_rules_joins_them():
    record = msgspec.convert({"rules": {"target": 4000}, "catalogue": "kcd1"}, RoomRecord)
    assert next_rules(record, load_rules()).catalogue == "kcd1"
    assert "catalogue" not in msgspec.to_builtins(record)


def refuse_own_dice(rules, seats):
    if any(seat.loadout for seat in seats):
        raise BadInput("Too large.")


def test_dice_are_checked_with_those_who_will_play_and_not_those_who_do_now():
    rig, checked = HostRig(guest_dice=True), []
    bob = rig.join("Bob")
    rig.host.obey(Start())
    bob.say("watch")
    rig.join("Cy")
    rig.host.games.check_game = lambda _, seats: checked.append([seat.name for seat in seats])
    rig.join("Di").say("choosedice", dice=["lucky"])
    assert checked == [["Ann", "Cy", "Di"]]


def test_a_spectators_dice_do_not_hold_up_a_change_of_rules():
    rig = HostRig(guest_dice=True)
    fan = rig.join("Fan", watch=True, loadout="lucky x6")
    rig.host.obey(ChooseRules.of(load_rules("classic", ["dice=5"])))
    fan.say("sit")
    assert "Fan plays with ordinary dice" in rig.notices
    rig.host.obey(SetTarget(3000))
    rig.host.obey(Start())
    assert [seat.loadout for seat in rig.host.table.seats] == [(), ()]


def test_dice_that_are_refused_when_typed_are_refused_in_a_hello():
    rig = HostRig(guest_dice=True)
    rig.host.games.check_game = refuse_own_dice
    bob = rig.join("Bob")
    bob.say("choosedice", dice=["lucky"])
    assert bob.got("note")[-1]["text"] == "Too large."
    rig.join("Bob", token=bob.token, loadout="lucky")
    assert "Their dice stay as they were. Too large." in rig.notices
    assert rig.join("Cy", loadout="lucky").refusal == Reason.BAD_DICE
    assert rig.join("Di", loadout="no such die").refusal == Reason.BAD_DICE


def test_dice_that_a_guest_had_before_are_checked_with_the_game_that_is_next_now():
    rig = HostRig(guest_dice=True)
    bob = rig.join("Bob", loadout="lucky")
    bob.say("leave")
    rig.host.games.check_game = refuse_own_dice
    assert not rig.join("Bob", token=bob.token).refusal
    assert "They don't get the dice that they had. Too large." in rig.notices
    assert not rig.host.roster.by_name("Bob").loadout


def test_someone_who_waits_for_a_seat_may_type_their_dice_as_they_may_bring_them():
    rig = HostRig(guest_dice=True)
    rig.host.obey(Start())
    rig.join("Bob", loadout="lucky")
    rig.join("Cy").say("choosedice", dice=["lucky"])
    bob, cy = rig.host.roster.waiting
    assert cy.loadout == bob.loadout != ()


def test_a_refused_move_is_not_counted_as_a_bots():
    rig = HostRig(seats=2)
    bob = rig.join("Bob")
    bob.move("bank 1", auto=True)
    assert bob.got("rejected")
    assert rig.host.games.referee.bot_moves == [0, 0]


def test_a_guest_keeps_its_seat_in_the_last_game_through_a_rename_and_watching():
    rig = GuestRig().seated()
    ann = {"name": "Ann", "presence": "here", "host": True}
    rig.hear("lobby", members=[ann], watchers=["Bob"], game=rig.setup.id, dealt_in=["Ann", "Bob"])
    assert rig.guest.mine == {1}
    rig.hear("named", name="Rob")
    assert rig.guest.mine == {1}


def test_a_host_with_no_seat_only_watches():
    rig = HostRig()
    assert not rig.host.status.lobby.only_watches("Ann")
    rig.host.obey(Watch())
    assert rig.host.status.lobby.only_watches("Ann")
    rig.join("Bob")
    rig.join("Cy", watch=True)
    di = rig.join("Di")
    rig.host.obey(Start())
    di.say("watch")  # after this game
    rig.join("Ed")  # who waits for a seat
    for person in rig.host.roster.everyone:
        assert rig.host.status.lobby.only_watches(person.name) == person.only_watches
    rig.host.obey(Cohost("Bob", on=True))
    named = [person.name for person in cohosts(rig.host.roster)]
    assert list(rig.host.status.lobby.cohosts) == named == ["Bob"]


def test_a_copy_of_a_finished_game_is_not_the_game_before_it():
    table = won_by_ann("Bob")[0].host.table
    games = LastGames(table)
    games.follow(Table(table.setup, table.entries))
    assert not games.earlier


@pytest.mark.parametrize(("change", "order"), [(Watch(), "Bob Cy"), (Kick("Bob"), "Cy Ann")])
def test_a_rematch_passes_over_nobody_when_someone_gets_up(change, order):
    rig, *_ = won_by_ann("Bob", "Cy")
    rig.host.obey(change)
    rig.host.obey(Again())
    assert seats(rig) == order.split()


def test_a_rematch_with_nobody_seated_leaves_the_target_alone():
    rig, bob = won_by_ann("Bob")
    bob.say("leave")
    rig.host.obey(Watch())
    with pytest.raises(IllegalAction, match="Nobody has a seat"):
        rig.host.obey(Again(5000))
    assert rig.host.status.lobby.rules.target == 1000


def test_a_bot_is_refused_in_play_before_it_is_looked_at():
    rig, looked_at = HostRig(), []
    rig.host.obey(Start())
    rig.host.check_bot = looked_at.append
    with pytest.raises(IllegalAction, match="before a game or after it"):
        rig.host.obey(AddBot("typo"))
    assert not looked_at


def test_dice_and_a_badge_that_were_put_away_stay_away_when_the_table_reopens():
    rig = HostRig(guest_dice=True)
    bob = rig.join("Bob", loadout="lucky", badge="eye")
    rig.host.obey(Start())
    rig.join("Bob", token=bob.token, loadout="ordinary", badge="none")
    reopened = Roster(rig.host.roster.holders)
    assert [(p.loadout, p.badge) for p in reopened.match(rig.host.table)] == [((), None)] * 2


def test_another_game_can_follow_one_that_has_had_too_many_moves():
    rig = HostRig(seats=2)
    rig.host.games.longest = 2
    bob = rig.join("Bob")
    rig.bank()
    rig.wait(1)
    assert "can't go on" in rig.notices and rig.state.winners == (0,)
    assert bob.got("moves")[-1]["moves"][-1] == "end"
    assert record.decode(record.encode(rig.host.table).decode())[0].state == rig.state
    rig.host.games.longest = 100
    rig.host.obey(Again(500))
    assert seats(rig) == ["Bob", "Ann"] and rig.state.rules.target == 500
    assert bob.open and rig.host.status.tally.wins == {"Ann": 1, "Bob": 0}


def test_a_player_cannot_use_up_a_games_moves_by_changing_names(monkeypatch):
    monkeypatch.setattr(limits, "RENAMES", 2)
    rig = HostRig(seats=2)
    bob, before = rig.join("Bob"), rig.host.table.number
    for name in "Rob", "Bob", "Robin":
        bob.say("name", name=name)
    assert rig.host.table.number == before + 2 and seats(rig) == ["Ann", "Bob"]
    assert "too often" in bob.got("note")[-1]["text"]


def test_someone_who_is_asking_is_told_that_the_table_has_gone_to_another_host():
    rig = HostRig()
    asker = rig.join("Cy", nonce=None)
    assert asker.got("refused")[0]["asking"]
    rival = Contact("0" * 32, "192.168.1.9", 7)
    rig.host.meet(rival, Summary("Bob", "", 1, started=False, term=0))
    assert rig.host.closed and asker.got("bye") and "Bob" not in str(asker.messages)
