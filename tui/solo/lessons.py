"""The lessons of `farkle learn`: a short game on the usual screen, with every throw set."""

from dataclasses import replace
from typing import NamedTuple

from farkle.errors import IllegalAction
from farkle.game.actions import Decision, Entry, Roll
from farkle.game.engine import apply
from farkle.game.history import Step
from farkle.game.notation import parse, parse_throw
from farkle.game.table import Seat, Setup, Table
from farkle.rooms.local import LocalRoom
from farkle.rooms.mode import Mode
from farkle.rooms.room import Chat
from farkle.rulebook.rules import PRESETS
from farkle.storage.record import new_setup
from tui.console.output import Output, at_a_terminal
from tui.console.prompts import choose
from tui.solo.progress import Progress, keep_progress, load_progress

RULES = replace(PRESETS["classic"], target=2500)
_OPENING = (
    f"Farkle is a race to a score, here {RULES.target:,}. In each turn you throw dice for points, "
    "and choose when to stop. These throws are set, to show you all of it."
)


class Lesson(NamedTuple):
    throw: str
    says: str
    move: str = ""  # the move that the lesson waits for; none after a farkle
    why: str = ""  # said after a wrong answer, if the lesson is a question


LESSONS = (
    Lesson(
        "1 2 3 3 4 6",
        "After each throw, set aside at least one die that scores. A 1 is worth 100 and a 5 is "
        "worth 50; alone, the others are worth nothing.\nType keep 1, and press Enter.",
        "keep 1",
    ),
    Lesson(
        "1 2 4 5 6",
        "Keeping throws the other dice again. Your 100 is at stake: it is not yours yet. Two more "
        "dice score here.\nTake both, and throw the last three: type keep 1 5.",
        "keep 1 5",
    ),
    Lesson(
        "1 3 4",
        "That 1 makes 350. To bank is to take what scores and end your turn, and banked points are "
        "yours for good.\nType bank.",
        "bank 1",
    ),
    Lesson(
        "2 3 4 4 4 6",
        "Three alike are worth 100 times their face, and three 1s are worth 1,000.\n"
        "You could bank 400 now, but let us be greedy: type keep 4 4 4.",
        "keep 4 4 4",
    ),
    Lesson(
        "2 3 6",
        "Nothing scores, and that is a farkle: the 400 at stake is lost, though your 350 is safe. "
        "The fewer the dice, the likelier it is: 3% with six, 28% with three, 67% with one.",
    ),
    Lesson(
        "1 2 3 4 5 5",
        "A run from 1 to 5 is worth 500, from 2 to 6 is worth 750, and from 1 to 6 is worth 1,500. "
        "With the spare 5, all six dice score here.\nType keep all, and see what happens.",
        "keep 1 2 3 4 5 5",
    ),
    Lesson(
        "2 2 2 2 3 6",
        "Once every die has scored you have hot dice, and throw all six again. Now, a fourth die "
        "alike doubles three: these 2s are worth 400, which makes 950.\nKeep them, or bank?",
        "bank 2 2 2 2",
        "Two dice farkle 44% of the time, and 950 is a lot to lose. Bank all four 2s.",
    ),
    Lesson(
        "1 2 3 3 5 6",
        "Good: with much at stake and few dice, stop. Here little is at stake. You need not take "
        "all that scores, and a die left in is one more chance.\nWhat will you keep?",
        "keep 1",
        "The 5 gives only 50, and a fifth die halves the risk of a farkle. Keep just the 1.",
    ),
    Lesson(
        "1 3 3 4 6",
        "Right: a lone 5 is seldom worth its die. This 1 makes 200, and leaves four dice.\n"
        "Keep it, or bank?",
        "keep 1",
        "Four dice farkle only 16% of the time, and 200 is little to lose. Keep the 1.",
    ),
    Lesson(
        "1 1 3 4",
        "Dice combine only within one throw, so these 1s are just 100 each, and make 400.\n"
        "Your move.",
        "bank 1 1",
        "That leaves two dice, and 400 is too much to risk on them. Bank both 1s.",
    ),
    Lesson(
        "1 1 1 2 4 6",
        "As a rule, bank 300 with one or two dice left and 450 with three, and else throw on.\n"
        f"Now you have 1,700, and the first to bank {RULES.target:,} wins. Finish it.",
        "bank 1 1 1",
        "Three 1s are worth 1,000, and only banked points win. Bank them.",
    ),
)
_WAYS = (
    ("lessons", "how to play, in five minutes"),
    ("drills", "the mistakes of your own games, to try again"),
)
_ENDING = (
    "That is all of it. In a game, rules shows what scores and hint the best move.",
    "Your first rival is waiting: farkle ladder",
    "Once you have played, farkle learn makes drills of your own mistakes.",
)


def wants_lessons(out: Output, name: str, *, played: bool) -> bool:
    """Only someone who has played without them is asked."""
    if load_progress(name).learnt:
        return False
    if not (played and at_a_terminal()):
        return not played
    return choose(out, "Which would you like?", _WAYS) == 0


def lesson_game(name: str) -> Setup:
    return new_setup("local", RULES, [Seat(name)])


class LessonRoom(LocalRoom):
    """Throws the lessons' dice, explains each throw, and accepts only the lesson's move."""

    @property
    def _thrown(self) -> int:
        return sum(isinstance(step.action, Roll) for step in self.table.moves)

    @property
    def _mode(self) -> Mode:
        return Mode(
            f"lesson {max(self._thrown, 1)} of {len(LESSONS)}, to {RULES.target:,}",
            _OPENING,
            "Type quit, or again to go through the lessons once more.",
            ("again",),
            _ENDING,
            practice=True,
        )

    async def submit(self, entry: Entry, number: int) -> None:
        if isinstance(entry, Decision) and self.table.state.showing:
            lesson = LESSONS[self._thrown - 1]
            apply(self.table.state, entry)  # an illegal move gets the rules' own refusal
            if entry != parse(lesson.move) and not self.auto:
                raise IllegalAction(
                    lesson.why or f"A game would allow that. For this lesson, type {lesson.move}."
                )
            entry = parse(lesson.move)
        await super().submit(entry, number)

    def _again(self, target: int | None, first: str | None) -> None:
        if target:
            raise IllegalAction("The lessons have their own target. Type again.")
        self._begin(Table(lesson_game(self.table.setup.seats[0].name)))

    @property
    def _shared(self) -> bool:
        """Each turn waits for Enter, so that there is time to read."""
        return self.own_throws and not self.auto

    def _begin(self, table: Table) -> None:
        self._roller = lambda count: parse_throw(LESSONS[self._thrown].throw).dice
        self._take_up(table)  # unsaved, or the set dice would count in the records

    def _moved(self, step: Step) -> None:
        if isinstance(step.action, Roll):
            for words in LESSONS[self._thrown - 1].says.splitlines():
                self.tell(Chat("Coach", words))

        def finish(progress: Progress) -> None:
            progress.learnt = True

        if step.after.over:
            keep_progress(self.table.setup.seats[0].name, finish, self.warn)
