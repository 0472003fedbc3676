"""Every bot by its name: the built-in ones, and functions in users' modules."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ai import Progress
from ai.players.builtin import Myopic, Rookie, Solved, Threshold
from ai.players.habits import Chaser, Fussy
from ai.players.own_modules import import_own
from ai.players.perfect import perfect, plays_as_solved
from farkle.errors import BadInput, IllegalAction, blaming
from farkle.game.actions import Bank, Keep, Take
from farkle.game.bot_faults import ANY_FAILURE
from farkle.game.engine import choose
from farkle.game.state import Bot, State
from farkle.rooms.bot_spec import BotSpec
from farkle.rooms.rivals import RIVALS, rival_called
from farkle.rulebook.rules import MOST_POINTS
from farkle.rulebook.shapes import MOST_DICE
from farkle.text import cause_of, check_range, did_you_mean, number, quoted

_MODULE = re.compile(r"([^\W\d][\w-]*\.)*[^\W\d][\w-]*(?<!\.py)")


class BuiltIn(NamedTuple):
    about: str
    make: Callable[[tuple[str, ...], int | None, Progress | None], Bot]  # settings, seed, progress
    example: str = ""  # of its settings, if it takes any
    random: bool = False  # its moves depend on its seed
    needs_solution: bool = False


def _threshold(settings: tuple[str, ...], *_: object) -> Threshold:
    if not any(settings) or len(settings) > 2:
        raise BadInput("Write threshold:POINTS or threshold:POINTS:DICE, like threshold:300.")
    with blaming("threshold:POINTS[:DICE]"):
        bot = Threshold(*map(number, settings))
    check_range("A threshold's points", bot.points, 0, MOST_POINTS)
    check_range("A threshold's dice", bot.dice, 1, MOST_DICE)
    return bot


BUILT_IN = {
    "rookie": BuiltIn("a beginner", lambda _, seed, __: Rookie(seed), random=True),
    "threshold": BuiltIn("banks once it has a set number of points", _threshold, example=":300"),
    "chaser": BuiltIn("throws until it leads, and then stops", lambda *_: Chaser()),
    "fussy": BuiltIn("keeps one die at a time", lambda *_: Fussy()),
    "myopic": BuiltIn("sensible, but looks only one throw ahead", lambda *_: Myopic()),
    "solved": BuiltIn("makes the most points that a turn can", lambda *_: Solved()),
    "perfect": BuiltIn(
        "plays for the best chance of winning",
        lambda _, __, progress: perfect(progress),
        needs_solution=True,
    ),
}
# What a list to choose from says of each bot that needs no settings.
ON_OFFER = {kind: bot.about for kind, bot in BUILT_IN.items() if not bot.example}
_EXAMPLES = {kind: kind + bot.example for kind, bot in BUILT_IN.items()} | {k: k for k in RIVALS}
BOT_NAMES = tuple(_EXAMPLES.values())


def plays_as(name: str) -> BotSpec:
    """The same for every spelling of a bot, and for a rival who plays as it."""
    rival = rival_called(name)
    return BotSpec.parse(rival.plays if rival else name)._replace(name="")


def built_in(name: str) -> str | None:
    """The kind of bot that a name asks for, unless it is somebody's own. A rival's is the kind
    that it plays as."""
    kind = plays_as(name).kind
    return kind if kind in BUILT_IN else None


def needs_solution(name: str) -> bool:
    return (kind := built_in(name)) is not None and BUILT_IN[kind].needs_solution


def why_it_estimates(name: str, state: State, start: State | None = None) -> str | None:
    """`why_not_exact`, of a bot that plays by win chances in this game."""
    if not needs_solution(name) or plays_as_solved(len(state.players)):
        return None
    from ai.chances.exactness import why_not_exact

    return why_not_exact(state, start)


def make_bot(name: str, *, seed: int | None = None, progress: Progress | None = None) -> Bot:
    """The bot of that name. `progress` hears from a bot that has long work to do."""
    spec = BotSpec.parse(name)
    if spec.module:
        return _own_bot(spec)
    if not (kind := built_in(name)):
        raise _unknown(spec.name)
    known = BUILT_IN[kind]
    if spec.settings and (rival_called(name) or not known.example):
        raise BadInput(f"The bot {spec.kind} takes no settings; not {quoted(name)}.")
    return known.make(plays_as(name).settings, seed, progress)


class NamedBot:
    """A bot that remembers its name, by which a simulation or another process can make its like."""

    def __init__(self, name: str, seed: int | None = None) -> None:
        self.name, self._bot = name.strip(), make_bot(name, seed=seed)

    def playing(self, state: State) -> Bot:
        """The bot that answers in this position."""
        return self._bot

    def __call__(self, state: State) -> Keep | Bank:
        if not state.showing:
            raise IllegalAction("A bot chooses from the dice that are showing, and none are.")
        return self.playing(state)(state)

    def piggyback(self, state: State) -> bool:
        return bool(state.offer) and choose(self.playing(state), state) == Take()

    def __getstate__(self) -> dict[str, object]:
        """A user's bot is packed apart, since `import_own` must find its module before it.
        One that can't be packed, as if it holds a lock, is made afresh."""
        import cloudpickle

        if not BotSpec.parse(self.name).module:
            return vars(self)
        with suppress(Exception):
            return vars(self) | {"_bot": cloudpickle.dumps(self._bot)}
        return vars(self) | {"_bot": b""}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        if isinstance(packed := state["_bot"], bytes):
            import pickle

            import_own(BotSpec.parse(self.name).module)
            self._bot = pickle.loads(packed) if packed else make_bot(self.name)

    def __repr__(self) -> str:
        return f"bot({self.name!r})"


def bot_meant(name: str) -> str:
    """Suggests the built-in bot whose name is nearest, or is empty."""
    return did_you_mean(name.lower().partition(":")[0], _EXAMPLES)


def _unknown(name: str) -> BadInput:
    if name.endswith(".py") or ".py:" in name or "/" in name or "\\" in name:
        advice = "For the function play in mine.py, in this folder, write mine:play."
    else:
        near = bot_meant(name)
        advice = (
            near or f"The bots are {', '.join(BOT_NAMES)}, and your own as package.module:function."
        )
    return BadInput(f"There is no bot called {quoted(name)}. {advice}")


def _own_bot(spec: BotSpec) -> Bot:
    name, _, settings, module, function = spec
    if (
        not (_MODULE.fullmatch(module) and function.isidentifier())
        or settings[1:]
        or "" in settings
    ):
        raise _unknown(name)
    try:
        found = import_own(module)
    except ANY_FAILURE as error:
        missing = isinstance(error, ModuleNotFoundError) and error.name
        cause = cause_of(error)
        if missing and f"{module}.".startswith(f"{missing}."):
            cause = f"there is no module {missing}, installed or in this folder"
        raise BadInput(f"The bot {quoted(name)} can't be loaded: {cause}.") from None
    bot: Bot | None = getattr(found, function, None)
    if not callable(bot):
        functions = {
            key: f"{module}:{key}" for key, value in vars(found).items() if callable(value)
        }
        advice = did_you_mean(function, functions)
        where = getattr(found, "__file__", None) or module
        raise BadInput(f"There is no function {function} in {where}. {advice}".strip())
    return _made_by(bot, name, number(settings[0])) if settings else bot


def _made_by(maker: Callable[..., object], name: str, setting: int) -> Bot:
    """`module:function:NUMBER` names the bot that function(NUMBER) returns."""
    try:
        bot = maker(setting)
    except ANY_FAILURE as error:
        raise BadInput(f"The bot {quoted(name)} can't be made: {cause_of(error)}.") from None
    if not callable(bot):
        raise BadInput(f"For {quoted(name)}, the function must take the number and return a bot.")
    return bot
