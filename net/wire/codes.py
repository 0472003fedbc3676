"""The ways into a table, as people type them: lobby IDs, room codes, invites and addresses."""

import hashlib
import re
import secrets
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address

from farkle.errors import BadInput
from farkle.storage.config import PORT, TOP_PORT
from farkle.text import quoted
from net.wire.private_network import LOOPBACK

PIN_BYTES = 12
SECRET_BYTES = 8
TOKEN_BYTES = 16  # of the key to a seat
ROOM_CODE_LENGTH = 4
ROOM_CODE = f"[A-Z]{{{ROOM_CODE_LENGTH}}}"  # the pattern of one that is stored
ID_LENGTH = 16  # of a lobby ID
NONCE_BITS = 28
FIRST_NONCE = 256  # smaller ones come from 1.1, which announced its codes to the network

_BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_FORGIVEN = str.maketrans("018", "OIB")
_OLD_ID_LENGTH = 12  # in 1.1's private files
_LINK_LENGTH = 24
_INVITE_LENGTH = 48
_INVITE_FORMAT = b"\1"

# With no vowels there are few words. The limit on guessing counts on there being this many letters.
LETTERS = "BCDFGHJKLMNPQRSTVWXYZ"
MEANT = str.maketrans("0O1I258", "QQLLZSB")  # what passes for one of them
_RUDE = (
    *("FC", "FK", "FG", "DK", "CK", "CM", "KK", "XX", "JW", "HH", "RP", "MF", "PD", "BJ", "NG"),
    *("WTF", "TWT", "RTD", "TRD", "PRK", "CRP", "GTF", "SHT", "CNT", "SLT", "TTS", "WNK", "DMN"),
    *("GYP", "DYK", "SXY", "PSS", "KYS", "NZ"),
)


@dataclass(frozen=True, slots=True)
class LobbyId:
    ip: str
    port: int
    nonce: int  # the secret part

    def __str__(self) -> str:
        body = int.from_bytes(_place(self.ip, self.port)) << NONCE_BITS | self.nonce
        return _spelled(body << 4 | _crc4(body << 4), ID_LENGTH)


@dataclass(frozen=True, slots=True)
class Invite:
    ip: str
    port: int
    pin: bytes  # of the host's certificate
    secret: bytes

    def __str__(self) -> str:
        body = _INVITE_FORMAT + _place(self.ip, self.port) + self.pin + self.secret
        return _spelled(int.from_bytes(body + _invite_check(body)), _INVITE_LENGTH)


@dataclass(frozen=True, slots=True)
class RoomCode:
    letters: str

    def __str__(self) -> str:
        return self.letters


@dataclass(frozen=True, slots=True)
class Address:
    ip: str
    port: int

    def __str__(self) -> str:
        return f"{self.ip}:{self.port}"


Code = LobbyId | Invite | RoomCode | Address


def new_room_code(first: str = LETTERS) -> str:
    """`first`: the letters with which it may begin."""
    while True:
        code = "".join(map(secrets.choice, [first] + [LETTERS] * (ROOM_CODE_LENGTH - 1)))
        if not any(part in code for part in _RUDE):
            return code


def new_token() -> str:
    return secrets.token_hex(TOKEN_BYTES)


def pin_of(data: bytes) -> str:
    """It stands for a certificate, or for what takes one's place where there is none."""
    return hashlib.sha256(data).digest()[:PIN_BYTES].hex()


def new_nonce() -> int:
    return FIRST_NONCE + secrets.randbelow((1 << NONCE_BITS) - FIRST_NONCE)


def new_link_secret(length: int = _LINK_LENGTH) -> str:
    return _spelled(secrets.randbits(5 * length), length)


def is_link_secret(text: str, length: int = _LINK_LENGTH) -> bool:
    return len(text) == length and _is_base32(text)


def same_secret(given: str, secret: str) -> bool:
    """The time that it takes tells nothing of how much was right."""
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _is_base32(text: str) -> bool:
    return set(text) <= set(_BASE32)


def room_letters(typed: str) -> str | None:
    """The room code that was meant, if this looks like one."""
    if re.search(r"\w\.\w", typed[:200]):  # a computer's name, such as my.pc
        return None
    text = bare(typed)
    letters = text.translate(MEANT)
    return letters if re.fullmatch(ROOM_CODE, letters) and not text.isdigit() else None


def bare(typed: str) -> str:
    """A code's letters and digits, in capitals. The page reads one alike, before it can dial."""
    return re.sub("[^A-Z0-9]", "", unicodedata.normalize("NFKC", typed[:200]).upper())


def parse_code(typed: str) -> Code:
    """Whichever way in this is, or BadInput."""
    if re.fullmatch(r"(\d+\.[\d.]*|localhost)(:.*)?", typed.strip().lower()[:200]):
        return parse_address(typed)
    if letters := room_letters(typed):
        return RoomCode(letters)
    text = bare(typed).translate(_FORGIVEN)
    if len(text) == _OLD_ID_LENGTH and (old := _lobby_id(text)):
        return Address(old.ip, old.port)
    if len(text) == ID_LENGTH:
        if lobby_id := _lobby_id(text):
            return lobby_id
        raise BadInput(
            f"The lobby ID {quoted(typed)} has a typo in it. Compare it with the host's screen: "
            f"it is {ID_LENGTH} characters, from A to Z and 2 to 7."
        )
    if len(text) > _INVITE_LENGTH // 2:
        return _invite(text)
    raise BadInput(
        f"{quoted(typed)} is not a code or an address for a table. A lobby ID is {ID_LENGTH} "
        f"characters, like {LobbyId('192.168.1.20', PORT, 90210007)}; a room code is "
        f"{ROOM_CODE_LENGTH} letters, like MGTH; an invite is {_INVITE_LENGTH} characters; an "
        "address is IP or IP:PORT."
    )


def ip_and_port(typed: str) -> tuple[str, int | None]:
    """One machine's `IP` or `IP:PORT`, where IP may be localhost. Raises ValueError."""
    name, colon, port = (part.strip() for part in typed.lower().partition(":"))
    ip = IPv4Address(LOOPBACK if name == "localhost" else name)
    is_port = re.fullmatch("[0-9]{1,5}", port) and 0 < int(port) <= TOP_PORT
    if not _is_one_machine(ip) or (colon and not is_port):
        raise ValueError(typed)
    return str(ip), int(port) if colon else None


def parse_address(typed: str) -> Address:
    with suppress(ValueError):
        ip, port = ip_and_port(typed)
        return Address(ip, port or PORT)
    raise BadInput(f"{quoted(typed)} is not an address, like 192.168.1.20 or 192.168.1.20:{PORT}.")


def _lobby_id(text: str) -> LobbyId | None:
    value = _value(text)
    if value is None or _crc4(value):
        return None
    packed, nonce = divmod(value >> 4, 1 << 5 * len(text) - 52)
    place = _read_place(packed.to_bytes(6))
    return LobbyId(*place, nonce) if place else None


def _invite(text: str) -> Invite:
    # The text is not repeated in these messages: most of it would be the secret.
    value = _value(text) if len(text) == _INVITE_LENGTH else None
    whole = (value or 0).to_bytes(30)
    body, place = whole[:-3], _read_place(whole[1:])
    if place is None or whole[-3:] != _invite_check(body):
        raise BadInput(
            f"That invite is incomplete or has a typo in it. Paste all {_INVITE_LENGTH} characters "
            f"of it. (A lobby ID has {ID_LENGTH}, and a room code {ROOM_CODE_LENGTH}.)"
        )
    if not body.startswith(_INVITE_FORMAT):
        raise BadInput("That invite comes from a newer farkle. Upgrade yours to use it.")
    return Invite(*place, body[7 : 7 + PIN_BYTES], body[7 + PIN_BYTES :])


def _place(ip: str, port: int) -> bytes:
    return IPv4Address(ip).packed + port.to_bytes(2)


def _read_place(packed: bytes) -> tuple[str, int] | None:
    ip, port = IPv4Address(packed[:4]), int.from_bytes(packed[4:6])
    return (str(ip), port) if port and _is_one_machine(ip) else None


def _is_one_machine(ip: IPv4Address) -> bool:
    return not (ip.packed[0] == 0 or ip.is_multicast or ip.is_reserved)


def _crc4(value: int) -> int:
    """The remainder on dividing by x^4 + x + 1, which catches 30 of the 31 slips at any place."""
    while value > 0xF:
        value ^= 0b10011 << (value.bit_length() - 5)
    return value


def _invite_check(body: bytes) -> bytes:
    return hashlib.sha256(body).digest()[:3]


def _spelled(value: int, length: int) -> str:
    return "".join(_BASE32[value >> 5 * place & 31] for place in reversed(range(length)))


def _value(text: str) -> int | None:
    if not _is_base32(text):
        return None
    return sum(_BASE32.index(c) << 5 * place for place, c in enumerate(reversed(text)))
