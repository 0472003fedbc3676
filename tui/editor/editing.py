"""Opens the editor: on a full screen, or in plain lines for screen readers and pipes."""

from rich.text import Text

from farkle.errors import FarkleError
from farkle.rulebook.rules import Rules
from farkle.rulebook.values import HANDS
from farkle.storage.rules_file import rule_key, rules_name, saved_rules, setting_in
from farkle.text import printable, shell_words, yes_or_no
from farkle.words.rule_card import rule_card
from tui.console.output import Output
from tui.console.prompts import Back, Quit, ask
from tui.editor.draft import BASE, Draft, before_leaving, before_saving
from tui.editor.effects import compared

_PLAIN_HELP = (
    'Type KEY=VALUE to change a rule, like "piggyback=yes" or "hands.1111=2000". Type just '
    'the key to learn what it means. You can also type "list", "save NAME" or "quit".'
)


def edit(out: Output, name: str, rules: Rules) -> str | None:
    """The name that the rules were saved under, if they were. `name` is the one to suggest."""
    draft = Draft.of(rules, name if name in saved_rules() else None)
    out = out.for_dialogue()
    if out.look.plain:
        saved: str | None = _in_lines(out, draft, name)
    else:
        from tui.editor.screen import Editor

        saved = Editor(out.look, draft, name).app.run()
    if saved:
        command = shell_words("farkle", "play", "--rules", saved)
        out.console.print(Text(f"Saved. Play them with: {command}", "good"), soft_wrap=True)
    return saved


def _in_lines(out: Output, draft: Draft, name: str) -> str:
    line = "list"
    while True:
        try:
            word, _, rest = (line := line or ask(out, "Change?")).partition(" ")
            if word.lower() == "save":
                chosen = rules_name(rest or name or ask(out, "What name should they have?"))
                if not (question := before_saving(chosen, name)) or yes_or_no(ask(out, question)):
                    return draft.save(chosen)
            else:
                draft, answer = _answer(draft, line)
                out.console.print("\n".join(map(printable, answer)), soft_wrap=True)
        except FarkleError as error:
            out.warn(str(error))
        except (Quit, Back):
            if not (question := before_leaving(draft)) or _leaves(out, question):
                raise
        line = ""


def _leaves(out: Output, question: str) -> bool:
    try:
        return bool(yes_or_no(ask(out, question)))
    except Back:
        return False


def _answer(draft: Draft, line: str) -> tuple[Draft, list[str]]:
    if line.lower() == "list":
        rows = [f"{row.key} = {row.value}" for row in draft.rows() if row.key != HANDS]
        return draft, [*rows, *_figures(draft), _PLAIN_HELP]
    if line.lower() in ("", "help", "?"):
        return draft, [_PLAIN_HELP]
    if "=" not in line:
        asked = [row for row in draft.rows() if row.key == rule_key(line.strip(), BASE)]
        return draft, [f"{row.meaning} {row.effect}".strip() for row in asked] or [_PLAIN_HELP]
    key, value = (part.strip() for part in setting_in(line))
    changed = draft.typed(BASE if key.lower() == BASE else key, value)
    before = rule_card(draft.rules).conditions
    said = [each for each in rule_card(changed.rules).conditions if each not in before]
    return changed, [*said, *_figures(changed)]


def _figures(draft: Draft) -> list[str]:
    if fault := draft.fault:
        return [fault]
    figures = compared(draft.rules, draft.start)
    return [f"{label}: {figure} {was}".strip() for label, figure, was in figures]
