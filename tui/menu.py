"""The menu behind a bare `farkle`. Each choice is a command line, shown to be learnt."""

import shlex

from rich.text import Text

from ai.players.registry import BUILT_IN
from farkle.errors import BadInput
from farkle.rulebook.rules import PRESETS, Rules, title
from farkle.storage import store
from farkle.storage.config import load_config, usual_rules
from farkle.storage.rules_file import load_rules
from farkle.words.throw import Die
from tui.console.output import Output
from tui.console.prompts import Left, ask, ask_players, choose
from tui.console.theme import detect_look
from tui.reports.rules import about
from tui.screens.dice import MEDIUM, SMALL, row_of_dice

_RIVALS = {
    **{kind: bot.about for kind, bot in BUILT_IN.items() if not bot.example},
    "friends": "take turns at this keyboard",
    "none": "play alone",
}


def chosen_command(address: str | None) -> list[str]:
    config = load_config()
    out = Output(detect_look(ascii=config.ascii, plain=config.plain, theme=config.theme))
    usual = load_rules(usual_rules())
    _greet(out)
    ways = [
        ("Play", f"against the {config.bot} bot: {title(usual)}"),
        ("Resume", "your latest unfinished game"),
        ("Host", "a table on your network"),
        ("Join", "a table on your network"),
        ("Keep score", "for real dice"),
        ("Custom game", "choose the rules and your rivals"),
        ("Stats", "everyone's record, and whether the dice are fair"),
        ("Quit", ""),
    ]
    where = ["--address", address] if address else []
    question = "Pick with the arrows or a number, then Enter:"
    while (way := ways[choose(out, question, ways)][0]) == "Resume" and not _any_unfinished():
        out.warn("There is no unfinished game to resume.")
    match way:
        case "Host":
            command = ["play", *_ask_rules(out, usual), "--create", *where]
        case "Join":
            command = ["play", "--join", *where]
        case "Keep score":
            command = ["score", *_ask_rules(out, usual)]
        case "Custom game":
            command = ["play", *_ask_rules(out, usual), *_ask_rivals(out, usual)]
        case "Quit":
            raise Left
        case _:
            command = [way.lower()]
    out.console.print(Text(f"farkle {shlex.join(command)}", "faint"), soft_wrap=True)
    return command


def _any_unfinished() -> bool:
    return any(store.unfinished(lambda skipped: None))


def _greet(out: Output) -> None:
    if out.look.plain:
        out.console.print("Farkle")
        return
    size = MEDIUM if out.console.width > 62 and out.console.height > 18 else SMALL
    dice = [Die(face, "scores" if face in (1, 5) else "idle") for face in range(1, 7)]
    for row in row_of_dice(dice, size, out.look, labels=False)[:-1]:
        out.console.print(Text(" ") + row, no_wrap=True)
    out.console.print(Text(" F A R K L E\n", "banner"))


def _ask_rules(out: Output, usual: Rules) -> list[str]:
    sets = [("usual", title(usual)), *((name, about(name)) for name in PRESETS)]
    name = sets[choose(out, "Which rules?", sets)][0]
    rules, flags = (PRESETS[name], ["--rules", name]) if name in PRESETS else (usual, [])
    while not rules.rounds and (typed := ask(out, f"Play to? (Enter for {rules.target:,})")):
        try:
            return [str(load_rules("classic", [f"target={typed}"]).target), *flags]
        except BadInput as error:
            out.warn(str(error))
    return flags


def _ask_rivals(out: Output, rules: Rules) -> list[str]:
    rival = list(_RIVALS)[choose(out, "Against whom?", list(_RIVALS.items()))]
    if rival != "friends":
        return ["--bot", rival]
    return [f"--player={name}" for name in ask_players(out, rules)]
