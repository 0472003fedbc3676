"""`farkle config`: the settings in force, in the form that the config file takes."""

import json

from farkle.errors import BadInput
from farkle.rooms.bot_spec import without_none
from farkle.rulebook.badges import badge_named
from farkle.rulebook.presets import PRESETS
from farkle.storage.catalogue import GAMES, parse_loadout
from farkle.storage.config import EXAMPLES, KEYS, load_config, set_value
from farkle.storage.folders import cache_folder, config_file, saves_folder
from farkle.storage.toml import known_key, unquoted
from farkle.text import yes_or_no


def describe() -> str:
    path, config = config_file(), load_config()
    lines = [
        f"# Settings:     {path}{'' if path.exists() else ' (not made yet)'}",
        f"# Saved games:  {saves_folder()}",
        f"# Solved games: {cache_folder()}",
        "# Change a setting with: farkle config KEY VALUE",
    ]
    for key in KEYS:
        value = getattr(config, key)
        lines.append(
            f"# {key} = {json.dumps(EXAMPLES[key])}" if value is None else _line(key, value)
        )
    return "\n".join(lines)


def setting(words: tuple[str, ...], *, unset: bool) -> str:
    """Show, change or unset one setting, from `KEY`, `KEY VALUE` or `KEY=VALUE`."""
    key, equals, attached = words[0].partition("=")
    key, typed = known_key(key, KEYS), unquoted(" ".join([attached, *words[1:]]).lstrip("= "))
    if unset and typed:
        raise BadInput("--unset takes a key and no value.")
    # A target of 0 is more likely a slip, and is refused.
    may_be_off = key in EXAMPLES and key != "name" and (key, typed) != ("target", "0")
    if typed and not (may_be_off and yes_or_no(typed) is False):
        change_setting(key, typed)
    elif unset or equals or words[1:]:
        set_value(key, None)
    value = getattr(load_config(), key)
    return f"# {key} is not set" if value is None else _line(key, value)


def change_setting(key: str, typed: str) -> None:
    """With the checks that the settings module can't make, such as of a bot's name."""
    if key == "server":
        from net.wire.online import owner_link

        typed = str(owner_link(typed))
    elif key == "bot" and without_none([typed]):
        from ai.players.registry import make_bot

        make_bot(typed)
    elif key in ("bag", "loadout"):
        _check_dice(key, typed)
    elif key == "badge":
        badge_named(typed)
    elif key == "address":
        from net.lan.addresses import chosen_ip

        chosen_ip(typed, key)
    set_value(key, typed)


def _check_dice(key: str, typed: str) -> None:
    """They must be dice of one of the two games. A refusal speaks of the later."""
    from ai.loadouts.inventory import read_dice

    for game in GAMES:
        try:
            (read_dice if key == "bag" else parse_loadout)(typed, PRESETS[game])
            return
        except BadInput:
            if game == GAMES[-1]:
                raise


def _line(key: str, value: object) -> str:
    if key == "server" and isinstance(value, str) and "#" in value:  # people paste this for help
        return f"# {_line(key, value.partition('#')[0])}, with a key that is not shown"
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"
