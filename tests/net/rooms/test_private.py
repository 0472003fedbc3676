"""A private table over real sockets: codes, false hosts, and the owner's own save."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest

from farkle.errors import FarkleError, IllegalAction
from farkle.rooms.commands import Kick, LetIn, PassTable, Start
from net.lan import addresses, discovery
from net.lan.addresses import Interface, local_network
from net.rooms import finding
from net.rooms.resuming import best_copy
from net.transport import tls
from net.wire import limits
from net.wire.codes import Address, parse_code
from net.wire.exchange import Exchange
from tests.net.in_process import HERE, in_a_loop, play, until
from tests.net.rig import line


@pytest.fixture(autouse=True)
def unannounced(monkeypatch):
    """These tables count wrong codes, so another test's room code must not be tried at them."""
    monkeypatch.setattr(discovery, "announce", lambda place, pin: asyncio.sleep(0))


async def false_hosts(rooms, monkeypatch, count, *, silent=False, then=None):
    """They are heard of before the table `then`. Returns all that they are sent."""
    heard, places = [], []

    async def serve(reader, writer):
        rooms.callback(writer.close)
        while text := await reader.readline():
            heard.append(message := json.loads(text))
            if message["type"] == "prove" and not silent:
                writer.write(line("challenge", share=Exchange("host", "room", "AAAA", "").share))
            elif not silent:
                writer.write(line("refused", reason="table"))

    for _ in range(count):
        context = tls.host_context(tls.new_identity())
        server = await asyncio.start_server(serve, HERE, 0, ssl=context)
        rooms.callback(server.close)
        places.append(Address(*server.sockets[0].getsockname()))

    @asynccontextmanager
    async def browsing(address, found):
        for place in places:
            found(discovery.Announced("", place))
        if then:
            table = discovery.Announced("", parse_code(then.status.lobby.address))
            asyncio.get_running_loop().call_later(0.2, found, table)
        yield

    monkeypatch.setattr(discovery, "browsing", browsing)
    return heard


@in_a_loop
async def test_false_hosts_get_a_few_guesses_in_all_and_no_name(rooms, monkeypatch):
    heard = await false_hosts(rooms, monkeypatch, limits.TRIES + 3)
    for _ in range(2):
        with pytest.raises(FarkleError, match="Join with the lobby ID"):
            await rooms.join("MGTH")
    assert {message["type"] for message in heard} == {"prove", "confirm"}
    assert sum(message["type"] == "confirm" for message in heard) == limits.TRIES


@in_a_loop
async def test_a_table_counts_the_guesses_that_false_hosts_had_once(rooms, monkeypatch):
    ann = await rooms.host()
    await false_hosts(rooms, monkeypatch, 2, then=ann)
    for name in ("Bob", "Cy"):
        await rooms.join(ann.status.lobby.room_code, name)
        assert ann.host.room_record.wrong_codes == 2


@in_a_loop
async def test_silent_tables_keep_nobody_out(rooms, monkeypatch):
    monkeypatch.setattr(finding, "_TURN_TIME", 0.1)
    ann = await rooms.host()
    await false_hosts(rooms, monkeypatch, 12, silent=True, then=ann)
    assert (await rooms.join(ann.status.lobby.room_code)).status.connected


@in_a_loop
async def test_a_guest_with_only_the_address_waits_and_then_plays(rooms):
    ann = await rooms.host()
    bob = await rooms.join(ann.status.lobby.address, patience=60)
    assert not bob.status.connected and not bob.status.lobby.members
    ann.obey(LetIn())
    await until(lambda: bob.status.connected)
    ann.obey(Start())
    await asyncio.gather(play(ann, 6), play(bob, 6))
    await ann.close(leaving=False)
    await until(lambda: not bob.status.connected)
    with pytest.raises(IllegalAction, match="joined with a code"):
        await bob.take_over()


@pytest.mark.parametrize("then", ["resume", "handover"])
@in_a_loop
async def test_the_count_of_wrong_codes_outlasts_the_host(rooms, monkeypatch, then):
    monkeypatch.setattr(limits, "WRONG_CODES", 2)
    monkeypatch.setattr(finding, "_WAIT_FOR_BETTER", 0)
    ann = await rooms.host(seats=2)
    bob, code = await rooms.join(ann), parse_code(ann.status.lobby.lobby_id)
    await until(lambda: ann.table)
    for _ in range(2):
        with pytest.raises(FarkleError, match="lobby ID is an old one"):
            await rooms.join(type(code)(code.ip, code.port, code.nonce ^ 1), "Eve")
    if then == "resume":
        await ann.close(leaving=False)
        host = await rooms.resume(ann.status.saved_at)
    else:
        ann.obey(PassTable("Bob"))
        await until(lambda: bob.host and bob.status.lobby.lobby_id and not ann.host)
        host = bob
    cy = await rooms.join(host, "Cy", patience=60)
    assert not cy.status.connected and any("wrong codes" in each for each in host.notices)
    host.obey(LetIn("Cy"))
    await until(lambda: cy.status.connected)


async def a_game(rooms):
    ann = await rooms.host(seats=2)
    bob = await rooms.join(ann)
    await asyncio.gather(play(ann, 6), play(bob, 6))
    return ann, bob, ann.status.saved_at, list(ann.table.entries)


@in_a_loop
async def test_an_owner_who_is_kicked_while_away_still_hosts_her_save(rooms):
    ann, bob, save, moves = await a_game(rooms)
    await ann.close(leaving=False)
    await until(lambda: bob.status.can_take_over)
    await bob.take_over()
    bob.obey(Kick("Ann"))
    ann, answers = await rooms.resume(save), []
    meet = ann.host.meet
    ann.host.meet = lambda *answer: (meet(*answer), answers.append(answer))
    await until(lambda: len(answers) > 1 or not ann.host)
    assert ann.host and ann.table.entries[: len(moves)] == moves


@pytest.mark.parametrize("kicked", ["while there", "while away"])
@in_a_loop
async def test_an_owner_who_handed_over_and_is_kicked_hosts_anew(rooms, kicked):
    ann, bob, save, moves = await a_game(rooms)
    old_code = ann.status.lobby.lobby_id
    ann.obey(PassTable("Bob"))
    await until(lambda: bob.host and not ann.host and ann.status.connected)
    if kicked == "while there":
        bob.obey(Kick("Ann"))
        await until(ann.running.done)
    await ann.close(leaving=False)
    if kicked == "while away":
        bob.obey(Kick("Ann"))
    assert best_copy(save, ann.table.setup.id, print)
    ann = await rooms.resume(save)
    assert ann.host and ann.status.name == "Ann" and ann.table.entries[: len(moves)] == moves
    assert parse_code(ann.status.lobby.lobby_id).nonce != parse_code(old_code).nonce


@in_a_loop
async def test_any_guest_can_host_their_copy_anew_and_a_name_alone_takes_no_seat(rooms):
    ann, bob, _, moves = await a_game(rooms)
    await until(lambda: bob.table.number >= len(moves))
    await ann.close(leaving=False)
    await bob.close(leaving=False)
    bob = await rooms.resume(bob.status.saved_at, anew=True)
    assert bob.host and bob.status.mine == {1} and bob.table.entries[: len(moves)] == moves
    with pytest.raises(FarkleError, match="That table is private"):
        await rooms.join(bob.status.lobby.address, "Ann")
    ann = await rooms.join(bob, "Ann")
    await until(lambda: ann.status.mine == {0})


def test_only_the_announced_network_is_local(monkeypatch):
    own = [Interface("wlan0", "192.168.1.20"), Interface("wg0", "10.8.0.2", 32)]
    monkeypatch.setattr(addresses, "interfaces", lambda: [*own, Interface("eth1", "11.2.3.4")])
    callers = ["127.0.0.1", "192.168.1.9", "192.168.2.9", "10.8.0.3", "11.2.3.5"]

    def local(ip):
        return [caller for caller in callers[1:] if caller in local_network(ip)]

    assert local("192.168.1.20") == ["192.168.1.9"] and local("10.8.0.2") == ["10.8.0.3"]
    assert local("11.2.3.4") == local("127.0.0.1") == [] and callers[0] in local_network("11.2.3.4")
