"""JSON whose numbers stay exact from the file to the answer."""

from __future__ import annotations

import enum
import json
import re
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any, Final, TypeAlias

import orjson

Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Any]


class Absent(enum.Enum):
    """No value at all, as opposed to JSON null."""

    ABSENT = "absent"


ABSENT: Final = Absent.ABSENT


@dataclass(frozen=True, slots=True, eq=False)
class LongNumber:
    """A number that a float would round, kept as its text."""

    text: str

    @property
    def value(self) -> Decimal:
        return Decimal(self.text)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, LongNumber):
            return self.value == other.value
        return type(other) is int and self.value == other

    def __hash__(self) -> int:
        return hash(self.value)


# With digits and points folded to one byte, a long number is a plain substring, which is far quicker to find.
_FOLD_DIGITS = bytes.maketrans(b"123456789.E", b"0000000000e")
_LONG_RUN = b"0" * 17
_BARE_LONG_NUMBER = re.compile(rb"(?:^|[:,\[])\s*-?(?:0{17}|0+e-000)")
_LONGEST_INT_TEXT = 4000


def loads(source: bytes | str) -> Json:
    """Parse JSON without rounding any number. Raises ValueError, also for nesting past the interpreter's depth."""
    data = source.encode("utf-8", "surrogatepass") if isinstance(source, str) else source
    folded = data.translate(_FOLD_DIGITS)
    if not ((_LONG_RUN in folded or b"0e-000" in folded) and _BARE_LONG_NUMBER.search(folded)):
        try:
            return orjson.loads(data)
        except orjson.JSONDecodeError:
            pass  # orjson also refuses valid JSON: lone surrogates and huge exponents.
    try:
        text = data.decode("utf-8", "surrogatepass")
        return json.loads(text, parse_float=_decimal, parse_int=_integer, parse_constant=_refuse_constant)
    except RecursionError:
        raise ValueError("the JSON nests too deeply") from None


def _decimal(text: str) -> float | LongNumber:
    rounded = float(text)
    try:
        return rounded if Decimal(repr(rounded)) == Decimal(text) else LongNumber(text)
    except InvalidOperation:
        raise ValueError("a number's exponent is out of range") from None


def _integer(text: str) -> int | LongNumber:
    return int(text) if len(text) <= _LONGEST_INT_TEXT else LongNumber(text)


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def dumps(value: Json, *, indent: bool = False, sort_keys: bool = False) -> bytes:
    """Write UTF-8 JSON with every number as it was read."""
    options = (orjson.OPT_INDENT_2 if indent else 0) | (orjson.OPT_SORT_KEYS if sort_keys else 0)
    try:
        return orjson.dumps(value, default=_fragment, option=options | orjson.OPT_PASSTHROUGH_DATACLASS)
    except orjson.JSONEncodeError:
        # orjson stops at 64-bit integers, lone surrogates and 254 levels.
        return _write(value, "\n" if indent else "", sort_keys).encode("utf-8", "backslashreplace")


def _fragment(value: object) -> orjson.Fragment:
    if isinstance(value, LongNumber):
        return orjson.Fragment(value.text)
    raise TypeError(f"{type(value).__name__} is not JSON")


def _write(value: Json, margin: str, sort_keys: bool) -> str:
    inner = margin and margin + "  "
    if isinstance(value, dict) and value:
        colon = ": " if margin else ":"
        names = sorted(value) if sort_keys else value
        parts = [json.dumps(name, ensure_ascii=False) + colon + _write(value[name], inner, sort_keys) for name in names]
        return "{" + inner + ("," + inner).join(parts) + margin + "}"
    if isinstance(value, list | tuple) and value:
        return "[" + inner + ("," + inner).join([_write(item, inner, sort_keys) for item in value]) + margin + "]"
    return value.text if isinstance(value, LongNumber) else json.dumps(value, ensure_ascii=False)


def kind_of(value: Json) -> str:
    """The JSON type's name."""
    return _KINDS[type(value)]


_KINDS: Final[dict[type, str]] = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    LongNumber: "number",
    type(None): "null",
    Absent: "absent",
}


def is_number(value: Json) -> bool:
    return type(value) in (int, float, LongNumber)


def items_of(value: Json) -> list[Json]:
    """An array's items, or the one value."""
    return value if type(value) is list else [value]


def is_strings(value: Json) -> bool:
    return type(value) is list and all(type(item) is str for item in value)


def is_scalar(value: Json) -> bool:
    """Fit to be an id: a string or a number."""
    return value is not None and type(value) not in (dict, list, bool, Absent)


def as_text(value: Json) -> str:
    """A value as a URL would spell it: a string bare, anything else as JSON."""
    if type(value) is str:
        return value
    return str(value) if type(value) is int else dumps(value).decode()
