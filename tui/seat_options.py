"""`--loadout` and `--badge`: what each seat brings."""

from collections.abc import Sequence
from functools import wraps
from typing import Any

import click

from farkle.rulebook.badges import BADGES
from farkle.rulebook.dice import Loadout, badge_of
from farkle.rulebook.playable import playable_together
from farkle.rulebook.rules import Rules
from tui.brought import NO_BADGE, Badges, brought_by_seat
from tui.options import Command, option, starting_with, together, typed

badge_names = option(
    "--badge NAME badges",
    str,
    "A seat's badge, like eye, gold-headstart or none. Repeat it for each seat in order.",
    multiple=True,
    shell_complete=lambda ctx, param, typed: starting_with([*BADGES, NO_BADGE], typed),
)
loadout_texts = together(
    option(
        "--loadout DICE loadouts",
        str,
        'A seat\'s dice, like "weighted x2, lucky". Repeat it for each seat in order.',
        multiple=True,
    ),
    badge_names,
)


def with_dice_and_badges(command: Command) -> Command:
    """Hands the command `loadouts` and `badges`, by seat. It goes below `with_rules`."""

    @loadout_texts
    @wraps(command)
    def run(rules: Rules, loadouts: tuple[str, ...], badges: tuple[str, ...], **given: Any) -> None:
        dice, worn = brought_by_seat(rules, loadouts, badges)
        command(rules=rules, loadouts=dice, badges=worn, **given)

    return run


def with_loadouts(command: Command) -> Command:
    """The same, with each badge on its seat's loadout. It is for seats that no bot fills, since a
    bot may bring dice of its own."""

    @with_dice_and_badges
    @wraps(command)
    def run(rules: Rules, loadouts: list[Loadout], badges: Badges, **given: Any) -> None:
        command(rules=rules, loadouts=playable_together(rules, loadouts, badges), **given)

    return run


def only_loadout(loadouts: Sequence[Loadout]) -> Loadout:
    if len(loadouts) > 1:
        raise click.UsageError("This is about one player: give --loadout once, and --badge once.")
    if typed("badges") and loadouts and (badge := badge_of(loadouts[0])) and not badge.hands:
        click.echo(f"The {badge.title} badge makes no difference to a single turn.", err=True)
    return loadouts[0] if loadouts else ()
