"""The texts by which an override names an expression. Each reader raises ValueError, which says what it takes."""

from __future__ import annotations

from typing import Final

from stateview.model import expressions as x
from stateview.serving.expressions.page_measures import QUANTITIES, SITUATIONS
from stateview.values.clocks import Spelling
from stateview.values.exact import ABSENT, loads
from stateview.values.pointers import Pointer

FORMAT_NAMES: Final = ("slug", "lower", "upper", "trimmed", "text", "number", "length", "negated", "filled")
_UUID: Final = x.Token("########-####-4###-8###-############", "0123456789abcdef")


def member_expression(text: str) -> x.Expression:
    word, _, rest = text.partition(" ")
    if text in QUANTITIES:
        return x.Quantity(text)
    if word in ("when", "unless") and rest in SITUATIONS:
        return x.Condition(rest, negated=word == "unless")
    if word == "parameter" and rest:
        return x.argument(rest)
    if word == "constant":
        return _constant(rest)
    if text == "absent":
        return x.Constant(ABSENT)
    raise ValueError(
        "a member's rule is a quantity such as total, when or unless and a situation such as more, "
        "parameter NAME, constant JSON or absent"
    )


def field_expression(
    text: str, field: Pointer, type_id: str | None = None, spelling: Spelling | None = None
) -> x.Expression:
    """`spelling` is how the field writes a time."""
    word, _, rest = text.partition(" ")
    if word == "constant":
        return _constant(rest)
    source, has_default, default = text.partition(" or ")
    if has_default:
        return x.first_of(field_expression(source, field, type_id, spelling), _constant(default))
    if word in FORMAT_NAMES and rest.startswith("of "):
        formatted = field_expression(rest.removeprefix("of "), field, type_id, spelling)
        return x.Formatted(formatted, word, "-" if word == "slug" else None)
    if word in ("sent", "field") and rest.startswith("/"):
        return x.Read("sent" if word == "sent" else "own", rest)
    named = {
        "now": x.Stamp(spelling or Spelling()),
        "today": x.Stamp(None),
        "next number": x.Serial(type_id, field),
        "one more": x.Combined("plus", x.Read("before", field), x.Constant(1)),
        "uuid": _UUID,
        "unchanged": x.Read("before", field),
        "absent": x.Drop(),
    }
    if text not in named:
        raise ValueError(
            f"a field's rule is sent POINTER, field POINTER, constant JSON, or one of {', '.join(named)}; "
            "a format may come first, as in slug of field /title, and a default last, as in sent /size or 1"
        )
    return named[text]


def _constant(text: str) -> x.Constant:
    try:
        return x.Constant(loads(text.encode()))
    except ValueError:
        raise ValueError('a constant is JSON, such as 20, true or "open"') from None
