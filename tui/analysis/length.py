"""`farkle length`: how long to budget for a game."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ai import USUAL_PLAYERS
from ai.length import game_length
from ai.length.forecast import Forecast
from ai.length.game_length import SHARES, GameLength
from ai.length.markov import Lengths
from farkle.rulebook.dice import Badge, Loadout
from farkle.rulebook.presets import title
from farkle.rulebook.rules import Rules
from farkle.text import duration, percent, plural, printable
from tui.analysis.shared import approximation, by_seat, with_margin
from tui.console.charts import Bins, bar, mark_glyph, room
from tui.console.output import Output, grid, heading
from tui.console.theme import Look

_BINS = 24


def report(
    out: Output,
    rules: Rules,
    *,
    players: int = USUAL_PLAYERS,
    bot: str | None = None,
    board: str | None = None,
    check: int | None = None,
    turn_seconds: float | None = None,
    seed: int | None = None,
    loadouts: Sequence[Loadout] = (),
    badges: tuple[Badge | None, ...] = (),
) -> None:
    if turn_seconds is not None:
        game_length.as_turn_seconds("--turn-seconds", turn_seconds)
    with redirect_stdout(sys.stderr):
        found = game_length.game_length(
            rules,
            players,
            bot=bot,
            loadouts=loadouts,
            badges=badges,
            board=board,
            check=check,
            turn_seconds=turn_seconds,
            seed=seed,
            stages=out.progress,
        )
    game, notes = f"{printable(board or '')}, {plural(players, 'player')}", list[Text]()
    if match := found.match:
        notes += by_seat(match.start())
        bots = plural(players, f'"{printable(match.bots[0])}" bot')
        game = f"{title(rules)}, {bots}"
        notes += approximation(match)
    if seed is not None and not found.check:
        out.warn("--seed makes no difference without --check: these chances are exact.")
    page = _page(game, found, out.look, out.console.width)
    out.answer(found.to_dict(), lambda: Group(*page, *notes))


def _some(share: float) -> str:
    return "Half of games" if share == SHARES["median"] else f"{share:.0%}"


def _budget(found: GameLength, look: Look) -> Table:
    table = grid(look, "", ">Round", ">Whole game")
    table.add_row("On average", f"{found.mean:,.2f}", duration(found.minutes * 60))
    shares = {f"{_some(share)} end by": share for share in SHARES.values()}
    if found.exact:
        shares["All but 1 in a million end by"] = 1 - 1e-6
    for label, share in shares.items():
        took = duration(found.forecast.turns_by(share) * found.turn_seconds)
        table.add_row(label, f"{found.forecast.lengths.done_by(share):,}", took)
    return table


def _histogram(found: Forecast, look: Look, width: int) -> Table:
    def by_round(lengths: Lengths) -> dict[int, float]:
        return dict(enumerate(lengths.by_round.tolist(), 1))

    lengths = found.lengths
    bins = Bins(by_round(lengths), _BINS, origin=1)
    shares = bins.shares(by_round(lengths))
    thrown = bins.shares(by_round(found.sample.lengths)) if found.sample and found.exact else []
    lines: dict[int, list[str]] = {}
    for name, share in (("half", SHARES["median"]), ("95%", SHARES["p95"])):
        lines.setdefault(bins.place(lengths.done_by(share)), []).append(name)
    played = [">Played" if look.plain else f">Played {mark_glyph(look)}"] if thrown else []
    arrow = "" if look.plain else look.glyph("← ", "<- ")
    table = grid(look, "Round", ">Games", *played, "", "")
    tallest, cells = max(shares + thrown), room(width, 40 + 11 * len(played))
    for place, share in enumerate(shares):
        mark = thrown[place] / tallest if thrown else None
        named = ", ".join(lines.get(place, ()))
        table.add_row(
            bins.label(place),
            *(percent(each[place], 1) for each in (shares, thrown) if each),
            bar(look, share / tallest, cells, "points" if named else "other", mark),
            Text(arrow + named if named else "", "points"),
        )
    return table


def _source(found: GameLength, look: Look) -> Iterator[Text]:
    if not (played := found.check):
        return
    mean = played.likely_mean
    games, about = plural(played.games, "game"), with_margin(mean, look, 2)
    if not found.exact:
        yield Text(
            f"Simulated, not exact, because {found.forecast.why_simulated}: {games} took an "
            f"average of {about} rounds. --check sets how many are played.",
            "warning",
        )
        return
    inside = mean.low - 1e-9 <= found.mean <= mean.high + 1e-9
    yield Text(
        f"Played {games}: they averaged {about} rounds, 95% ended by round "
        f"{played.p95:,}, and the longest took {len(played.distribution):,}."
    )
    if inside:
        yield Text("That agrees with the exact average.", "good")
    else:
        yield Text("That misses the exact average. By luck, 1 check in 20 does.", "warning")


def _page(game: str, found: GameLength, look: Look, width: int) -> Iterator[RenderableType]:
    yield heading(f"How long a game takes: {game}")
    budget, lengths = (duration(found.minutes_p95 * 60), "points"), found.forecast.lengths
    pace = f"at {found.turn_seconds:g} seconds a turn (--turn-seconds)."
    if found.exact and lengths.least == len(lengths.chances):
        rounds = plural(lengths.least, "round")
        yield Text.assemble("Allow ", budget, f" for {rounds}, {pace}")
        yield from _source(found, look)
        return
    yield Text.assemble("Allow ", budget, f" for 95% of games, {pace}")
    yield from ("", _budget(found, look), "", _histogram(found.forecast, look, width), "")
    last_turns = " Times include the last turns." if any(found.forecast.replies) else ""
    exactly = " The chances are exact." if found.exact else ""
    yield Text(f"Rounds are counted until the first player finishes.{last_turns}{exactly}", "faint")
    yield from _source(found, look)
