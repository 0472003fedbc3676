"""The dice and badges that seats bring: as given, or as remembered for Kingdom Come."""

from collections.abc import Sequence
from contextlib import nullcontext

from farkle.arguments import as_badges, as_loadouts
from farkle.errors import BadInput
from farkle.game.state import MOST_PLAYERS
from farkle.game.table import Seat, Table
from farkle.rooms.carried_over import carried_over
from farkle.rooms.seats import with_loadouts
from farkle.rulebook.dice import Badge, Loadout, all_ordinary, badge_of, wearing
from farkle.rulebook.rules import Rules, untimed
from farkle.storage.config import blaming_config, load_config
from farkle.text import same_name

Badges = tuple[Badge | None, ...]  # by seat
NO_BADGE = "none"


def is_kingdom_come(rules: Rules) -> bool:
    return rules.catalogue != "latest"


def dice_texts(rules: Rules, typed: Sequence[str], mine: int | None) -> Sequence[str]:
    """As typed after --loadout. With none, the remembered dice go to the seat that is `mine`."""
    return typed or _remembered(load_config().loadout if is_kingdom_come(rules) else None, mine)


def badge_texts(rules: Rules, typed: Sequence[str], mine: int | None) -> Sequence[str]:
    """The same for --badge. Only the second game has badges, so only there is one remembered."""
    return typed or _remembered(load_config().badge if rules.catalogue == "kcd2" else None, mine)


def _remembered(usual: str | None, mine: int | None) -> list[str]:
    return [*[""] * mine, usual] if usual and mine is not None else []


def brought_by_seat(
    rules: Rules, loadouts: Sequence[str], badges: Sequence[str], mine: int | None = 0
) -> tuple[list[Loadout], Badges]:
    names = dice_texts(rules, loadouts, mine)
    with nullcontext() if loadouts else blaming_config("loadout"):
        dice = list(as_loadouts(rules, names, MOST_PLAYERS))
    return dice, badges_by_seat(rules, badges, mine)


def badges_by_seat(rules: Rules, typed: Sequence[str], mine: int | None = 0) -> Badges:
    names = badge_texts(rules, typed, mine)
    with nullcontext() if typed else blaming_config("badge"):
        return as_badges(rules, names, MOST_PLAYERS)


def usual_bag(rules: Rules) -> str:
    if not (bag := load_config().bag):
        raise BadInput(
            'Say which dice you own, like: farkle loadout "odd x3, lucky" --rules kcd2. '
            'To have them remembered: farkle config bag "odd x3, lucky"'
        )
    if not is_kingdom_come(rules):
        raise BadInput("To use your remembered bag, add --rules kcd2 or --rules kcd1.")
    return bag


def equipped(
    seats: Sequence[Seat],
    rules: Rules,
    loadouts: Sequence[str],
    badges: Sequence[str],
    *,
    scored: bool,
) -> list[Seat]:
    """With the dice and badges that were typed, or else those that are remembered."""
    mine = _my_seat(seats, rules, scored=scored)
    dice, worn = brought_by_seat(rules, loadouts, badges, mine)
    if dice and not loadouts:  # all else that the seats bring from last time stays
        own = [seat.loadout for seat in seats]
        dice = [*own[:mine], wearing(dice[mine], badge_of(own[mine]))]
    return with_loadouts(seats, dice, worn)


def _my_seat(seats: Sequence[Seat], rules: Rules, *, scored: bool) -> int:
    """Who gets what is remembered: the player with the user's name, or on a score sheet the only
    one who brought anything last time. Otherwise the first."""
    config = load_config()
    if not (is_kingdom_come(rules) and (config.loadout or config.badge)):
        return 0
    last = _last_scored() if scored else None
    owners = [seat.name for seat in last.seats if not all_ordinary([seat.loadout])] if last else []
    names = [config.name or "", *(owners if len(owners) == 1 else ())]
    people = [(n, seat.name) for n, seat in enumerate(seats) if not seat.bot]
    return next((n for name in names for n, theirs in people if same_name(name, theirs)), 0)


def as_last_time(seats: Sequence[Seat], rules: Rules) -> Sequence[Seat]:
    """On another day, only the same players under the same rules bring the same again."""
    last = _last_scored()
    if not last or untimed(last.state.rules) != untimed(rules):
        return seats
    before, now = last.state.names_in_order, [seat.name for seat in seats]
    same_players = len(before) == len(now) and all(map(same_name, before, now))
    return carried_over(last, rules, seats) if same_players else seats


def _last_scored() -> Table | None:
    from tui.questions import last_scored  # which a command that only calculates need not load

    return last_scored()
