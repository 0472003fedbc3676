"""The host's logic: getting in, playing, dropping out and coming back."""

import pytest

from farkle import BadInput, IllegalAction
from farkle.game.actions import Bank
from farkle.rooms.commands import AddBot, Again, ChooseDice, Kick, Name, Skip, Start
from tests.net.rig import NONCE, SECRET, HostRig


def bobs_turn(*throws, **options):
    """Ann has banked 100, and Bob is looking at the first of these throws."""
    rig = HostRig("123346", *throws, seats=2, **options)
    bob = rig.join("Bob")
    rig.bank()
    assert rig.state.player.name == "Bob"
    return rig, bob


def test_the_lobby_shows_who_is_in_and_the_rules():
    rig = HostRig(target=4000)
    bob = rig.join("Bob")
    rig.host.obey(AddBot("threshold:300"))
    rig.join("Cy", watch=True)
    rig.wait(1)
    assert bob.got("welcome")[0]["rules"]["target"] == 4000
    lobby = bob.got("lobby")[-1]
    assert [(each["name"], each["presence"]) for each in lobby["members"]] == [
        ("Ann", "here"),
        ("Bob", "here"),
        ("Threshold 300", "bot"),
    ]
    assert lobby["watchers"] == ["Cy"]
    assert "ping" in lobby["members"][1]
    assert rig.host.table is None


@pytest.mark.parametrize(
    ("name", "fields", "reason"),
    [
        ("ANN", {}, "taken"),
        ("Bob", {"nonce": NONCE + 1}, "table"),
        ("Bob", {"version": 0, "token": ["another", "shape"]}, "version"),
        ("Bob", {"version": 1}, "version"),
        ("Bob", {"version": 3}, "version"),
        ("\x1b[2JBob", {}, "name"),
        ("B" * 21, {}, "name"),
        ("Bob", {"nearby": False}, "invite"),
        ("Bob", {"nearby": False, "watch": True}, "invite"),
        ("Ann", {"nearby": False, "secret": "f" * 16}, "secret"),
    ],
)
def test_a_refusal_gives_its_reason_and_nothing_else(name, fields, reason):
    rig = HostRig()
    visitor = rig.join(name, **fields)
    assert visitor.messages == [{"type": "refused", "reason": reason, "version": 2}]
    assert not visitor.open
    assert rig.host.roster.names == ["Ann"]


def test_a_look_from_outside_learns_nothing():
    rig = HostRig()
    inside, outside = rig.connect(), rig.connect(nearby=False)
    for visitor in inside, outside:
        visitor.say("look", version=2)
    assert inside.got("summary")[0]["players"] == 1
    assert [message["type"] for message in outside.messages] == ["refused"]


def test_wrong_secrets_slow_that_address_but_not_a_seated_player():
    rig = HostRig()
    outside = {"address": "11.22.33.2", "nearby": False}
    bob = rig.join("Bob", secret=SECRET, **outside)
    guesses = [rig.join("Eve", secret=f"{n:016x}", **outside).refusal for n in range(7)]
    assert guesses == ["secret"] * 5 + ["wait"] * 2
    assert rig.join("Eve", secret=SECRET, **outside).refusal == "wait"
    assert rig.join("Bob", secret=SECRET, token=bob.token, **outside).got("welcome")
    assert rig.join("Cy", secret=SECRET, address="11.22.33.3", nearby=False).got("welcome")
    rig.wait(11)
    assert rig.join("Di", secret=SECRET, **outside).got("welcome")


def test_a_ninth_player_can_only_watch():
    rig = HostRig()
    assert all(rig.join(f"Guest {n}").got("welcome") for n in range(7))
    assert rig.join("Ninth").refusal == "full"
    with pytest.raises(IllegalAction, match="full"):
        rig.host.obey(AddBot("solved"))
    rig.host.obey(Start())
    assert rig.join("Late", watch=True).moves == ["roll 1 2 3 3 4 6"]


def test_a_farkle_loses_the_turns_points():
    rig, bob = bobs_turn("111234", "234")
    bob.move("keep 1 1 1")
    assert (rig.state.players[1].score, rig.state.player.name, rig.state.stake) == (0, "Ann", 0)


def test_a_repeated_move_is_refused_even_where_it_would_be_legal():
    rig, bob = bobs_turn()
    number = rig.host.table.number
    bob.move("keep 1")
    bob.move("keep 1", number=number)
    assert bob.got("rejected")[0]["text"] == "Too late: that move was for an earlier throw."
    assert rig.state.stake == 100


def test_a_guest_who_is_back_in_time_has_the_same_dice_and_stake():
    rig, bob = bobs_turn("222156", "15")
    bob.move("keep 2 2 2 1 5")
    before = rig.state
    assert before.stake == 350
    bob.drop()
    rig.wait(19)
    assert (rig.presence("Bob"), rig.host.status.seconds_left) == ("away", pytest.approx(1))
    assert rig.join("Bob").refusal == "taken"
    back = rig.join("Anything", token=bob.token, address="10.0.0.9")
    rig.wait(30)
    assert rig.state is before
    assert (back.got("welcome")[0]["name"], back.moves) == ("Bob", bob.moves)


def test_a_bot_covers_after_the_grace_until_the_owner_returns():
    rig, bob = bobs_turn()
    fan = rig.join("Fan", watch=True)
    bob.drop()
    rig.wait(21)
    assert (rig.presence("Bob"), rig.state.player.name) == ("covered", "Ann")
    rig.join("Bob", token=bob.token)
    rig.bank()
    rig.wait(60)
    assert rig.state.player.name == "Bob"
    told = " ".join(note["text"] for note in fan.got("note"))
    assert "A bot plays for Bob" in told and "takes over from the bot" in told


def test_a_leaver_is_covered_at_once_and_does_not_shift_the_turn():
    rig = HostRig(seats=4)
    bob, cy, _ = map(rig.join, ("Bob", "Cy", "Di"))
    rig.bank()
    bob.move("bank 1")
    bob.say("leave")
    assert (rig.state.player.name, rig.presence("Bob")) == ("Cy", "covered")
    cy.say("leave")
    assert rig.state.player.name == "Di"


def test_a_frozen_guest_shows_as_slow_and_then_times_out():
    rig, bob = bobs_turn()
    bob.awake = False
    rig.wait(25)
    assert bob.open and rig.host.status.lobby.members[1].ping >= 10_000
    rig.wait(8)
    assert not bob.open


def test_a_host_that_slept_blames_nobody():
    rig, bob = bobs_turn()
    rig.now += 3600
    rig.wait(1)
    assert bob.open and rig.state.player.name == "Bob"


def test_the_clock_has_a_bot_make_one_move():
    rig, bob = bobs_turn(turn_time=60)
    assert bob.got("moves")[-1]["clock"] == 60
    rig.wait(59)
    assert rig.state.player.name == "Bob"
    rig.wait(2)
    assert rig.state.player.name == "Ann" and "Bob ran out of time" in rig.notices


def test_reconnecting_and_chatting_do_not_wind_the_clock_back():
    rig, bob = bobs_turn(turn_time=60)
    for _ in range(7):
        rig.wait(10)
        bob = rig.join("Bob", token=bob.token)
        bob.say("say", text="one moment")
    assert rig.state.player.name == "Ann"


def test_without_a_clock_the_host_can_skip():
    rig, _ = bobs_turn(turn_time=0)
    rig.wait(1000)
    with pytest.raises(IllegalAction, match="not Ann's turn"):
        rig.host.obey(Skip("Ann"))
    rig.host.obey(Skip("b"))
    rig.tick()
    assert rig.state.player.name == "Ann" and rig.presence("Bob") == "here"


def test_a_rename_makes_nobodys_move_late_and_no_move_is_made_twice():
    rig = HostRig(seats=2)
    bob = rig.join("Bob")
    number = rig.host.table.number
    bob.say("name", name="Rob")
    rig.host.submit(Bank((1,)), number)
    rig.tick()
    number = rig.host.table.number
    rig.host.obey(Name("Anna"))
    for _ in range(2):
        bob.move("keep 1", number=number)
    assert bob.moves.count("keep 1") == bob.moves.count("bank 1") == 1
    assert [each["text"][:8] for each in bob.got("rejected")] == ["Too late"]


def test_a_bots_turn_is_not_skipped():
    rig = HostRig()
    rig.join("Bob")
    rig.host.obey(AddBot("rookie"))
    rig.host.obey(Start("rookie"))
    rig.join("Cy", watch=True)
    assert list(Skip.offers(rig.host.status)) == [("Bob", "here")]
    with pytest.raises(IllegalAction, match="Rookie is a bot"):
        rig.host.obey(Skip("rookie"))


def test_a_bot_answers_to_what_it_was_asked_for_as_and_a_person_never_does():
    rig = HostRig()
    rig.join("Dicey")
    for command in Kick("solved"), Start("solved"):
        with pytest.raises(IllegalAction, match="Nobody here"):
            rig.host.obey(command)
    for bot in "solved", "threshold:300":
        rig.host.obey(AddBot(bot))
        rig.host.obey(Kick(bot))
        assert rig.host.roster.names == ["Ann", "Dicey"]


def test_dice_that_are_chosen_at_the_table_are_checked_with_the_whole_game():
    def check_game(rules, seats):
        if [bool(seat.loadout) for seat in seats] == [True, False]:
            raise BadInput("Not with those dice.")

    rig = HostRig()
    rig.join("Bob")
    rig.host.games.check_game = check_game
    with pytest.raises(BadInput, match="those dice"):
        rig.host.obey(ChooseDice(("weighted",)))
    assert not rig.host.roster.host.loadout


def test_a_kicked_player_stays_out_and_a_bot_plays_on():
    rig, bob = bobs_turn()
    rig.host.obey(Kick("bob"))
    rig.tick()
    assert bob.refusal == rig.join("Bob", token=bob.token).refusal == "kicked"
    assert rig.state.player.name == "Ann"


@pytest.mark.parametrize(
    ("name", "why"), [("Ann", "yourself"), ("Zed", "Nobody here is called"), ("", "Say who")]
)
def test_a_kick_needs_someone_else_who_is_here(name, why):
    with pytest.raises(IllegalAction, match=why):
        HostRig().host.obey(Kick(name))


def test_a_second_window_takes_the_seat_unless_it_is_polite():
    rig, bob = bobs_turn()
    assert rig.join("Bob", token=bob.token, polite=True).refusal == "taken"
    assert rig.join("Bob", token=bob.token).got("welcome")
    assert bob.refusal == "replaced"


def test_a_seat_in_the_lobby_is_kept_only_for_the_grace():
    rig = HostRig()
    rig.join("Bob").drop()
    assert rig.join("Bob").refusal == "taken"
    rig.wait(21)
    assert rig.join("Bob").got("welcome")


def test_a_rematch_rotates_drops_leavers_and_deals_in_newcomers():
    rig = HostRig("111234", seats=3)
    bob, cy = map(rig.join, ("Bob", "Cy"))
    with pytest.raises(IllegalAction, match="Finish this game first"):
        rig.host.obey(Again())
    rig.bank()
    cy.say("leave")
    di = rig.join("Di")
    assert not di.got("game")
    rig.host.obey(Again())
    assert [seat.name for seat in rig.host.table.seats] == ["Bob", "Di", "Ann"]
    assert (len(bob.got("game")), len(di.got("game"))) == (2, 1)


def test_a_player_whose_seat_went_to_a_newcomer_is_still_shown_the_end():
    rig = HostRig("111234", seats=8)
    bob, cy, *_ = [rig.join(name) for name in ("Bob", "Cy", *"DEFGH")]
    for absent in (bob, cy):
        absent.drop()
    rig.wait(21)
    rig.bank()
    assert not rig.join("Newcomer").moves and not rig.host.roster.by_name("Bob")
    assert rig.join("Bob", token=bob.token).moves[-1] == "bank 1 1 1"


def test_the_host_waits_only_for_a_player_who_missed_the_end():
    rig = HostRig("111234", seats=3)
    bob, cy = map(rig.join, ("Bob", "Cy"))
    bob.drop()
    rig.bank()
    cy.drop()
    assert rig.host.owes_the_ending
    rig.join("Bob", token=bob.token)
    assert not rig.host.owes_the_ending


def test_throws_wait_for_the_pace_and_twice_as_long_between_turns():
    rig = HostRig(seats=2, pace=1)
    bob = rig.join("Bob")
    rig.bank()
    rig.wait(1.9)
    assert not rig.state.showing
    rig.wait(0.2)
    bob.move("keep 1")
    rig.wait(1.1)
    assert rig.state.showing
