"""The rules in force, in words. It is made from the rules, so it can't disagree with play."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from farkle.game.table import Table
from farkle.rooms.status import RoomStatus
from farkle.rulebook.arithmetic import may_piggyback
from farkle.rulebook.banking import (
    BANK_CONDITIONS,
    conditions_on_banks,
    highest_minimum,
    opening_matters,
    with_dice_left,
)
from farkle.rulebook.confirming import NAMES
from farkle.rulebook.dice import spell_dice
from farkle.rulebook.odds import throws
from farkle.rulebook.presets import title
from farkle.rulebook.rules import FIELDS, KEEP_ALL, Dice, Rules, is_in_force
from farkle.rulebook.scoring import Hand, hands, is_toxic, worth
from farkle.rulebook.shapes import FACES, SHAPES
from farkle.text import dice_count, listed, plural
from farkle.words.badges import badges_in, tell_badges
from farkle.words.falling import bump_sentence, penalty_sentence, pits_sentence
from farkle.words.moves import A_FARKLE, THROW_OR_BANK

_RUNS = {SHAPES[run]: f"{run[0]}-{run[-1]}" for run in (FACES[:5], FACES[1:], FACES)}


@dataclass(frozen=True, slots=True)
class HandRow:
    name: str
    dice: Dice  # an example
    pays: str  # with a + after it, if other dice that make the hand pay more


@dataclass(frozen=True, slots=True)
class AlikeRow:
    count: int
    pays: tuple[str, ...]  # for each face


@dataclass(frozen=True, slots=True)
class RuleCard:
    title: str
    hands: tuple[HandRow, ...]  # all but three or more alike
    alike: tuple[AlikeRow, ...]
    conditions: tuple[str, ...]  # the house rules, and how the game ends
    sentences: tuple[str, ...]  # how to play, and then the conditions


class OnCard(NamedTuple):
    """What `rule_card` takes."""

    rules: Rules
    joker: bool = False  # someone has a die with a joker
    badges: tuple[str, ...] = ()  # a sentence for each


def card_for(table: Table | None, status: RoomStatus) -> OnCard:
    """This game's; or at a network table between games, the next one's."""
    lobby = status.lobby
    if table and not (table.state.over and lobby.names):
        joker = any(die.has_joker for each in table.state.players for die in each.loadout)
        return OnCard(status.rules, joker, tuple(badges_in(table.state)))
    rules = lobby.rules if table else status.rules
    said = tuple(tell_badges(lobby.badges.items(), rules))
    return OnCard(rules, any(member.joker for member in lobby.members), said)


def rule_card(rules: Rules, joker: bool = False, badges: tuple[str, ...] = ()) -> RuleCard:
    """With `joker`, the card gives the joker's rule too."""
    how_to_play = (
        f"Throw {dice_count(rules.dice)}, and set aside at least one that scores.",
        f"{THROW_OR_BANK} Banking adds them to your score.",
        A_FARKLE,
        _hot_dice(rules),
    )
    conditions = (*badges, *filter(None, (sentence(rules, key) for key in _SENTENCES)))
    if joker:
        conditions = (_joker(rules), *conditions)
    tables = _hand_rows(rules), _alike_rows(rules)
    return RuleCard(title(rules), *tables, conditions, how_to_play + conditions)


def sentence(rules: Rules, key: str) -> str:
    """What the card says about one key; empty where its tables say it, or it is not in force."""
    key = _SAID_WITH.get(key, key)
    in_force = key == "ending" or is_in_force(rules, key)
    return _SENTENCES[key](rules) if in_force and key in _SENTENCES else ""


def further_risks(rules: Rules) -> Iterator[str]:
    """What a table of farkle risks by the number of dice leaves out."""
    if rules.throws:
        yield "A last throw is also lost if nothing can be banked from it."
    if rules.exact_finish:
        yield "Near the target the risk is higher: you can't keep dice that go past it."


@lru_cache(maxsize=16)
def summary(rules: Rules) -> str:
    """What someone joining a table most needs to know."""
    card = rule_card(rules)
    special = [row.name for row in card.hands if len(row.dice) > 1]
    runs = [run for name, run in _RUNS.items() if name in special]
    others = [name for name in special if name not in _RUNS]
    scoring = [f"Runs score too: {listed(runs)}."] if runs else []
    scoring += (
        [f"{'So do these' if runs else 'These score too'}: {', '.join(others)}."] if others else []
    )
    hot = [_hot_dice(rules)] if rules.hot_dice == "must" else []
    return " ".join([*card.conditions, *hot, *scoring])


def _hot_dice(rules: Rules) -> str:
    return f"When every die has scored (hot dice), you {rules.hot_dice} throw them all again."


def _pays(rules: Rules, dice: Dice) -> str:
    """What the dice really pay, which for four 1s may be a triple and a single."""
    if is_toxic(rules, dice):
        return "farkle"
    paid = worth(rules, dice)
    return "-" if not paid else "wins" if paid.wins else f"{paid.points:,}"


@lru_cache(maxsize=16)
def _alike_rows(rules: Rules) -> tuple[AlikeRow, ...]:
    known = hands(rules.scoring)
    return tuple(
        AlikeRow(count, tuple(_pays(rules, (face,) * count) for face in FACES))
        for count in range(3, rules.dice + 1)
        if any((face,) * count in known for face in FACES)
    )


@lru_cache(maxsize=16)
def _hand_rows(rules: Rules) -> tuple[HandRow, ...]:
    own = dict(rules.scoring.hands)
    families: dict[tuple[str, Dice], list[tuple[int, Hand]]] = {}
    for dice, hand in hands(rules.scoring).items():
        alike = len(dice) >= 3 and len(set(dice)) == 1
        if len(dice) <= rules.dice and not alike and (paid := worth(rules, dice)):
            family = hand.name, dice if dice in own else ()
            families.setdefault(family, []).append((paid.points, hand))
    rows = []
    for members in families.values():
        least, hand = min(reversed(members), key=lambda member: member[0])
        more = "+" if any(points > least for points, _ in members) else ""
        row = HandRow(hand.name, hand.dice, _pays(rules, hand.dice) + more)
        rows.append(((0, hand.dice[0]) if len(hand.dice) == 1 else (1, least), row))
    ordered = [row for _, row in sorted(rows, key=lambda each: each[0])]
    return (*ordered, *_no_score_rows(rules))


def _no_score_rows(rules: Rules) -> list[HandRow]:
    if not rules.scoring.no_score:
        return []
    paid = ((dice, worth(rules, dice)) for dice, _ in throws(rules.dice))
    examples = (dice for dice, each in paid if each and each.parts[0].name == "no score")
    name = f"nothing, with all {rules.dice} dice"
    dice = next(examples, None)
    return [HandRow(name, dice, _pays(rules, dice))] if dice else []


def _joker(rules: Rules) -> str:
    said = ["A joker (J) counts as any number in a hand of three or more. It never scores alone."]
    if rules.add_to_triple:
        said.append("It can't add to a set from an earlier keep.")
    if rules.toxic:
        said.append("It is never toxic.")
    return " ".join(said)


def _own_hands(rules: Rules) -> str:
    removed = [spell_dice(dice) for dice, pays in rules.scoring.hands if pays == 0]
    winning = [spell_dice(dice) for dice in rules.scoring.winning_hands]
    said = [f"{dice} is not a hand." for dice in removed]
    if winning:
        said.append(f"Setting aside {' or '.join(winning)} from one throw wins the game at once.")
    return " ".join(said)


def _full_house(rules: Rules) -> str:
    flat, bonus = rules.scoring.full_house, rules.scoring.full_house_bonus
    least = f", or {flat:,} if that is more" if flat else ""
    return f"Three of a kind with a pair scores the three of a kind and {bonus:,} more{least}."


def _keep_all(rules: Rules) -> str:
    fitting = ", without going past the target" if rules.exact_finish else ""
    return f"{KEEP_ALL}{fitting}."


def _confirm(rules: Rules) -> str:
    named = listed([NAMES[hand] for hand in rules.confirm], "or")
    said = [f"After keeping {named}, you must throw again before you can bank, even to win."]
    if not rules.keep_all:
        said.append("You may bank other dice from that throw instead.")
    if rules.exact_finish:
        said.append("So you can't land on the target with such a hand.")
    if rules.scoring.winning_hands:
        said.append("A winning hand still wins at once.")
    return " ".join(said)


def _bank_dice(rules: Rules) -> str:
    said = [f"You can bank only {with_dice_left(rules)}."]
    if rules.bank_dice not in (0, 1) and rules.hot_dice == "may":
        said.append("Hot dice count as no dice left.")
    if rules.exact_finish:
        said.append("Landing exactly on the target wins with any dice left.")
    if rules.scoring.winning_hands:
        said.append("A winning hand wins with any dice left.")
    return " ".join(said)


def _throws(rules: Rules) -> str:
    said = [
        f"A turn has at most {rules.throws} throws, even with hot dice, and then you must bank."
        if rules.throws > 1
        else "A turn is just one throw, even with hot dice, and then you must bank."
    ]
    keys = {*conditions_on_banks(rules), "confirm" if rules.hot_dice == "must" else ""}
    causes = ["too few points"] if highest_minimum(rules) else []
    causes += [cause for key, cause in reversed(BANK_CONDITIONS.items()) if cause and key in keys]
    if causes:
        said.append(f"If you then have {listed(causes, 'or')}, the turn is a farkle.")
    return " ".join(said)


def _piggyback(rules: Rules) -> str:
    anyone = may_piggyback(rules, opened=False)
    who = "the next player" if anyone else "the next player, if they have banked before,"
    said = [
        f"After a bank, {who} may start with those points and throw the dice that were left "
        "(a piggyback), or start fresh. Whoever banked keeps the points."
    ]
    if rules.add_to_triple:
        said.append("They can also add to three or more of a kind that was set aside.")
    if rules.throws:
        said.append(f"They get {plural(rules.throws, 'throw')} of their own.")
    if rules.exact_finish:
        said.append("They can't take points that would bring them to the target.")
    return " ".join(said)


def _ending(rules: Rules) -> str:
    if rules.rounds:
        return f"The highest score after round {rules.rounds} wins."
    if rules.exact_finish:
        has_minimum = highest_minimum(rules)
        return (
            f"The first to land on exactly {rules.target:,} wins at "
            f"once{', even with a bank below the minimum' if has_minimum else ''}. You may "
            "not keep dice that go past it, and if nothing else scores, that is a farkle."
        )
    return {
        "instant": f"The first to bank {rules.target:,} wins.",
        "last-turn": f"Once someone has {rules.target:,}, everyone else gets one last turn.",
        "finish-round": f"Once someone has {rules.target:,}, the game ends after that round.",
    }[rules.ending]


def _as_defined(key: str) -> Callable[[Rules], str]:
    return lambda _: FIELDS[key].metadata["meaning"]


def _toxic(rules: Rules) -> str:
    return f"A throw with {spell_dice(rules.toxic)} in it is a farkle, whatever else scores."


def opening_sentence(rules: Rules) -> str:
    return f"Your first bank must be {rules.opening:,} or more." if opening_matters(rules) else ""


def _tie(rules: Rules) -> str:
    fresh = " Each extra round starts with no piggyback." if rules.piggyback else ""
    return f"Tied leaders get one more turn each, until one is ahead.{fresh}"


# In the card's order. Each but `ending` is said only when its key is not at its default.
_SENTENCES: dict[str, Callable[[Rules], str]] = {
    "scoring.full_house_bonus": _full_house,
    "scoring.hands": _own_hands,
    "scoring.loose_hands": _as_defined("scoring.loose_hands"),
    "add_to_triple": _as_defined("add_to_triple"),
    "toxic": _toxic,
    "keep_all": _keep_all,
    "opening": opening_sentence,
    "bank_minimum": lambda rules: f"Every bank must be {rules.bank_minimum:,} or more.",
    "confirm": _confirm,
    "bank_dice": _bank_dice,
    "throws": _throws,
    "pits": pits_sentence,
    "bump": bump_sentence,
    "piggyback": _piggyback,
    "farkle_penalty": penalty_sentence,
    "head_start": lambda rules: f"Everyone but the first player starts with {rules.head_start:,}.",
    "ending": _ending,
    "tie": _tie,
}
_SAID_WITH = {
    **dict.fromkeys(("target", "rounds", "exact_finish"), "ending"),
    **dict.fromkeys(("farkle_streak", "score_floor"), "farkle_penalty"),
}
