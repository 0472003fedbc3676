"""What `--help` looks like: commands grouped by purpose, and examples for each."""

from inspect import cleandoc
from typing import Any

import click

PURPOSES = {
    "Play": ("play", "score", "resume", "serve"),
    "Get better": ("learn", "ladder", "daily"),
    "Look back": ("show", "review", "stats", "forget"),
    "Know the odds": ("rules", "odds", "strategy", "advise", "solve", "dice", "loadout"),
    "Experiment": ("simulate", "length"),
    "Set up": ("config", "completion"),
}


class WithExamples(click.Command):
    """Lines of the docstring that begin with `farkle` are set apart as examples."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        lines = cleandoc(self.help or "").splitlines()
        self.examples = [line for line in lines if line.startswith("farkle ")]
        self.help = "\n".join(line for line in lines if line not in self.examples).strip()

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            formatter.write("".join(f"  {example}\n" for example in self.examples))


class ByPurpose(WithExamples, click.Group):
    command_class = WithExamples

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        wide = max(map(len, self.commands))
        for purpose, names in PURPOSES.items():
            with formatter.section(purpose):
                about = [(name, self.commands[name].get_short_help_str(66)) for name in names]
                formatter.write_dl([(name.ljust(wide), words) for name, words in about])
