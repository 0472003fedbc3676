"""Where config, saves and cache live: all under FARKLE_HOME, or in the platform's own places."""

import os
from pathlib import Path

from platformdirs import PlatformDirs

from farkle.storage.typed_paths import typed_path

_PLATFORM = PlatformDirs("farkle", appauthor=False)


def _home() -> Path | None:
    home = os.environ.get("FARKLE_HOME")
    return typed_path(home) if home else None


def config_file() -> Path:
    return (_home() or _PLATFORM.user_config_path) / "config.toml"


def data_folder() -> Path:
    return _home() or _PLATFORM.user_data_path


def saves_folder() -> Path:
    return data_folder() / "saves"


def tables_folder() -> Path:
    """For the network tables that this computer has open."""
    return data_folder() / "tables"


def seats_folder() -> Path:
    """For the seats that this computer has had at other computers' tables."""
    return data_folder() / "seats"


def locks_folder() -> Path:
    """Lock files are kept together, so that none is left beside a user's own files."""
    return data_folder() / "locks"


def cache_folder() -> Path:
    return home / "cache" if (home := _home()) else _PLATFORM.user_cache_path
