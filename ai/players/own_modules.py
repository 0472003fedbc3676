"""Importing the module that holds a user's bot, whatever they have called it."""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

_HERE = "_current_folder"  # as a package, for files whose own names are taken


def is_hidden(name: str) -> bool:
    """Is there such a module in this folder, while `import` would find another, as for ai.py?"""
    here = Path.cwd()
    path, top = here.joinpath(*name.split(".")), name.partition(".")[0]
    if not (path.with_suffix(".py").is_file() or (path / "__init__.py").is_file()):
        return False
    if not (usual := find_spec(top)):
        return False
    places = usual.submodule_search_locations or [usual.origin or ""]
    return all(Path(place).parent != here for place in places)


def import_own(name: str) -> ModuleType:
    """From the current folder if it is there, and otherwise from what is installed."""
    here = Path.cwd()
    # Last, so that a stray file in this folder never stands in for a library.
    if str(here) not in sys.path:
        sys.path.append(str(here))
    if not is_hidden(name):
        return import_module(name)
    sys.modules.setdefault(_HERE, ModuleType(_HERE)).__path__ = [str(here)]
    return import_module(f"{_HERE}.{name}")
