"""A table all night: what a host and guests type, over real sockets."""

import pytest

from ai.players.registry import make_bot
from farkle.errors import FarkleError
from farkle.rooms.commands import NewSheet
from net.rooms.shared import GuestRoom
from tests.terminal import Terminal
from tests.tui.sitting import LOOPBACK

PLAIN = ("--plain",)


@pytest.fixture
def table(house):
    ann = house.host("Ann", at_terminal=True)
    return ann, house.join(ann, "Bob", at_terminal=True)


def finish(*players):
    for player in players:
        player("auto")
    for player in players:
        player.until(lambda player=player: player.session.over)


def test_the_lobby_offers_no_moves_and_points_chat_to_say(table):
    ann, bob = table
    assert 'put "say" before it' in bob("hello everyone")
    assert "keep" not in {line.split()[0] for line in ann("help").splitlines() if line}
    assert "for the host" in bob("target 500")
    assert "for the host" in bob("rules box")


@pytest.mark.parametrize(
    ("lines", "game"),
    [
        ("rules box", "box rules, to 300"),
        ("rules box 5k", "box rules, to 5,000"),
        ("target 1000;rules box", "box rules, to 1,000"),
        ("target 2,000;set opening=350 piggyback=true;set opening 0;set piggyback off", "to 2,000"),
        ("set piggyback", "house rules, to 300"),
    ],
)
def test_the_host_changes_the_next_game(table, lines, game):
    ann, bob = table
    ann(f"{lines};start bob")
    bob.hear(f"{game}: Bob and Ann.")


def test_the_bell_rings_once_for_a_turn(house, monkeypatch):
    monkeypatch.setattr("tests.tui.sitting.fair_roller", lambda count: (1,) * count)
    ann = house.host("Ann")
    bob = house.join(ann, "Bob")
    ann("target 50000;start ann")
    ann.until(lambda: ann.session.view.phase == "pick")
    ann("keep 1")
    ann("say hello")
    bob.hear("hello")
    assert (ann.session.screen.rings, bob.session.screen.rings) == (1, 0)
    ann.until(lambda: ann.session.view.phase == "pick")
    ann("bank")
    bob.until(lambda: bob.session.view.phase == "pick")
    assert (ann.session.screen.rings, bob.session.screen.rings) == (1, 1)


def test_a_latecomer_watches_votes_and_plays_in_the_rematch(house, table):
    ann, bob = table
    ann("start")
    cy = house.join(ann, "Cy")
    assert "only watching" in cy("keep 1")
    finish(ann, bob)
    bob("name Rob;again")
    ann.hear("For a rematch: Rob.")
    ann("again 500 Cy")
    for player in ann, bob, cy:
        player.hear("to 500: Cy")
    assert cy.room.status.mine == {0}
    assert not (ann.session.auto or bob.session.auto)
    assert sum(player.wins for player in cy.session.view.players) == 1


def test_a_spectator_who_types_again_is_in_the_next_game(house, table):
    ann, bob = table
    cy = house.join(ann, "Cy", watch=True)
    ann("start")
    finish(ann, bob)
    cy("again")
    bob("watch")
    ann.hear("for Ann and Cy.")
    ann("again")
    cy.until(lambda: cy.room.status.mine)


def test_a_cohost_at_a_terminal_is_prompted_as_a_host_is(house, table):
    ann, bob = table
    assert "or a co-host" in bob("start")
    ann("cohost bob")
    bob.hear('Type "start" when everyone is in')
    bob("start")
    bob.until(lambda: bob.room.table)
    finish(ann, bob)
    assert bob.session.view.status.plain.startswith('Type "again" for a rematch, "help" for ways')
    bob("lock")
    ann.hear("The table is locked")
    with pytest.raises(FarkleError, match="locked"):
        house.join(ann, "Cy")
    bob.hear('Cy asks to come in. To agree, type "y" or "let Cy in"')


def test_seats_go_by_number_and_the_host_switches_what_is_allowed(table):
    ann, bob = table
    ann("bot rookie;bot;kick 4;lock;start")
    assert list(ann.scores) == ["Ann", "Bob", "Rookie"]
    assert ann.room.status.lobby.locked
    assert "Hints are off" in bob("tutor")
    ann("tutor;pause")
    bob.until(lambda: bob.room.status.hints and bob.room.status.paused)
    assert bob.session.view.status.plain == "The game is paused."


def test_a_host_who_quits_is_offered_a_handover(table):
    ann, bob = table
    ann("target 10k;start")
    ann.until(lambda: ann.room.status.lobby.heirs)
    assert "handover Bob" in ann("quit")
    assert not ann.session.finished.done()
    ann("hand over to bob")
    bob.until(lambda: bob.room.host)
    ann.until(lambda: not ann.room.host and ann.room.status.connected)
    assert "kick" in bob("help")
    assert "for the host" in ann("kick Bob")


@pytest.mark.parametrize(("key", "mode"), [("\x03", ()), ("\x03", PLAIN), ("\x04", PLAIN)])
@pytest.mark.slow
def test_ctrl_c_and_ctrl_d_offer_the_handover_too(house, key, mode):
    hosting = ("play", "10k", "--create", "--port", 0, "--player", "Ann", "--address", LOOPBACK)
    with Terminal(*hosting, "--seats", 2, *mode) as host:
        code = host.see(r"Lobby ID: (\w+)")[1]
        house.sit(
            GuestRoom.join(code, "Bob", watch=False, address=LOOPBACK, save=None, make_bot=make_bot)
        )
        host.see("Ann and Bob|(Ann|Bob) throws")  # early farkles push the first line off the screen
        host.press(key)
        host.see("handover Bob")
        host.press(key)
        assert host.exit_status() == 0


def test_unlock_never_locks(house):
    ann = house.host("Ann")
    assert "not locked" in ann("unlock") and not ann.room.status.lobby.locked
    assert "open again" in ann("lock;unlock") and not ann.room.status.lobby.locked


@pytest.mark.parametrize("word", ["unpause", "resume"])
def test_a_word_for_going_on_never_pauses(house, word):
    ann = house.play("1 2 3 3 4 6")
    assert "not paused" in ann(word) and not ann.room.status.paused
    assert "goes on" in ann(f"pause;{word}") and not ann.room.status.paused


@pytest.mark.parametrize(("who", "usual"), [(0, "none"), (1, "ours.py:careful")])
def test_a_usual_bot_that_cannot_be_seated_gives_way_to_dicey(table, who, usual):
    table[0]("cohost Bob")
    table[1].until(lambda: table[1].room.status.in_charge)
    table[who].session.usual_bot = usual
    table[who]("bot")
    table[0].hear("Dicey, a bot, sits down.")


def test_a_total_is_not_entered_on_a_sheet_that_replaced_its_own(house):
    ann = house.score(at_terminal=True)

    async def doubt(*_):
        ann.room.obey(NewSheet(("Cy", "Di")))

    ann.session.coach.doubt = doubt
    assert "Someone else entered something first, so yours was not entered." in ann("500")
    assert ann.moves == []


def test_a_spectator_who_is_refused_auto_is_not_left_with_it_on(house):
    ann = house.host("Ann")
    ann("bot rookie;start")
    cy = house.join(ann, "Cy", watch=True)
    cy.until(lambda: cy.room.table is not None)
    assert "only watching" in cy("auto")
    assert not cy.room.auto
