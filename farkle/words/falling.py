"""What is said of pits, bumps and penalties, and of how they meet the other rules."""

from farkle.rulebook.banking import opening_matters, pits_in_play
from farkle.rulebook.rules import Rules
from farkle.text import listed

_STAYS_OPENED = "The minimum for a first bank does not come back."


def pits_sentence(rules: Rules) -> str:
    if not (pits := pits_in_play(rules)):
        return ""
    spans = listed([f"from {start:,} to {end:,}" for start, end in pits])
    taken = " Points from a piggyback count towards that." if rules.piggyback else ""
    how = ", however it got there" if rules.bumps or rules.farkle_penalty else ""
    return (
        f"There {'are pits' if pits[1:] else 'is a pit'} {spans}. If your score is at the start of "
        f"a pit or inside it{how}, your next bank must reach its end.{taken}"
    )


def bump_sentence(rules: Rules) -> str:
    said = [f"If your bank lands on a rival's exact score, you bump them: {_fall(rules)}."]
    if opening_matters(rules):
        said.append(_STAYS_OPENED)
    if rules.piggyback:
        said.append("They may still piggyback on your bank.")
    if rules.farkle_penalty:
        said.append("A penalty bumps nobody.")
    if rules.has_last_turns:
        when = "the last round or a play-off" if rules.tie == "play-off" else "the last round"
        said.append(f"In {when}, landing on the leader bumps them, with no extra turn.")
    return " ".join(said)


def _fall(rules: Rules) -> str:
    match rules.bump:
        case "swap":
            return "they fall to the score that you had before your turn"
        case "last":
            return (
                "they lose their latest bank that still stands. Anyone they land on is bumped "
                "in the same way, but never you, and nobody twice"
            )
        case 0:
            return "they fall to 0"
    return f"they fall to {rules.bump:,}, or to 0 if they are not above that"


def farkles_cost(rules: Rules) -> str:
    """The words that begin a sentence on the penalty."""
    streak = rules.farkle_streak
    return f"{streak} farkles in a row cost" if streak > 1 else "A farkle costs"


def what_it_takes(rules: Rules, points: int = 0, whose: str = "your") -> str:
    """What the penalty costs: in general, or when it is known to come to these `points`."""
    match rules.farkle_penalty:
        case "all":
            return f"{whose} whole score"
        case "last":
            return f"{whose} latest bank {f'of {points:,}' if points else 'that still stands'}"
    return f"{points or rules.farkle_penalty:,}"


def penalty_sentence(rules: Rules) -> str:
    cost = f"{farkles_cost(rules)} {what_it_takes(rules)}"
    if isinstance(rules.farkle_penalty, int):
        return f"{cost}, down to a score of {rules.score_floor:,}."
    reopens = rules.farkle_penalty == "last" and opening_matters(rules)
    return f"{cost}. {_STAYS_OPENED}" if reopens else f"{cost}."
