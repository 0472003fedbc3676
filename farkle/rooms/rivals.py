"""Bots with a name and a few things to say: the usual rivals, and those of the ladder."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from farkle.game.table import USUAL_BOT, Seat
from farkle.rooms.bot_spec import BotSpec, bot_seat
from farkle.rulebook.dice import Die, Loadout
from farkle.rulebook.playable import or_ordinary
from farkle.rulebook.presets import PRESETS
from farkle.rulebook.rules import Rules
from farkle.text import unused_name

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


# The names that the usual bot plays under, in the order that they sit down.
USUAL_RIVALS = {
    "Dicey": Talk(
        "Hello! I'm the computer, and I love this game. Good luck!",
        "I'll stop there, thank you.",
        "Oh no! I should have stopped.",
        "Ouch! That happens to me too.",
        "That was fun. Shall we play again?",
        "Well played! Shall we play again?",
    ),
    "Rattles": Talk(
        "Shake them well. I always do.",
        "Those points are mine now.",
        "I didn't shake them enough.",
        "Bad luck. Shake harder next time.",
        "It's all in the shake.",
        "You must show me how you shake them.",
    ),
    "Domino": Talk(
        "Is there room for one more?",
        "That will do nicely.",
        "And down it all falls.",
        "I couldn't bear to look.",
        "Did I win? I did!",
        "Good game. I'll catch you next time.",
    ),
}

# From the weakest up, as bench/ladder.py measures them.
LADDER = (
    Rival(
        "sellsword",
        "threshold:2000",
        "won't stop for less than 2,000",
        "Tip: the Sellsword farkles in most turns. Keep banking, and you will get ahead.",
        Talk(
            "Small scores are no fun!",
            "There! That was worth the wait.",
            "A scratch. I have had worse.",
            "Bad luck, but that was brave.",
            "Luck is on the side of the brave!",
            "You win. Perhaps I should stop sooner.",
        ),
    ),
    Rival(
        "shepherd",
        "threshold:0",
        "banks the first thing that scores",
        "Tip: the Shepherd banks even 50. When you have four or five dice left, throw again.",
        Talk(
            "I keep my points safe, like my sheep.",
            "Safe and sound.",
            "And I was being so careful.",
            "Oh dear. You went too far.",
            "One at a time, and they all come home.",
            "Well, I lost nothing but the game.",
        ),
    ),
    Rival(
        "tailor",
        "fussy",
        "keeps one die at a time, up to 500",
        "Tip: the Tailor will risk 450 on one die. With one or two dice left, bank your 300.",
        Talk(
            "One stitch at a time, if you please.",
            "Just the right size.",
            "Bother. My thread has snapped.",
            "Snip! There go your points.",
            "A perfect fit.",
            "You are better than I thought.",
        ),
    ),
    Rival(
        "miller",
        "threshold:0:2",
        "keeps all, and stops at two dice",
        "Tip: the Miller keeps every 5, and runs out of dice. Keep just a 1, and throw the rest.",
        Talk(
            "Whatever scores goes in the sack.",
            "Into the sack with it.",
            "My sack has a hole in it!",
            "Nothing for your sack this time.",
            "My sack is full. I win!",
            "Your sack is fuller than mine today.",
        ),
    ),
    Rival(
        "scribe",
        "solved",
        "knows the odds, and ignores the score",
        "Tip: the Scribe plays for points alone. Risk more when behind, and less when ahead.",
        Talk(
            "I have worked it all out in my book.",
            "Just as my book said.",
            "My sums were right. The dice were wrong.",
            "I shall make a note of that.",
            "I win. I shall write that down.",
            "I must check my sums.",
        ),
    ),
    Rival(
        "tinker",
        "chaser",
        "stops only when in the lead",
        "Tip: the Tinker takes big risks when behind. Get in front, and stay there.",
        Talk(
            "I made these dice myself. They like to land on 1.",
            "A little way ahead is all I need.",
            "These dice need more work.",
            "I could fix those for you. For a price.",
            "Well-made dice win games.",
            "I shall make better dice tonight.",
        ),
        (_WEIGHTED, _WEIGHTED),
    ),
    Rival(
        "alchemist",
        "myopic",
        "looks only one throw ahead",
        "Tip: the Alchemist keeps all that scores, and stops early. Try for big turns.",
        Talk(
            "I have put a little magic in these dice.",
            "I turn dice into gold!",
            "Poof! Nothing but smoke.",
            "Your points went up in smoke.",
            "My magic worked!",
            "How strange. I must try a new spell.",
        ),
        (_FAVOURABLE,) * 3,
    ),
    Rival(
        "innkeeper",
        "perfect",
        "never makes a mistake",
        "Tip: the Innkeeper makes no mistakes. Play your best, and try again: you need luck too.",
        Talk(
            "My house, my table, my dice. Sit down.",
            "Add that to my score.",
            "It was still right to throw.",
            "I have seen that happen at this very table.",
            "Thank you for the game. Come again.",
            "Well played. The seat by the fire is yours.",
        ),
        (_ODD,) * 3,
    ),
)
RIVALS = {rival.trade: rival for rival in LADDER}


def rival_called(bot: str | None) -> Rival | None:
    return RIVALS.get(BotSpec.parse(bot or "").kind)


def named_seat(bot: str, taken: Collection[str]) -> Seat:
    """A bot's seat at a table with people. The usual bot takes the first free name of its own."""
    if BotSpec.parse(bot).kind != USUAL_BOT:
        return bot_seat(bot, taken)
    free = (name for name in USUAL_RIVALS if unused_name(name, taken) == name)
    return Seat(next(free, unused_name(next(iter(USUAL_RIVALS)), taken)), bot.strip())


def seat_with_dice(
    bot: str, taken: Collection[str], rules: Rules | None, *, script: bool = False
) -> Seat:
    """Given the rules, a bot brings any dice of its own. A `script` finds each bot under the name
    that it asked for."""
    seat = (bot_seat if script else named_seat)(bot, taken)
    return Seat(seat.name, seat.bot, own_dice(bot, rules) if rules else ())


def talk_of(seat: Seat) -> Talk | None:
    if not seat.bot:
        return None
    return rival.talk if (rival := rival_called(seat.bot)) else USUAL_RIVALS.get(seat.name)


def own_dice(bot: str | None, rules: Rules) -> Loadout:
    """The dice that a bot brings, unless these rules could not be played with them."""
    rival = rival_called(bot)
    return or_ordinary(rules, rival.dice[: rules.dice] if rival else ())[0]
