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
from farkle.rulebook.presets import PRESETS
from farkle.storage.record import new_setup
from tui.console.output import Output, at_a_terminal
from tui.console.prompts import choose
from tui.solo.progress import Progress, keep_progress, load_progress
from tui.solo.rooms import check_just_again

RULES = replace(PRESETS["classic"], target=2500)
_OPENING = (
    f"In Farkle you throw dice for points, and choose when to stop. Try to reach {RULES.target:,}. "
    "These throws are not random: each one teaches you something."
)


class Lesson(NamedTuple):
    throw: str
    says: str
    move: str = ""  # the move that the lesson waits for; none after a farkle
    why: str = ""  # said after a wrong answer, if the lesson is a question
    greedy: bool = False  # the move is a bad one, made to show what comes of it


LESSONS = (
    Lesson(
        "1 2 3 3 4 6",
        "After each throw, keep at least one die that scores. A 1 scores 100, and a 5 scores 50. "
        'The other numbers score nothing alone.\nType "keep 1", and press Enter.',
        "keep 1",
    ),
    Lesson(
        "2 3 3 5 6",
        'When you keep, the other dice are thrown again. Your 100 is "at stake": you could still '
        'lose it.\nOnly the 5 scores here. Type "keep 5".',
        "keep 5",
    ),
    Lesson(
        "1 1 2 6",
        "With these two 1s you have 350. You can stop now, and make those points safe. That is "
        'called banking.\nType "bank".',
        "bank 1 1",
    ),
    Lesson(
        "1 3 5 6 6 6",
        "Three of a kind scores 100 times the number, so three 6s score 600. With the 1 and the 5 "
        "you have 750.\nYou should bank it. But just this once, be greedy: "
        'type "keep all".',
        "keep 1 5 6 6 6",
        greedy=True,
    ),
    Lesson(
        "3",
        "Nothing scores. That is a farkle! You lose the 750, but the 350 that you banked is safe. "
        "One die farkles 67% of the time. Six dice farkle only 3% of the time.",
    ),
    Lesson(
        "1 2 3 4 5 5",
        "A run of numbers scores too: 1 to 5 scores 500, 2 to 6 scores 750, and 1 to 6 scores "
        '1,500. With the extra 5, all six dice score here.\nType "keep all", and see what happens.',
        "keep 1 2 3 4 5 5",
    ),
    Lesson(
        "2 2 2 2 3 6",
        'When all six dice have scored, you throw all six again. That is called "hot dice". '
        "Four of a kind scores double three of a kind, so these 2s score 400. That makes 950.\n"
        'Will you throw again, or stop? Type "keep all" or "bank".',
        "bank 2 2 2 2",
        'Two dice farkle 44% of the time, and 950 is a lot to lose. Type "bank".',
    ),
    Lesson(
        "1 2 3 3 5 6",
        "Good: stop when you have a lot to lose and few dice left. You don't have to keep every "
        "die that scores. The more dice you throw, the safer you are.\n"
        'What will you keep? Type "keep 1", "keep 5" or "keep 1 5".',
        "keep 1",
        'Five dice farkle half as often as four, and a 5 scores only 50. Type "keep 1".',
    ),
    Lesson(
        "1 3 3 4 6",
        "Right: it is usually better to throw a single 5 again. With this 1 you have 200, and "
        'four dice left.\nWill you throw again, or stop? Type "keep 1" or "bank".',
        "keep 1",
        'Four dice farkle only 16% of the time, and 200 is not much to lose. Type "keep 1".',
    ),
    Lesson(
        "1 1 3 4",
        "Three of a kind must come in one throw, so these 1s score just 100 each. That makes 400."
        "\nWill you throw again, or stop?",
        "bank 1 1",
        'Keeping both 1s leaves only two dice, and 400 is a lot to lose. Type "bank".',
    ),
    Lesson(
        "1 1 1 2 4 6",
        "A good rule: bank 300 or more with one die left, 250 with two, and 450 with three.\n"
        f"Three 1s are special: they score 1,000. You have 1,700, and need {RULES.target:,}. "
        "Finish the game!",
        "bank 1 1 1",
        'Three 1s score 1,000, but points count only when you bank them. Type "bank".',
    ),
)
_WAYS = (
    ("lessons", "how to play, in five minutes"),
    ("drills", "try again where you went wrong in your own games"),
)
_ENDING = (
    'Well done! In a game, type "rules" for scoring, or "hint" for advice.',
    'Next, meet your first rival with "farkle ladder".',
    'After a game, "farkle learn" lets you try your mistakes again.',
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
            'Type "quit" to leave, or "again" to do the lessons once more.',
            ("again",),
            _ENDING,
            practice=True,
        )

    async def submit(self, entry: Entry, number: int) -> None:
        if isinstance(entry, Decision) and self.table.state.showing:
            lesson = LESSONS[self._thrown - 1]
            apply(self.table.state, entry)  # an illegal move gets the rules' own refusal
            if entry != parse(lesson.move) and not self.auto:
                raise IllegalAction(lesson.why or f'For this lesson, please type "{lesson.move}".')
            entry = parse(lesson.move)
        await super().submit(entry, number)

    def _again(self, target: int | None, first: str | None) -> None:
        check_just_again(target, first)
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
