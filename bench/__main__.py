"""Every speed and memory target beside its measured value: python -m bench [PART...]"""

import compileall
import sys
from importlib import import_module

from rich import box
from rich.console import Console
from rich.table import Table

PARTS = (
    "screen",
    "records",
    "network",
    "web",
    "serve",
    "solver",
    "general",
    "three_players",
    "loadouts",
    "coach",
    "estimate",
    "ladder",
    "lab",
    "perfect",
)


def row(result):
    target = verdict = ""
    if result.at_most is not None:
        target = f"<= {result.at_most:,g}"
    elif result.at_least is not None:
        target = f">= {result.at_least:,g}"
    if target:
        verdict = "yes" if result.met else "NO"
    value = f"{result.value:,.0f}" if result.value >= 1000 else f"{result.value:.3g}"
    return result.what, f"{value} {result.unit}".strip(), target, verdict, result.note


def main(parts):
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"No such part: {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
    for package in "farkle", "ai", "net", "tui":  # as an installed copy would be
        compileall.compile_dir(import_module(package).__path__[0], quiet=1)
    results = []
    for part in parts or PARTS:
        print(f"Measuring: {part}", file=sys.stderr)
        results += import_module(f"bench.{part}").measure()
    table = Table("What", "Measured", "Target", "Met", "Detail", box=box.MARKDOWN)
    for result in results:
        table.add_row(*row(result))
    Console(width=250, markup=False, highlight=False).print(table)
    sys.exit(not all(result.met for result in results))


if __name__ == "__main__":
    main(sys.argv[1:])
