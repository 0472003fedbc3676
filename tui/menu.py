"""The menu behind a bare `farkle`. Each choice is a command line, which is shown too."""

import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from rich.text import Text

from ai.players.registry import ON_OFFER
from farkle.errors import BadInput
from farkle.game.state import MOST_SEATS, check_seats_for
from farkle.game.table import USUAL_BOT
from farkle.rooms.bot_spec import NO_BOT, BotSpec, bots_to_seat, meets_usual_bot
from farkle.rooms.next_rules import pick
from farkle.rulebook.presets import DAILY_LENGTH, preset_called, title
from farkle.rulebook.rules import Rules
from farkle.storage import store
from farkle.storage.config import load_config
from farkle.storage.folders import data_folder
from farkle.storage.json_files import read_json, write_json
from farkle.text import listed, printable, shell_words
from farkle.words.throw import ShownDie
from tui.console.interrupts import ending_signals
from tui.console.output import Output
from tui.console.prompts import Back, Left, ask, ask_players, choose
from tui.console.theme import usual_look
from tui.panels.dice import row_of_dice, size_for
from tui.questions import ask_name, ask_rules

_WAYS = {  # each with its command, if it has no questions to ask
    "Play": ("", ""),
    "Resume": ("resume", "your latest unfinished game"),
    "Host": ("", "a table on your network, for terminals and phones"),
    "Join": ("play --join", "a table on your network"),
    "Keep score": ("score", "for real dice"),
    "Custom game": ("", "choose the rules, friends, bots and the coach"),
    "Stats": ("stats", "records, skill over time, and whether the dice are fair"),
    "Review": ("review", "see if your last game was luck or skill"),
    "Learn": ("learn", "how to play, in five minutes; then practice"),
    "Ladder": ("ladder", "beat the tavern's rivals, one by one"),
    "Daily": ("daily", f"{DAILY_LENGTH}, with the same dice for everyone today"),
    "House rules": ("rules edit", "build your own, and save them by name"),
    "Phone game": ("", "everyone plays on their own phone"),
    "Phone score": ("score --web", "keep score for real dice on phones"),
    "Online": ("", "a table on a server, for friends in other homes"),
    "Quit": ("", ""),
}
_REPORTS = ("stats", "review", "daily")  # whose last page must be read before the menu is back
_LIST_ROWS = 14  # that the dice leave for the menu
_BOTS = list(ON_OFFER.items())
_TABLES = [
    ("terminals", "guests join with farkle on their own computers"),
    ("phones too", "guests may also scan a QR code, and play in a browser"),
]
_ONLINE = [
    ("join a table", "with the link that a friend sent you"),
    ("open a table", "and get a link to send to your friends"),
]
_THIS_COMPUTER = [
    ("the board", "it only shows the game, and the first phone runs the table"),
    ("a player", "you play at this keyboard, and run the table"),
]
_COACHING = [
    ("when I ask", 'type "hint" in the game for the best move'),
    ("tutor", "stops you before a bad move, and says why"),
]


class Choices(msgspec.Struct, frozen=True):
    """A game as the menu set it up. What is left empty comes from the settings."""

    rules: str = ""
    target: int | None = None
    players: tuple[str, ...] = ()
    bots: tuple[str, ...] = ()
    tutor: bool = False
    phones: bool = False

    def game(self) -> Rules:
        return pick(self.rules, self.target).rules

    def rule_flags(self) -> list[str]:
        """A target on the command line counts as chosen, so a preset's own is left off."""
        rules, chosen = pick(self.rules, self.target)
        needless = rules.rounds or (not chosen and rules == preset_called(self.rules))
        target = [] if needless else [str(rules.target)]
        return [*target, "--rules", self.rules] if self.rules else target

    def command(self) -> list[str]:
        seats = [f"--player={name}" for name in self.players]
        seats += [f"--bot={bot}" for bot in self.bots]
        return ["play", *self.rule_flags(), *seats, *(["--tutor"] if self.tutor else [])]

    def company(self) -> str:
        bots = bots_to_seat(self.players, self.bots, lambda: load_config().bot)
        others = [_called(bot) for bot in bots]
        if self.players:
            return printable(listed([*self.players, *others]))
        return printable(f"against {listed(others)}") if others else "alone"


def _called(bot: str) -> str:
    return "the computer" if BotSpec.parse(bot).kind == USUAL_BOT else f"the {bot} bot"


def run_menu(program: Sequence[str], address: str | None) -> None:
    """Run each chosen command, and come back, until the player leaves."""
    out = Output(usual_look())
    _greet(out)
    ask_name(out)
    while True:
        command = _choose_command(out, address)
        failed = _run([*program, *command])
        if failed or command[0] in _REPORTS:
            with suppress(Back):
                ask(out, "Press Enter for the menu.")
        out.console.print()


def _run(command: list[str]) -> int:
    """In a process of its own, so that nothing of a game, such as a thread that still waits for
    the keyboard, outlives it. Ctrl-C is the game's to answer, and other signals end both."""
    caught: list[int] = []
    with subprocess.Popen(command) as game:

        def pass_on(number: int, frame: object) -> None:
            caught.append(number)
            game.send_signal(number)

        before = {number: signal.signal(number, pass_on) for number in ending_signals()}
        before[signal.SIGINT] = signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number, handler in before.items():
        signal.signal(number, handler)
    if caught or not sys.stdin.isatty():
        raise Left
    return game.returncode


def _choose_command(out: Output, address: str | None) -> list[str]:
    at = 0
    while True:
        last = _last_choices()
        about = {way: words for way, (_, words) in _WAYS.items()}
        about["Play"] = f"{last.company()}: {title(last.game())}"
        at = choose(out, "Pick with the arrows or a number, then Enter:", list(about.items()), at)
        with suppress(Back):
            command = _command_for(out, list(_WAYS)[at], last)
            if address and _may_listen(command):
                command += ["--address", address]
            out.console.print(Text(shell_words("farkle", *command), "faint"), soft_wrap=True)
            return command


def _may_listen(command: list[str]) -> bool:
    """A command that opens no port refuses --address, and must: no flag is ignored."""
    if command == ["resume"]:
        from tui import unfinished

        found = unfinished.latest(lambda skipped: None)
        if not isinstance(found, Path):
            return found is not None
        return unfinished.may_listen(store.load(found, lambda torn: None).setup)
    return bool({"--create", "--join", "--web", "score"} & set(command))


def _command_for(out: Output, way: str, last: Choices) -> list[str]:
    match way:
        case "Play":
            return last.command()
        case "Custom game":
            return _remembered(_ask_game(out, last)).command()
        case "Host":
            table = _remembered(_ask_table(out, last))
            here = ["--web"] if table.phones else ["--no-server"] if load_config().server else []
            return ["play", *table.rule_flags(), "--create", *here]
        case "Online":
            from tui.online import ask_server, ask_table

            if choose(out, "What would you like to do?", _ONLINE) == 0:
                return ["play", *ask_table(out)]
            ask_server(out)
            table = _remembered(_with_rules(out, last))
            return ["play", *table.rule_flags(), "--create", "--server"]
        case "Phone game":
            plays = choose(out, "How will you use this computer?", _THIS_COMPUTER) == 1
            return ["play", *last.rule_flags(), "--web", *([] if plays else ["--watch"])]
        case "Quit":
            raise Left
    return _WAYS[way][0].split()


def _with_rules(out: Output, last: Choices) -> Choices:
    before = pick(last.rules, last.target) if last.rules or last.target else None
    name, (rules, chosen) = ask_rules(out, before)
    source = last.rules if name is None else name
    # The usual target is not stored, so that a later change to the settings takes effect.
    unpinned = rules.rounds or not chosen or (not source and rules == Choices().game())
    return msgspec.structs.replace(last, rules=source, target=None if unpinned else rules.target)


def _ask_table(out: Output, last: Choices) -> Choices:
    while True:
        table = _with_rules(out, last)
        with suppress(Back):
            phones = choose(out, "Who may join?", _TABLES, int(last.phones)) == 1
            return msgspec.structs.replace(table, phones=phones)


def _ask_game(out: Output, last: Choices) -> Choices:
    while True:
        game = _with_rules(out, last)
        with suppress(Back):
            while True:
                players, bots = _ask_company(out, game)
                with suppress(Back):
                    tutor = choose(out, "When do you want advice?", _COACHING, int(last.tutor)) == 1
                    return msgspec.structs.replace(game, players=players, bots=bots, tutor=tutor)


def _ask_company(out: Output, last: Choices) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The people at this keyboard, unless there is only its owner; and the bots."""
    rivals = [("last time", last.company())] if last.players or last.bots else []
    rivals += [*_BOTS, ("friends", "take turns at this keyboard, with bots if you like")]
    rivals += [("several", "more than one bot"), (NO_BOT, "play alone")]
    while True:
        rival = rivals[choose(out, "Who will you play against?", rivals)][0]
        if rival not in ("friends", "several"):
            return (last.players, last.bots) if rival == "last time" else ((), (rival,))
        with suppress(Back):
            people = ask_players(out, last.game(), last.players) if rival == "friends" else []
            try:
                check_seats_for(len(people), "players")
            except BadInput as error:
                out.warn(f'{error} For more, use real dice and "Keep score".')
            else:
                return tuple(people), _ask_bots(out, people or [ask_name(out)])


def _ask_bots(out: Output, people: Sequence[str]) -> tuple[str, ...]:
    bots: list[str] = []
    while len(people) + len(bots) < MOST_SEATS:
        options = [("no more", f"play with {listed([*people, *bots])}"), *_BOTS]
        if not (at := choose(out, "Add a bot?", options)):
            break
        bots.append(options[at][0])
    return (NO_BOT,) if meets_usual_bot(people, bots) else tuple(bots)


def _file() -> Path:
    return data_folder() / "menu.json"


def _last_choices() -> Choices:
    with suppress(BadInput):
        last = read_json(_file(), Choices)
        last.game()  # its rules may since have been deleted
        return last
    return Choices()


def _remembered(choices: Choices) -> Choices:
    with suppress(OSError):
        write_json(_file(), choices)
    return choices


def _greet(out: Output) -> None:
    if out.look.plain:
        out.console.print('Farkle. At any question, type "back" for the one before.')
        return
    size = size_for(6, out.console.width - 1, out.console.height - _LIST_ROWS)
    dice = [ShownDie(face, "scores" if face in (1, 5) else "idle") for face in range(1, 7)]
    for row in row_of_dice(dice, size, out.look, labels=False)[:-1]:
        out.console.print(Text(" ") + row, no_wrap=True)
    out.console.print(Text(" F A R K L E\n", "banner"))
