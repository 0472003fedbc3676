"""The command line: options and wiring. Each command imports what it needs when it runs."""

# ruff: noqa: E402
import sys

# Before any other import, so that Ctrl-C prints no traceback however early or late it comes.
sys.excepthook = lambda *why: None if why[0] is KeyboardInterrupt else sys.__excepthook__(*why)

import atexit
import gc

# Importing makes many objects and no garbage. Collecting less often saves 20 ms of every start.
gc.set_threshold(200_000)

from contextlib import ExitStack, suppress
from datetime import date
from pathlib import Path
from typing import Any, get_args

import click

from ai import (
    BOARD_TURN_SECONDS,
    DICE_TURN_SECONDS,
    GAMES,
    GAMES_TO_CHECK,
    JOBS,
    OVER,
    PLAYERS,
    PLAYERS_TO_SOLVE,
    TOP,
    USUAL_PLAYERS,
    USUAL_TOP,
)
from farkle import __version__
from farkle.errors import BadInput, FarkleError
from farkle.game.position import OFFER, STAKE, THROW, Standings, with_dice
from farkle.game.state import MOST_PLAYERS
from farkle.game.table import USUAL_BOT, Kind
from farkle.rulebook.dice import Loadout
from farkle.rulebook.presets import DAILY_LENGTH
from farkle.rulebook.rules import Rules
from farkle.storage.config import PORTS, SERVER_ADDRESS, SERVER_PORT, usual_rules
from farkle.storage.rules_file import load_rules
from farkle.text import new_name, printable
from tui import options, seat_options, server_flags, values
from tui.console.interrupts import ctrl_c_once
from tui.console.output import Output, at_a_terminal, finish_output, settle_streams
from tui.console.prompts import Left
from tui.options import bot_option, flag, option
from tui.usage import ByPurpose
from tui.values import Number


@click.group(
    cls=ByPurpose,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="farkle")
@options.address
@click.pass_context
def farkle(ctx: click.Context, address: str | None) -> None:
    """Farkle in the terminal. With no command, it opens a menu.

    farkle play                  you against a bot, to 1,000
    farkle play 10k --create     host a table on your network
    farkle score --rules box     keep score for real dice
    """
    if ctx.invoked_subcommand:
        options.refuse(["address"], "goes after the command.")
    elif at_a_terminal():
        from tui.menu import run_menu

        run_menu([sys.executable, __file__], address)
    else:
        click.echo(ctx.get_help())


@farkle.command()
@options.target
@option(
    "--player NAME players", new_name, "A person at this keyboard. May be repeated.", multiple=True
)
@bot_option(
    "--bot BOT bots",
    # Spelt out, since reading the names would load the bots at every start.
    "rookie, threshold:POINTS, fussy, chaser, myopic, solved, perfect, a rival of the ladder, "
    "module:function or none. May be repeated.",
    multiple=True,
)
@options.with_rules
@seat_options.loadout_texts
@options.first
@options.tutor
@option("--seed N", int, "The same dice every time, in a game on this machine.")
@options.save
@options.pace
@options.with_look
@flag("--mp", "Play over the network, with --create or --join.")
@flag("--create", "Host a table.")
@click.option(
    "--join",
    is_flag=False,
    flag_value="",
    metavar="[ID]",
    help="Join by link, lobby ID, room code, invite or IP[:PORT]; with none, pick a table on your "
    "network.",
)
@flag("--watch", "Watch without a seat, as a guest or as the host.")
@options.address
@options.hosting
@options.web
@server_flags.flags
def play(
    out: Output,
    rules: Rules,
    players: tuple[str, ...],
    bots: tuple[str, ...],
    mp: bool,
    create: bool,
    join: str | None,
    watch: bool,
    address: str | None,
    server: str | None,
    no_server: bool,
    **given: Any,
) -> None:
    """Play against bots, at one keyboard, or over a network.

    TARGET is the score to reach. Type "help" in the game to see what you can do.

    farkle play 10k --rules box --bot perfect
    farkle play --player Ann --player Bob
    farkle play 4000 --create
    farkle play 4000 --web
    farkle play --join=WXYZ --player Bob
    """
    from tui.starting import Start

    hosting = {key: value for key in options.HOSTING if (value := given.pop(key)) is not None}
    create |= options.wants_page(given) or (server is not None and join is None)
    options.check_table(mp=mp, create=create, join=join is not None)
    server = server_flags.chosen(server, no_server=no_server, create=create)
    start = Start(out, address=address, target_chosen=options.target_chosen(), **given)
    if create and server is not None:
        start.open_at(server, rules, players, bots, hosting, watch=watch)
    elif create:
        start.host(rules, players, bots, hosting, watch=watch)
    elif join is not None:
        start.join(join, players, watch=watch, server=server)
    else:
        start.play(rules, players, bots)


@farkle.command()
@options.target
@option(
    "--player NAME players",
    new_name,
    f"A player, in playing order. Up to {MOST_PLAYERS}.",
    multiple=True,
)
@option(
    "--date DAY day",
    values.day_played,
    "The day it was played, for a game that you copy from paper.",
)
@options.with_rules
@seat_options.loadout_texts
@options.first
@options.tutor
@options.save
@options.pace
@options.with_look
@options.web
@options.address
def score(out: Output, rules: Rules, players: tuple[str, ...], **given: Any) -> None:
    """Keep score for a game with real dice.

    farkle score --rules box
    farkle score 5000 --player Ann --player Bob --set opening=350
    farkle score --date yesterday
    """
    from tui.starting import Start

    if not at_a_terminal():  # where "qr" may start the page later
        options.check_page(given)
    if given["pace"]:
        out.warn("--pace makes no difference with real dice.")
    rules_given = any(map(options.typed, options.RULES))  # otherwise they may be asked for
    start = Start(out, target_chosen=options.target_chosen(), **given)
    start.score(rules, players, rules_given=rules_given)


@farkle.command()
@options.saved_game
@options.tutor
@options.save
@options.pace
@options.with_look
@options.web
@options.address
@flag("--anew", "Host a network game yourself, at a new table with new codes.")
def resume(out: Output, file: Path | None, anew: bool, **given: Any) -> None:
    """Go on with a saved game: by default the latest unfinished one.

    farkle resume
    farkle resume friday.jsonl
    """
    from tui.starting import Start

    options.wants_page(given)
    Start(out, **given).resume(file, anew=anew)


@farkle.command()
@option("--address IP", str, f"Listen on this address ({SERVER_ADDRESS}).")
@option("--port N", Number(*PORTS), f"Listen on this port ({SERVER_PORT}).")
@option("--url URL", str, "The address that people type, like https://dice.example.")
@option("--data FOLDER", values.FILE, "Where to keep the tables.")
@flag("--public", "Let anyone open a table, without the owner link.")
@option("--codes LETTERS", str, "Only give out codes that begin with these, like B-M.")
@option("--proxy IP", str, "The proxy in front, if it is on another machine.")
def serve(**given: Any) -> None:
    """Hold many tables at one address, for friends in other homes.

    It prints the owner link, which opens tables. For the internet, put an HTTPS proxy in front.

    farkle serve
    farkle serve --url https://dice.example --data /var/lib/farkle
    """
    from tui.serve.command import serve

    serve(**given)


@farkle.command()
@flag("--lessons", "Take the lessons, even if you have done them before.")
@flag("--drills", "Skip the lessons, and practise your own mistakes.")
@option("--player NAME", str, "Who is learning. By default, you.")
@options.pace
@options.with_look
def learn(out: Output, lessons: bool, drills: bool, player: str | None, pace: float | None) -> None:
    """Learn to play in five minutes, and then practise where you went wrong.

    farkle learn
    farkle learn --drills --player Ann
    """
    from tui.starting import Start

    if lessons and drills:
        raise click.UsageError("Choose one of --lessons and --drills.")
    Start(out, pace=pace).learn(player, lessons=lessons, drills=drills)


@farkle.command()
@click.argument("rival", required=False)
@flag("--list", "Show the rivals and your progress, and play no game.")
@options.player
@options.tutor
@option("--seed N", int, "The same dice every time.")
@options.save
@options.pace
@options.with_output
def ladder(out: Output, rival: str | None, list: bool, player: str | None, **given: Any) -> None:
    """Beat the tavern's rivals, from the easiest to the hardest.

    RIVAL is an unlocked rival's name or number. Leave it out to play the next one.

    farkle ladder
    farkle ladder shepherd --tutor
    farkle ladder --list
    """
    if list or out.as_json:
        from tui.questions import named_or_me
        from tui.solo.ladder import ladder_of, report

        options.refuse(["rival", *given], "is for a game, and does not go with --list or --json.")
        report(out, ladder_of(named_or_me(player)))
    else:
        from tui.starting import Start

        Start(out, **given).ladder(player, rival)


@farkle.command(
    help=f"""Play {DAILY_LENGTH}, with the same dice as everyone else today.

    You get one try. If you quit, you can come back and finish it.

    farkle daily
    farkle daily --date yesterday --result
    """
)
@option("--date DATE day", values.day, "Another day's dice, like 2026-12-01.", default="today")
@flag("--result", "Show the result, and play no game.")
@options.player
@options.save
@options.pace
@options.with_output
def daily(out: Output, day: date, result: bool, player: str | None, **given: Any) -> None:
    if result or out.as_json:
        from tui.questions import named_or_me
        from tui.solo.daily import report, saved_result

        options.refuse([*given], "is for a game, and does not go with --result or --json.")
        report(out, saved_result(named_or_me(player), day, out.warn, anyones=not player))
    else:
        from tui.starting import Start

        Start(out, **given).daily(player, day)


@farkle.command()
@options.saved_game
@flag("--replay", "Play the game back, move by move.")
@flag("--csv", "Print the score sheet for a spreadsheet.")
@flag("--list", "List the saved games.")
@options.pace
@options.with_output
def show(out: Output, file: Path | None, pace: float | None, **way: bool) -> None:
    """Show a saved game: by default the latest.

    farkle show --replay
    farkle show friday.jsonl --csv > friday.csv
    """
    from tui.reports import show

    if way["replay"] + way["csv"] + (way["list"] or out.as_json) > 1:
        raise click.UsageError("Choose one of --replay, --csv, --list and --json.")
    if pace and not way["replay"]:
        out.warn("--pace makes no difference without --replay.")
    if way["list"]:
        if file:
            out.warn("--list names every game. To see one, leave --list out.")
        show.list_games(out)
    elif way["csv"]:
        show.export(options.game_in(file, out))
    elif way["replay"]:
        from tui.starting import Start

        Start(out, pace=pace).replay(options.game_in(file, out))
    else:
        show.report(out, options.game_in(file, out))


@farkle.command()
@options.saved_game
@flag("--practice", "Try your mistakes again: those of FILE, or of all your games.")
@option("--player NAME", str, "Whose mistakes to practise. By default, every person's.")
@options.with_output
def review(out: Output, file: Path | None, practice: bool, player: str | None) -> None:
    """See what was luck and what was skill in a saved game: by default the latest.

    farkle review
    farkle review --practice
    farkle review friday.jsonl --practice
    """
    if practice:
        from tui.questions import named_or_me
        from tui.solo.drills import drill
        from tui.solo.practice import practise

        options.refuse(["json"], "does not go with --practice.")
        if file:
            practise(out, options.game_in(file, out), player, file)
        else:
            drill(out, player, named_or_me(None), date.today())
    else:
        from tui.reports.review import report

        options.refuse(["player"], "goes with --practice.")
        report(out, options.game_in(file, out))


@farkle.command()
@click.argument("name", required=False)
@option("--kind KIND", click.Choice(get_args(Kind), False), "Only local, network or score games.")
@options.rules_option("Only games under these rules, to any target.")
@option("--since DATE", values.day, "Only games begun since then, like 2026-12-01.")
@click.option("--merge", nargs=2, metavar="OLD NEW", help="Count OLD's games as NEW's from now on.")
@options.with_output
def stats(
    out: Output,
    name: str | None,
    kind: str | None,
    source: str | None,
    since: date | None,
    merge: tuple[str, str] | None,
) -> None:
    """Show players' records and skill, and whether the dice are fair.

    farkle stats
    farkle stats Ann --kind score --since 2026-12-01
    farkle stats --merge Anne Ann
    """
    from farkle.statistics.selection import Filter
    from tui.reports import stats

    if merge:
        options.refuse(["name", "kind", "source", "since"], "does not go with --merge.")
        stats.merge(out, *merge)
    else:
        stats.report(out, name, Filter(kind, None if source is None else load_rules(source), since))


@farkle.command()
@click.argument("file", type=values.FILE)
@flag("--undo", "Count the game again.")
@options.with_look
def forget(out: Output, file: Path, undo: bool) -> None:
    """Take a game out of the records. Its file is kept.

    To find the file: farkle show --list

    farkle forget friday.jsonl
    """
    from tui.reports.stats import forget

    forget(out, file, undo=undo)


@farkle.command()
@options.rules_option("kcd1 or kcd2: which game's dice to list.")
@options.with_output
def dice(out: Output, source: str | None) -> None:
    """List the weighted dice that --loadout can name.

    farkle dice
    farkle dice --rules kcd1
    """
    from tui.reports.dice import report

    report(out, load_rules(source or usual_rules()))


@farkle.command()
@options.rules_or_target
@options.with_rules
@flag("--list", "Name the presets, and the sets that you have saved.")
@flag("--toml", "Print a rules file to edit.")
@options.with_output
def rules(out: Output, rules: Rules, editing: str | None, list: bool, toml: bool) -> None:
    """Show what scores and how a game ends, or edit house rules.

    NAME is a preset, a set that you have saved, or a rules file.

    farkle rules --list
    farkle rules box 5000
    farkle rules edit ours
    farkle rules box --toml > ours.toml
    """
    from tui.reports.rules import export, list_presets, report

    if editing is not None:
        from tui.editor.editing import edit

        options.refuse(["list", "toml", "json"], "does not go with edit.")
        edit(out, editing, rules)
    elif toml:
        options.refuse(["list", "json"], "does not go with --toml.")
        export(rules)
    elif list:
        if any(map(options.typed, ["words", *options.RULES])):
            out.warn("--list names every set, without your changes. To see one, leave --list out.")
        list_presets(out)
    else:
        report(out, rules)


@farkle.command()
@options.with_rules
@seat_options.with_loadouts
@option("--check THROWS", Number(*GAMES_TO_CHECK), "Also make this many throws, to check the odds.")
@option("--seed N", int, "The same throws every time.")
@options.with_output
def odds(
    out: Output, rules: Rules, loadouts: list[Loadout], check: int | None, seed: int | None
) -> None:
    """Show the exact chance of a farkle and of each combination.

    farkle odds --rules party
    farkle odds --loadout "weighted x2, devil's head"
    farkle odds --check 10,000,000
    """
    from tui.analysis.odds import report

    if seed is not None and not check:
        out.warn("--seed makes no difference without --check: these odds are exact.")
    if options.rule_given("rounds"):
        out.warn("--rounds makes no difference to a throw.")
    report(out, rules, check=check, seed=seed, loadout=seat_options.only_loadout(loadouts))


@farkle.command()
@options.with_rules
@seat_options.with_loadouts
@options.cap
@options.with_output
def strategy(out: Output, rules: Rules, loadouts: list[Loadout], cap: int | None) -> None:
    """Print a one-page cheat sheet: when to bank, and what to keep.

    farkle strategy --rules box
    farkle strategy --set piggyback=true
    farkle strategy --rules kcd2 --loadout "odd x3" --cap 4000
    """
    from tui.analysis.strategy import report

    if options.rule_given("rounds"):
        out.warn("--rounds makes no difference to a turn played for points.")
    report(out, rules, loadout=seat_options.only_loadout(loadouts), cap=cap)


@farkle.command()
@click.argument("dice", nargs=-1)
@option("--turn POINTS", Number(*STAKE), "The points so far this turn.", default=0)
@option("--target N", values.TARGET, "The score to reach.")
@option("--aside DICE", str, "Three or more of a kind that you kept earlier, and may add to.")
@option(
    "--offer N",
    Number(*OFFER),
    "Instead of DICE: should you piggyback on --turn points with N dice?",
)
@option("--throw N", Number(*THROW), "Which throw of the turn this is, if they are limited.")
@options.cap
@options.with_standings
@options.with_rules
@seat_options.with_loadouts
@options.with_output
def advise(
    out: Output,
    rules: Rules,
    loadouts: list[Loadout],
    dice: tuple[str, ...],
    turn: int,
    aside: str | None,
    offer: int | None,
    throw: int | None,
    cap: int | None,
    standings: Standings | None,
) -> None:
    """Show the best move for any throw, and rank the rest.

    With --loadout, type the faces in the dice's order: J for a joker, - for a die set aside.

    farkle advise 5 5 4 --turn 150
    farkle advise 112356 --target 4000 --scores 1500,3200
    farkle advise 1 - 5 J - 1 --turn 200 --loadout "weighted, odd x2, devil's head"
    farkle advise --offer 3 --turn 600 --set piggyback=true
    """
    from tui.analysis.advise import report

    if not (dice or offer):
        raise click.UsageError("Give the DICE that are showing, like 1 5 5 2; or else --offer.")
    if options.rule_given("rounds") and not standings:
        out.warn("--rounds makes no difference without --scores.")
    state = options.position_at(out, rules, standings, loadouts, turn)
    state = with_dice(state, " ".join(dice), aside, offer, throw)
    report(out, state, cap, throw_given=bool(throw))


@farkle.command()
@options.target
@option("--players N", Number(*PLAYERS_TO_SOLVE), f"How many players ({USUAL_PLAYERS}).")
@options.with_standings
@options.with_rules
@seat_options.with_loadouts
@flag("--fresh", "Work it out again, instead of using the saved answer.")
@flag("--csv", "Print the whole table of win chances, for a spreadsheet.")
@options.with_output
def solve(
    out: Output,
    rules: Rules,
    loadouts: list[Loadout],
    standings: Standings | None,
    players: int | None,
    fresh: bool,
    csv: bool,
) -> None:
    """Work out each player's chance of winning.

    farkle solve 10k
    farkle solve 4000 --players 3
    farkle solve --rules box --scores 4500,6000
    """
    from tui.analysis.solve import report

    if csv:
        options.refuse(["json", "scores"], "does not go with --csv.")
    at = options.position_at(out, rules, standings, loadouts) if standings else None
    report(out, rules, at=at, players=players, fresh=fresh, loadouts=loadouts, csv=csv)


@farkle.command()
@options.inventory_and_target
@options.with_rules
@option("--against LOADOUT", str, "Rank the best by their chance of beating these dice.")
@seat_options.badge_names
@option("--top N", Number(*TOP), f"How many to show. By default {USUAL_TOP}.", default=USUAL_TOP)
@flag("--exhaustive", "Try every loadout, however many there are.")
@options.with_output
def loadout(
    out: Output,
    rules: Rules,
    inventory: str,
    against: str | None,
    badges: tuple[str, ...],
    top: int,
    exhaustive: bool,
) -> None:
    """Find the best dice to bring, of those that you own.

    INVENTORY is a list of dice, a file with a die on each line, or "all".
    Without it, the dice in "farkle config bag" are used. You always have ordinary dice too.

    farkle loadout "odd x3, even x3, devil's head" --rules kcd2
    farkle loadout 2 lucky 3 odd 2000 --rules kcd2
    farkle loadout my-dice.txt 2000 --rules kcd2 --against "lucky x2"
    farkle loadout --rules kcd2 --badge eye
    farkle loadout all --rules kcd1
    """
    from tui.analysis.loadout import report
    from tui.brought import badges_by_seat

    if len(badges) > 2:
        raise click.UsageError("Give --badge for yourself, and once more for your rival.")
    report(
        out,
        rules,
        inventory,
        against=against,
        badges=badges_by_seat(rules, badges),
        top=top,
        exhaustive=exhaustive,
    )


@farkle.command()
@options.target
@bot_option("--bot BOT bots", "A bot for the next seat. May be repeated.", multiple=True)
@option("--games N", Number(*GAMES), "How many games to play. By default a few seconds' worth.")
@options.with_rules
@seat_options.with_dice_and_badges
@option("--sweep FAMILY", str, "Rank a family of bots, like threshold:200..1500:50.")
@option("--over POINTS", Number(*OVER), "Count the games with a score above this.")
@flag("--fixed-seats", "Keep the same playing order in every game.")
@option("--seed N", int, "The same games every time.")
@option("--jobs N", Number(*JOBS), "How many cores to use. By default all.")
@option("--scheduler ADDRESS", str, "Run on this Dask cluster.")
@flag("--csv", "Print a row for each bot, for a spreadsheet.")
@options.with_output
def simulate(out: Output, rules: Rules, **given: Any) -> None:
    """Play bots against each other, millions of times.

    farkle simulate 10k --bot solved --bot threshold:300 --games 1,000,000
    farkle simulate 10k --bot solved --sweep threshold:200..1500:50
    """
    if given["csv"]:
        options.refuse(["json"], "does not go with --csv.")
    with ctrl_c_once():
        from tui.analysis.simulate import report

        report(out, rules, **given)


@farkle.command()
@options.target
@option(
    "--players N", Number(*PLAYERS), f"How many players ({USUAL_PLAYERS}).", default=USUAL_PLAYERS
)
@bot_option("--bot BOT", f"The bot that they all play like ({USUAL_BOT}).")
@options.with_rules
@seat_options.with_dice_and_badges
@option("--board NAME|FILE", str, "A race game instead: candyland, candyland-simple or a file.")
@option("--check GAMES", Number(*GAMES_TO_CHECK), "Also play this many games, to check the answer.")
@option(
    "--turn-seconds S",
    float,
    f"How long a turn takes at your table ({DICE_TURN_SECONDS:g}, or {BOARD_TURN_SECONDS:g} with "
    "--board).",
)
@option("--seed N", int, "The same simulated games every time.")
@options.with_output
def length(out: Output, rules: Rules, **given: Any) -> None:
    """Work out how long a game will take.

    farkle length 10k --players 4
    farkle length --board candyland --players 3
    """
    with ctrl_c_once():
        from ai.length.game_length import NOT_FOR_A_BOARD, refuse_with_a_board
        from tui.analysis.length import report

        if given["board"] is not None:
            refuse_with_a_board("--board", options.flags_given([*options.RULES, *NOT_FOR_A_BOARD]))
        report(out, rules, **given)


@farkle.command()
@click.argument("words", nargs=-1, metavar="[KEY [VALUE]]")
@flag("--unset", "Go back to the key's default.")
def config(words: tuple[str, ...], unset: bool) -> None:
    """Show or change your settings, and see where your games are kept.

    farkle config
    farkle config target 4000
    farkle config bell off
    farkle config loadout "weighted x2, devil's head"
    """
    from tui.reports.config import describe, setting

    if not words:
        options.refuse(["unset"], "needs a key, like: farkle config --unset target")
    click.echo(setting(words, unset=unset) if words else describe())


@farkle.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that makes Tab complete farkle's commands.

    farkle completion bash >> ~/.bashrc
    farkle completion fish > ~/.config/fish/completions/farkle.fish
    """
    from click.shell_completion import shell_complete

    shell_complete(farkle, {}, "farkle", "_FARKLE_COMPLETE", f"{shell}_source")


def main() -> None:
    atexit.register(gc.freeze)  # or Python looks for garbage as it exits, which takes 45 ms
    settle_streams()
    try:
        with suppress(Left), ExitStack() as on_exit:
            on_exit.callback(finish_output)
            farkle(prog_name="farkle", windows_expand_args=False)  # or * in a name lists files
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        sys.exit(1)
    except (FarkleError, OSError, MemoryError) as error:
        click.echo(f"Error: {printable(str(error)) or 'There is not enough memory.'}", err=True)
        sys.exit(2 if isinstance(error, BadInput) else 1)


if __name__ == "__main__":
    main()
