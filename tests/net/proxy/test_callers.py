"""What a server makes of those who come through the manual's Caddy, and the manual's unit."""

import asyncio
import re
import subprocess
import sys

import aiohttp
import pytest

from net.serve import limits
from net.wire.online import parse_link
from net.wire.protocol import VERSION
from net.wire.refusals import Reason
from tests.net.players import eventually
from tests.net.proxy.caddy import (
    ONE_COMMAND,
    ONE_SERVER,
    TWO_COMMANDS,
    TWO_SERVERS,
    UNIT,
    behind_caddy,
    need,
)

pytestmark = pytest.mark.slow


def caller(caddy, address):
    """Linux lets a connection come from any address in 127/8."""
    connector = aiohttp.TCPConnector(ssl=caddy.trust, local_addr=(address, 0))
    return aiohttp.ClientSession(caddy.url, connector=connector, headers={"Origin": caddy.url})


async def new_table(http, headers=None):
    wanted = {Reason.VERSION: VERSION, Reason.BAD_NAME: "Ann", "token": "a" * 32}
    async with http.post("/tables", json=wanted, headers=headers) as answer:
        return await answer.json()


async def knock(http, code, headers=None):
    """The reason for a refusal, or else the kind of the first message."""
    async with http.ws_connect(f"/table?code={code}", headers=headers) as socket:
        message = await socket.receive_json()
        return message.get("reason", message["type"])


def pretending(number):
    return {"X-Forwarded-For": f"127.0.1.{number}"}


@pytest.mark.skipif(sys.platform != "linux", reason="it needs several loopback addresses")
def test_limits_count_the_real_caller_whatever_it_claims(tmp_path):
    async def call(caddy):
        async with caller(caddy, "127.0.0.2") as eve, caller(caddy, "127.0.0.3") as ann:
            allowed = int(limits.NEW_TABLES.burst)
            opened = [await new_table(eve, pretending(n)) for n in range(allowed + 1)]
            assert [each.get("reason") for each in opened] == [None] * allowed + [
                Reason.TOO_MANY_GUESSES
            ]
            code = parse_link((await new_table(ann))["link"]).code

            answers = [await knock(eve, "AAAA", pretending(n)) for n in range(50)]
            assert set(answers[: int(limits.WRONG_TRIES.burst)]) == {Reason.GONE}
            assert Reason.TOO_MANY_GUESSES in answers
            assert await knock(ann, code) == "sign"
            assert await knock(ann, "AAAA") == Reason.GONE

    with behind_caddy(tmp_path, ONE_SERVER, ONE_COMMAND, "--public") as (caddy, _):
        asyncio.run(call(caddy))


def test_public_tables_are_shared_out_and_each_server_has_its_own_health(tmp_path):
    async def health(http, letter):
        async with http.get(f"/health?code={letter}") as answer:
            return (await answer.json())["tables"] if answer.ok else answer.status

    async def call(caddy, first):
        async with caller(caddy, "127.0.0.1") as ann:
            for _ in range(4):
                await new_table(ann)
            assert [await health(ann, letter) for letter in "BN"] == [2, 2]
            first.stop()
            # By the second failed check, Caddy has surely acted on the first.
            failed = f"HTTP request failed.*:{first.port}"
            eventually(lambda: len(re.findall(failed, caddy.log)) > 1, lambda: caddy.log)
            for _ in range(2):
                await new_table(ann)
            assert [await health(ann, letter) for letter in "BN"] == [502, 4]

    with behind_caddy(tmp_path, TWO_SERVERS, TWO_COMMANDS, "--public") as (caddy, first, _):
        asyncio.run(call(caddy, first))


def test_systemd_finds_no_fault_with_the_unit(tmp_path):
    unit = tmp_path / "farkle.service"
    unit.write_text(UNIT.replace("/opt/farkle/bin/farkle", sys.executable))
    command = [need("systemd-analyze"), "verify", unit]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and unit.name not in done.stderr, done.stderr
