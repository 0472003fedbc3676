"""From what was asked for on the command line to a room, and a seat in it."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ai.players import registry
from ai.players.checks import check_game
from farkle.errors import BadInput, IllegalAction, blaming
from farkle.game.state import Bot
from farkle.game.table import Kind, Seat, Setup, Table
from farkle.rooms.bot_spec import bots_to_seat, without_none
from farkle.rooms.local import LocalOptions, LocalRoom
from farkle.rooms.next_rules import NextRules
from farkle.rooms.replay import ReplayRoom
from farkle.rooms.rollers import fair_roller, seeded_roller
from farkle.rooms.room import Room, check_next_game, next_order
from farkle.rooms.seats import seats_for
from farkle.rulebook.badges import badge_named
from farkle.rulebook.dice import Loadout
from farkle.rulebook.rules import Rules
from farkle.storage import saver, store
from farkle.storage.config import blaming_config, load_config
from farkle.storage.record import daily_date, new_setup
from farkle.text import shell_words
from tui import unfinished
from tui.brought import (
    NO_BADGE,
    Badges,
    as_last_time,
    badge_texts,
    brought_by_seat,
    dice_texts,
    equipped,
)
from tui.console.output import Output, at_a_terminal
from tui.console.prompts import ask_players
from tui.launch import sit_in
from tui.phones import PageChoice
from tui.questions import (
    ask_name,
    ask_scored_game,
    ask_table_nearby,
    last_sheet,
    named_or_me,
    unasked_rules,
)
from tui.session.coaching import Coach

if TYPE_CHECKING:
    from net.wire.options import HostOptions

_TO_BE_LET_IN, _TO_BE_LET_IN_PIPED = 300.0, 15.0  # seconds that a guest waits for the host's word


def _as_sent(typed: str) -> str:
    """A badge's name, as a host or a server is told it."""
    return badge.name if (badge := badge_named(typed)) else NO_BADGE


class Start:
    """Holds the options that every kind of game takes. Each method plays one until it is left."""

    def __init__(
        self,
        out: Output,
        *,
        save: Path | None = None,
        pace: float | None = None,
        tutor: bool = False,
        seed: int | None = None,
        web: bool | None = None,
        web_port: int | None = None,
        address: str | None = None,
        first: str | None = None,
        loadouts: Sequence[str] = (),
        badges: Sequence[str] = (),
        day: date | None = None,
        target_chosen: bool | None = None,
    ) -> None:
        self._target_chosen = target_chosen
        self._day = None if day == date.today() else day
        self._address, self._first, self._loadouts = address, first, loadouts
        self._badges = badges
        self._page = PageChoice(web, web_port, address)
        self._out, self._save, self._seed = out.for_dialogue(), save, seed
        self._config = load_config()
        self._own_address = address or self._config.address
        self._asked_pace = pace
        self._pace = self._config.pace if pace is None else pace
        self._coach = Coach(tutor=tutor)

    def play(self, rules: Rules, players: Sequence[str], rivals: Sequence[str]) -> None:
        rivals = bots_to_seat(players, rivals, self._usual_bot)
        people = players or [self._my_name()]
        self._local("local", rules, seats_for(people, rivals, rules, script=not at_a_terminal()))

    def score(self, rules: Rules, players: Sequence[str], *, rules_given: bool = True) -> None:
        saver.check_free(self._save)
        if self._page.asked and not players:
            self._blank_sheet(rules, rules_given=rules_given)
            return
        named = bool(players)
        if at_a_terminal():
            given = NextRules(rules, bool(self._target_chosen)) if rules_given else None
            (rules, self._target_chosen), players = ask_scored_game(self._out, given, players)
        seats = seats_for(players or ask_players(self._out, rules), ())
        self._local("score", rules, seats if named else self._bringing_again(seats, rules))

    def host(
        self,
        rules: Rules,
        players: Sequence[str],
        rivals: Sequence[str],
        given: Mapping[str, Any],
        *,
        watch: bool = False,
    ) -> None:
        from net.rooms.shared import HostRoom

        rivals, options = without_none(rivals), replace(self._usual_options(), **given)
        loadouts, badges = self._brought(rules, None if watch else 0)
        # With no seat there is no need to ask for a name.
        name = named_or_me(None) if watch and not players else self._one_name(players)
        room = HostRoom.create(
            *(rules, name, rivals, options, self._bot, fair_roller, self._save),
            watch=watch,
            first=self._first,
            target_chosen=self._target_chosen,
            loadouts=loadouts,
            badges=badges,
            check_game=check_game,
        )
        self._sit(room)

    def open_at(
        self,
        link: str,
        rules: Rules,
        players: Sequence[str],
        rivals: Sequence[str],
        given: Mapping[str, Any],
        *,
        watch: bool,
    ) -> None:
        """Have a server open a table, and sit there as its co-host."""
        from net.rooms.shared import GuestRoom
        from tui.online import chosen_server, new_table

        # Unlike `host`, it asks even a watcher's name, or the server would be sent the login name.
        server, name = chosen_server(link), self._one_name(players)
        mine = None if watch else 0
        self._brought(rules, mine)  # so that a misspelt die is refused here, and not by the server
        # The `open` setting is for a home network. It would let in anyone on the internet here.
        wanted = new_table(
            *(server, rules, name, without_none(rivals), {**given, "pace": self._pace}),
            watch=watch,
            first=self._first,
            target_chosen=self._target_chosen,
            loadouts=dice_texts(rules, self._loadouts, mine),
            badges=[_as_sent(each) for each in badge_texts(rules, self._badges, mine)],
        )
        room = GuestRoom.join(
            *(f"{server.url}/", name),
            watch=watch,
            address=self._own_address,
            save=self._save,
            make_bot=self._bot,
            check_game=check_game,
            new_table=wanted,
        )
        self._page = PageChoice()  # the server has the page
        self._sit(room)

    def join(
        self, code: str, players: Sequence[str], *, watch: bool, server: str | None = None
    ) -> None:
        from net.rooms.shared import GuestRoom
        from tui.online import table_at

        code = code if server is None else table_at(server, code)
        name, address = self._one_name(players), self._own_address
        if len(self._loadouts) > 1:
            raise BadInput("A guest brings one set of dice: give --loadout once.")
        if len(self._badges) > 1:
            raise BadInput("A guest wears one badge: give --badge once.")
        badge = _as_sent(self._badges[0]) if self._badges else None
        room = GuestRoom.join(
            code or ask_table_nearby(self._out, address),
            name,
            watch=watch,
            address=address,
            save=self._save,
            pace=self._asked_pace,
            any_name=not players,
            asks_for_seat=at_a_terminal(),
            make_bot=self._bot,
            check_game=check_game,
            loadout=next(iter(self._loadouts), None),
            badge=badge,
        )
        self._sit(room)

    def resume(self, path: Path | None, *, anew: bool = False) -> None:
        from tui.solo import ladder

        warn, pace, address = self._out.warn, self._asked_pace, self._address
        found = path or unfinished.latest(warn, anew=anew) or unfinished.nothing_to_resume()
        if not isinstance(found, Path):
            from net.rooms.resuming import reopen_lobby

            saver.check_free(self._save)
            self._sit(reopen_lobby(found, self._bot, pace, address, self._save, check_game))
            return
        path = found
        setup = store.load(path, lambda torn: None).setup  # the room warns when it opens the file
        if anew and setup.kind != "network":
            raise BadInput("--anew is for a game that was played at a network table.")
        if address and not (self._page.asked or unfinished.may_listen(setup)):
            raise BadInput("--address is for a network table or a page, and this has neither.")
        if day := daily_date(setup):
            self._daily(setup.seats[0].name, day, path)
            return
        if setup.kind == "network":
            from net.rooms.resuming import resume

            self._sit(
                resume(
                    path,
                    self._bot,
                    fair_roller,
                    pace,
                    address=address,
                    name=named_or_me(None),
                    usual=self._usual_options(),
                    anew=anew,
                    wanted=self._save,
                    check_game=check_game,
                )
            )
        else:
            path = saver.to_go_on_in(path, self._save, warn)
            kind = ladder.LadderRoom if ladder.rival_in(setup) else LocalRoom
            room = kind.resume(path, setup, self._bot, fair_roller, pace, check_game, self._pace)
            self._coach.tutor |= room.options.tutor
            self._sit(room)

    def learn(self, player: str | None, *, lessons: bool, drills: bool) -> None:
        """Unless told which: the lessons for a beginner, and drills for someone who has played."""
        from tui.solo import drills as drilling
        from tui.solo.lessons import LessonRoom, lesson_game, wants_lessons

        name = self._my_name(player)
        played = drilling.has_played(name)
        if lessons or (not drills and wants_lessons(self._out, name, played=played)):
            self._local_room(LessonRoom, lesson_game(name))
        elif played or drills:
            drilling.drill(self._out, name if played else player, name, date.today())
        else:
            self._out.console.print(
                'You have had the lessons. Now play a game: type "farkle ladder".\n'
                'To do the lessons again, type "farkle learn --lessons".'
            )

    def ladder(self, player: str | None, wanted: str | None) -> None:
        from tui.solo import ladder

        saver.check_free(self._save)
        rungs = ladder.ladder_of(self._my_name(player))
        if wanted is None:
            ladder.report(self._out, rungs)
        asks = wanted is None and at_a_terminal()
        rival = (
            ladder.ask_rival(self._out, rungs) if asks else ladder.chosen_rival(rungs, wanted or "")
        )
        if self._seed is None and (left := ladder.left_unfinished(rungs.player, rival)):
            self.resume(left)
        else:
            self._local_room(ladder.LadderRoom, ladder.ladder_game(rungs.player, rival))

    def daily(self, player: str | None, day: date) -> None:
        self._daily(self._my_name(player), day)

    def replay(self, game: Table) -> None:
        unwatched = self._asked_pace is None and not sys.stdout.isatty()
        self._sit(ReplayRoom(game, 0 if unwatched else self._pace))

    def _local(self, kind: Kind, rules: Rules, seats: Sequence[Seat]) -> None:
        saver.check_free(self._save)
        self._local_room(LocalRoom, self._setup(kind, rules, seats))

    def _blank_sheet(self, rules: Rules, *, rules_given: bool) -> None:
        """Nothing is asked here, since a phone can answer."""
        from farkle.rooms.blank_sheet import BlankSheet

        def set_up(chosen: Rules, names: Sequence[str]) -> Setup:
            return self._setup("score", chosen, self._bringing_again(seats_for(names, ()), chosen))

        last_rules, names = last_sheet()
        if at_a_terminal() and not rules_given:
            rules, self._target_chosen = unasked_rules(last_rules)
        self._brought(rules)  # so that a misspelt die is refused here, and not on a phone
        sheet = BlankSheet(rules, names, set_up, self._options, self._bot, self._save, check_game)
        self._sit(sheet)

    def _bringing_again(self, seats: Sequence[Seat], rules: Rules) -> Sequence[Seat]:
        """For names that were asked for. A script's game depends on no earlier one."""
        again = at_a_terminal() and not (self._loadouts or self._badges)
        return as_last_time(seats, rules) if again else seats

    def _setup(self, kind: Kind, rules: Rules, seats: Sequence[Seat]) -> Setup:
        seats = equipped(seats, rules, self._loadouts, self._badges, scored=kind == "score")
        check_next_game(rules, seats, check_game)
        with blaming("--first", IllegalAction):
            order = next_order(seats, self._first, rematch=False, seed=self._seed)
        setup = new_setup(kind, rules, [seats[n] for n in order])
        if self._day:  # at noon, which is on the same day in most other time zones
            noon = datetime.combine(self._day, time(12)).astimezone(UTC)
            setup = replace(setup, started=noon.isoformat())
        return setup

    @property
    def _options(self) -> LocalOptions:
        return LocalOptions(
            self._pace,
            self._coach.tutor,
            dated=self._day is not None,
            target_chosen=self._target_chosen,
        )

    def _local_room(self, room: type[LocalRoom], setup: Setup) -> None:
        roller = fair_roller if self._seed is None else seeded_roller(self._seed)
        self._sit(room(setup, self._options, self._bot, roller, self._save, check_game))

    def _daily(self, name: str, day: date, copy: Path | None = None) -> None:
        """Only the try itself is ever played, and never a `copy`. `--save` gets one afterwards."""
        from tui.solo import daily

        saver.check_free(self._save)
        path, out = daily.daily_file(name, day), self._out
        if copy and not daily.is_begun(path):  # begun on another computer
            saver.copy(copy, path, out.warn)
        if daily.is_finished(path):
            daily.report(out, daily.saved_result(name, day, out.warn))
            out.console.print(
                f"{daily.ONE_TRY} To see your mistakes: "
                + shell_words("farkle", "review", str(path)),
                soft_wrap=True,
            )
        else:
            paces = self._asked_pace, self._pace
            self._sit(daily.DailyRoom.of(name, day, *paces, self._bot, out.look))
        if self._save and daily.is_begun(path):
            saver.copy(path, self._save, out.warn)

    def _brought(self, rules: Rules, mine: int | None = 0) -> tuple[list[Loadout], Badges]:
        return brought_by_seat(rules, self._loadouts, self._badges, mine)

    def _sit(self, room: Room) -> None:
        room.patience = _TO_BE_LET_IN if at_a_terminal() else _TO_BE_LET_IN_PIPED
        self._page.apply(room, self._config.address)
        sit_in(room, self._out, self._coach, self._bot, self._config.bot)

    def _bot(self, name: str) -> Bot:
        return registry.make_bot(name, seed=self._seed, progress=self._coach.progress)

    def _usual_bot(self) -> str:
        """Made once here, so that a bad name is traced to the config file."""
        with blaming_config("bot"):
            for name in without_none([self._config.bot]):
                self._bot(name)
        return self._config.bot

    def _usual_options(self) -> "HostOptions":
        from net.wire.options import HostOptions

        config = self._config
        return HostOptions(
            address=self._own_address, pace=self._pace, upnp=config.upnp, open=config.open
        )

    def _my_name(self, given: str | None = None) -> str:
        asks = not given and at_a_terminal() and self._seed is None
        return ask_name(self._out) if asks else named_or_me(given)

    def _one_name(self, players: Sequence[str]) -> str:
        if len(players) > 1:
            raise BadInput("At a network table each keyboard has one player: give --player once.")
        return players[0] if players else self._my_name()
