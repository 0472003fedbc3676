"""What `farkle odds --json` prints, and `odds` returns."""

from dataclasses import asdict, field
from typing import Any

from ai import Progress, part_of
from ai.turn.throw_counts import Counts, by_risk, exact_counts, risks_beside_sets, thrown_counts
from farkle.results import UNLESS_NONE, Result
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import rules_for

Risks = list[tuple[float, Loadout]]  # each choice of a loadout's dice, the safest first


class Tally(Result):
    throws: int
    farkles: int
    hot_dice: int
    combinations: dict[str, int]
    hands: dict[str, int]


class DiceLeft(Result):
    names: list[str]
    farkle: float


class ThrowOdds(Tally):
    """For one number of dice. The keys that only some rules and dice need are None for others."""

    patterns: dict[str, dict[str, int]]
    farkle_patterns: dict[str, dict[str, int]]
    toxic: int | None = field(metadata=UNLESS_NONE)
    wins: int | None = field(metadata=UNLESS_NONE)
    no_bank: int | None = field(metadata=UNLESS_NONE)
    names: list[str] | None = field(metadata=UNLESS_NONE)
    left: list[DiceLeft] | None = field(metadata=UNLESS_NONE)
    beside_triple: dict[int, float] | None = field(metadata=UNLESS_NONE)
    check: Tally | None = field(metadata=UNLESS_NONE)
    exact: Counts = field(repr=False)
    thrown: Counts | None = field(repr=False)
    risks: Risks = field(repr=False)
    safest: Loadout = field(repr=False)  # the dice that are counted; empty for fair ones


class Chances(Result):
    dice: int
    farkle: float
    hot_dice: float
    shows: dict[str, float]  # each combination and hand


class Odds(Result):
    dice: dict[int, ThrowOdds]  # by the number thrown, the most first

    @property
    def chances(self) -> list[Chances]:
        """The counts as shares of all throws."""
        hands = dict.fromkeys((name for each in self.dice.values() for name in each.hands), 0)

        def chances(count: int, tally: Tally) -> Chances:
            shows = tally.combinations | hands | tally.hands
            return Chances(
                dice=count,
                farkle=tally.farkles / tally.throws,
                hot_dice=tally.hot_dice / tally.throws,
                shows={name: ways / tally.throws for name, ways in shows.items()},
            )

        return [chances(*each) for each in self.dice.items()]

    def _shown(self) -> dict[str, Any]:
        return {"chances": self.chances}


def throw_odds(
    rules: Rules, loadout: Loadout, check: int | None, seed: int | None, progress: Progress
) -> Odds:
    """With a loadout, each smaller throw is counted for the safest dice that can be left."""
    rules = rules_for(rules, loadout)
    risks = {count: by_risk(rules, loadout, count) for count in range(rules.dice, 0, -1)}
    dice = {count: choices[0][1] if choices else () for count, choices in risks.items()}
    beside, found = risks_beside_sets(rules, dice), {}
    for done, (count, these) in enumerate(dice.items()):
        advance = part_of(progress, done / len(dice), (done + 1) / len(dice))
        thrown = thrown_counts(rules, count, check, seed, advance, these) if check else None
        exact = exact_counts(rules, count, these)
        counted = asdict(exact)
        counted |= {key: counted[key] or None for key in ("toxic", "wins", "no_bank")}
        found[count] = ThrowOdds(
            **counted,
            names=_names(these) or None,
            left=[DiceLeft(names=_names(left), farkle=risk) for risk, left in risks[count]] or None,
            beside_triple=beside.get(count),
            check=_tally(thrown) if thrown else None,
            exact=exact,
            thrown=thrown,
            risks=risks[count],
            safest=these,
        )
    return Odds(dice=found)


def _names(dice: Loadout) -> list[str]:
    return [die.name for die in dice]


def _tally(counts: Counts) -> Tally:
    return Tally(
        throws=counts.throws,
        farkles=counts.farkles,
        hot_dice=counts.hot_dice,
        combinations=counts.combinations,
        hands=counts.hands,
    )
