"""Where a command's answer goes: stdout for the report or its JSON, stderr for all else."""

import csv
import io
import json
import os
import stat
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from io import FileIO, TextIOWrapper
from typing import IO, TYPE_CHECKING, Any

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.text import Text

from ai import Progress
from farkle.text import printable
from tui.console.theme import Look

if TYPE_CHECKING:
    from rich.table import Table

_BAR = 24  # cells of a progress bar


class _Console(Console):
    """Spells all that it draws as the look asks, so that no report has to."""

    def __init__(self, look: Look, **options: Any) -> None:
        super().__init__(theme=look.styles, **options)
        self._look = look

    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterable[Segment]:
        parts = super().render(renderable, options)
        if not self._look.ascii:
            return parts
        return (part._replace(text=self._look.spelt(part.text)) for part in parts)


def console_for(look: Look, file: IO[str] | None = None, **options: Any) -> Console:
    """Markup and emoji codes are off everywhere, so that users' text stays text."""
    if not look.colour or look.plain:
        options["color_system"] = None
    return _Console(look, file=file, markup=False, emoji=False, highlight=False, **options)


def at_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def settle_streams() -> None:
    """A closed stream acts as an empty one, and a letter that the encoding lacks becomes `?`."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    if isinstance(raw := getattr(sys.stdout, "buffer", None), FileIO):
        # Under PYTHONUNBUFFERED, whatever a full disk did not take would be dropped unnoticed.
        sys.stdout = open(raw.fileno(), "w", 1, sys.stdout.encoding, closefd=False)  # noqa: SIM115
    # Windows gives pipes and files a code page that lacks most of the world's names.
    utf8 = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if utf8 else None, errors="replace")


def finish_output() -> None:
    """Raises OSError if the end of the output can't be written, while that can still be told."""
    try:
        sys.stdout.flush()
    except OSError:
        drop_output()
        raise


def drop_output() -> None:
    """For a stdout that has failed, which Python would try again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def write_csv(rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = ()) -> None:
    """To stdout, for a spreadsheet. By default the columns are the first row's."""
    sheet, columns = io.StringIO(), columns or list(rows[0])
    cells = ([_as_text(row.get(column)) for column in columns] for row in rows)
    csv.writer(sheet).writerows([columns, *cells])
    text = sheet.getvalue()
    # Excel takes a file for UTF-8 only if it begins with a byte order mark. A pipe wants none.
    marked = not text.isascii() and _begins_a_file(sys.stdout)
    sys.stdout.buffer.write(text.encode("utf-8-sig" if marked else "utf-8"))


def _begins_a_file(stream: IO[str]) -> bool:
    with suppress(OSError):
        about = os.fstat(stream.fileno())
        return stat.S_ISREG(about.st_mode) and about.st_size == 0
    return False


def _as_text(cell: object) -> object:
    """A spreadsheet runs a cell that starts like a sum, and some split cells at semicolons."""
    if not isinstance(cell, (str, list)):
        return cell
    pieces = (cell if isinstance(cell, str) else ", ".join(cell)).split(";")
    starts = [unicodedata.normalize("NFKC", piece).lstrip(' "')[:1] for piece in pieces]
    risky = [start in ("=", "+", "-", "@") for start in starts]
    return ";".join(f"'{text}" if risk else text for risk, text in zip(risky, pieces, strict=True))


def heading(text: str) -> Text:
    return Text(text, style="banner")


def first_shown(cursor: int, count: int, room: int) -> int:
    """Where a list begins, if it has room for only so many, and the cursor keeps to the middle."""
    return max(0, min(cursor - room // 2, count - room))


def progress_bar(doing: str, share: float, look: Look, frame: int | None = None) -> Text:
    """With a `frame`, a mark runs along the empty part, as the first per cent may be slow."""
    done = look.bar(share, _BAR)
    rest = [look.glyph("·", ".")] * (_BAR - len(done))
    if rest and frame is not None:
        rest[frame % len(rest)] = look.glyph("•", "o")
    return Text.assemble(f"{doing} [", (done, "prompt"), ("".join(rest), "faint"), f"] {share:.0%}")


def by_quarters(doing: str, say: Callable[[str], None]) -> Callable[[float | None], None]:
    """Takes the share done, or None once the work is over, and says each quarter once."""
    said = None

    def advance(share: float | None) -> None:
        nonlocal said
        percent = None if share is None else int(share * 4) * 25
        if percent not in (None, said):
            say(f"{doing}: {percent}%")
        said = percent

    return advance


def grid(look: Look, *columns: str) -> "Table":
    """A table in the house style. A heading that starts with `>` is set to the right."""
    from rich.table import Table  # a game starts without it

    table = Table(box=look.box, show_edge=False, pad_edge=False, collapse_padding=False)
    for column in columns:
        justify: Any = "right" if column.startswith(">") else "left"
        table.add_column(column.removeprefix(">"), justify=justify, overflow="fold")
    return table


class Output:
    def __init__(self, look: Look, *, as_json: bool = False) -> None:
        self.look = look
        self.as_json = as_json
        self.console = console_for(look)
        self._errors = console_for(look, stderr=True)

    def for_dialogue(self) -> "Output":
        """Plain, unless a person is at a terminal at both ends."""
        return self if at_a_terminal() else Output(replace(self.look, plain=True))

    def answer(self, data: object, report: Callable[[], RenderableType]) -> None:
        """Print the JSON value or the report, whichever was asked for."""
        if self.as_json:
            print(json.dumps(data, allow_nan=False))
        else:
            self.console.print(report())

    def warn(self, text: str) -> None:
        self._errors.print(Text(printable(text), style="warning"), soft_wrap=True)

    @contextmanager
    def progress(self, doing: str) -> Iterator[Progress]:
        """A bar on stderr, on a terminal only. It appears at the first report of progress."""
        if not sys.stderr.isatty():
            yield lambda share: None
        elif self.look.plain:
            yield by_quarters(doing, self._errors.print)
        else:
            with self._progress_bar(doing) as advance:
                yield advance

    @contextmanager
    def _progress_bar(self, doing: str) -> Iterator[Progress]:
        from rich.live import Live

        live = Live(console=self._errors, transient=True, redirect_stdout=False)

        def advance(share: float) -> None:
            live.update(progress_bar(doing, share, self.look))
            live.start(refresh=True)

        try:
            yield advance
        finally:
            live.stop()
