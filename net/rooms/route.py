"""Where a guest dials: the place at which its table was last found, and where it may have gone."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from farkle.errors import FarkleError
from net.lan import discovery
from net.lan.addresses import in_reach
from net.wire.codes import Address, Invite, LobbyId, RoomCode, parse_code
from net.wire.private_network import LOOPBACK, is_loopback
from net.wire.protocol import Contact

_SEARCH_TIME = 3.5  # seconds

Place = Invite | Address


class Route:
    def __init__(self, code: str, address: str | None) -> None:
        typed = parse_code(code)
        # What was typed, and later where the guest last got in.
        self.code = Address(typed.ip, typed.port) if isinstance(typed, LobbyId) else typed
        self._address = address  # this computer's, if --address chose one
        self._moved_to: Address | None = None

    @property
    def confined_to(self) -> str | None:
        """The one address that this computer may use. A table on loopback stays on loopback."""
        at_home = not isinstance(self.code, RoomCode) and is_loopback(self.code.ip)
        return self._address or (LOOPBACK if at_home else None)

    def places(self, contacts: Iterable[Contact]) -> list[Place]:
        """The last host, and on the LAN every computer that may have taken the table over."""
        assert not isinstance(self.code, RoomCode)
        places: list[Place] = [self.code, *filter(None, [self._moved_to])]
        if not isinstance(self.code, Invite):
            near = [contact for contact in contacts if in_reach(contact.ip, self.confined_to)]
            places += [Address(contact.ip, contact.port) for contact in near]
        return places

    async def search(self, pins: Collection[str]) -> bool:
        """Look for a host with one of these pins. True if it is at a new address or port."""
        if not isinstance(code := self.code, Address):
            return False
        with suppress(FarkleError):
            found = await discovery.look_up(pins, self.confined_to, _SEARCH_TIME)
            self._moved_to = found if found != code else None
        return self._moved_to is not None
