"""One table all night: latecomers, votes, names, changes between games, and who stays out."""

from dataclasses import replace

import pytest

from farkle import BadInput, IllegalAction, load_rules
from farkle.rooms.bot_runner import safe_move
from farkle.rooms.commands import (
    AddBot,
    Again,
    ChooseRules,
    Cohost,
    Kick,
    LetIn,
    Lock,
    Name,
    Pause,
    SetHints,
    Start,
    Watch,
)
from farkle.rulebook.dice import Die
from net.wire.protocol import VERSION, Contact
from tests.net.rig import ROOM_CODE, HostRig, Line, line


def won_by_ann(*names, **options):
    rig = HostRig("111234", seats=1 + len(names), **options)
    guests = [rig.join(name) for name in names]
    rig.bank()
    assert rig.state.winners == (0,)
    return rig, *guests


def seats(rig):
    return [seat.name for seat in rig.host.table.seats]


def notes(visitor):
    return " ".join(note["text"] for note in visitor.got("note"))


def test_a_latecomer_watches_and_has_a_seat_in_the_next_game():
    rig = HostRig("111234", seats=2)
    rig.join("Bob")
    late = rig.join("Late")
    assert late.moves == ["roll 1 1 1 2 3 4"] and rig.host.status.lobby.waiting == ("Late",)
    late.move("bank 1")
    assert "no seat" in late.got("rejected")[0]["text"]
    rig.bank()
    rig.host.obey(Again())
    assert seats(rig) == ["Bob", "Late", "Ann"]


def test_a_latecomer_to_a_full_table_sits_down_when_someone_gets_up():
    rig = HostRig("111234", seats=8)
    bob, *_ = [rig.join(name) for name in ("Bob", *"CDEFGH")]
    rig.join("Late")
    rig.bank()
    assert "gets a seat when one is free" in rig.notices and rig.host.status.lobby.waiting == (
        "Late",
    )
    bob.say("watch")
    rig.host.obey(Again())
    assert "Late" in seats(rig) and rig.host.status.lobby.watchers == ("Bob",)


def test_a_vote_is_seen_by_the_host_and_seats_a_spectator():
    rig, bob = won_by_ann("Bob")
    fan = rig.join("Fan", watch=True)
    bob.say("again", target=5000)
    fan.say("again")
    assert "Bob votes for a rematch to 5,000 (1 of 2)" in rig.notices
    assert rig.host.status.lobby.votes == ("Bob", "Fan")
    rig.host.obey(Again())
    assert seats(rig) == ["Bob", "Fan", "Ann"] and not rig.host.status.lobby.votes
    bob.say("again")
    assert "Finish this game first." in notes(bob)


def test_the_next_game_takes_a_new_target_rules_hints_and_first_player():
    rig, bob, _ = won_by_ann("Bob", "Cy")
    rig.host.obey(ChooseRules.of(load_rules("box")))
    rig.host.obey(SetHints(True))
    roll = bob.got("lobby")[-1]
    assert roll["rules"]["opening"] == 500 and roll["hints"]
    rig.host.obey(Again(5000, "cy"))
    assert rig.state.rules == replace(load_rules("box"), target=5000)
    assert seats(rig) == ["Cy", "Ann", "Bob"]
    with pytest.raises(IllegalAction, match="before a game or after"):
        rig.host.obey(ChooseRules.of(load_rules("classic")))


def test_a_rematch_that_is_refused_changes_nothing():
    rig, _ = won_by_ann("Bob")
    with pytest.raises(IllegalAction, match="Nobody here is called"):
        rig.host.obey(Again(5000, "Zed"))
    assert rig.state.over and rig.host.status.lobby.rules.target == 1000


def test_a_draw_can_start_anyone():
    starters = set()
    while len(starters) < 2:
        rig = HostRig()
        rig.join("Bob")
        rig.host.obey(Start("random"))
        starters.add(seats(rig)[0])
    assert starters == {"Ann", "Bob"}


def test_the_tally_follows_a_new_name_and_reaches_guests():
    rig, bob = won_by_ann("Bob")
    rig.host.obey(Name("Annie"))
    rig.wait(1)
    assert rig.host.status.tally.wins == {"Annie": 1, "Bob": 0} and rig.host.status.mine == {0}
    assert bob.got("lobby")[-1]["tally"]["lines"][0]["name"] == "Annie"
    bob.say("name", name="annie")
    assert "already called" in notes(bob)


def test_a_new_name_is_a_move():
    rig = HostRig("111234", seats=3)
    bob, _ = rig.join("Bob"), rig.join("Cy")
    bob.say("name", name="Zed")
    assert seats(rig)[1] == "Zed" and bob.got("named")[0]["name"] == "Zed"
    assert rig.host.briefing.roll_call.dealt_in[1] == "Zed"
    assert rig.join("Bob").refusal == "taken"
    rig.bank()
    assert set(rig.host.status.tally.wins) == {"Ann", "Zed", "Cy"}
    rig.host.obey(Again())
    assert seats(rig) == ["Zed", "Cy", "Ann"]


def test_a_pause_stops_the_moves_the_clock_and_the_grace():
    rig = HostRig(seats=3, turn_time=60)
    bob, cy = map(rig.join, ("Bob", "Cy"))
    rig.bank()
    rig.wait(10)
    cy.drop()
    rig.host.obey(Pause())
    rig.wait(500)
    bob.move("bank 1")
    assert "paused" in bob.got("rejected")[0]["text"] and rig.presence("Cy") == "away"
    rig.host.obey(Pause())
    assert (rig.state.player.name, rig.host.status.seconds_left) == ("Bob", pytest.approx(50))


def test_a_bots_answer_that_comes_during_a_pause_is_not_played():
    rig = HostRig()
    rig.host.obey(AddBot("rookie"))
    rig.host.obey(Start("Rookie"))
    rig.host.tick()
    job = rig.host.job
    rig.host.obey(Pause())
    rig.host.bot_moved(job, safe_move(job.state))
    assert (rig.host.table.number, rig.host.job) == (job.number, None)


def test_a_lock_keeps_out_only_newcomers():
    rig = HostRig()
    bob, fan = rig.join("Bob"), rig.join("Fan", watch=True)
    rig.host.obey(Lock())
    for each in bob, fan:
        each.drop()
    cy = rig.join("Cy")
    assert cy.refusal == rig.join("Di", watch=True).refusal == "locked"
    assert rig.join("Bob", token=bob.token).got("welcome")
    assert rig.join("Fan", token=fan.token, watch=True).got("welcome")
    rig.host.obey(LetIn("Cy"))
    assert rig.join("Cy", token=cy.token).got("welcome")
    rig.host.obey(Lock())
    assert rig.join("Di").got("welcome")


@pytest.mark.parametrize(
    "disguise",
    [
        {"name": "Bobby", "address": "192.168.1.9"},
        {"name": "Bobby", "address": "192.168.1.9", "watch": True},
        {"name": "Bobby", "device": "laptop"},
        {"name": "bob"},
    ],
)
def test_a_kick_holds_until_the_host_relents(disguise):
    rig = HostRig()
    rig.join("Bob", address="192.168.1.9", device="laptop")
    rig.host.obey(Kick("2"))
    back = rig.join(**disguise)
    assert back.refusal == "kicked" and rig.join("Cy").refusal == "ask"
    rig.host.obey(LetIn(disguise["name"]))
    assert rig.join(**disguise, token=back.token).got("welcome")


def test_a_seat_goes_without_its_token_only_to_the_one_that_the_host_lets_in():
    rig = HostRig(seats=2)
    bob = rig.join("Bob")
    assert not rig.join("Bob").got("refused")[0].get("asking")
    bob.drop()
    asker, thief = rig.join("Bob"), rig.join("Bob", address="192.168.1.66")
    assert asker.got("refused")[0]["asking"] and rig.host.status.lobby.asking == ("Bob", "Bob 2")
    rig.host.obey(LetIn("bob"))
    rig.tick()
    assert asker.moves == bob.moves and not thief.open and not rig.host.status.lobby.asking
    assert rig.join("Bob", token=thief.token).refusal == "taken"
    assert rig.join("Bob", token=bob.token).refusal == "taken"


def test_a_host_with_no_seat():
    rig = HostRig()
    rig.host.obey(Watch())
    with pytest.raises(IllegalAction, match="Nobody has a seat"):
        rig.host.obey(Start())
    rig.join("Bob")
    rig.host.obey(Start())
    assert (seats(rig), rig.host.status.mine, rig.host.status.lobby.host) == (["Bob"], set(), "Ann")


def test_guests_bring_dice_only_if_the_host_allows_it():
    assert HostRig().join("Bob", loadout="weighted").refusal == "dice"
    rig = HostRig(guest_dice=True)
    assert "weighted" in rig.join("Bob", loadout="wieghted").got("refused")[0]["text"].lower()
    bob = rig.join("Bob", loadout="10:1:1:1:1:1 x6")
    assert len(bob.got("welcome")[0]["lobby"]["members"][1]["loadout"]) == 6
    with pytest.raises(BadInput, match="6 dice"):
        rig.host.obey(ChooseRules.of(load_rules("classic", ["dice=5"])))
    rig.host.obey(Start())
    assert rig.state.players[1].loadout[0] == Die("10:1:1:1:1:1", (10, 1, 1, 1, 1, 1))


def test_a_sleeping_phone_gets_the_turn_clock_and_then_stalls_nobody():
    rig = HostRig(seats=2, turn_time=60)
    phone = rig.host.door.admit(Line(), "192.168.1.7", ROOM_CODE)
    phone.received(line("hello", version=2, name="Bob", token="b" * 32))
    rig.tick()
    phone.closed()
    rig.wait(50)
    rig.bank()
    rig.wait(59)
    assert (rig.state.player.name, rig.presence("Bob")) == ("Bob", "asleep")
    assert "lost the connection" not in rig.notices
    rig.wait(2)
    rig.bank()
    assert (rig.state.player.name, rig.presence("Bob")) == ("Ann", "covered")


def test_a_host_that_has_slept_claims_only_the_guests_who_answer_again():
    rig = HostRig(seats=2)
    bob, succession = rig.join("Bob"), rig.host.succession
    succession.note(Contact("c" * 24, "192.168.1.3", 9313))
    assert succession.heard
    bob.awake = False
    rig.now += 3600
    rig.host.received(rig.connect().peer, b"")  # a rival may speak before any timer rings
    assert not succession.heard
    rig.wait(4)
    assert not succession.gathering and not succession.heard
    bob.awake = True
    rig.tick()
    assert succession.heard


def test_a_new_table_asks_nobody_for_a_game():
    rig = HostRig()
    rig.host.succession.note(Contact("c" * 24, "192.168.1.3", 9313))
    rig.host._prover = lambda proof: proof
    guest = rig.join("Bob", proof="c" * 24, game="invented", dealt=5)
    assert guest.got("welcome") and not guest.got("fetch")


def test_no_new_name_is_written_while_a_guest_may_have_more_moves():
    rig = HostRig(seats=2)
    bob, table = rig.join("Bob"), rig.host.table
    rig.host.succession.gather(["c" * 24], 3)
    bob.say("name", name="Zed")
    with pytest.raises(IllegalAction, match="still coming back"):
        rig.host.obey(Name("Anna"))
    assert table.number == 1 and "still coming back" in notes(bob)
    rig.wait(4)
    rig.host.obey(Name("Anna"))
    assert table.number == 2


def test_a_guest_who_comes_back_with_other_dice_has_them_in_the_next_game():
    rig, bob = won_by_ann("Bob", guest_dice=True)
    rig.join("Bob", token=bob.token, loadout="no such die")
    assert "Their dice stay as they were" in rig.notices
    rig.join("Bob", token=bob.token, loadout="weighted")
    assert "They will have different dice" in rig.notices
    rig.host.obey(Again())
    assert [len(seat.loadout) for seat in rig.host.table.seats] == [6, 0]


def test_a_guest_who_never_sends_the_copy_that_it_claims_holds_up_play_only_briefly():
    rig = HostRig(seats=2)
    bob, table = rig.join("Bob"), rig.host.table
    rig.host.succession.gather([], 0)
    for _ in range(10):
        rig.join("Bob", token=bob.token, game=table.setup.id, have=99)
        rig.wait(4)
    rig.bank()
    assert table.number > 1


@pytest.mark.parametrize(("later_by", "fetched"), [(-60_000, False), (60_000, True)])
def test_a_host_that_lost_its_private_file_takes_up_only_a_later_game(later_by, fetched):
    rig = HostRig(seats=2)
    bob = rig.join("Bob")
    dealt, rig.host.room_record.dealt = rig.host.room_record.dealt, 0
    rig.host.resume(rig.host.table)
    back = rig.join("Bob", token=bob.token, game="another", dealt=dealt + later_by)
    assert bool(back.got("fetch")) == fetched


def test_a_player_who_gives_up_the_seat_and_goes_is_not_listed_as_watching():
    rig = HostRig("111234", seats=2)
    bob = rig.join("Bob")
    bob.say("watch")
    bob.say("leave")
    rig.bank()
    assert rig.state.over and rig.host.roster.names == ["Ann"]


def test_someone_who_has_left_is_not_shown_or_counted_in_the_next_game():
    rig, bob, _, _ = won_by_ann("Bob", "Cy", "Di")
    bob.say("leave")
    assert [member.name for member in rig.host.status.lobby.members] == ["Ann", "Cy", "Di"]
    with pytest.raises(IllegalAction, match="Nobody here is called"):
        rig.host.obey(Again(first="Bob"))
    rig.host.obey(Kick("2"))
    rig.host.obey(Again(first="Di"))
    assert seats(rig) == ["Di", "Ann"]


def test_a_vote_is_counted_among_those_whom_the_rematch_waits_for():
    rig, bob, *_ = won_by_ann("Bob", *"CDEFGH")
    rig.join("Late", watch=True).say("again")
    bob.say("again")
    rig.wait(5)
    assert "Late votes for a rematch." in rig.notices
    assert "Bob votes for a rematch (1 of 8)." in rig.notices


def test_a_watching_cohosts_phone_is_expected_by_the_next_host():
    rig = HostRig()
    for name in ("Bob", "Fan"):
        rig.join(name, watch=True).peer.phone = True
    rig.host.obey(Cohost("Bob"))
    rig.host.handing.hold_phones()
    bob, fan = rig.host.handing.phones.values()
    assert rig.host.handing.seats == {"Bob": bob.token} and bob.watch and fan.watch
    assert fan.token == rig.host.roster.everyone[-1].token  # from which its pass is made


def test_someone_who_was_removed_is_known_however_their_accent_is_typed():
    rig = HostRig()
    rig.join("Zo\u00eb")
    rig.host.obey(Kick("Zo\u00eb"))
    again = rig.connect("192.168.1.9")
    again.peer.with_code = True
    again.say("hello", version=VERSION, name="Zoe\u0308", token="1" * 32)
    assert again.refusal == "kicked"
