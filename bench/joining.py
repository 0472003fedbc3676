"""What proving a code costs the guest who types it, and a crowd that joins all at once."""

import secrets
import socket
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pexpect

from bench.measure import Result
from net.guest.proving import Proving, Verdict
from net.transport import tls
from net.wire import encoding, protocol
from net.wire.codes import parse_code, pin_of

RUNS, CROWD = 9, 40
QUIET = 1.2  # seconds; mDNS holds back an answer that was last given within a second

TYPED = "import cli; cli.main()"
# Finds the table as a room code does, and then proves nothing.
UNPROVED = """
import asyncio, sys, cli
from net.lan import discovery

async def find():
    heard = asyncio.Queue()
    async with discovery.browsing("127.0.0.1", heard.put_nowait):
        while str((table := await heard.get()).place) != sys.argv[-1].partition("=")[2]:
            pass

asyncio.run(find())
cli.main()
"""


def seconds_to_join(program, code):
    """From starting the command until it shows the lobby."""
    time.sleep(QUIET)
    flags = f"--watch --plain --address 127.0.0.1 --player {secrets.token_hex(4)} --join={code}"
    began = time.perf_counter()
    guest = pexpect.spawn(sys.executable, ["-c", program, "play", *flags.split()])
    try:
        guest.expect("The lobby is open")
        return time.perf_counter() - began
    finally:
        guest.close(force=True)


def by_room_code():
    flags = "--create --open --plain --address 127.0.0.1 --port 0 --player Ann"
    host = pexpect.spawn(sys.executable, ["-c", TYPED, "play", *flags.split()], encoding="utf-8")
    try:
        host.expect(r"(?s)Room code: (\w{4}).*Hosting at ([\d.]+:\d+)\.")
        code, place = host.match.groups()
        pairs = [
            (seconds_to_join(TYPED, code), seconds_to_join(UNPROVED, place)) for _ in range(RUNS)
        ]
    finally:
        host.close(force=True)
    proved, unproved = map(statistics.median, zip(*pairs, strict=True))
    note = f"medians of {RUNS}: {proved:.2f} s and {unproved:.2f} s"
    what = "Joining by room code, beyond finding the table and walking in"
    return Result(what, proved - unproved, "s", at_most=0.2, note=note)


def all_at_once(lobby_id, ready, seated):
    """Each guest's own sums are done beforehand where they can be, as on separate computers."""
    code = parse_code(lobby_id)

    def dial():
        return tls.guest_context().wrap_socket(socket.create_connection((code.ip, code.port)))

    def prepare(name):
        proof = tls.prove(tls.new_identity(), pin)
        token = secrets.token_hex(16)
        hello = protocol.Hello(protocol.VERSION, name, token, watch=True, proof=proof)
        return Proving("lobby", str(code.nonce), pin), encoding.encode(hello)

    def join(proving, hello):
        link = dial()
        link.sendall(proving.opening)
        while not proving.verdict:
            data = link.recv(4096)
            assert data
            link.sendall(proving.received(data))
        assert proving.verdict is Verdict.RIGHT
        link.sendall(hello)
        assert link.recv(4096).startswith(b'{"type":"welcome"')
        with seated.get_lock():
            seated.value += 1
        while link.recv(1 << 16):
            pass

    with dial() as link:
        pin = pin_of(link.getpeercert(True))
    guests = [prepare(f"Late {n}") for n in range(CROWD)]
    ready.set()
    with ThreadPoolExecutor(CROWD) as threads:
        list(threads.map(join, *zip(*guests, strict=True)))
