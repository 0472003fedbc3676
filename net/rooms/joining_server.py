"""Gets a guest in to a table on a server, and back in. It may first have the server open one."""

import asyncio
from contextlib import suppress
from dataclasses import replace

import msgspec

from farkle.errors import BadInput, FarkleError
from farkle.rooms.room import Refresh
from farkle.storage.files import reason
from farkle.storage.json_files import UNREADABLE
from farkle.text import one_line
from net.guest.server_guest import UNTIL_BACK, ServerGuest
from net.rooms.joining import Joining
from net.transport import web_link
from net.wire.codes import new_token, pin_of
from net.wire.limits import GREETING_TIME
from net.wire.online import NewTable, Opened, ServerLink, parse_link
from net.wire.refusals import TOO_MANY_REQUESTS, Reason

_SERVER_DOWN = (502, 503, 504)  # as a proxy says it
_NOT_HERE = (*range(300, 400), 403)


class ServerJoining(Joining):
    """The private file's `code` is the table's link. The owner's key is never written there."""

    guest_kind = ServerGuest
    no_answer = f"The server does not answer yet. {UNTIL_BACK}"
    _told = ""  # why the server can't be reached, as the player last heard

    @property
    def _place(self) -> ServerLink:
        return parse_link(self._private.code)

    async def close(self, *, leaving: bool) -> None:
        self._room.page_url = None
        await super().close(leaving=leaving)

    async def _call(self, *, new_name: bool) -> None:
        if self.new_table and not new_name:
            await self._open_table(self.new_table)
        await self._connect()

    def _why_not_in(self, error: OSError | None) -> str:
        """A table that has just been opened must not be lost with its first connection."""
        hung_up = f"The server at {self._place.url} hung up. Try again in a moment."
        trouble = self._unreachable(error) if error else self.guest.failure or hung_up
        opened = self.new_table and self._place.code
        return f"{trouble} Your table is open at {self._place}" if opened else trouble

    async def _open_table(self, wanted: NewTable) -> None:
        private, server = self._private, replace(self._place, key=wanted.key)
        private.token = new_token()
        body = msgspec.json.encode(msgspec.structs.replace(wanted, token=private.token))
        url = f"{server.url}/tables" + (f"?code={server.route}" if server.route else "")
        async with asyncio.timeout(GREETING_TIME):
            status, answer = await web_link.post(url, private.address, body)
        opened = Opened()
        with suppress(*UNREADABLE):
            opened = msgspec.json.decode(answer, type=Opened)
        if opened.reason and opened.text:
            kind = BadInput if opened.reason == Reason.BAD_REQUEST else FarkleError
            raise kind(one_line(opened.text))
        try:
            # The address that has just worked is kept, whichever one the server gives to friends.
            private.code = str(replace(parse_link(opened.link), url=server.url, key=""))
        except BadInput:
            raise web_link.WrongAnswer(status) from None

    async def _call_again(self) -> None:
        try:
            await self._connect()
            self._told = ""
        except OSError as error:
            # A hotel's Wi-Fi shows a bad certificate until one logs in, so nothing ends this.
            passing = self._notice_address_gone(error) or _passing(error)
            if not passing and self._told != (news := self._unreachable(error)):
                self._told = news
                self._room.warn(news)
        self._tried.set()

    async def _connect(self) -> None:
        place, private = self._place, self._private
        async with asyncio.timeout(GREETING_TIME):
            link = await web_link.dial(f"{place.url}/play?code={place.code}", private.address)
        # On the LAN a seat is filed under the host's certificate. Here the table's address does.
        table = pin_of(str(replace(place, secret="")).encode())
        private.pin = table
        await self._greet(
            link,
            lambda: msgspec.structs.replace(self._hello(table), secret=place.secret or None),
            GREETING_TIME,
        )
        if self.guest.seated:
            self.remember()

    def _tick(self) -> float:
        if self._room.page_url != (link := self.guest.lobby.link):
            self._room.page_url = link
            self._room.tell(Refresh())
        return super()._tick()

    def _unreachable(self, error: OSError) -> str:
        url, address = self._place.url, self._private.address
        match error:
            case web_link.InTheClear():
                return (
                    f"Nothing was sent to {url}: it is beyond your own network, where others can "
                    "read plain HTTP. Use a link that begins with https://."
                )
            case web_link.BadCertificate():
                return (
                    f"Nothing was sent to {url}: its certificate can't be trusted ({error}). "
                    "Check the link and this computer's clock. If the server has a certificate "
                    "authority of its own, set SSL_CERT_FILE to that authority's file."
                )
            case web_link.NotTls():
                return f"{url} does not answer in HTTPS. Check the link, and how it begins."
            case web_link.UnknownName():
                return f"Can't find {url}. Check the link, and that you are online."
            case web_link.WrongAnswer(status=status) if status in _SERVER_DOWN:
                return f"The server at {url} is not running just now. Try again in a moment."
            case web_link.WrongAnswer(status=status) if status in _NOT_HERE:
                return (
                    f"{url} takes no players at that address ({error}). Use the link just as the "
                    "server gave it, with its https:// or http://."
                )
            case web_link.WrongAnswer(status=429):
                return TOO_MANY_REQUESTS
            case web_link.WrongAnswer():
                return f"{url} does not answer as a farkle server ({error}). Check the link."
        why = "there is no answer" if isinstance(error, TimeoutError) else _reason(error)
        confined = f" farkle was told to use only your address {address}." if address else ""
        return f"Can't reach {url}: {why}. Check the link, and that the server is on.{confined}"


def _passing(error: OSError) -> bool:
    """Is this no more than a server that is down, or a computer that is offline?"""
    if isinstance(error, web_link.WrongAnswer):
        return error.status in _SERVER_DOWN
    lasting = (web_link.BadCertificate, web_link.InTheClear, web_link.NotTls)
    return not isinstance(error, lasting)


def _reason(error: OSError) -> str:
    if isinstance(error, ConnectionRefusedError):
        return "the connection was refused"
    return "it hung up" if isinstance(error, ConnectionError) else reason(error)
