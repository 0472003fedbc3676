"""What a calculation returns: the same data for Python, for `--json` and for a spreadsheet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, dataclass_transform

UNLESS_NONE = {"optional": True}  # the metadata of a key that is there only when it has a value
_MOST_SHOWN = 12  # items of a list, in a REPL or a notebook


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
class Result:
    """Each subclass is a frozen dataclass whose fields are its command's JSON keys.

    A field with `repr=False` is for Python and for drawing, and stays out of the JSON.
    """

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True, repr=False)(cls)

    def _items(self) -> dict[str, Any]:
        keys = fields(self)  # type: ignore[arg-type]
        values = ((key, getattr(self, key.name)) for key in keys if key.repr)
        return {key.name: v for key, v in values if v is not None or key.metadata != UNLESS_NONE}

    def _shown(self) -> dict[str, Any]:
        """What a person sees of it, and `rows` takes its table from."""
        return self._items()

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return {key: _plain(value) for key, value in self._items().items()}

    def rows(self) -> list[dict[str, Any]]:
        """The main table, as flat rows for a DataFrame: the first list of results, or else this."""
        table = next(filter(_is_table, self._shown().values()), (self,))
        return _rows(table)

    def __repr__(self) -> str:
        parts = [f"{key}={_brief(value)}" for key, value in self._shown().items()]
        line = f"{type(self).__name__}({', '.join(parts)})"
        if "\n" not in line:
            return line
        body = "".join(f"\n{part}," for part in parts).replace("\n", "\n    ")
        return f"{type(self).__name__}({body}\n)"

    def _repr_html_(self) -> str:
        items = self._shown()
        tables = {key: value for key, value in items.items() if _is_table(value)}
        facts = {key: value for key, value in items.items() if key not in tables}
        parts = [_html_table(type(self).__name__, [facts])] if facts else []
        for key, table in tables.items():
            rows = _rows(table[:_MOST_SHOWN])
            cut = f" (the first {len(rows)} of {len(table):,})" if len(table) > len(rows) else ""
            parts.append(_html_table(key + cut, rows))
        return "".join(parts)


def _is_table(value: object) -> bool:
    return isinstance(value, (tuple, list)) and bool(value) and isinstance(value[0], Result)


def _plain(value: Any) -> Any:
    if isinstance(value, Result):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, (tuple, list)):
        return [_plain(each) for each in value]
    return value


def _rows(table: Sequence[Result]) -> list[dict[str, Any]]:
    rows = [dict(_flat(row.to_dict())) for row in table]
    blank = dict.fromkeys(key for row in rows for key in row)
    return [blank | row for row in rows]


def _flat(row: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """{"score": {"mean": 1}} becomes score_mean, and an interval its low and its high."""
    for key, value in row.items():
        if key.endswith("interval"):
            value = dict(zip(("low", "high"), value or (None, None), strict=True))
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}_")
        else:
            yield prefix + key, value


def _brief(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 1e6 else f"{value:.6g}"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_brief(each)}" for key, each in value.items()) + "}"
    if not isinstance(value, (tuple, list)):
        return repr(value)
    parts = [_brief(each) for each in value[:_MOST_SHOWN]]
    if len(value) > _MOST_SHOWN:
        parts.append(f"... {len(value) - _MOST_SHOWN:,} more")
    if _is_table(value):
        return "[" + "".join(f"\n{part}," for part in parts).replace("\n", "\n    ") + "\n]"
    return f"[{', '.join(parts)}]"


def _html_table(caption: str, rows: list[dict[str, Any]]) -> str:
    from html import escape

    def cell(value: Any) -> str:
        return escape("" if value is None else value if isinstance(value, str) else _brief(value))

    head = "".join(f"<th>{escape(key)}</th>" for key in rows[0])
    lines = ("".join(f"<td>{cell(value)}</td>" for value in row.values()) for row in rows)
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    # These classes stop a notebook from setting a name such as $x$ as mathematics.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(caption)}</caption>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )
