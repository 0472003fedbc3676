"""The rules that there are to choose from by name, each in plain words."""

from contextlib import suppress
from typing import NamedTuple

from farkle.errors import BadInput
from farkle.rulebook.presets import PRESETS, rules_called
from farkle.rulebook.rules import GAME_TITLES, Rules, identity_of, untimed
from farkle.storage.full_game import chosen_rules
from farkle.storage.rules_file import set_names
from farkle.words.rule_card import summary

ABOUT = {
    "classic": "the basic rules, and the dice game of Kingdom Come: Deliverance",
    "party": "more ways to score; any four of a kind scores 1,000",
    "box": "the boxed game: 500 to start scoring, three 1s score 300",
    "facebook": "bank 300 or more; three farkles in a row cost 500",
    "zilch": "like facebook, but six dice with no score give 500",
    "greed": "five dice, 300 to start scoring",
    "minimal": "only 1s, 5s and three of a kind",
    **{game: f"classic, with the special dice of {name}" for game, name in GAME_TITLES.items()},
}


class RuleSet(NamedTuple):
    about: str
    rules: Rules


def rule_sets() -> dict[str, RuleSet]:
    """This computer's saved sets that can be read, and then the presets."""
    sets = {}
    for name in sorted(set_names(), key=PRESETS.__contains__):
        with suppress(BadInput):
            rules = chosen_rules(name)
            sets[name] = RuleSet(ABOUT.get(name) or summary(rules), rules)
    return sets


def name_among(sets: dict[str, RuleSet], rules: Rules) -> str:
    """The set that these rules are, however long the game. It is empty if they are none.

    Unlike `preset_name` it minds the catalogue, which choosing that set would change.
    """
    game = identity_of(untimed(rules))
    return next((n for n, (_, each) in sets.items() if identity_of(untimed(each)) == game), "")


class Offer(NamedTuple):
    label: str
    about: str
    name: str  # of the set to load; empty for the rules in use
    rules: Rules


def offers(now: Rules) -> list[Offer]:
    """What a table or a score sheet can play next: the rules in use, and then every other set."""
    sets = rule_sets()
    name = name_among(sets, now)
    about = sets.pop(name).about if name else summary(now)
    others = (Offer(each, said, each, rules) for each, (said, rules) in sets.items())
    return [Offer(name or rules_called(now), about, "", now), *others]
