"""Real processes on loopback."""

import signal
import socket
import sys

import pytest

from net.wire.codes import LobbyId, parse_code
from tests.net.players import assert_one_record, bring_turn_to, eventually, play_out

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")


@pytest.mark.slow
def test_a_host_that_is_signalled_in_mid_turn_resumes_where_it_was(player):
    ann = player("Ann").host("--seats", 2, "--grace", 600)
    bob = player("Bob").join(ann.lobby_id)
    state = bring_turn_to(bob, ann, bob)
    for death in (signal.SIGTERM, signal.SIGHUP, signal.SIGKILL):
        ann.process.send_signal(death)
        ann.wait()
        ann.run("resume").expect("Bob is back")
        assert f"Lobby ID: {ann.lobby_id}" in ann.output
        assert ann.table.state == state
    play_out(ann, bob)
    assert_one_record(ann, bob)


@pytest.mark.slow
def test_a_restarted_guest_gets_the_seat_back_and_a_namesake_does_not(player):
    ann = player("Ann").host("--seats", 2, "--grace", 600)
    bob = player("Bob").join(ann.lobby_id)
    state = bring_turn_to(bob, ann, bob)
    bob.stop()
    hasty = "import tui.starting; tui.starting._TO_BE_LET_IN_PIPED = 0.2"
    namesake = player("Bob").patched(hasty).play(f"--join={ann.lobby_id}")
    assert namesake.wait() == 1 and "The name Bob is taken" in namesake.output
    bob.join(ann.lobby_id).expect(f"{state.stake:,} at stake")
    assert ann.table.state == state
    bob.quit()
    ann.expect("Bob left. A bot plays in their place")
    bob.run("resume")
    ann.expect("takes over from the bot")
    play_out(ann, bob)
    assert_one_record(ann, bob)


@pytest.mark.slow
def test_a_listed_table_a_spectator_chat_and_a_rematch(player):
    ann = player("Ann").host("--open")
    fan = player("Fan").join(ann.room_code.lower(), "--watch")
    bob = player("[/bob]").play("--join")
    bob.type(bob.expect(rf"(\d+)\. 127.0.0.1:{parse_code(ann.lobby_id).port} +Ann's table")[1])
    bob.expect("The lobby is open")
    bob.type("say [bold]hi \x1b]0;title\x07\x1b[2J\u202e\x01")
    for line in ("bot rookie", "start", "auto"):
        ann.type(line)
    bob.type("auto")
    ann.expect("(wins|share the win) with")
    ann.type("again")
    for each in (ann, bob, fan):
        each.expect(r"(?s)\[/bob\], Rookie and Ann.*(wins|share the win) with")
        each.expect(r"\[/bob\] says: \[bold\]hi \?")
        assert not set(each.output) & set("\x1b\x07\u202e\x01")
    assert len(ann.saves) == 2
    assert_one_record(ann, bob, fan)


@pytest.mark.slow
def test_the_host_answers_with_one_letter_and_the_setting_opens_a_table(player):
    ann = player("Ann").host()
    place = f"--join=127.0.0.1:{parse_code(ann.lobby_id).port}"
    for name, answer, then in ("Eve", "n", "did not let you in"), ("Bob", "y", "Bob joined"):
        guest = player(name).play(place)
        asks = f"{name}, on the device at 127.0.0.1, asks to come in."
        ann.expect(f'{asks} To agree, type "y" or "let {name} in"')
        guest.expect("Waiting for the host")
        assert "Ann" not in guest.output
        ann.type(answer)
        guest.expect(then)
    cy = player("Cy")
    assert cy.run("config", "open", "yes").wait() == 0
    player("Di").join(f"127.0.0.1:{parse_code(cy.host().lobby_id).port}").expect("Cy")


@pytest.mark.slow
def test_guests_follow_a_resumed_host_whose_port_has_been_taken(player):
    ann = player("Ann").host("--seats", 2, "--grace", 600)
    eager = "import net.rooms.joining_lan as joining; joining._SEARCH_EVERY = 0.2"
    bob = player("Bob").patched(eager).join(ann.lobby_id)
    eventually(lambda: bob.table)
    ann.stop()
    port = parse_code(ann.lobby_id).port
    with socket.create_server(("127.0.0.1", port)):
        ann.run("resume").expect(f"Port {port} is busy")
    ann.expect("Bob is back")
    play_out(ann, bob)
    assert_one_record(ann, bob)


def test_a_bad_id_is_bad_usage_and_a_closed_port_is_a_failure(farkle):
    join = ("play", "--address", "127.0.0.1")
    assert "A lobby ID is 16 characters" in farkle(*join, "--join=NONSENSE", status=2).stderr
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        code = LobbyId(*closed.getsockname(), 7)
        assert "No table is open at" in farkle(*join, f"--join={code}", status=1).stderr
