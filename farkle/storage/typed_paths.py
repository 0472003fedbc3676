"""Paths as people type them, in flags, settings and calls."""

import os
import re
from contextlib import suppress
from pathlib import Path

HERE = Path()


def typed_path(typed: str | os.PathLike[str], folder: Path = HERE) -> Path:
    """As seen from `folder`. A shell leaves the ~ of `--save=~/x` to us. One that names nobody's
    home stays as it is."""
    with suppress(ValueError):  # a zero byte, which is refused when the file is opened
        typed = os.path.expanduser(typed)
    return folder / typed


def means_every_die(bag: str) -> bool:
    return bag.strip().casefold() == "all"


def bag_file(bag: str, folder: Path = HERE) -> Path | None:
    """The file that a bag of dice names. None if it lists the dice itself."""
    path, like_a_path = typed_path(bag, folder), re.search(r"(?i)[/\\]|\.[a-z]{2,4}$", bag)
    return path if (like_a_path or os.path.isfile(path)) and not means_every_die(bag) else None


def named_file(source: str, folder: Path = HERE, *, known: bool) -> Path | None:
    """The file that is meant where a name would also do. None for a `known` name, and for what
    only looks like one. A name means the same in any folder, so its namesake is written ./box."""
    path, like_a_name = typed_path(source, folder), re.fullmatch(r"[\w '-]{0,99}", source)
    return None if known or (like_a_name and not (source and os.path.exists(path))) else path
