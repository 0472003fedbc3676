"""A room's time as the host: a running host, with its own port and saves, on the LAN."""

import asyncio
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import msgspec

from farkle.game.table import Table
from farkle.rooms.bot_runner import Bots, in_background
from farkle.rooms.rollers import Roller
from farkle.rooms.room import CheckGame, Refresh, Room
from farkle.rooms.status import Lobby
from farkle.rulebook.rules import Rules
from farkle.storage.saver import RoomSaves
from farkle.storage.store import path_to_store
from net.files.private_file import GuestFile, HostFile, SpareFile, token_for
from net.host.host import Host
from net.lan import discovery
from net.lan.addresses import chosen_ip, in_reach, parse_public
from net.rooms.listener import Listener
from net.rooms.running import Running
from net.transport import tls
from net.transport.tls_link import LINGER, TlsLink, dial
from net.wire import exchange, limits
from net.wire.codes import FIRST_NONCE, SECRET_BYTES, Address, new_nonce, new_room_code
from net.wire.copying import rules_from
from net.wire.options import HostOptions, in_range
from net.wire.protocol import VERSION, Contact, Probe, RoomRecord, SavedPerson, Summary

_LAST_CALL = 2.5  # seconds
_PAGE_TIME = 10.0  # seconds for a new host to open its page
_CALL_AGAIN = 0.1  # seconds
_LOOK_FOR_RIVALS = 1.0  # seconds between rounds, and a quarter of that while gathering


def checked_options(options: HostOptions) -> HostOptions:
    if in_range(options).public_address is not None:
        parse_public(options.public_address or "")
    return replace(options, address=chosen_ip(options.address))


def new_host_file(options: HostOptions, people: tuple[SavedPerson, ...]) -> HostFile:
    return HostFile(
        options=options,
        nonce=new_nonce(),
        secret=secrets.token_hex(SECRET_BYTES),
        room_code=new_room_code(),
        holders=people,
    )


async def pin_for(private: HostFile | GuestFile) -> str:
    """Of this computer at one table. Its identity there is made first, if it has none."""
    private.identity = private.identity or await in_background(tls.new_identity)
    return tls.own_pin(private.identity)


def _renew_codes(private: HostFile) -> None:
    """For a table from 1.1. Its seated guests, whom the host has played with, may still inherit."""
    private.nonce, private.room_code = new_nonce(), new_room_code()
    heirs = {contact.pin for contact in private.night.contacts}
    private.holders = tuple(
        msgspec.structs.replace(person, with_code=person.pin in heirs and not person.watching)
        for person in private.holders
    )


def next_rules(night: RoomRecord, otherwise: Rules) -> Rules:
    """Raises BadInput."""
    return otherwise if night.rules is None else rules_from(night.rules)


class Hosting(Running):
    """`ticker` finishes when the table has passed to another host."""

    def __init__(
        self,
        room: Room,
        saves: RoomSaves,
        bots: Bots,
        roller: Roller,
        private: HostFile,
        rules: Rules,
        check_game: CheckGame,
    ) -> None:
        self._room, self._saves = room, saves
        self.shared_at_first = private.shared
        self._renewed = private.nonce < FIRST_NONCE
        if self._renewed:
            _renew_codes(private)
        super().__init__(
            private,
            rules,
            store=self,
            tell=room.tell,
            bots=bots,
            roller=roller,
            check_game=check_game,
        )
        self.host.door.prover = lambda proof: tls.prover(proof, self.host.roster.host.pin or "")
        self._listener = Listener(private, self.ticker, self._post, room.tell)
        self._links: set[TlsLink] = set()
        self._spare: SpareFile | None = None
        self._opened = False
        self._handing: asyncio.Task[None] | None = None

    @property
    def private(self) -> HostFile:
        private, host = super().private, self.host
        if host.table:
            private.shared = host.games.shared
        host.briefing.page, host.briefing.web_port = self._room.page_url, self._room.web_port
        self._room.page_into(private)
        return private

    @property
    def as_a_guest(self) -> GuestFile:
        """What this computer needs, to follow the host that it has given way to."""
        host, private = self.host, self.private
        successor = host.successor
        assert successor
        return GuestFile(
            identity=private.identity,
            code=str(Address(successor.ip, successor.port)),
            name=host.roster.host.name,
            watch=host.roster.host.only_watches,
            address=self._listener.confined_to,
            token=token_for(private.identity, successor.pin),
            pin=successor.pin,
            nonce=private.nonce,
            room_code=private.room_code,
            hosted=True,
            hints=host.games.options.hints,
            port=private.port,
            dealt=host.room_record.dealt,
            shared=host.games.shared,
            backup=host.backup,
            bot_moves=private.bot_moves,
        )

    async def open(self, take_up: Callable[[Host], None]) -> None:
        self.host.roster.host.pin = self.host.door.keys.pin = pin = await pin_for(self._private)
        self._spare = SpareFile(pin)
        await self._listener.open(self._accept)
        take_up(self.host)
        self._opened = True
        self.remember()
        if self._renewed:
            self._room.warn(
                "This table has new codes, since the old ones were not private. Players who have "
                "a seat get it back as usual, and phones scan the new QR code."
            )
        self.ticker.spawn(in_background(exchange.load))
        self.ticker.spawn(self._look_for_rivals())
        self.ticker.now()

    async def close(self, *, leaving: bool) -> None:
        host = self.host
        try:
            if leaving:
                while host.handing.busy:  # a handover that was typed just before
                    await asyncio.sleep(0.05)
                await self._wait_for_stragglers()
        finally:
            self._listener.close()
            host.close(stopped=not leaving)
            self.remember()
            self._opened = False
            if self._spare:
                done = host.successor is not None or (leaving and not host.games.playing)
                self._spare.close(for_good=done)
            await asyncio.gather(self.ticker.stop(), self._see_off())

    # The host's store.

    def begin(self, table: Table) -> None:
        self._saves.begin(table)
        self.remember()

    def remember(self) -> None:
        if self._opened and self._spare:
            self._saves.remember()
            where = path_to_store(self._saves.saved_at)
            self._spare.write(msgspec.structs.replace(self.private, save=where))

    async def _wait_for_stragglers(self) -> None:
        """Once this table closes, a player who missed the end would wait for it for ever."""
        deadline = time.monotonic() + _LAST_CALL
        while self.host.owes_the_ending and time.monotonic() < deadline:
            await asyncio.sleep(0.05)

    async def _see_off(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(LINGER):
                while self._links:
                    await next(iter(self._links)).closed.wait()
        for link in tuple(self._links):
            link.abort()

    def _post(self, ways_in: Lobby) -> None:
        self.host.post(ways_in)
        if self._opened:
            self.remember()
            self._room.tell(Refresh())
            self.ticker.soon()

    def _accept(self, link: TlsLink) -> TlsLink:
        def opened(address: str) -> None:
            connections, nearby = self.host.connections, self._listener.is_nearby(address)
            link.on_data, drop = self.connect(link, address, nearby=nearby)
            self._links.add(link)
            link.wait(connections.delay_for(address) or connections.turn_to_speak())

            def closed() -> None:
                self._links.discard(link)
                drop()

            link.on_close = closed

        link.on_open = opened
        return link

    def _tick(self) -> float:
        wait = super()._tick()
        if self.host.successor:
            self.ticker.finish()
        elif self.host.handing.busy and (not self._handing or self._handing.done()):
            self._handing = self.ticker.spawn(self._hand_over())
        return wait

    async def _hand_over(self) -> None:
        host = self.host
        while heir := host.handing.heir:
            if await self._answers(heir):
                self.ticker.after(host.reached, heir)
            await asyncio.sleep(_CALL_AGAIN)
        if host.handing.phones and (successor := host.succession.successor):
            self.ticker.after(host.send_phones_on, await self._page_of(successor))

    async def _answers(self, heir: Contact) -> bool:
        with suppress(OSError):
            async with asyncio.timeout(limits.HEIR_TIME / 2):
                link = await dial(heir.ip, heir.port, self._listener.confined_to)
            link.abort()
            return link.pin == heir.pin
        return False

    async def _page_of(self, successor: Contact) -> str | None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_PAGE_TIME):
                while not ((summary := await self._ask(successor)) and summary.page):
                    await asyncio.sleep(_CALL_AGAIN)
                return summary.page
        return None

    async def _look_for_rivals(self) -> None:
        succession, asking = self.host.succession, dict[str, asyncio.Task[None]]()
        while True:
            for contact in succession.absent:
                busy = contact.pin in asking and not asking[contact.pin].done()
                if not busy and in_reach(contact.ip, self._listener.confined_to):
                    asking[contact.pin] = self.ticker.spawn(self._look_at(contact))
            await asyncio.sleep(_LOOK_FOR_RIVALS / (4 if succession.gathering else 1))

    async def _look_at(self, contact: Contact) -> None:
        if summary := await self._ask(contact):
            self.ticker.after(self.host.meet, contact, summary)

    async def _ask(self, contact: Contact) -> Summary | None:
        private, source = self._private, self._listener.confined_to
        seats = self.host.handing.seats if contact == self.host.succession.successor else {}
        proof = tls.prove(private.identity, contact.pin)
        look = Probe(VERSION, proof, private.port, seats)
        answer = await discovery.ask(contact.ip, contact.port, source, look, contact.pin)
        return answer if isinstance(answer, Summary) else None
