"""Past a limit, that connection goes and the table plays on. No limit bites honest play."""

import pytest

from farkle.game.actions import Keep
from farkle.rooms.commands import Say
from net.wire import limits
from tests.net.rig import HostRig, line


def nested(depth):
    return b'{"type":"later","x":' + b"[" * (depth - 1) + b"]" * (depth - 1) + b"}\n"


def padded(size):
    return line("later").rstrip().ljust(size) + b"\n"


@pytest.mark.parametrize(
    ("within", "past", "why"),
    [
        (padded(limits.GUEST_MESSAGE), padded(limits.GUEST_MESSAGE + 1), "4,096 bytes"),
        (b"", b"x" * (limits.GUEST_MESSAGE + 1), "4,096 bytes"),
        (nested(limits.NESTING), nested(limits.NESTING + 1), "nested"),
        (line("say", text="[" * 500), line("say", text="a" * 501), "malformed"),
        (line("later") * 150, line("later") * 100, "too many messages"),
        (line("pong", id=1) * 150, line("pong", id=99) * 100, "too many messages"),
    ],
    ids=["size", "no line end", "nesting", "chat", "rate", "pongs"],
)
def test_a_limit_drops_that_connection_and_not_its_address(within, past, why):
    rig = HostRig(seats=3)
    bob, cy = map(rig.join, ("Bob", "Cy"))
    bob.write(within)
    assert bob.open
    bob.write(past)
    rig.bank()
    assert not bob.open and why in rig.notices
    assert cy.moves[-2] == "bank 1"
    assert rig.join("Bob", token=bob.token).moves == cy.moves


def test_moves_on_turn_are_never_rate_limited():
    rig = HostRig(*["111111"] * 2000, seats=2, target=1_000_000)
    bob = rig.join("Bob")
    rig.bank()
    for _ in range(1000):
        bob.move("keep 1 1 1 1 1 1")
    assert bob.open and rig.state.stake == 8_000_000


def test_one_address_holds_64_connections():
    rig = HostRig()
    fans = [rig.join(f"Fan {n}", watch=True) for n in range(65)]
    assert [fan.open for fan in fans] == [True] * 64 + [False]
    assert rig.join("Bob", address="192.168.1.3").open


def test_spectators_never_crowd_out_a_player():
    rig = HostRig()
    fans = [rig.join("Fan", watch=True, address=f"10.0.0.{n}") for n in range(limits.WATCHERS + 1)]
    assert [fan.refusal for fan in fans] == [None] * limits.WATCHERS + ["crowded"]
    assert len(set(rig.host.status.lobby.watchers)) == limits.WATCHERS
    for n in range(100):
        rig.connect(f"10.0.1.{n}")
    assert sum(visitor.open for visitor in rig.visitors) == limits.CONNECTIONS
    assert rig.join("Bob").got("welcome") and all(fan.open for fan in fans[:-1])


@pytest.mark.parametrize("addresses", [1, 500])
def test_silent_connections_give_way_to_a_guest_and_then_time_out(addresses):
    rig = HostRig()
    silent = [rig.connect(f"10.0.{n % addresses // 250}.{n % addresses % 250}") for n in range(500)]
    most = limits.CONNECTIONS_PER_ADDRESS if addresses == 1 else limits.STRANGERS
    assert sum(visitor.open for visitor in silent) == most
    bob = rig.join("Bob", address="10.0.0.0")
    rig.wait(limits.GREETING_TIME + 3)
    assert bob.open and not any(visitor.open for visitor in silent)


def test_a_hello_that_drips_in_gets_no_extra_time():
    rig = HostRig()
    slow = rig.connect()
    for _ in range(13):
        slow.write(b" ")
        rig.wait(1)
    assert not slow.open


def test_a_guest_who_never_reads_is_dropped_before_it_costs_much():
    rig = HostRig()
    deaf = rig.join("Deaf")
    deaf.reading = False
    for _ in range(600):
        rig.host.obey(Say("x" * 500))
        rig.wait(0.05)
    assert not deaf.open and "stopped reading" in rig.notices
    assert deaf.backlog < limits.BACKLOG + 1000


def test_a_long_game_is_sent_at_the_readers_pace():
    rig = HostRig(*["111111"] * 20_000, seats=1)
    rig.tick()
    for _ in range(10_000):
        rig.host.submit(Keep((1,) * 6), rig.host.table.number)
        rig.tick()
    fan = rig.connect()
    fan.reading = False
    fan.say("hello", version=2, name="Fan", token="0" * 32, nonce=7, watch=True)
    assert fan.open and 0 < len(fan.moves) < 20_001
    fan.reading, fan.backlog = True, 0
    rig.wait(0.1)
    assert len(fan.moves) == 20_001


def test_chat_is_paced_and_never_holds_up_a_move():
    rig = HostRig(seats=3)
    bob, cy = map(rig.join, ("Bob", "Cy"))
    bob.write(b"".join(line("say", text=str(n)) for n in range(150)))
    rig.bank()
    assert "bank 1" in cy.moves and len(cy.got("said")) < 20
    rig.wait(5)
    assert [said["text"] for said in cy.got("said")] == list(map(str, range(150)))


def test_an_address_that_keeps_flooding_waits_a_moment_and_is_never_shut_out():
    rig = HostRig()
    for _ in range(3):
        assert rig.host.connections.delay_for("10.0.0.1") == 0
        rig.join("Flood", watch=True, address="10.0.0.1").write(line("say", text="spam") * 300)
    assert not rig.chat
    assert [rig.host.connections.delay_for(ip) for ip in ("10.0.0.1", "10.0.0.2")] == [0.5, 0]
    assert rig.join("Bob", address="10.0.0.1").got("welcome")
    rig.wait(3)
    assert rig.host.connections.delay_for("10.0.0.1") == 0


def test_news_of_a_player_goes_ahead_of_chat_and_of_restless_spectators():
    rig = HostRig()
    bob, cy = map(rig.join, ("Bob", "Cy"))
    for _ in range(100):
        rig.join("Fan", watch=True).drop()
    cy.write(line("say", text="blah") * 150)
    bob.drop()
    rig.wait(1)
    assert "Bob lost the connection" in rig.notices and len(rig.chat) < 50
