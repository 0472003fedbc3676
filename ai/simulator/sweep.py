"""A family of bots, written as one name with a range in it."""

from farkle.errors import BadInput, blaming
from farkle.text import number, quoted

MOST_MEMBERS = 200


def family(text: str) -> list[str]:
    """`threshold:200..300:50` is threshold:200, threshold:250 and threshold:300.

    The step follows the range, and whatever follows the step is kept: `threshold:200..300:50:2`.
    """
    parts = [part.strip() for part in text.split(":")]
    places = [place for place, part in enumerate(parts) if ".." in part]
    if len(places) != 1 or not places[0]:
        raise BadInput(
            "--sweep takes a bot with one range in it, FROM..TO:STEP, "
            f"like threshold:200..1500:50; not {quoted(text)}."
        )
    before, (span, *after) = parts[: places[0]], parts[places[0] :]
    with blaming("--sweep"):
        low, high = map(number, span.split("..", 1))
        step = number(after[0]) if after else 50 if high - low >= 100 else 1
    if low > high or step < 1:
        raise BadInput(f"--sweep must count upwards, by a step of 1 or more; not {quoted(text)}.")
    values = range(low, high + 1, step)
    if len(values) > MOST_MEMBERS:
        raise BadInput(
            f"That sweep has {len(values):,} bots, and the limit is {MOST_MEMBERS}. "
            "Take a larger step."
        )
    return [":".join([*before, str(value), *after[1:]]) for value in values]
