"""Whether a farkle penalty takes so much that nobody would ever reach the target."""

from collections.abc import Sequence
from itertools import product

from ai.players.builtin import Myopic, Solved
from farkle.errors import BadInput
from farkle.game.engine import apply
from farkle.game.state import Bot, nameless_game
from farkle.rooms.rollers import next_throw, seeded_roller
from farkle.rulebook.dice import Loadout
from farkle.rulebook.presets import preset_name
from farkle.rulebook.rules import Rules

LONGEST_GAME = 5000  # turns, for people. A simulation goes on far longer: see `gives_up`


def may_never_end(rules: Rules, loadouts: Sequence[Loadout]) -> bool:
    known_to_end = rules.rounds or (preset_name(rules) and not all(loadouts))
    return bool(rules.farkle_penalty) and not known_to_end


def check_reachable(rules: Rules, loadouts: Sequence[Loadout]) -> None:
    """Raises BadInput, unless some seat's dice can. The quick bot settles nearly every case."""
    trials = product((Myopic(), Solved()), dict.fromkeys(loadouts))
    if not any(_gets_there(rules, bot, loadout) for bot, loadout in trials):
        raise BadInput(
            "The farkle penalty takes away points as fast as they are scored: in "
            f"{LONGEST_GAME:,} turns, good play did not reach {rules.target:,}, so a game would "
            "never end. Lower farkle_penalty or the target, or play a fixed number of --rounds."
        )


def _gets_there(rules: Rules, bot: Bot, loadout: Loadout) -> bool:
    state, roller = nameless_game(rules, 1, [loadout]), seeded_roller(0)
    while not state.over and state.round <= LONGEST_GAME:
        state, _ = apply(state, bot(state) if state.showing else next_throw(roller, state))
    return state.over
