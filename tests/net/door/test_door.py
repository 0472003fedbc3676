"""Who gets in, with the test holding the clock and every connection."""

import json
import re
from itertools import product

import pytest

from farkle.errors import IllegalAction
from farkle.rooms.commands import AddBot, Kick, LetIn, Lock, Start, TurnAway
from farkle.rooms.status import Lobby
from net.door.stages import TRANSITIONS, Event, Stage
from net.guest.proving import Proving, Verdict
from net.host.roster import Roster
from net.wire import codes, limits
from net.wire.encoding import encode
from net.wire.protocol import Prove, SavedPerson
from tests.net.rig import NONCE, ROOM_CODE, SECRET, HostRig, Line, line

LINK = "L" * 24
PIN = "ab" * 12


def table(**options):
    rig = HostRig(**options)
    door = rig.host.door
    door.keys.pin, door.prover = PIN, lambda proof: proof
    door.set_link_secret(LINK)
    rig.host.post(Lobby(lobby_id=str(codes.LobbyId("10.0.0.1", 1, NONCE)), room_code=ROOM_CODE))
    return rig


def stranger(rig, name="Eve", **fields):
    return rig.join(name, **{"nonce": None, "address": "192.168.1.66"} | fields)


def challenged(rig, code, kind="room", pin=PIN):
    """A visitor, its proof, and the confirmation that it has yet to send."""
    visitor, proving = rig.connect(), Proving(kind, code, pin)
    visitor.write(proving.opening)
    rig.wait(0.02)
    return visitor, proving, proving.received(json.dumps(visitor.messages[-1]).encode() + b"\n")


def proved(rig, *code, **more):
    visitor, proving, confirm = challenged(rig, *code, **more)
    if confirm:
        visitor.write(confirm)
        proving.received(json.dumps(visitor.messages[-1]).encode() + b"\n")
    return visitor, proving.verdict


def phone(rig, code, name="Cy", address="192.168.1.7", token="c" * 32):
    link = Line()
    link.visit = rig.host.door.admit(link, address, code)
    link.visit.received(line("hello", version=2, name=name, token=token))
    rig.tick()
    return link


def guess_out(rig, leaving=0):
    for n in range(limits.WRONG_CODES - leaving):
        assert stranger(rig, nonce=1000 + n, address=f"192.168.1.{n + 100}").refusal == "table"


def test_nothing_leads_in_but_admitting():
    into = {event for row in TRANSITIONS.values() for event, to in row.items() if to is Stage.IN}
    assert into == {Event.ADMIT} and set(TRANSITIONS) == set(Stage)
    assert Event.ADMIT not in {*TRANSITIONS[Stage.PROVING], *TRANSITIONS[Stage.CHALLENGED]}


@pytest.mark.parametrize(("kind", "code"), [("room", ROOM_CODE), ("lobby", str(NONCE))])
def test_a_proved_code_admits_at_once(kind, code):
    rig = table()
    bob, verdict = proved(rig, code, kind)
    bob.say("hello", version=2, name="Bob", token="b" * 32)
    assert verdict is Verdict.RIGHT and bob.got("welcome")[0]["lobby"]["room_code"] == ROOM_CODE
    assert rig.host.room_record.wrong_codes == 0


@pytest.mark.parametrize("wrong", [{"code": "MGTJ"}, {"code": ROOM_CODE, "pin": "cd" * 12}])
def test_a_wrong_code_or_a_proof_passed_on_from_another_certificate_fails(wrong):
    rig = table()
    eve, verdict = proved(rig, **wrong)
    assert verdict is Verdict.WRONG and not eve.open and not eve.got("proved")
    assert rig.host.room_record.wrong_codes == 1


def test_a_host_cannot_confirm_with_the_guests_own_words():
    _, proving, confirm = challenged(table(), "MGTJ")
    proving.received(line("proved", mac=json.loads(confirm)["mac"]))
    assert proving.verdict is Verdict.BROKEN


@pytest.mark.parametrize("share", ["41" + "00" * 32, "42" + "11" * 32, "41" + "ff" * 32])
def test_a_share_that_is_no_share_only_loses_its_connection(share):
    rig = table()
    eve = rig.connect()
    eve.write(encode(Prove(2, "room", share)))
    rig.tick()
    assert not eve.open and not eve.messages and rig.join("Bob").got("welcome")


def test_the_exchange_cannot_be_left_half_done():
    eve, _, _ = challenged(table(), "MGTJ")
    eve.say("hello", version=2, name="Eve", token="e" * 32)
    assert not eve.open and not eve.got("welcome")


def test_exchanges_take_turns_by_address():
    rig, opening = table(), Proving("room", ROOM_CODE, PIN).opening
    crowd, friend = [rig.connect("192.168.1.66") for _ in range(10)], rig.connect()
    for visitor in (*crowd, friend):
        visitor.write(opening)
    assert not any(each.messages for each in crowd)
    rig.tick()
    rig.tick()
    assert sum(bool(each.messages) for each in crowd) == 1
    rig.wait(0.02)
    assert friend.got("challenge")


@pytest.mark.parametrize("name", ["Eve", "Ann", "Bob"])
def test_someone_who_asks_sees_only_the_rules_and_a_count(name):
    rig = table()
    bob = rig.join("Bob")
    eve = stranger(rig, name)
    rig.host.obey(Start())
    bob.say("say", text="psst")
    rig.wait(60)
    wait = {"type": "refused", "reason": "ask", "version": 2, "asking": True, "players": 2}
    assert [m for m in eve.messages if m["type"] != "ping"] == [
        wait | {"rules": "classic rules, to 1,000"}
    ]
    eve.say("say", text="let me in")
    assert not eve.open and rig.chat == [("Bob", "psst")]


def test_one_who_is_let_in_learns_no_code_and_cannot_inherit():
    rig = table()
    bob = rig.join("Bob", proof="b0" * 12, port=1)
    rig.join("Fan", proof="f0" * 12, port=1, watch=True)
    eve = stranger(rig, proof="e0" * 12, port=1)
    rig.host.obey(LetIn())
    rig.wait(1)
    assert eve.got("welcome") and eve.got("backup") and eve.got("lobby")
    assert not re.search(rf'{ROOM_CODE}|lobby_id|"nonce": \d', json.dumps(eve.messages))
    assert bob.got("backup")[-1]["nonce"] == NONCE
    assert rig.host.status.lobby.heirs == ("Bob",)
    bob.say("watch")
    rig.wait(1)
    assert eve.got("backup")[-1]["night"].get("contacts", []) == []


def test_a_spectator_who_sits_down_may_inherit():
    rig = table()
    rig.join("Fan", proof="f0" * 12, port=1, watch=True).say("sit")
    rig.wait(1)
    assert rig.host.status.lobby.heirs == ("Fan",)


def test_a_bare_yes_never_picks_among_several():
    rig = table()
    eve, cy = stranger(rig), stranger(rig, "Cy", address="192.168.1.7")
    with pytest.raises(IllegalAction, match="Eve or Cy"):
        rig.host.obey(LetIn())
    rig.host.obey(TurnAway("eve"))
    assert eve.got("refused")[-1]["reason"] == stranger(rig, "Eva").refusal == "declined"
    rig.host.obey(LetIn())
    assert cy.got("welcome") and rig.join("Eve", address="192.168.1.66").got("welcome")


def test_a_flood_of_requests_is_a_few_lines_and_hides_no_friend():
    rig = table()
    for n in range(300):
        stranger(rig, f"Eve {n}", address=f"192.168.1.{100 + n % 9}").drop()
    cy = stranger(rig, "Cy", address="192.168.1.7")
    for n in range(300):
        stranger(rig, f"Eva {n}", address=f"192.168.1.{100 + n % 9}").drop()
    rig.wait(20)
    assert rig.notices.count("to come in") <= 6 and "Cy" in rig.notices
    assert len(rig.host.status.lobby.asking) <= limits.REQUESTS
    rig.host.obey(LetIn("Cy"))
    assert cy.got("welcome")
    rig.wait(130)
    assert not rig.host.status.lobby.asking


def test_an_open_table_admits_anyone_and_names_its_host_until_a_kick():
    private, rig = table().connect(), table(open=True)
    looker = rig.connect()
    for each in private, looker:
        each.say("look", version=2)
    assert (private.got("summary")[0]["host"], looker.got("summary")[0]["host"]) == ("", "Ann")
    assert stranger(rig).got("welcome") and not rig.host.roster.by_name("Eve").with_code
    assert stranger(rig, "Far", nearby=False).refusal == "invite"
    rig.host.obey(Kick("Eve"))
    assert stranger(rig, "Eva", address="192.168.1.67").refusal == "ask"


def test_all_the_guesses_of_a_tables_life_win_less_than_once_in_a_thousand():
    words = map("".join, product(codes.LETTERS, repeat=4))
    rude = re.compile("|".join(codes._RUDE))
    count = sum(not rude.search(word) for word in words)
    assert count > 170_000 > 1000 * (limits.WRONG_CODES + 7 * limits.TRIES)


def test_after_too_many_wrong_codes_everyone_asks_and_the_host_is_told():
    rig = table()
    bob = rig.join("Bob")
    early, _, confirm = challenged(rig, ROOM_CODE)
    guess_out(rig, leaving=2)
    assert phone(rig, "AAAA").got("refused")[0]["reason"] == "table"
    assert "wrong codes" not in rig.notices and proved(rig, "AAAA")[1] is Verdict.WRONG
    early.write(confirm)
    assert early.refusal == "codes" and proved(rig, ROOM_CODE)[1] is Verdict.UNCHECKED
    right, wrong = rig.join("Di"), rig.join("Ed", nonce=NONCE + 1)
    assert right.messages == wrong.messages and right.refusal == "ask"
    assert phone(rig, LINK).got("refused")[0]["asking"]
    assert rig.join("Fi", secret=SECRET, address="11.2.3.4", nearby=False).refusal == "ask"
    assert rig.notices.count("Too many wrong codes") == 1
    rig.host.obey(LetIn("Di"))
    assert right.got("welcome") and rig.join("Bob", token=bob.token).got("welcome")


def test_guesses_that_guests_report_are_counted_but_not_a_strangers_report():
    rig = table()
    stranger(rig, missed=5, wrong_codes=50)
    rig.join("Bob", missed=3)
    assert rig.host.room_record.wrong_codes == 3
    rig.join("Cy", wrong_codes=20)
    assert rig.host.backup.night.wrong_codes == 20


@pytest.mark.parametrize("watch", [False, True])
@pytest.mark.parametrize("how", ["leaves", "hangs up"])
def test_a_lock_holds_against_the_token_and_key_of_someone_who_has_gone(how, watch):
    rig = table()
    eve = rig.join("Eve", watch=watch, proof="e0" * 12, port=1)
    eve.say("leave") if how == "leaves" else eve.drop()
    rig.wait(30)
    rig.host.obey(Lock())
    back = rig.join("Eve", watch=watch, token=eve.token, proof="e0" * 12, port=1)
    assert back.refusal == "locked" and not rig.host.room_record.contacts


def test_one_who_was_let_in_comes_back_from_a_lost_connection_but_not_from_leaving():
    rig = table()
    fan = stranger(rig, watch=True)
    rig.host.obey(LetIn())
    fan.drop()
    back = stranger(rig, watch=True, token=fan.token)
    assert back.got("welcome")
    back.say("leave")
    assert stranger(rig, watch=True, token=fan.token).refusal == "ask"


def test_after_a_kick_a_code_only_asks_but_a_bot_may_be_removed_freely():
    rig = table()
    rig.host.obey(AddBot("solved"))
    rig.host.obey(Kick("2"))
    spare = rig.join("Spare", watch=True, address="192.168.1.8")
    assert spare.got("welcome") and rig.join("Eve", address="192.168.1.66").got("welcome")
    spare.drop()
    rig.host.obey(Kick("Eve"))
    assert rig.join("Eva", address="192.168.1.67").refusal == "ask"
    assert rig.join("Spare", token=spare.token, watch=True).refusal == "ask"
    assert phone(rig, LINK).got("refused")[0]["asking"]


def test_what_is_overheard_from_a_phone_gets_no_seat_from_another_address():
    rig = table()
    cy = phone(rig, LINK)
    thief = phone(rig, LINK, address="192.168.1.66")
    assert thief.got("refused")[0]["reason"] == stranger(rig, token="c" * 32).refusal == "moved"
    assert cy.open and stranger(rig, secret=LINK).refusal == "secret"
    assert phone(rig, "").got("welcome")
    moved = phone(rig, "", address="192.168.1.8")
    rig.host.obey(LetIn(rig.host.status.lobby.asking[-1]))
    assert moved.visit.name == "Cy" and phone(rig, LINK).got("refused")[0]["reason"] == "moved"


def test_a_lock_holds_against_a_player_who_quit_once_the_game_is_over():
    rig = table(seats=2, target=100)
    bob = rig.join("Bob")
    rig.bank()
    assert rig.state.over
    bob.say("leave")
    rig.host.obey(Lock())
    assert rig.join("Bob", token=bob.token).refusal == "locked"
    rig.host.obey(LetIn())
    assert rig.join("Bob", token=bob.token).got("welcome")


def test_a_lock_takes_back_a_yes_that_was_not_used():
    rig = table()
    eve = stranger(rig)
    eve.drop()
    rig.host.obey(LetIn())
    rig.host.obey(Lock())
    assert stranger(rig, token=eve.token).refusal == "locked"


def test_a_spectators_pass_takes_no_seat_that_waits_for_its_owner():
    rig = table()
    rig.host.roster.players += Roster([SavedPerson("Bob", unclaimed=True)]).players
    rig.host.seating.expect_everyone()
    eve = stranger(rig, watch=True)
    rig.host.obey(LetIn())
    eve.drop()
    assert stranger(rig, "Bob", token=eve.token).refusal == "ask"


def test_a_phone_that_asks_for_a_seat_whose_name_then_changes_asks_again():
    rig = table()
    cy = phone(rig, LINK)
    moved = phone(rig, LINK, address="192.168.1.8")
    cy.visit.received(line("name", name="Cyril"))
    rig.host.obey(LetIn())
    assert rig.host.status.lobby.asking == ("Cyril",)
    rig.host.obey(LetIn())
    assert moved.visit.name == "Cyril"


def test_an_heir_who_comes_back_from_another_address_is_listed_there():
    rig = HostRig()
    rig.host.door.prover = lambda proof: proof
    bob = rig.join("Bob", proof="b0" * 12, port=1)
    rig.join("Bob", token=bob.token, proof="b0" * 12, port=2, address="192.168.1.9")
    assert [(each.ip, each.port) for each in rig.host.room_record.contacts] == [("192.168.1.9", 2)]
