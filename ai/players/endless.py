"""Whether a farkle penalty takes so much that nobody would ever reach the target."""

from ai.players.builtin import Myopic, Solved
from farkle.errors import BadInput
from farkle.game.actions import Roll
from farkle.game.engine import apply
from farkle.game.state import Bot, new_game
from farkle.rooms.rollers import seeded_roller
from farkle.rulebook.rules import Rules, preset_name

LONGEST_GAME = 5000  # turns


def check_reachable(rules: Rules) -> None:
    """Raises BadInput. The quick bot goes first, and settles nearly every case."""
    if not rules.farkle_penalty or rules.rounds or preset_name(rules):
        return
    if not (_gets_there(rules, Myopic()) or _gets_there(rules, Solved())):
        raise BadInput(
            f"The farkle penalty takes back what turns make: in {LONGEST_GAME:,} turns, good play "
            f"did not reach {rules.target:,}, so a game would never end. "
            "Lower farkle_penalty or the target, or play a fixed number of --rounds."
        )


def _gets_there(rules: Rules, bot: Bot) -> bool:
    state, roller = new_game(rules, ["Trial"]), seeded_roller(0)
    while not state.over and state.round <= LONGEST_GAME:
        state, _ = apply(state, bot(state) if state.showing else Roll(roller(state.dice_left)))
    return state.over
