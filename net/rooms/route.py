"""Where a guest dials: the place at which its table was last found, and where it may have gone."""

from collections.abc import Iterable
from contextlib import suppress

from farkle.errors import FarkleError
from net.guest.join_errors import local_network_advice
from net.lan import discovery
from net.lan.addresses import LOOPBACK, in_reach, is_loopback
from net.wire.codes import Address, Invite, LobbyId, RoomCode, parse_code
from net.wire.protocol import Backup, Contact

_LOOK_UP_TIME = 3.5  # seconds, so that a failure is explained within 5 s of starting

Place = LobbyId | Invite | Address


class Route:
    def __init__(self, code: str, address: str | None) -> None:
        self.code = parse_code(code)  # what was typed, and later where the guest last got in
        self._address = address  # this computer's, if --address chose one
        self._moved_to: LobbyId | None = None

    @property
    def confined_to(self) -> str | None:
        """The one address that this computer may use. A table on loopback stays on loopback."""
        at_home = not isinstance(self.code, RoomCode) and is_loopback(self.code.ip)
        return self._address or (LOOPBACK if at_home else None)

    async def first_place(self) -> Place:
        """Where the code that was typed leads. Raises FarkleError."""
        if isinstance(code := self.code, RoomCode):
            found = await discovery.look_up(code, self._address, _LOOK_UP_TIME)
            if found is None:
                raise FarkleError(
                    f"No table on this network has the room code {code}. Check it with the host. "
                    "Some networks block room codes; the 12-character lobby ID works there too."
                    + local_network_advice()
                )
            code = self.code = found
        return code

    def places(self, contacts: Iterable[Contact], backup: Backup | None) -> list[Place]:
        """The last host, and on the LAN every computer that may have taken the table over."""
        assert not isinstance(self.code, RoomCode)
        places: list[Place] = [self.code, *filter(None, [self._moved_to])]
        if backup and not isinstance(self.code, Invite):
            near = [contact for contact in contacts if in_reach(contact.ip, self.confined_to)]
            places += [LobbyId(contact.ip, contact.port, backup.nonce) for contact in near]
        return places

    async def search(self, room_code: str | None) -> bool:
        """Look for the table by its room code. True if it is at a new address or port."""
        code = self.code
        if not isinstance(code, LobbyId) or not room_code:
            return False
        with suppress(FarkleError):
            found = await discovery.look_up(RoomCode(room_code), self.confined_to, _LOOK_UP_TIME)
            self._moved_to = found if found != code else None
        return self._moved_to is not None

    def arrived(self, place: Place, nonce: int | None) -> None:
        """A bare address becomes a lobby ID, so that no later table there is taken for this one."""
        if isinstance(place, Address) and nonce is not None:
            place = LobbyId(place.ip, place.port, nonce)
        self.code = place
