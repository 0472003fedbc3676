"""The options that several commands share, and which may go together."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from os.path import isfile
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
from click.shell_completion import CompletionItem

from ai import CAP
from farkle.game.position import ROUND, SEAT, Standings, asked_about, standings_of
from farkle.game.state import State
from farkle.game.table import Table
from farkle.rooms.next_rules import chooses_length
from farkle.rulebook.dice import Loadout
from farkle.rulebook.presets import PRESETS, preset_called
from farkle.rulebook.rules import MOST_ROUNDS, Rules
from farkle.storage import config, store
from farkle.storage.config import PORT, PORTS, SEATS, SECONDS, THEMES, WEB_PORT, usual_game
from farkle.storage.rules_file import (
    EDIT,
    keys_given,
    name_and_target,
    rules_file,
    rules_name,
    saved_rules,
    set_completions,
    setting_completions,
    typed_rules,
)
from farkle.text import looks_like_a_number, numbers
from tui.console.output import Output
from tui.console.theme import usual_look
from tui.values import FILE, TARGET, Number, Seconds, has_opened

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def flag(name: str, does: str) -> Decorator:
    return click.option(name, is_flag=True, help=does)


def option(name: str, kind: Any, does: str, **more: Any) -> Decorator:
    """`name` is written as in the help: `--rounds N`. A last word, if any, names the value."""
    word, metavar, *named = name.split()
    return click.option(word, *named, type=kind, metavar=metavar, help=does, **more)


def starting_with(words: Iterable[str], typed: str) -> list[CompletionItem]:
    return [CompletionItem(word) for word in words if word.startswith(typed)]


def _rule_sets(ctx: Any, param: Any, typed: str) -> list[CompletionItem]:
    return starting_with(set_completions(), typed) or [CompletionItem(typed, type="file")]


def _rule_keys(ctx: Any, param: Any, typed: str) -> list[CompletionItem]:
    return starting_with(setting_completions(), typed)


def _bot_names(ctx: Any, param: Any, typed: str) -> list[CompletionItem]:
    from ai.players.registry import BOT_NAMES  # most commands need no bot

    return starting_with(BOT_NAMES, typed)


def bot_option(name: str, does: str, **more: Any) -> Decorator:
    return option(name, str, does, shell_complete=_bot_names, **more)


def rules_option(does: str) -> Decorator:
    return option("--rules NAME|FILE source", str, does, shell_complete=_rule_sets)


def _seconds(name: str, what: str, usual: object) -> Decorator:
    kind = Seconds(*SECONDS[name.removeprefix("--").replace("-", "_")])
    return option(f"{name} S", kind, f"Host: seconds {what} ({usual}).")


target = click.argument("target", type=TARGET, required=False)
saved_game = click.argument("file", type=FILE, required=False)
address = option("--address IP", str, "Use only this network address of yours.")
pace = option(
    "--pace SECONDS", Seconds(*SECONDS["pace"]), "The pause before each throw and bot move."
)
save = option("--save FILE", FILE, "Save the game here. An existing file is never replaced.")
cap = option("--cap N", Number(*CAP), "End a turn at N points, and count no more than that.")
tutor = flag(
    "--tutor", "Stop me before a bad move. With real dice, also show the best move for every throw."
)
player = option("--player NAME", str, "Who is playing. By default, you.")
first = option("--first NAME|random", str, "Who starts the first game.")
hosting = together(
    option("--port N", Number(*PORTS), f"Host: the TCP port ({PORT}; 0 picks one)."),
    option("--seats N", Number(*SEATS), "Host: start when this many seats are filled."),
    click.option("--open/--no-open", default=None, help="Host: let anyone on the network in."),
    flag("--hints", "Host: allow hints and the tutor, for everyone."),
    flag("--guest-dice", "Host: let guests bring their own --loadout and --badge."),
    _seconds("--turn-time", "until a bot makes a move", f"{config.TURN_TIME}; 0 for never"),
    _seconds("--grace", "until a bot plays for someone who lost touch", config.GRACE),
    _seconds("--heartbeat", "between connection checks", config.HEARTBEAT),
    _seconds("--timeout", "of silence until a connection counts as lost", config.TIMEOUT),
    click.option(
        "--upnp/--no-upnp",
        default=None,
        help="Host: open a port on your router, for friends in other homes.",
    ),
    option(
        "--public-address IP[:PORT]", str, "Host: invite friends through a port that you forwarded."
    ),
)
web = together(
    click.option(
        "--web/--no-web", default=None, help="Let phones join in a browser, with a QR code."
    ),
    option("--web-port N", Number(*PORTS), f"The page's TCP port ({WEB_PORT}; 0 picks one)."),
)
RULES = ("target", "source", "settings", "rounds")
HOSTING = [str(each.name) for each in click.command()(hosting(lambda: None)).params]


def typed(name: str) -> bool:
    """Was this option given?"""
    return click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE


def flags_given(names: Sequence[str]) -> list[str]:
    """Those of these options that were given, as they are typed."""
    params = click.get_current_context().command.params
    return [param.opts[0] for param in params if param.name in names and typed(param.name)]


def refuse(names: Sequence[str], why: str) -> None:
    """Bad usage, if any of these options was given."""
    for name in flags_given(names):
        raise click.UsageError(f"{name if name.startswith('-') else f'The {name}'} {why}")


def rule_given(key: str) -> bool:
    """Was `target` or `rounds` given, by itself or with --set?"""
    given = click.get_current_context().params
    return key in keys_given(given["settings"], given.get("target"), given.get("rounds"))


def check_table(*, mp: bool, create: bool, join: bool) -> None:
    """Each flag of `play` is for some of: a game on this machine, a host, a guest."""
    if join:
        if click.get_current_context().params["web"] is not False:
            refuse(["web", "web_port"], "is for the host. To use a phone, scan the host's QR code.")
        if create:
            raise click.UsageError("Choose one of --create (host a table) and --join (go to one).")
        refuse([*RULES, "bots", "first"], "is chosen by the host, not by a guest.")
    if not create:
        refuse(HOSTING, "is for the host of a table, who gives it with --create.")
    if create or join:
        refuse(
            ["seed"],
            "is for games on this machine: in a network game, nobody may know the dice ahead.",
        )
    elif mp:
        raise click.UsageError("--mp needs --create to host a table, or --join to go to one.")
    else:
        refuse(["watch", "address"], "is for a network table: add --join or --create.")


def game_in(file: Path | None, out: Output) -> Table:
    """By default, the latest."""
    return store.load(file, out.warn) if file else store.latest(out.warn)[1]


def wants_page(given: Mapping[str, Any]) -> bool:
    from tui.phones import PageChoice  # only a game needs it

    if given["web"] is False:
        refuse(["web_port"], "can't go with --no-web.")
    if port := given["web_port"]:
        from net.transport.ports import BLOCKED_BY_BROWSERS  # asyncio is slow to load

        if port in BLOCKED_BY_BROWSERS:
            refuse(["web_port"], f"{port} is blocked by browsers. Choose another.")
    return PageChoice(given["web"], given["web_port"]).asked


def check_page(given: Mapping[str, Any]) -> None:
    """For a command whose --address concerns only the page."""
    if not wants_page(given):
        refuse(["address"], "is for the page for phones: add --web.")


def with_rules(command: Command) -> Command:
    """Hands the command `rules`, made from these options and its TARGET."""

    @rules_option(f"A rules file, a set that you saved, or a preset: {', '.join(PRESETS)}.")
    @option(
        "--set KEY=VALUE settings",
        str,
        "Change one rule, like opening=500. May be repeated.",
        multiple=True,
        shell_complete=_rule_keys,
    )
    @option("--rounds N", Number(0, MOST_ROUNDS), "Play N turns each, instead of to a target.")
    @wraps(command)
    def run(source: str | None, settings: list[str], rounds: int | None, **given: Any) -> None:
        before = source or usual_game()
        rules = typed_rules(before, settings, target=given.pop("target", None), rounds=rounds)
        command(rules=rules, **given)

    return run


def target_chosen() -> bool:
    """Does the length of the game from `with_rules` come from anywhere but a preset?"""
    given = click.get_current_context().params
    name = given["source"] or None
    return chooses_length(name, given["target"], given["settings"], given["rounds"])


def rules_or_target(command: Command) -> Command:
    """Reads `[edit] [NAME] [TARGET]` for `with_rules`. `editing` is the name to save under."""

    @click.argument("words", nargs=-1, metavar="[edit] [NAME] [TARGET]", shell_complete=_rule_sets)
    @wraps(command)
    def run(words: tuple[str, ...], source: str | None, **given: Any) -> None:
        editing = "" if words and words[0].lower() == EDIT else None
        rest = words if editing is None else words[1:]
        name, points = name_and_target(" ".join(rest), whole=rest)
        if editing is not None and not (preset_called(name) or isfile(rules_file(name) or "")):
            editing = name and rules_name(name)
            name = editing if editing in saved_rules() and not source else ""
        if name and source:
            raise click.UsageError("Name the rules once: with --rules, or without it.")
        command(editing=editing, source=name or source, target=points, **given)

    return run


def inventory_and_target(command: Command) -> Command:
    """Reads `[INVENTORY] [TARGET]` for `with_rules`. The inventory needs no quotes."""

    @click.argument("words", nargs=-1, metavar="[INVENTORY] [TARGET]")
    @wraps(command)
    def run(words: tuple[str, ...], **given: Any) -> None:
        target = None
        # Unlike a set's name, an inventory has numbers of its own. So the target can only come
        # last, and a number of one or two digits is how many there are of the last die.
        if words and looks_like_a_number(words[-1]) and not re.fullmatch(r"\d\d?", words[-1]):
            words, target = words[:-1], TARGET.convert(words[-1], None, None)
        command(inventory=" ".join(words), target=target, **given)

    return run


def with_look(command: Command) -> Command:
    """Passes the command `out`, an Output with the look that was asked for."""

    @flag("--plain", "Lines of words only, for screen readers.")
    @flag("--ascii", "Draw with ASCII only.")
    @option(
        "--theme dark|light",
        click.Choice(THEMES, case_sensitive=False),
        "Whether your screen's background is dark or light.",
    )
    @wraps(command)
    def run(plain: bool, ascii: bool, theme: str | None, **given: Any) -> None:
        look = usual_look(ascii=ascii, plain=plain, theme=theme)
        command(out=Output(look, as_json=given.pop("json", False)), **given)

    return run


with_output = together(flag("--json", "Print one JSON value, for scripts."), with_look)


def with_standings(command: Command) -> Command:
    """Hands the command `standings`, or None without --scores."""

    @option(
        "--scores MINE,THEIRS", str, "Everyone's score, starting with the player whose turn it is."
    )
    @option("--farkles N,N", str, "Each player's farkles in a row. By default none.")
    @option(
        "--opened yes,no", str, "Who has made a first bank. By default all whose score is not 0."
    )
    @option(
        "--seat N",
        Number(*SEAT),
        "Where this player comes in the playing order. By default 1.",
    )
    @option("--round N", Number(*ROUND), "The round being played, with fixed --rounds.")
    @wraps(command)
    def run(scores: str | None, farkles: str | None, opened: str | None, **given: Any) -> None:
        standings = standings_of(
            None if scores is None else numbers(scores),
            farkles=numbers(farkles) if farkles else None,
            opened=[has_opened(word) for word in opened.split(",")] if opened else None,
            seat=given.pop("seat"),
            round=given.pop("round"),
        )
        command(standings=standings, **given)

    return run


def position_at(
    out: Output, rules: Rules, standings: Standings | None, dice: list[Loadout], stake: int = 0
) -> State:
    """The position that the options describe."""
    for words in standings.needless(rules) if standings else ():
        out.warn(words)
    return asked_about(rules, standings, stake, dice, to_target=rule_given("target"))
