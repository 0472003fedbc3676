"""Which games the records count, and under which names. No save is ever changed for this."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import msgspec

from farkle.errors import BadInput
from farkle.rulebook.rules import Rules, untimed
from farkle.statistics.error_rates import Errors, review_key, reviews
from farkle.statistics.summaries import Copy, Digest, distinct
from farkle.storage.files import saving
from farkle.storage.folders import data_folder
from farkle.storage.json_files import damaged, editing, read_json
from farkle.storage.record import started
from farkle.text import did_you_mean, name_key, new_name, one_line, player_name, quoted, same_name


class Edits(msgspec.Struct):
    """What `stats --merge` and `forget` have asked for."""

    merged: dict[str, str] = {}  # from a name's key to the one that it counts under
    forgotten: set[str] = set()  # games' ids

    def name(self, spelt: str) -> str:
        return self.merged.get(name_key(spelt), spelt)

    def meant(self, typed: str, names: Iterable[str]) -> str:
        """Who is meant, among names after merging. A name that is still there means itself."""
        name = one_line(typed)
        return name if any(same_name(name, each) for each in names) else self.name(name)

    def counted(self, saved: Iterable[Copy]) -> list[Copy]:
        return [each for each in distinct(saved) if each.game not in self.forgotten]

    def applied(self, games: Iterable[Digest]) -> list[Digest]:
        return list(map(self.renamed, self.counted(games)))

    def names(self, spelt: Sequence[str]) -> tuple[str, ...]:
        """One game's names after merging. Two players of the same game are never merged."""
        names = tuple(map(self.name, spelt))
        return names if len(set(map(name_key, names))) == len(names) else tuple(spelt)

    def renamed(self, game: Digest) -> Digest:
        seats = zip(self.names(names_in([game])), game.finishes, strict=True)
        return replace(game, finishes=tuple((name, score, won) for name, (_, score, won) in seats))


@dataclass(frozen=True, slots=True)
class Filter:
    kind: str | None = None
    rules: Rules | None = None  # to any target
    since: date | None = None

    def passes(self, game: Digest) -> bool:
        setup = game.setup
        return (
            self.kind in (None, setup.kind)
            and (self.rules is None or untimed(self.rules) == untimed(setup.rules))
            and (self.since is None or started(setup).date() >= self.since)
        )


def _file() -> Path:
    return data_folder() / "records.json"


def load_edits() -> Edits:
    if not (path := _file()).exists():
        return Edits()
    advice = (
        "It lists only merged names and forgotten games: "
        "delete it to count every game as it was saved."
    )
    edits = read_json(path, Edits, advice)
    try:
        return Edits({old: player_name(new) for old, new in edits.merged.items()}, edits.forgotten)
    except BadInput as error:
        raise damaged(path, advice, error) from None


def forget(game: str, *, undo: bool = False) -> None:
    with saving(_file()), editing(_file(), load_edits) as edits:
        edits.forgotten = edits.forgotten - {game} if undo else edits.forgotten | {game}


def merge(old: str, new: str, games: Iterable[Digest]) -> tuple[str, str]:
    """Count one name's games under another; or, given the same name twice, under its own again.
    Gives the two names as they are now spelt."""
    games = list(games)  # reading them is slow, and must keep no other farkle waiting
    with saving(_file()), editing(_file(), load_edits) as edits:
        return _merge(edits, old, new, games)


def _merge(edits: Edits, old: str, new: str, games: list[Digest]) -> tuple[str, str]:
    old = known_name(old, [*edits.merged.values(), *names_in(games)])
    if same_name(old, new := new_name(new)) or same_name(old, edits.name(new)):
        edits.merged.pop(name_key(new), None)
    new = edits.name(new)
    for game in edits.applied(games):
        if len({name_key(old), name_key(new)} & {name_key(n) for n in names_in([game])}) == 2:
            day = started(game.setup).date()
            raise BadInput(f"{old} and {new} played each other on {day}, so they are two people.")
    for spelt, name in edits.merged.items():
        edits.merged[spelt] = new if same_name(name, old) else name
    edits.merged |= {name_key(old): new, name_key(new): new}
    return old, new


def names_in(games: Iterable[Digest]) -> list[str]:
    return [name for game in games for name, _, _ in game.finishes]


def known_person(typed: str, edits: Edits, games: Iterable[Digest]) -> str:
    """`known_name`, in games to which the edits have been applied."""
    names = names_in(games)
    return known_name(edits.meant(typed, names), names)


def known_name(typed: str, names: Sequence[str]) -> str:
    """The name as the records spell it, which is as it first appears; or BadInput."""
    known = {name_key(name): name for name in reversed(names)}
    if name := known.get(folded := name_key(player_name(one_line(typed)))):
        return name
    advice = did_you_mean(folded, known) or "farkle stats lists everyone."
    raise BadInput(f"No saved game has a player called {quoted(typed)}. {advice}")


def reviewed(
    games: Iterable[Digest], edits: Edits, *, unsaved_too: bool
) -> Iterator[tuple[str, Digest | None, Errors]]:
    """Each name's key and its errors in these games, oldest first. With `unsaved_too`, those in
    reviewed games that are not among the saves, or are no longer, come before them."""
    found = reviews()
    for game in edits.forgotten:
        found.pop(review_key(game), None)
    in_order = sorted(games, key=lambda game: started(game.setup))
    saved = [(game, found.pop(review_key(game.setup.id), [])) for game in in_order]
    unsaved = [(None, players) for players in found.values() if unsaved_too]
    for digest, players in (*unsaved, *saved):
        on_auto = {name_key(digest.finishes[seat][0]) for seat in digest.on_auto} if digest else ()
        names = map(name_key, edits.names([player.name for player in players]))
        for name, player in zip(names, players, strict=True):
            if name not in on_auto:
                yield name, digest, player
