"""The config file: what a player would otherwise type every time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from os.path import expanduser
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from farkle.errors import BadInput
from farkle.storage.folders import config_file
from farkle.storage.rules_file import load_rules
from farkle.storage.toml import flattened, read_toml
from farkle.text import player_name, printable

PACE = 0.8  # seconds before each throw and each bot's move
LONGEST_PACE = 60


@dataclass(frozen=True, slots=True, kw_only=True)
class Config:
    name: str | None = None
    rules: str = "classic"
    bot: str = "solved"
    pace: Annotated[float, msgspec.Meta(ge=0, le=LONGEST_PACE)] = PACE
    theme: Literal["auto", "dark", "light"] = "auto"
    ascii: bool = False
    plain: bool = False
    address: str | None = None
    upnp: bool = False


def load_config() -> Config:
    path = config_file()
    if not path.exists():
        return Config()
    written = read_toml(path)
    try:
        given = flattened(written, [key.name for key in fields(Config)])
        values = {key: _plain(key, value) for key, value in given.items()}
        config = msgspec.convert(values, Config, strict=False)
        name = player_name(config.name) if config.name else None
        if not (config.bot and config.rules):
            raise BadInput("bot and rules can't be empty. Leave them out, for the defaults.")
    except (BadInput, msgspec.ValidationError) as error:
        raise BadInput(f"{path}: {printable(str(error)).replace('$.', '')}") from None
    return replace(config, name=name, rules=_beside(path, config.rules))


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


def _plain(key: str, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return value.strip() if key in ("name", "rules", "bot") else value.strip().lower()


def _beside(config: Path, rules: str) -> str:
    """A rules file named in the config is looked for in the config's own folder."""
    return rules if rules.isalpha() else str(config.parent / expanduser(rules))
