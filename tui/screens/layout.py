"""Lays the game out for a terminal of any size: header, scores, dice, and the log or a page."""

from collections.abc import Container

from msgspec.structs import replace
from rich.text import Text

from farkle.game.table import Seat, Table
from farkle.rooms.network import NetworkRoom
from farkle.words.narration import round_name
from farkle.words.prompts import admitted
from farkle.words.standings import by_place, has_places, ordinal
from farkle.words.view import Standing
from tui.console.painter import Painter
from tui.console.theme import styled
from tui.panels import dice_panel
from tui.panels.dice import MEDIUM, size_for
from tui.panels.dice_panel import Scene
from tui.panels.qr import qr_lines
from tui.panels.score_sheet import fit, recent_rounds
from tui.panels.scoreboard import score_lines
from tui.session import lobby, narration
from tui.session.screen import Page, labelled
from tui.session.session import Session

ROOMY = 18  # with this many rows, dividers are drawn between the parts
CARD = 34
WIDE = 80 + CARD + 2  # with this many columns, the scoring card stands beside the dice
NARROW = 60  # with fewer columns, words are spared
LOBBY = 45  # columns that a lobby keeps, beside the code for phones
_TO_CLOSE = "Esc closes"


class GameLayout:
    """Everything above the prompt. It remembers the open page, and where the dice were drawn."""

    def __init__(self, session: Session, painter: Painter) -> None:
        self._session, self._painter, self._look = session, painter, session.look
        self.page: Page | None = None
        self.scroll = 0
        self.covered = False  # by a page too long to go under the dice
        self.dice_rows = range(0)
        self.dice_size = MEDIUM
        self._drawn_page: tuple[Page, int, list[Text]] | None = None
        self._wrapped: dict[tuple[int, int], tuple[Text, list[Text]]] = {}

    def open(self, page: Page | None) -> None:
        self.page, self.covered = page, False
        self.scroll = 1 << 30 if page and page.from_end else 0

    def scroll_by(self, rows: int) -> None:
        self.scroll += rows

    def draw(
        self,
        width: int,
        height: int,
        picked: Container[int],
        tumble: int | None,
        cursor: int | None = None,
    ) -> list[Text]:
        """`picked` and `cursor` are places in the row of dice."""
        beside_qr = bool(self._lobby_qr(width, height))
        width -= self.side_width(width, height)
        session, view = self._session, self._session.view
        self.dice_rows = range(0)
        lines = [self._header(width)]
        divider = [self.divider(width)] if height >= ROOMY else []
        if (table := session.room.table) and view.throw:
            lines += self._scores(table, width, height) + divider
            scene = dice_panel.scene_of(view.throw, picked, cursor)
            if tumble is not None:
                scene = dice_panel.tumbling(table.state, session.status.mine, tumble)
            elif not scene.dice and not table.state.over:
                scene = dice_panel.unthrown(table.state, session.status.mine)
            lines += self._middle(table, scene, width, height, len(lines))
        elif session.network and self._admitted:
            lines += self._lobby(session.network, width, height)
            if session.room.page_url and not (beside_qr or self.page):
                lines.append(Text(' Type "qr" to see the code for phones.', "faint"))
        page = self._page_lines(width)
        if picture := self.page and self.page.picture:
            drawn = picture(width - 2, height - 1 - len(page))
            page = page + [Text.assemble(" ", line) for line in drawn]
        self.covered = bool(page) and len(page) >= height - len(lines)
        if self.covered:
            self.dice_rows = range(0)
            throw = view.throw if view.picks and not picture else None
            dice = [dice_panel.strip(throw, self._look)] if throw else []
            return dice + self._scrolled(page, width, height - len(dice))
        if self.page:
            return [*lines, self.divider(width, self.page.title, _TO_CLOSE), *page]
        lines += divider
        return lines + self._log(width, height - len(lines))

    @property
    def _admitted(self) -> bool:
        return admitted(self._session.room.table, self._session.status)

    def side_width(self, width: int, height: int) -> int:
        """At the right: in a lobby the code for phones, or on a wide screen the scoring card."""
        if height < ROOMY:
            return 0
        if code := self._lobby_qr(width, height):
            return code[0].cell_len + 2
        return CARD + 2 if width >= WIDE else 0

    def side(self, screen_width: int, height: int) -> list[Text]:
        room = self._session.room
        if code := self._lobby_qr(screen_width, height):
            return [Text(), *(Text.assemble(" ", line) for line in code)]
        from farkle.words.rule_card import card_for
        from tui.panels.card import card

        return card(*card_for(room.table, self._session.status), self._look, CARD)

    def _lobby_qr(self, width: int, height: int) -> list[Text]:
        room = self._session.room
        if not room.page_url or room.table or self.page or height < ROOMY:
            return []
        link = self._session.status.lobby.link or ""  # it is copied, so it must stay on one line
        kept = max(LOBBY, labelled(lobby.LINK, link).cell_len + 4)  # with both margins
        return qr_lines(room.page_url, self._look, width - kept, height - 1)

    def divider(self, width: int, left: str = "", right: str = "") -> Text:
        dash = self._look.glyph("─", "-")
        head = Text.assemble((dash, "faint"), (f" {left} " if left else "", "banner"))
        tail = f" {right} {dash}" if right and width > len(head) + len(right) + 3 else ""
        return head.append(dash * (width - len(head) - len(tail)) + tail, "faint")

    def _header(self, width: int) -> Text:
        room, status = self._session.room, self._session.status
        lobby = status.lobby
        notes = [
            room.table and round_name(room.table.state),
            self._session.network and status.hints and "hints on",
            lobby.watchers and f"{len(lobby.watchers)} watching",
            room.table and lobby.room_code and f"room {lobby.room_code}",
            self._session.auto and "auto",
            status.paused and "paused",
            lobby.locked and "locked",
        ]
        line = Text.assemble((" FARKLE ", "reverse"), style="banner")
        line = Text.assemble(line, f" {self._session.view.title}" if self._admitted else "")
        right = self._look.glyph(" · ", " | ").join(note for note in notes if isinstance(note, str))
        if len(line) + len(right) + 2 <= width:
            line.append(right.rjust(width - len(line) - 1), "faint")
        return line

    def _scores(self, table: Table, width: int, height: int) -> list[Text]:
        crowded = len(table.seats) > 4 and height >= 11
        most_rows = 8 if height >= 30 else 4 if height >= ROOMY or crowded else 2
        if len(table.seats) > 8 and height >= ROOMY:
            most_rows += 1
        view, brief = self._session.view, width < NARROW and len(table.seats) > most_rows
        players = [
            replace(player, note=self._note(table, seat, player, brief=brief))
            for seat, player in zip(table.seats, view.players, strict=True)
        ]
        order = [seat for seat, _ in by_place(table.state)] if table.state.over else view.order
        rows = tuple(players[seat] for seat in order)
        lines = [*score_lines(rows, view.goal, self._look, width, most_rows)]
        return [Text(), *lines] if height >= 30 or (height >= ROOMY and len(lines) < 3) else lines

    def _note(self, table: Table, seat: Seat, player: Standing, *, brief: bool) -> str:
        """What stands after a score, the most wanted first, as the rest may be cut off. To save
        room, farkles are marks, and a place stands in for the page's podium."""
        words = []
        ranked = table.state.over or (
            table.setup.kind == "score" and any(p.score for p in table.state.players)
        )
        if ranked and has_places(table.state):
            words.append(ordinal(player.place) if player.place else "")
        if player.chance is not None:
            words.append(self._session.coach.chance_in_words(player.chance, short=True).rjust(4))
        notes = player.notes._replace(farkles=self._look.glyph("✗", "x") * player.farkles)
        if brief:  # with so little room, a whole name says more
            notes = notes._replace(role="", badge="", dice="")
        elif notes.role and player.bot and narration.approximation(seat, table.state):
            notes = notes._replace(role=f"approx. {notes.role}")
        return "  ".join(filter(None, (*words, *notes)))

    def _middle(self, table: Table, scene: Scene, width: int, height: int, top: int) -> list[Text]:
        """The dice, or between turns with real dice the sheet; and how the game ended."""
        state, view = table.state, self._session.view
        lines = self._win_bar(table, width) if height >= ROOMY and not state.over else []
        ending = [
            part
            for line in (*view.ending, *view.next_game)
            for part in self._indented(styled(line), width)
        ]
        rows = height - top - len(lines) - len(ending)
        if table.setup.kind == "score" and not state.turn_begun:
            for_log = 1 if state.over else 4 if height >= ROOMY else 2
            sheet = recent_rounds(state, view.sheet, self._look, width, rows - 1 - for_log)
            return [*lines, Text(" ") + scene.headline, *ending, *sheet]
        named = any(player.loadout for player in state.players)
        rows -= 1 if named else 0
        size = self.dice_size = size_for(state.rules.dice, width, rows - (2 if ending else 0))
        top += len(lines)
        self.dice_rows = range(top + 1, top + 2 + size.height)
        drawn = dice_panel.draw_scene(scene, state.rules.dice, size, self._look, width)
        if named:
            drawn.insert(size.height + 2, dice_panel.names(scene, size, self._look))
        if ending and len(drawn) > rows - 3:  # chat between games matters more than old dice
            del drawn[1:]
        return lines + drawn + ending

    def _win_bar(self, table: Table, width: int) -> list[Text]:
        players, mine = self._session.view.players, self._session.status.mine
        player = players[min(mine) if len(mine) == 1 else table.state.seat]
        if (chance := player.chance) is None:
            return []
        words = f" {player.name} wins {self._session.coach.chance_in_words(chance, 1):>5} "
        span = max(1, width - Text(words).cell_len - 3)
        bar = self._look.bar(chance, span).ljust(span)
        return [Text.assemble(words, "[", (bar, "prompt"), "]")]

    def _lobby(self, room: NetworkRoom, width: int, height: int) -> list[Text]:
        ways = [
            part
            for line in lobby.ways_in_briefly(room.status, room.page_url)
            for part in self._indented(line, width)
        ]
        people, seated = lobby.roll_call(room), len(room.status.lobby.members)
        if seated > 4:  # two abreast, to leave room for the chat
            cells = [fit(line.plain, width // 2 - 1, self._look) for line in people[:seated]]
            rows = (seated + 1) // 2
            people[:seated] = [Text().join(cells[row::rows]) for row in range(rows)]
        people = [Text(" ") + line for line in people]
        if height < ROOMY:
            return [*ways[: height - len(people) - 2], *people]
        rules = self._indented(Text(lobby.summary(room.status.rules), "faint"), width)
        if len(rules) > 3:
            rules[2:] = [Text(" Type rules to see the rest.", "faint")]
        return [*rules, Text(), *ways, self.divider(width, lobby.seats_filled(room)), *people]

    def _indented(self, line: Text, width: int) -> list[Text]:
        return [Text(" ") + part for part in self._painter.lines(line, width - 1)]

    def _log(self, width: int, rows: int) -> list[Text]:
        lines, newest = list[Text](), 0
        if len(self._wrapped) > 500:
            self._wrapped.clear()
        for entry in reversed(self._session.log):
            if len(lines) >= rows:
                break
            if (key := (id(entry), width)) not in self._wrapped:  # held, so no other takes its id
                self._wrapped[key] = entry, self._indented(entry, width)
            lines[:0] = self._wrapped[key][1]
            newest = newest or len(lines)
        first = max(0, len(lines) - max(rows, newest))  # a long last entry is read from its start
        return lines[first : first + max(0, rows)]

    def _page_lines(self, width: int) -> list[Text]:
        if self.page is None:
            return []
        if self._drawn_page is None or self._drawn_page[:2] != (self.page, width):
            drawn = self._painter.lines(self.page.draw(width - 2), width - 2)
            self._drawn_page = self.page, width, [Text(" ") + line for line in drawn]
        return self._drawn_page[2]

    def _scrolled(self, page: list[Text], width: int, height: int) -> list[Text]:
        assert self.page
        rows = height - 1
        self.scroll = max(0, min(self.scroll, len(page) - rows))
        shown = page[self.scroll : self.scroll + rows]
        keys = _TO_CLOSE
        if len(page) > rows:
            place = f"{self.scroll + 1}-{self.scroll + len(shown)} of {len(page)}"
            keys = f"{place}, Up and Down scroll, {keys}" if width >= 70 else f"{place}, Esc"
        return [self.divider(width, self.page.title, keys), *shown]
