"""Everything that a person can ask of a room, apart from a move.

A command is a frozen value. A keyboard hands it to `Room.obey`, and a guest or a phone sends it
as a message. Its class also holds its words and its help, so a new host's command needs only a
class here and a handler in net/host/handlers.py.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, ClassVar, Literal, Self

from msgspec import Meta

from farkle.errors import BadInput, IllegalAction
from farkle.game.notation import name_chosen, names_typed
from farkle.game.state import MOST_PLAYERS
from farkle.game.table import REAL_DICE_ONLY
from farkle.rooms.message import CHAT_LENGTH, ChatText, Count, Message, Word
from farkle.rooms.next_rules import pick
from farkle.rooms.status import RoomStatus
from farkle.rulebook.plain import to_plain
from farkle.rulebook.rules import Rules
from farkle.rulebook.shapes import MOST_DICE
from farkle.storage.rules_file import (
    name_and_target,
    set_completions,
    setting_completions,
)
from farkle.text import LIKE_A_NUMBER, number, one_line, yes_or_no

When = Literal["always", "in play", "with a game", "between games", "never"]
Offers = Iterable[tuple[str, str]]  # ways to complete a command, each with a note

_DICE_LENGTH = 400
DiceText = Annotated[str, Meta(max_length=_DICE_LENGTH)]


class Command(Message, frozen=True):
    """A field that names a person takes their name, its start, or the number of their seat."""

    usage: ClassVar[str]  # its first word is what people type
    does: ClassVar[str]
    aliases: ClassVar[tuple[str, ...]] = ()
    when: ClassVar[When] = "always"  # help lists it then
    not_here: ClassVar[str] = "That is for a network table."  # where it is not offered or obeyed

    @property
    def brings_checks(self) -> bool:
        """Has it new rules or dice? Its handler must then check them before it changes anything."""
        return False

    @classmethod
    def parse(cls, typed: str, status: RoomStatus) -> Self:
        """From what was typed after its word. By default that is its one field, if it has one."""
        return cls(*([typed] if cls.__struct_fields__ else []))

    @classmethod
    def offers(cls, status: RoomStatus) -> Offers:
        return ()


class HostCommand(Command, frozen=True):
    """Only someone who is in charge may give it, whichever computer holds the table."""

    not_here = "That is for the host of a network table, or a co-host."


def check_allowed(command: Command, *, in_charge: bool, sheet: bool = False) -> None:
    """A score sheet's phones have no seats, so all that they may ask for is the next game."""
    if sheet and not isinstance(command, (Again, NewSheet)):
        raise IllegalAction("That can't be done on a score sheet.")
    if isinstance(command, HostCommand) and not in_charge:
        raise IllegalAction(HostCommand.not_here)


def kinds_of(base: type[Command]) -> Iterator[type[Command]]:
    """The commands that derive from this class, in the order in which they are written."""
    for kind in base.__subclasses__():
        if hasattr(kind, "usage"):
            yield kind
        yield from kinds_of(kind)


def chat_line(typed: str) -> str:
    """A line of chat, fit to send."""
    text = one_line(typed)
    if not text:
        raise IllegalAction('Type your message after "say", like "say good luck".')
    if len(text) > CHAT_LENGTH:
        raise IllegalAction(
            f"That is {len(text):,} characters, and a message can have only {CHAT_LENGTH}."
        )
    return text


def dice_text(typed: str) -> str:
    """A list of dice, fit to send."""
    if len(typed) > _DICE_LENGTH:
        raise BadInput(f"At a network table, a list of dice holds up to {_DICE_LENGTH} characters.")
    return typed


# What anyone may ask.


class Say(Command, frozen=True):
    text: ChatText

    usage = "say TEXT"
    does = "chat"


class Name(Command, frozen=True):
    name: Word

    usage = "name NEW"
    does = "rename yourself"
    aliases = ("rename", "nick")
    not_here = "You have no seat to rename here."

    @classmethod
    def parse(cls, typed: str, status: RoomStatus) -> Self:
        if two := re.fullmatch('[^"]+ to ([^"]+)', typed):  # as on a score sheet
            raise BadInput(
                f'Give only your own new name, like "name {name_chosen(two[1])}". '
                'Put one that has "to" in it in double quotes.'
            )
        return cls(name_chosen(typed))


class Sit(Command, frozen=True):
    usage = "sit"
    does = "take a seat in the next game"
    aliases = ("join",)


class Watch(Command, frozen=True):
    usage = "watch"
    does = "give up your seat in the next game"
    aliases = ("spectate",)


class ChooseDice(Command, frozen=True):
    """Each entry names a die in the host's catalogue, or lists several, as `--loadout` does."""

    dice: Annotated[tuple[DiceText, ...], Meta(max_length=MOST_DICE)]

    usage = "loadout DICE"
    does = "choose your dice for the next game"
    not_here = "Dice are chosen with --loadout here."
    brings_checks = True

    @classmethod
    def parse(cls, typed: str, status: RoomStatus) -> Self:
        if not typed:
            raise BadInput('Name up to six dice, like "loadout weighted x2, lucky".')
        return cls((dice_text(typed),))


class Again(Command, frozen=True):
    """A rematch. From someone who is not in charge, it is a vote for one."""

    target: Count | None = None  # by default, the same as before
    first: str | None = None  # by default, the next player

    usage = "again [TARGET] [NAME]"
    does = 'play a rematch; NAME (or "random") goes first'
    aliases = ("rematch", "restart")
    when = "between games"

    @property
    def brings_checks(self) -> bool:
        return self.target is not None

    @classmethod
    def parse(cls, typed: str, status: RoomStatus) -> Self:
        """`again`, `again 5000`, `again Bob`, or both."""
        target, words = None, []
        # A name such as "Threshold 300" is one word. The tally has the last game's players.
        names = sorted((*status.lobby.names, *status.tally.wins), key=len, reverse=True)
        whole = "|".join([*(re.escape(name) for name in names if " " in name), LIKE_A_NUMBER])
        for word in re.findall(rf"(?i)(?:{whole})(?!\S)|\S+", typed):
            try:
                points = number(word)
            except BadInput:
                points = 0
            if points > MOST_PLAYERS:  # a smaller number is a seat, or part of a name
                if target:
                    raise BadInput("Give one target.")
                target = points
            elif word.lower() not in ("to", "with", "first", "starts"):
                words.append(word)
        return cls(target, " ".join(words) or None)


class NewSheet(Command, frozen=True):
    """A score sheet for these players: the first, the next, or one in place of an empty one."""

    names: tuple[str, ...]  # in playing order
    rules: str = ""  # a preset or a saved set; by default, the same as before
    target: str = ""  # as it was typed; by default, one chosen before, or the rules' own

    usage = "new NAME, NAME"
    does = "start a sheet for other players"
    when = "between games"
    not_here = REAL_DICE_ONLY
    brings_checks = True

    @classmethod
    def parse(cls, typed: str, status: RoomStatus) -> Self:
        advice = 'Say who is playing, with commas, like "new Ann, Bob".'
        if "," not in typed:  # or `new game` would seat someone called game
            raise BadInput(advice)
        return cls(tuple(names_typed(status.rules, typed, advice)))


class ThrowDice(Command, frozen=True):
    usage = "throw"
    does = "throw your first dice"
    when = "in play"
    not_here = "The dice are not waiting to be thrown."


class NextRival(Command, frozen=True):
    usage = "next"
    does = "meet the next rival"
    not_here = "There is a next rival only when you have won a game of farkle ladder."


# What only someone in charge may ask.


def switched(on: bool | None, now: bool) -> bool:
    """A command that does not say which way goes the other way from now."""
    return not now if on is None else on


class Switch(HostCommand, frozen=True):
    """Typed, it goes the other way. A button says which way, since two people may both tap it."""

    on: bool | None = None

    off_words: ClassVar[tuple[str, ...]] = ()  # these only ever switch it off

    @classmethod
    def parse(cls, typed: str, status: RoomStatus) -> Self:
        if not typed:
            return cls()
        if (on := yes_or_no(typed)) is None:
            word = cls.usage.split()[0]
            raise BadInput(f'Type "{word}", "{word} on" or "{word} off".')
        return cls(on)

    @classmethod
    def off(cls, status: RoomStatus) -> Self:
        """Raises IllegalAction if it is off already."""
        raise NotImplementedError


class Pause(Switch, frozen=True):
    usage = "pause [on|off]"
    does = "pause the game, or go on with it"
    off_words = ("unpause", "resume")
    when = "in play"
    not_here = "There is nothing to pause here."

    @classmethod
    def off(cls, status: RoomStatus) -> Self:
        if not status.paused:
            raise IllegalAction("The game is not paused.")
        return cls(on=False)


class ChooseRules(HostCommand, frozen=True):
    """It holds the rules themselves, since a name or a path means a file of the sender's."""

    rules: dict[str, Any]
    preset: bool = False  # so a target that the table has chosen stays

    usage = "rules [NAME]"
    does = "see what scores, or choose the next game's rules"
    brings_checks = True

    @classmethod
    def of(cls, rules: Rules) -> Self:
        return cls(to_plain(rules))

    @classmethod
    def parse(cls, typed: str, status: RoomStatus) -> Self:
        return cls.named(*name_and_target(typed), status.lobby.rules)

    @classmethod
    def named(cls, name: str, target: int | None = None, now: Rules | None = None) -> Self:
        rules, chosen = pick(name, target, now)
        return cls(to_plain(rules), preset=not chosen)

    @classmethod
    def offers(cls, status: RoomStatus) -> Offers:
        return [(name, "") for name in set_completions()]


class Start(HostCommand, frozen=True):
    first: str | None = None

    usage = "start [NAME]"
    does = 'begin the game; NAME (or "random") goes first'
    aliases = ("begin", "play")
    when = "between games"

    @classmethod
    def parse(cls, typed: str, status: RoomStatus) -> Self:
        return cls(typed or None)


class AddBot(HostCommand, frozen=True):
    bot: str

    usage = "bot [BOT]"
    does = "add a computer player"
    when = "between games"
    brings_checks = True


class SetTarget(HostCommand, frozen=True):
    points: Count

    usage = "target POINTS"
    does = "set the next game's target"
    when = "between games"
    brings_checks = True

    @classmethod
    def parse(cls, typed: str, status: RoomStatus) -> Self:
        if not typed:
            raise BadInput('Give the score to reach in the next game, like "target 5000".')
        return cls(number(typed))


class SetRules(HostCommand, frozen=True):
    settings: tuple[str, ...]  # each is KEY=VALUE

    usage = "set KEY=VALUE"
    does = "change one rule for the next game"
    when = "between games"
    brings_checks = True

    @classmethod
    def parse(cls, typed: str, status: RoomStatus) -> Self:
        """`set piggyback=true`, `set opening 500`, or several at once."""
        if not typed:
            raise BadInput('Say which rule and its value, like "set piggyback=true".')
        if "=" not in typed:
            key, _, value = typed.partition(" ")
            typed = f"{key}={value or 'true'}"
        return cls(tuple(re.split(r",?\s+(?=[a-zA-Z][\w.-]*\s*=)", typed)))

    @classmethod
    def offers(cls, status: RoomStatus) -> Offers:
        return [(setting, "") for setting in setting_completions()]


class SetHints(Switch, frozen=True):
    usage = "hints [on|off]"
    does = "allow hints for everyone, or not"


class Skip(HostCommand, frozen=True):
    name: str

    usage = "skip NAME"
    does = "have a bot finish that player's turn"
    when = "in play"

    @classmethod
    def offers(cls, status: RoomStatus) -> Offers:
        others = (each for each in status.lobby.members if each.name != status.name)
        return [(each.name, each.presence) for each in others if not status.why_not_skip(each.name)]


class Kick(HostCommand, frozen=True):
    name: str

    usage = "kick NAME"
    does = "send someone away, by name or seat number"
    aliases = ("remove",)

    @classmethod
    def offers(cls, status: RoomStatus) -> Offers:
        names = (
            name for name in status.lobby.names if not status.why_not_remove(name, status.name)
        )
        return [(name, status.lobby.presence_of(name)) for name in names]


class Lock(Switch, frozen=True):
    usage = "lock [on|off]"
    does = "let nobody new in, until you type it again"
    off_words = ("unlock",)

    @classmethod
    def off(cls, status: RoomStatus) -> Self:
        if not status.lobby.locked:
            raise IllegalAction("The table is not locked.")
        return cls(on=False)


class LetIn(HostCommand, frozen=True):
    name: str = ""  # it may be left out if only one is asking

    usage = "let NAME in"
    does = 'let in someone who asks (or type "y")'
    aliases = ("y", "yes")

    @classmethod
    def parse(cls, typed: str, status: RoomStatus) -> Self:
        name, found = re.subn(r"(?i)(^|\s+)(back )?in$", "", typed)
        return cls(name if found else re.sub(r"(?i)^in\s+", "", typed))

    @classmethod
    def offers(cls, status: RoomStatus) -> Offers:
        return [(f"{name} in", "") for name in status.lobby.asking]


class Cohost(HostCommand, frozen=True):
    name: str
    on: bool | None = None  # by default, the other way from now

    usage = "cohost NAME"
    does = "give a guest the host's commands, or take them back"
    aliases = ("co-host",)

    @classmethod
    def offers(cls, status: RoomStatus) -> Offers:
        names = (name for name in status.lobby.names if not status.why_not_cohost(name))
        return [(name, "co-host" if name in status.lobby.in_charge else "") for name in names]


class TurnAway(HostCommand, frozen=True):
    name: str = ""  # it may be left out if only one is asking

    usage = "refuse NAME"
    does = 'say no to someone who asks to join (or type "n")'
    aliases = ("n", "no")

    @classmethod
    def offers(cls, status: RoomStatus) -> Offers:
        return [(name, "") for name in status.lobby.asking]


class PassTable(HostCommand, frozen=True):
    name: str = ""  # it may be left out if only one guest could take the table

    usage = "handover NAME"
    does = "make a guest the host"
    aliases = ("hand",)

    @classmethod
    def parse(cls, typed: str, status: RoomStatus) -> Self:
        return cls(re.sub(r"(?i)^(over( |$))?(to )?", "", typed))

    @classmethod
    def offers(cls, status: RoomStatus) -> Offers:
        return [(name, "") for name in status.lobby.heirs]
