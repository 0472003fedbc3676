"""The command line: options and wiring. Each command imports what it needs when it runs."""

import re
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from farkle import __version__
from farkle.config import Config, load_config
from farkle.errors import BadInput, FarkleError
from farkle.house_rules import load_rules
from farkle.notation import parse_dice
from farkle.position import Standings, position
from farkle.rules import Rules
from farkle.text import number, printable
from tui.output import Output
from tui.theme import detect_look

Command = Callable[..., Any]


class Number(click.ParamType):
    name = "n"

    def __init__(self, least: int, most: int) -> None:
        self.least, self.most = least, most

    def convert(self, value: Any, param: Any, ctx: Any) -> int:
        try:
            count = number(str(value))
        except BadInput as error:
            self.fail(str(error), param, ctx)
        if not self.least <= count <= self.most:
            self.fail(f"{count:,} is not from {self.least:,} to {self.most:,}.", param, ctx)
        return count


def numbers(text: str) -> list[int]:
    return [number(part) for part in re.split("[,/]", text)]


def options(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def config() -> Config:
    return load_config()


def with_rules(command: Command) -> Command:
    @options(
        click.option("--rules", "source"),
        click.option("--set", "settings", multiple=True),
        click.option("--rounds", type=Number(0, 1000)),
    )
    @wraps(command)
    def run(source: str | None, settings: list[str], rounds: int | None, **given: Any) -> None:
        target = given.pop("target", None)
        rules = load_rules(source or config().rules, settings, target=target, rounds=rounds)
        command(rules=rules, **given)

    return run


def with_output(command: Command) -> Command:
    @options(
        click.option("--json", "as_json", is_flag=True),
        click.option("--plain", is_flag=True),
        click.option("--ascii", is_flag=True),
    )
    @wraps(command)
    def run(as_json: bool, plain: bool, ascii: bool, **given: Any) -> None:
        command(out=Output(detect_look(ascii=ascii, plain=plain), as_json=as_json), **given)

    return run


def with_standings(command: Command) -> Command:
    @options(
        click.option("--scores"),
        click.option("--farkles"),
        click.option("--opened"),
        click.option("--seat", type=Number(1, 20)),
        click.option("--round", type=Number(1, 1000), default=1),
    )
    @wraps(command)
    def run(scores: str, farkles: str, opened: str, seat: int, round: int, **given: Any) -> None:
        standings = None
        if scores:
            standings = Standings(
                scores=numbers(scores),
                farkles=numbers(farkles) if farkles else None,
                opened=[word == "yes" for word in opened.split(",")] if opened else None,
                seat=seat,
                round=round,
            )
        command(standings=standings, **given)

    return run


target = click.argument("target", type=Number(1, 1_000_000), required=False)


@click.group()
@click.version_option(__version__, prog_name="farkle")
def farkle() -> None:
    """Farkle in the terminal."""


@farkle.command()
@with_rules
@click.option("--check", type=Number(1, 10**9))
@with_output
def odds(out: Output, rules: Rules, check: int | None) -> None:
    from tui.reports.odds import report

    report(out, rules, check=check)


@farkle.command()
@with_rules
@with_output
def strategy(out: Output, rules: Rules) -> None:
    from tui.reports.strategy import report

    report(out, rules)


@farkle.command()
@target
@with_rules
@with_standings
@click.option("--fresh", is_flag=True)
@with_output
def solve(out: Output, rules: Rules, standings: Standings | None, fresh: bool) -> None:
    from tui.reports.solve import report

    report(out, rules, at=position(rules, standings) if standings else None, fresh=fresh)


@farkle.command()
@click.argument("dice", nargs=-1, required=True)
@with_rules
@click.option("--turn", type=Number(0, 1_000_000), default=0)
@click.option("--target", type=Number(1, 1_000_000))
@with_standings
@with_output
def advise(
    out: Output, rules: Rules, dice: list[str], turn: int, standings: Standings | None
) -> None:
    from tui.reports.advise import report

    known = standings or Standings(scores=[0], opened=[True])
    state = position(rules, known, parse_dice(" ".join(dice)), turn)
    report(out, state, with_scores=standings is not None)


@farkle.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@with_output
def review(out: Output, file: Path | None) -> None:
    from tui.reports.review import report

    from farkle import store

    report(out, store.load(file, out.warn) if file else store.latest(out.warn)[1])


@farkle.command()
@target
@with_rules
@click.option("--bot", "bots", multiple=True)
@click.option("--games", type=Number(1, 10**11))
@click.option("--seed", type=int)
@click.option("--jobs", type=Number(1, 256))
@click.option("--over", type=Number(-(10**9), 10**9))
@click.option("--sweep")
@click.option("--fixed-seats", is_flag=True)
@click.option("--scheduler")
@with_output
def simulate(out: Output, rules: Rules, **given: Any) -> None:
    from tui.reports.simulate import report

    report(out, rules, **given)


@farkle.command()
@target
@with_rules
@click.option("--players", type=Number(1, 20), default=2)
@click.option("--bot")
@click.option("--board")
@click.option("--check", type=Number(1, 10**9))
@click.option("--turn-seconds", type=float)
@click.option("--seed", type=int)
@with_output
def length(out: Output, rules: Rules, **given: Any) -> None:
    from tui.reports.length import report

    report(out, rules, **given)


def main() -> None:
    try:
        farkle(prog_name="farkle")
    except FarkleError as error:
        click.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(2 if isinstance(error, BadInput) else 1)


if __name__ == "__main__":
    main()
