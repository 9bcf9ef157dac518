"""How scalars compare: as numbers, as instants, or as text under a folding or a collation."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from decimal import Decimal
from typing import Final, TypeAlias

from stateview.values.clocks import read_clock
from stateview.values.exact import ABSENT, Json, LongNumber, as_text
from stateview.values.text import unaccented

Number: TypeAlias = int | float | Decimal

DAY: Final = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
UUID: Final = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)

_NUMBER = re.compile(r"[-+]?(?:\d{1,400}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?", re.ASCII)
_INTEGER = re.compile(r"-?\d{1,16}", re.ASCII)
_UNENCODED_PLUS = re.compile(r"(?<=:\d\d)(\.\d+)? (?=\d\d:?\d\d$)")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]")
# Parts the levels of a collation key, and sorts below any text. One string compares far quicker than a tuple.
_LEVEL: Final = "\0\0"
_SAFE_INTEGER: Final = 2**53 - 1
_ASCII_LOWER: Final = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")
_TRUTHS: Final = dict.fromkeys(("true", "1", "yes", "on", "t", "y"), True) | dict.fromkeys(
    ("false", "0", "no", "off", "f", "n"), False
)


def to_number(value: Json) -> Number | None:
    """A number, or a string that spells one."""
    if type(value) in (int, float):
        return value  # type: ignore[no-any-return]
    if type(value) is LongNumber:
        return value.value
    if type(value) is not str or not _NUMBER.fullmatch(value):
        return None
    return float(value) if len(value) < 16 or Decimal(repr(float(value))) == Decimal(value) else Decimal(value)


def to_integer(text: str) -> int | None:
    """Only an integer that every client holds exactly."""
    return int(text) if _INTEGER.fullmatch(text) and abs(int(text)) <= _SAFE_INTEGER else None


def to_instant(value: Json) -> float | None:
    """Seconds since the epoch, from an ISO date, or an ISO or HTTP timestamp. One without a zone is taken as UTC."""
    if type(value) is not str:
        return None
    if not DAY.match(value):
        return float(clock.seconds) if value[3:5] == ", " and (clock := read_clock(value)) else None
    try:
        moment = datetime.fromisoformat(_UNENCODED_PLUS.sub(r"\1+", value) if " " in value else value)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return None


def to_truth(text: str) -> bool | None:
    return _TRUTHS.get(text.lower())


def is_truth(text: str) -> bool:
    return text.lower() in _TRUTHS


def order_key(value: Json, folded: bool = False) -> tuple[int, Number, str]:
    """Null first, then numbers by value, then text."""
    if value is None or value is ABSENT:
        return 0, 0, ""
    if (number := to_number(value)) is not None:
        return 1, number, ""
    return 2, 0, unaccented(as_text(value)) if folded else as_text(value)


def _ascii_lower(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_ASCII_LOWER)


def _dictionary(text: str) -> str:
    """Punctuation, digits, then letters; accents and then case only break ties."""
    plain = unaccented(text)
    if plain.replace(" ", "").isalnum():
        primary = plain.replace(" ", "\0 ")
    else:
        primary = _NOT_ALPHANUMERIC.sub(lambda found: "\0" + found[0].replace("_", "!"), plain)
    return _LEVEL.join((primary, text.lower(), text.swapcase()))


def _letters_only(text: str) -> str:
    plain = unaccented(text).replace(" ", "")
    return (plain if plain.isalnum() else _NOT_ALPHANUMERIC.sub("", plain)) + _LEVEL + _dictionary(text)


FOLDINGS: Final[Mapping[str, Callable[[str], str]]] = {
    "exact": str,
    "unicode": str.lower,
    "ascii": _ascii_lower,
    "accents": unaccented,
}

COLLATIONS: Final[Mapping[str, Callable[[str], str]]] = {
    "binary": str,
    "caseless": str.lower,
    "dictionary": _dictionary,
    "ascii-caseless": _ascii_lower,
    "accentless": unaccented,
    "letters-only": _letters_only,
}
