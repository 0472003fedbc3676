"""The rule sets that come with farkle, and what any rules are called."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from types import MappingProxyType
from typing import Any

from farkle.rulebook.rules import Rules, Scoring, identity_of, untimed
from farkle.text import NUMBER_WORDS, plural


class _Presets(dict[str, Rules]):
    """An alias finds its preset, but is not listed."""

    def __missing__(self, name: str) -> Rules:
        return self[ALIASES[name]]

    def __contains__(self, name: object) -> bool:
        return name in ALIASES or super().__contains__(name)

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401


_PARTY = Scoring(
    alike="flat", straight=1500, three_pairs=1500, four_and_pair=1500, two_triples=2500
)


PRESETS: Mapping[str, Rules] = MappingProxyType(
    _Presets(
        classic=Rules(),
        party=Rules(target=10_000, ending="last-turn", scoring=_PARTY),
        box=Rules(
            target=10_000, ending="last-turn", opening=500, scoring=replace(_PARTY, three_ones=300)
        ),
        facebook=Rules(
            target=10_000,
            bank_minimum=300,
            farkle_penalty=500,
            scoring=Scoring(alike="add", straight=1500, three_pairs=750),
        ),
        zilch=Rules(
            target=10_000,
            ending="last-turn",
            bank_minimum=300,
            farkle_penalty=500,
            scoring=Scoring(straight=1500, three_pairs=1500, four_and_pair=1500, no_score=500),
        ),
        greed=Rules(
            dice=5, target=3000, ending="last-turn", opening=300, scoring=Scoring(alike="none")
        ),
        minimal=Rules(target=10_000, scoring=Scoring(alike="none")),
        kcd1=Rules(target=4000, catalogue="kcd1"),
        kcd2=Rules(target=4000, catalogue="kcd2"),
    )
)
DAILY_RULES = replace(PRESETS["classic"], rounds=10)
DAILY_LENGTH = f"{NUMBER_WORDS[DAILY_RULES.rounds]} turns"
ALIASES = {"kcd": "classic"}


def preset_called(name: str) -> Rules | None:
    return PRESETS.get(name.strip().lower())


def preset_name(rules: Rules) -> str | None:
    """The preset that these rules are, however long the game is set to run. Unlike `name_among`, it
    is for a title, and so names one whatever the catalogue."""
    same = _presets_like(rules)  # the catalogue is not compared, so it can't be part of a cache
    return rules.catalogue if rules.catalogue in same else next(iter(same), None)


@lru_cache(maxsize=64)
def _presets_like(rules: Rules) -> tuple[str, ...]:
    return tuple(
        name
        for name, preset in PRESETS.items()
        if preset.scoring == rules.scoring and untimed(preset) == untimed(rules)
    )


def rules_called(rules: Rules) -> str:
    """Such as `classic rules`, or else `house rules`."""
    return f"{preset_name(rules) or 'house'} rules"


def title(rules: Rules) -> str:
    """A few words for a heading, such as `classic rules, to 1,000`."""
    return _title(*identity_of(rules))


@lru_cache(maxsize=256)
def _title(rules: Rules, _catalogue: str) -> str:
    rounds = plural(rules.rounds, "round")
    length = rounds if rules.rounds else f"to {rules.target:,}"
    return f"{rules_called(rules)}, {length}"
