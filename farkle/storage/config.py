"""The config file: what a player would otherwise type every time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, get_args, get_type_hints

import msgspec

from farkle.errors import BadInput, blaming
from farkle.game.state import MOST_SEATS
from farkle.game.table import USUAL_BOT
from farkle.rulebook.rules import TARGETS, Rules
from farkle.storage.files import saving
from farkle.storage.folders import config_file
from farkle.storage.rules_file import load_rules, rules_file
from farkle.storage.toml import known_key, leaves, once_each, read_toml, set_key
from farkle.storage.typed_paths import HERE, bag_file
from farkle.text import listed, must_be, new_name, number, player_name, seconds_in, whole, yes_or_no

PACE = 0.8  # seconds before each throw and each bot's move
LONGEST_PACE = 60
# The network's defaults and ranges are here, so that the flags can use them without loading it.
PORT, WEB_PORT, SERVER_PORT, TOP_PORT = 9313, 9380, 9390, 65535
SERVER_ADDRESS = "127.0.0.1"
HEARTBEAT, TIMEOUT, GRACE, TURN_TIME = 10, 30, 20, 120  # seconds
LONGEST_WAIT = 7 * 24 * 3600  # that any of those may be
PORTS, SEATS = (0, TOP_PORT), (1, MOST_SEATS)
SECONDS = {
    "heartbeat": (0.01, LONGEST_WAIT),
    "timeout": (0.1, LONGEST_WAIT),
    "grace": (0, LONGEST_WAIT),
    "turn_time": (0, LONGEST_WAIT),
    "pace": (0, LONGEST_PACE),
}
ROUTE_OPTIONS = ("port", "upnp", "public_address")  # how guests reach this very computer

Theme = Literal["auto", "dark", "light"]
THEMES: tuple[str, ...] = get_args(Theme)


class Config(msgspec.Struct, frozen=True, kw_only=True):
    name: str | None = None
    rules: str = "classic"
    target: int | None = None  # for those rules
    bot: str = USUAL_BOT
    pace: float = PACE
    theme: Theme = "auto"
    ascii: bool = False
    plain: bool = False
    bell: bool = True
    address: str | None = None
    upnp: bool = False
    open: bool = False
    server: str | None = None  # a link, which may hold the owner's key: never show all of it
    # For the rules of Kingdom Come.
    bag: str | None = None  # the dice that one owns: a list, or a file
    loadout: str | None = None
    badge: str | None = None


_TYPES = get_type_hints(Config)
KEYS = tuple(_TYPES)
EXAMPLES = {  # for the settings that have no default
    "name": "Ann",
    "target": 4000,
    "address": "192.168.1.20",
    "server": "https://dice.example/#KEY",
    "bag": "odd x3, weighted x2, lucky",
    "loadout": "weighted x2, lucky",
    "badge": "eye",
}
_MAY_NAME_A_FILE = {"rules": rules_file, "bag": bag_file}
_EXPECTED = {
    "name": "a name in quotes",
    "rules": "a preset, a saved set or a file",
    "target": f"a score from {TARGETS[0]} to {TARGETS[1]:,}",
    "bot": "a bot's name",
    "pace": f"from 0 to {LONGEST_PACE} seconds",
    "theme": listed(THEMES, "or"),
    "address": f'an address in quotes, like "{EXAMPLES["address"]}"',
    "bag": f'dice in quotes, like "{EXAMPLES["bag"]}", or a file',
    "loadout": f'dice in quotes, like "{EXAMPLES["loadout"]}"',
    "badge": f'a badge in quotes, like "{EXAMPLES["badge"]}"',
}


def load_config() -> Config:
    path = config_file()
    if not path.exists():
        return Config()
    written = read_toml(path)
    with blaming(path):
        given = once_each((known_key(key, KEYS), value) for key, value in leaves(written))
        values = {key: _pinned(key, _value(key, each), path.parent) for key, each in given.items()}
    return Config(**values)


def set_value(key: str, typed: str | None) -> None:
    """Change one setting, or with None remove it. The rest of the file stays as it was written."""
    key, path = known_key(key, KEYS), config_file()
    value = None if typed is None else _pinned(key, _value(key, typed), HERE)
    if key == "name" and typed is not None:
        value = new_name(typed)
    elif key == "rules" and value:
        load_rules(value)
    with saving(path):
        set_key(path, key, value)


@contextmanager
def blaming_config(key: str) -> Iterator[None]:
    """For a value that turns out to be bad only when it is used."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{error} (It is the {key} setting in {config_file()}.)") from None


def usual_rules() -> str:
    source = load_config().rules
    with blaming_config("rules"):
        load_rules(source)
    return source


def usual_game() -> Rules:
    """The usual rules, to the usual target."""
    return load_rules(usual_rules(), target=load_config().target)


def _value(key: str, given: Any) -> Any:
    value = given.strip() if isinstance(given, str) else given
    if key == "server":
        if not isinstance(value, str):
            raise BadInput(f'server must be a link in quotes, like "{EXAMPLES[key]}".')
        return value or None
    if isinstance(value, str) and key not in ("name", "rules", "bot", "bag", "loadout", "badge"):
        value = yes_or_no(value) if _TYPES[key] is bool else value.lower()
    if key == "name" and isinstance(value, str):
        return player_name(value) if value else None
    with suppress(BadInput, msgspec.ValidationError):
        if key == "target":
            return whole(key, number(str(value)), *TARGETS)
        if key == "pace":
            return seconds_in(str(value), *SECONDS[key])
        if value != "" or key == "address":
            return msgspec.convert(value, _TYPES[key], strict=False)
    raise must_be(key, _EXPECTED.get(key, "yes or no"), given)


def _pinned(key: str, value: Any, folder: Path) -> Any:
    """A setting that names a file, by its whole path. Any other is left as it is."""
    file_in = _MAY_NAME_A_FILE.get(key)
    file = file_in(value, folder) if file_in and value else None
    return str(file.absolute()) if file else value
