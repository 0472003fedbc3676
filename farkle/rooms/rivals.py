"""The tavern's rivals: each is a built-in bot with a trade, a few things to say, and maybe dice."""

from dataclasses import replace
from typing import NamedTuple

from farkle.errors import BadInput
from farkle.rooms.bot_spec import BotSpec
from farkle.rulebook.dice import Die, Loadout, loadout_of
from farkle.rulebook.playable import playable_with
from farkle.rulebook.rules import PRESETS, Rules

LADDER_RULES = replace(PRESETS["classic"], target=3000)

# Not looked up in the catalogue, where a user's corrections would change the ladder's order.
_FAVOURABLE = Die("Favourable die", (6, 0, 1, 1, 6, 4))
_WEIGHTED = Die("Weighted die", (10, 1, 1, 1, 1, 1))
_ODD = Die("Odd die", (8, 2, 8, 2, 8, 2))


class Talk(NamedTuple):
    hello: str
    banks: str
    farkles: str
    gloats: str  # at someone else's farkle
    wins: str
    loses: str


class Rival(NamedTuple):
    trade: str
    plays: str  # the bot that chooses the moves
    style: str
    weakness: str
    talk: Talk
    dice: tuple[Die, ...] = ()

    @property
    def name(self) -> str:
        return self.trade.capitalize()


# From the weakest up, as bench/ladder.py measures them.
LADDER = (
    Rival(
        "sellsword",
        "threshold:2000",
        "stops for nothing under 2,000",
        "The Sellsword farkles most turns away. Bank steadily, and wait.",
        Talk(
            "Small sums are for small men.",
            "There! Worth every empty turn.",
            "A scratch. I have had worse.",
            "At least you fell facing forward.",
            "Fortune likes a fool with a sword.",
            "Keep the purse. I would only have lost it.",
        ),
    ),
    Rival(
        "shepherd",
        "threshold:0",
        "banks the first thing that scores",
        "The Shepherd banks even 50. With four or five dice left, throw on and pull ahead.",
        Talk(
            "I like to count mine in before dark.",
            "Safe in the fold.",
            "And I was being so careful.",
            "That is what comes of wandering off.",
            "One at a time, and they all come home.",
            "Well, I lost nothing but the game.",
        ),
    ),
    Rival(
        "tailor",
        "fussy",
        "keeps one die at a time, up to 500",
        "The Tailor will risk 450 on a single die. Bank your 300s, and let the farkles come.",
        Talk(
            "One stitch at a time, if you please.",
            "Made to measure.",
            "Bother. The whole seam has gone.",
            "You cut that too fine.",
            "A perfect fit.",
            "I must have mismeasured you.",
        ),
    ),
    Rival(
        "miller",
        "threshold:0:2",
        "takes it all, and stops at two dice",
        "The Miller takes every 5 and runs out of dice. Keep a lone 1, and throw five again.",
        Talk(
            "Whatever scores goes in the sack.",
            "Into the sack with it.",
            "All chaff.",
            "No flour from that one.",
            "Slow wheels grind fine.",
            "The stream ran your way today.",
        ),
    ),
    Rival(
        "scribe",
        "solved",
        "knows the odds, and ignores the score",
        "The Scribe never looks at your score. Risk more when behind, and less when ahead.",
        Talk(
            "I have it all worked out in the margin.",
            "Just as the tables foretold.",
            "The sum was right. The dice are in error.",
            "I shall make a note of that.",
            "Which was to be shown.",
            "I must check my copying.",
        ),
    ),
    Rival(
        "tinker",
        "chaser",
        "stops only once in the lead",
        "The Tinker banks a trifle when ahead, and gambles when behind. Get in front, and stay.",
        Talk(
            "I mended these dice myself. Have a good look.",
            "A nose in front is all I need.",
            "That one wants more lead in it.",
            "I could fix those for you. For a price.",
            "Good workmanship always tells.",
            "I shall have them back on the bench tonight.",
        ),
        (_WEIGHTED, _WEIGHTED),
    ),
    Rival(
        "alchemist",
        "myopic",
        "looks only one throw ahead",
        "The Alchemist sets aside all that scores, the good dice too. Play for big turns.",
        Talk(
            "These were common bone when I began.",
            "Lead into gold.",
            "Only smoke, that time.",
            "An impure mixture, I fear.",
            "The great work is complete.",
            "Curious. I must repeat the experiment.",
        ),
        (_FAVOURABLE,) * 3,
    ),
    Rival(
        "innkeeper",
        "perfect",
        "never makes a mistake",
        "The Innkeeper has no weakness. Make no mistake yourself, and wait for the dice to turn.",
        Talk(
            "My house, my table, my dice. Sit down.",
            "That goes on the slate.",
            "It was the right throw, all the same.",
            "I have seen that happen at this very table.",
            "The house thanks you. Come again.",
            "Well played. The seat by the fire is yours.",
        ),
        (_ODD,) * 3,
    ),
)
RIVALS = {rival.trade: rival for rival in LADDER}


def rival_called(bot: str | None) -> Rival | None:
    return RIVALS.get(BotSpec.parse(bot or "").kind)


def own_dice(bot: str | None, rules: Rules) -> Loadout:
    """The dice that a bot brings, unless these rules could not be played with them."""
    rival = rival_called(bot)
    try:
        return playable_with(rules, loadout_of(rules, rival.dice[: rules.dice] if rival else ()))
    except BadInput:
        return ()
