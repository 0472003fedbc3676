"""Keeps every module path of an earlier release importing, with its names still found there."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

# Where each module is now. An old path gives the very same module object as the new one.
MODULES = {
    "ai.bots": "ai.players.builtin",
    "ai.chase": "ai.points.goal",
    "ai.coach": "ai.coaching.advice",
    "ai.counting": "ai.points.throw_counts",
    "ai.duel.batch": "ai.chances.batch",
    "ai.duel.cache": "ai.chances.cache",
    "ai.duel.chase": "ai.solution.last_turn",
    "ai.duel.child": "ai.chances.child",
    "ai.duel.compiled": "ai.jit",
    "ai.duel.converge": "ai.solver.converge",
    "ai.duel.field": "ai.chances.many_rivals",
    "ai.duel.grid": "ai.solution.grid",
    "ai.duel.kernels": "ai.solver.kernels",
    "ai.duel.lanes": "ai.solver.simd",
    "ai.duel.overview": "ai.chances.overview",
    "ai.duel.plans": "ai.chances.plans",
    "ai.duel.program": "ai.solver.throws",
    "ai.duel.race": "ai.solver.to_target",
    "ai.duel.rounds": "ai.solver.rounds",
    "ai.duel.solutions": "ai.chances.fetch",
    "ai.duel.solve": "ai.solver.solve",
    "ai.duel.standings": "ai.chances.everyone",
    "ai.duel.tables": "ai.solution.solution",
    "ai.duel.turns": "ai.solution.turn",
    "ai.duel.workers": "ai.cores",
    "ai.endless": "ai.players.endless",
    "ai.judges": "ai.coaching.evaluators",
    "ai.lab.arrays": "ai.selfplay.arrays",
    "ai.lab.board": "ai.length.board",
    "ai.lab.board_file": "ai.length.board_file",
    "ai.lab.boards": "ai.length.boards",
    "ai.lab.by_engine": "ai.selfplay.by_engine",
    "ai.lab.by_kernel": "ai.selfplay.by_kernel",
    "ai.lab.chain": "ai.length.markov",
    "ai.lab.cluster": "ai.simulator.cluster",
    "ai.lab.dice": "ai.selfplay.dice",
    "ai.lab.forecast": "ai.length.forecast",
    "ai.lab.kernel": "ai.selfplay.kernel",
    "ai.lab.length": "ai.length.score_chain",
    "ai.lab.match": "ai.selfplay.match",
    "ai.lab.planning": "ai.selfplay.perfect_arrays",
    "ai.lab.pools": "ai.simulator.pools",
    "ai.lab.simulation": "ai.simulator.run",
    "ai.lab.sweep": "ai.simulator.sweep",
    "ai.lab.tables": "ai.selfplay.policy_arrays",
    "ai.lab.verdicts": "ai.simulator.significance",
    "ai.lab.whims": "ai.selfplay.seeding",
    "ai.perfect": "ai.players.perfect",
    "ai.playbook": "ai.points.policy",
    "ai.reasons": "ai.coaching.reasons",
    "ai.review": "ai.coaching.review",
    "ai.reviewed": "farkle.statistics.error_rates",
    "ai.strategy": "ai.coaching.cheat_sheet",
    "ai.turn": "ai.points.turn",
    "farkle.actions": "farkle.game.actions",
    "farkle.audit": "farkle.statistics.fair_dice",
    "farkle.config": "farkle.storage.config",
    "farkle.digests": "farkle.statistics.summaries",
    "farkle.engine": "farkle.game.engine",
    "farkle.files": "farkle.storage.files",
    "farkle.folders": "farkle.storage.folders",
    "farkle.house_rules": "farkle.storage.rules_file",
    "farkle.local": "farkle.rooms.local",
    "farkle.notation": "farkle.game.notation",
    "farkle.odds": "farkle.rulebook.odds",
    "farkle.position": "farkle.game.position",
    "farkle.reach": "farkle.rulebook.playable",
    "farkle.record": "farkle.storage.record",
    "farkle.refusals": "farkle.game.refusals",
    "farkle.replay": "farkle.rooms.replay",
    "farkle.rollers": "farkle.rooms.rollers",
    "farkle.room": "farkle.rooms.room",
    "farkle.rules": "farkle.rulebook.rules",
    "farkle.saver": "farkle.storage.saver",
    "farkle.scoring": "farkle.rulebook.scoring",
    "farkle.settings_file": "farkle.storage.toml",
    "farkle.sheet": "farkle.game.history",
    "farkle.state": "farkle.game.state",
    "farkle.stats": "farkle.statistics.careers",
    "farkle.store": "farkle.storage.store",
    "farkle.table": "farkle.game.table",
    "farkle.thinking": "farkle.rooms.bot_runner",
    "net.addresses": "net.transport.addresses",
    "net.advice": "net.guest_side.join_errors",
    "net.bots": "farkle.rooms.bot_runner",
    "net.discovery": "net.transport.discovery",
    "net.door": "net.host_side.connections",
    "net.entrance": "net.rooms.listener",
    "net.feed": "net.host_side.feed",
    "net.guest": "net.guest_side.guest",
    "net.host": "net.host_side.host",
    "net.hosting": "net.rooms.hosting",
    "net.joining": "net.rooms.joining",
    "net.keeping": "net.rooms.private_file",
    "net.mirror": "net.guest_side.replica",
    "net.pulse": "farkle.rooms.ticker",
    "net.referee": "farkle.rooms.referee",
    "net.resuming": "net.rooms.resuming",
    "net.roster": "net.host_side.roster",
    "net.router": "net.transport.upnp_helper",
    "net.talk": "net.host_side.chat",
    "net.tickets": "net.rooms.tokens",
    "net.tls": "net.transport.tls",
    "net.upnp": "net.transport.upnp",
    "net.usher": "net.host_side.seating",
    "net.wire": "net.transport.tls_link",
    "tui.app": "tui.screens.full",
    "tui.asking": "tui.console.prompts",
    "tui.canvas": "tui.console.canvas",
    "tui.coaching": "tui.session.coaching",
    "tui.commands": "tui.prompt.commands",
    "tui.dice": "tui.panels.dice",
    "tui.keyboard": "tui.session.session",
    "tui.lobby": "tui.session.lobby",
    "tui.narration": "tui.session.narration",
    "tui.output": "tui.console.output",
    "tui.pages": "tui.prompt.pages",
    "tui.plain": "tui.screens.plain",
    "tui.practice": "tui.solo.practice",
    "tui.preview": "tui.prompt.moves",
    "tui.reports.advise": "tui.analysis.advise",
    "tui.reports.chances": "tui.reports.win_chart",
    "tui.reports.charts": "tui.console.charts",
    "tui.reports.lab": "tui.analysis.shared",
    "tui.reports.length": "tui.analysis.length",
    "tui.reports.odds": "tui.analysis.odds",
    "tui.reports.simulate": "tui.analysis.simulate",
    "tui.reports.solve": "tui.analysis.solve",
    "tui.reports.strategy": "tui.analysis.strategy",
    "tui.reports.sweep": "tui.analysis.sweep",
    "tui.scoreboard": "tui.panels.scoreboard",
    "tui.sheet": "tui.panels.score_sheet",
    "tui.stage": "tui.panels.dice_panel",
    "tui.theme": "tui.console.theme",
    "tui.view": "tui.screens.layout",
}
FOLDERS = ("ai.duel", "ai.lab")  # whose files have all gone elsewhere

# For a module of today, the names that it had in a release, and where each is now.
NAMES: dict[str, dict[str, str]] = {
    "farkle.game.history": {"Move": "farkle.game.history:Step"},
    "ai.cores": {"bench": "ai.solver.kernels:bench"},
    "ai.duel": {"Progress": "ai:Progress"},
    "ai.chances.plans": {"NOISE": "ai.solution.turn:NOISE", "A_STEP": "ai.solution.turn:A_STEP"},
    "ai.solution.last_turn": {"Chase": "ai.solution.last_turn:LastTurn"},
    "ai.coaching.cheat_sheet": {
        "Policy": "ai.coaching.by_callback:Chooser",
        "follow": "ai.coaching.by_callback:follow",
        "dilemmas": "ai.coaching.by_callback:dilemmas",
        "Flow": "ai.points.flow:Flow",
        "Sheet": "ai.coaching.cheat_sheet:Strategy",
    },
    "ai.coaching.evaluators": {
        "Judge": "ai.coaching.evaluators:Evaluator",
        "judge_for": "ai.coaching.evaluators:evaluator_for",
    },
    "ai.players.builtin": {
        "BOT_NAMES": "ai.players.registry:BOT_NAMES",
        "built_in": "ai.players.registry:built_in",
        "make_bot": "ai.players.registry:make_bot",
    },
    "ai.points.goal": {
        "Chase": "ai.points.goal:GoalChances",
        "chase": "ai.points.goal:goal_chances",
    },
    "ai.points.policy": {
        "Mark": "ai.points.policy:Goal",
        "mark_for": "ai.points.policy:goal_for",
        "Playbook": "ai.points.policy:Policy",
    },
    "ai.points.turn": {
        "Menu": "ai.points.turn:ScoringThrows",
        "menus": "ai.points.turn:scoring_throws",
        "Play": "ai.points.turn:ActionClass",
        "plays": "ai.points.turn:action_classes",
        "Turn": "ai.points.turn:TurnValues",
    },
    "ai.selfplay.arrays": {
        "SHELF_SIZE": "farkle.game.state:MOST_SEATS",
        "Shelf": "ai.selfplay.arrays:Policies",
    },
    "ai.selfplay.policy_arrays": {
        "Book": "ai.selfplay.policy_arrays:PolicyArray",
        "closing_page": "ai.selfplay.policy_arrays:closing_layer",
        "usual_page": "ai.selfplay.policy_arrays:usual_layer",
    },
    "tui.analysis.shared": {"interval": "ai.simulator.summary:interval"},
    "tui.analysis.simulate": {
        name: f"ai.simulator.run:{name}"
        for name in ("ENGINE_GAMES", "KERNEL_GAMES", "PERFECT_GAMES")
    },
    "ai.selfplay.dice": {"ordered_throws": "farkle.rulebook.odds:ordered_throws"},
    "farkle.rooms.ticker": {"Pulse": "farkle.rooms.ticker:Ticker"},
    "net.guest_side.replica": {"Mirror": "net.guest_side.replica:Replica"},
    "net.host_side.connections": {"Door": "net.host_side.connections:Connections"},
    "net.host_side.roster": {
        "Holder": "net.protocol:SavedPerson",
        "STAND_IN": "farkle.rooms.bot_runner:STAND_IN",
    },
    "net.host_side.seating": {"Usher": "net.host_side.seating:Seating"},
    "net.protocol": {"Sitter": "farkle.rooms.network:Member"},
    "net.rooms.hosting": {"HostRoom": "net.rooms.shared:HostRoom"},
    "net.rooms.joining": {"GuestRoom": "net.rooms.shared:GuestRoom"},
    "net.rooms.listener": {"Entrance": "net.rooms.listener:Listener"},
    "net.rooms.private_file": {
        "GuestPapers": "net.rooms.private_file:GuestFile",
        "HostPapers": "net.rooms.private_file:HostFile",
        "Keeper": "farkle.storage.saver:RoomSaves",
        "read_papers": "net.rooms.private_file:read_private_file",
    },
    "net.rooms.tokens": {"Ticket": "net.rooms.tokens:SeatToken"},
    "net.transport.tls_link": {"Wire": "net.transport.tls_link:TlsLink"},
    "net.host_side.chat": {
        "Talk": "net.host_side.chat:ChatQueue",
        "chat_line": "net.protocol:chat_line",
        "one_line": "farkle.text:one_line",
    },
    "tui.panels.dice": {"chosen": "farkle.words.throw:chosen"},
    "tui.panels.dice_panel": {name: f"tui._released:{name}" for name in ("turn_headline", "scene")},
    "tui.panels.scoreboard": {"scoreboard": "tui._released:scoreboard"},
    "tui.screens.layout": {"View": "tui.screens.layout:GameLayout"},
    "tui.session.session": {"Keyboard": "tui.session.session:Session"},
    "tui.prompt.commands": {name: f"tui.prompt.command_table:{name}" for name in ("Place", "Run")},
    "tui.prompt.moves": {
        "Preview": "farkle.words.preview:Preview",
        "preview": "tui._released:preview",
    },
    "tui.session.narration": {
        **{
            name: f"farkle.words.narration:{name}"
            for name in ("dice_count", "risk", "named_hands", "standings", "result", "needs")
        },
        "score_to_beat": "farkle.words.narration:score_to_beat",
        "tell_dice": "farkle.words.narration:tell_dice",
        **{
            name: f"tui._released:{name}"
            for name in ("tell_move", "tell_correction", "tell_ending", "tell_start", "invitation")
        },
    },
}


def old_modules(package: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, so that `farkle.engine` needs only `import farkle`."""
    return partial(_find, package)


def _find(module: str, name: str) -> Any:
    if name in NAMES.get(module, ()):
        home, _, now = NAMES[module][name].partition(":")
        return getattr(import_module(home), now)
    if f"{module}.{name}" in (*MODULES, *FOLDERS):
        return import_module(f"{module}.{name}")
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class _Moved(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        if self.name in FOLDERS:
            vars(module)["__getattr__"] = partial(_find, self.name)
        else:
            sys.modules[self.name] = import_module(MODULES[self.name])


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_find, self.name)
        super().exec_module(module)


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in MODULES or name in FOLDERS:
            return ModuleSpec(name, _Moved(name, ""), is_package=name in FOLDERS)
        if name in NAMES and (spec := PathFinder.find_spec(name, path)):
            spec.loader = _WithOldNames(name, str(spec.origin))
            return spec
        return None


sys.meta_path.insert(0, _Finder())
