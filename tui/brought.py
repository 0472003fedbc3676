"""The dice and badges that seats bring: as given, or as remembered for Kingdom Come."""

from collections.abc import Sequence

from farkle.arguments import as_badges, as_loadouts
from farkle.errors import BadInput
from farkle.game.state import MOST_PLAYERS
from farkle.rulebook.dice import Badge, Loadout
from farkle.rulebook.rules import Rules
from farkle.storage.config import blaming_config, load_config

Badges = tuple[Badge | None, ...]  # by seat


def is_kingdom_come(rules: Rules) -> bool:
    return rules.catalogue != "latest"


def dice_by_seat(rules: Rules, typed: Sequence[str], mine: int | None = 0) -> list[Loadout]:
    """As typed after --loadout. With none, the remembered dice go to the seat that is `mine`."""
    if typed or mine is None or not (is_kingdom_come(rules) and (usual := load_config().loadout)):
        return list(as_loadouts(rules, typed, MOST_PLAYERS))
    with blaming_config("loadout"):
        return list(as_loadouts(rules, [*[""] * mine, usual], MOST_PLAYERS))


def badges_by_seat(rules: Rules, typed: Sequence[str], mine: int | None = 0) -> Badges:
    """The same for --badge. Only the second game has badges, so only there is one remembered."""
    if typed or mine is None or not (rules.catalogue == "kcd2" and (usual := load_config().badge)):
        return as_badges(rules, typed, MOST_PLAYERS)
    with blaming_config("badge"):
        return as_badges(rules, [*[None] * mine, usual], MOST_PLAYERS)


def usual_bag(rules: Rules) -> str:
    if not (bag := load_config().bag):
        raise BadInput(
            'Say which dice you own, like: farkle loadout "odd x3, lucky" --rules kcd2. '
            'To have them remembered: farkle config bag "odd x3, lucky"'
        )
    if not is_kingdom_come(rules):
        raise BadInput("To use your remembered bag, add --rules kcd2 or --rules kcd1.")
    return bag
