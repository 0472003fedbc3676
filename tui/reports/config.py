"""`farkle config`: the settings in force, in the form that the config file takes."""

import json
from dataclasses import asdict

from farkle.storage.config import load_config
from farkle.storage.folders import cache_folder, config_file, saves_folder

_EXAMPLES = {"name": "Ann", "address": "192.168.1.20"}


def describe() -> str:
    path = config_file()
    lines = [
        f"# Settings:     {path}{'' if path.exists() else ' (not made yet)'}",
        f"# Saved games:  {saves_folder()}",
        f"# Solved games: {cache_folder()}",
    ]
    for key, value in asdict(load_config()).items():
        unset = value is None
        written = json.dumps(_EXAMPLES[key] if unset else value, ensure_ascii=False)
        lines.append(f"{'# ' * unset}{key} = {written}")
    return "\n".join(lines)
