"""The ways in which applications rewrite a value. A format gives ABSENT for a value that it does not apply to."""

from __future__ import annotations

import hashlib
import html
import re
import string
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal, InvalidOperation, localcontext
from typing import Final, NamedTuple
from urllib.parse import quote

from stateview.values.clocks import Spelling, read_clock, spell
from stateview.values.equality import freeze
from stateview.values.exact import ABSENT, Json, as_text, is_number, items_of, loads
from stateview.values.pointers import Pointer, resolve
from stateview.values.scalars import DAY, order_key, to_truth
from stateview.values.text import unaccented

_NUMERAL: Final = re.compile(r"-?\d{1,40}(\.\d{1,40})?", re.ASCII)
_MINUTE: Final = re.compile(r"(?<=[T ]\d\d:\d\d)(?=Z?$|[+-])", re.ASCII)
_PRECISION: Final = 100


class Format(NamedTuple):
    phrase: str
    """Follows the description of its source; `{}` is the argument."""
    apply: Callable[[Json, Json], Json]


def as_decimal(value: Json) -> Decimal | None:
    """A number, or a string that spells one."""
    if is_number(value) or (type(value) is str and _NUMERAL.fullmatch(value)):
        return Decimal(as_text(value))
    return None


def as_number(value: Decimal) -> Json:
    return loads(str(value))


def stamp(seconds: Decimal | float, spelling: Spelling | None) -> Json:
    return spell(seconds, spelling) if spelling else str(spell(seconds, Spelling()))[:10]


def _on_text(change: Callable[[str, Json], Json]) -> Callable[[Json, Json], Json]:
    return lambda value, argument: change(value, argument) if type(value) is str else ABSENT


def _truth(value: Json, _: Json) -> Json:
    truth = to_truth(as_text(value))
    return ABSENT if truth is None else truth


def _slug(text: str, separator: str) -> str:
    return separator.join(re.findall(r"[^\W_]+", re.sub("['’]", "", unaccented(text))))


def _decimals(value: Json, places: int) -> Json:
    number = as_decimal(value)
    if number is None:
        return ABSENT
    try:
        with localcontext(prec=_PRECISION):
            return f"{number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP):f}"
    except InvalidOperation:
        return ABSENT


def _number(value: Json, _: Json) -> Json:
    number = as_decimal(value)
    return ABSENT if number is None else as_number(number)


def _shortest(value: Json, _: Json) -> Json:
    number = as_decimal(value) if type(value) is str else None
    return value if number is None else f"{number.normalize(Context(prec=_PRECISION)):f}"


def _parsed(text: str, _: Json) -> Json:
    try:
        return loads(text)
    except ValueError:
        return text


def _clock(value: Json, spelling: Spelling | None) -> Json:
    if type(value) is str:
        value = f"{value}T00:00:00Z" if DAY.fullmatch(value) else _MINUTE.sub(":00", value)
    clock = read_clock(value)
    try:
        return stamp(clock.seconds, spelling) if clock else ABSENT
    except OverflowError:
        return ABSENT


def _sorted(value: Json, by: tuple[Pointer, bool]) -> Json:
    if type(value) is not list:
        return ABSENT
    return sorted(value, key=lambda element: order_key(resolve(element, by[0]), by[1]))


def _distinct(value: Json, _: Json) -> Json:
    return list({freeze(element): element for element in value}.values()) if type(value) is list else ABSENT


def _split(text: str, separator: str) -> list[str]:
    return [part.strip() for part in text.split(separator) if part.strip()]


def _digest(text: str, algorithm: str) -> str:
    data = text.strip().lower().encode("utf-8", "replace")
    return hashlib.new(algorithm, data, usedforsecurity=False).hexdigest()


FORMATS: Final = {
    "slug": Format("as a slug", _on_text(_slug)),
    "trimmed": Format("trimmed", _on_text(lambda text, _: text.strip())),
    "bare": Format("without closing punctuation", _on_text(lambda text, _: text.rstrip(string.punctuation))),
    "lower": Format("in lower case", _on_text(lambda text, _: text.strip().lower())),
    "upper": Format("in upper case", _on_text(lambda text, _: text.strip().upper())),
    "unprefixed": Format("without a leading {}", _on_text(str.removeprefix)),
    "untagged": Format("without its markup", _on_text(lambda text, _: re.sub(r"<[^<>]*>", "", text).strip())),
    "escaped": Format("escaped for HTML", _on_text(lambda text, _: html.escape(text, quote=False))),
    "quoted": Format("percent-encoded", _on_text(lambda text, _: quote(text, safe="", errors="replace"))),
    "digest": Format("as its {} hash", _on_text(_digest)),
    "split": Format("split at each {}", _on_text(_split)),
    "truth": Format("as true or false", _truth),
    "bit": Format("as 1 or 0", lambda value, _: int(value) if value in (0, 1) else ABSENT),
    "text": Format("as text", lambda value, _: as_text(value)),
    "shortest": Format("with a number in its shortest spelling", _shortest),
    "initial": Format("its first letter", _on_text(lambda text, _: text[:1])),
    "number": Format("as a number", _number),
    "parsed": Format("read as JSON", _on_text(_parsed)),
    "decimals": Format("as text with {} decimals", _decimals),
    "clock": Format("in the application's spelling", _clock),
    "negated": Format("negated", lambda value, _: not value if type(value) is bool else ABSENT),
    "length": Format("counted", lambda value, _: len(value) if type(value) in (list, str) else ABSENT),
    "filled": Format("tested for a value", lambda value, _: value not in (None, "", [], {})),
    "sorted": Format("sorted", _sorted),
    "distinct": Format("without repeats", _distinct),
    "listed": Format("as an array", lambda value, _: items_of(value)),
    "head": Format("its first element", lambda value, _: next(iter(value), None) if type(value) is list else ABSENT),
    "empty-as-null": Format("null when empty", lambda value, _: None if value in ("", []) else value),
}
_APPLY_TO_NULL: Final = frozenset({"filled"})


def apply_format(name: str, value: Json, argument: Json = None) -> Json:
    if value is ABSENT or (value is None and name not in _APPLY_TO_NULL):
        return value
    return FORMATS[name].apply(value, argument)
