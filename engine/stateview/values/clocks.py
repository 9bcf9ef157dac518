"""Instants, and the ways that applications spell them."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from math import floor

from stateview.values.exact import Json

_ISO = re.compile(r"(\d{4}-\d\d-\d\d)([T ])(\d\d:\d\d:\d\d)(?:\.(\d{1,12}))?(Z|[+-]\d\d(?::?\d\d)?)?", re.ASCII)
_HTTP = re.compile(r"[A-Z][a-z]{2}, \d\d [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d (GMT|UTC|[+-]0000)", re.ASCII)
_TIMESTAMP_LENGTHS = range(19, 39)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EPOCH_UNITS = {1: "seconds", 1000: "milliseconds", 1_000_000: "microseconds"}
# A number reads as a clock only between 2001 and 2100.
_PLAUSIBLE_SECONDS = (1_000_000_000, 4_102_444_800)


@dataclass(frozen=True, slots=True)
class Spelling:
    """An ISO layout, or with `epoch_unit` a count of that many parts of a second."""

    separator: str = "T"
    fraction_digits: int = 0
    zone: str = "Z"
    epoch_unit: int | None = None
    http: bool = False
    """As HTTP and mail write dates."""

    def describe(self) -> str:
        if self.http:
            return f"Www, DD Mmm YYYY hh:mm:ss {self.zone}"
        if self.epoch_unit:
            return f"epoch {_EPOCH_UNITS[self.epoch_unit]}"
        fraction = "." + "f" * self.fraction_digits if self.fraction_digits else ""
        return f"YYYY-MM-DD{self.separator}hh:mm:ss{fraction}{self.zone}"


@dataclass(frozen=True, slots=True)
class Clock:
    seconds: Decimal
    """Since the epoch. A clock without a zone is taken as UTC."""
    spelling: Spelling


def read_clock(value: Json) -> Clock | None:
    """The instant in an ISO or HTTP timestamp, or a plausible epoch number."""
    if type(value) is str:
        return _read_timestamp(value) if len(value) in _TIMESTAMP_LENGTHS else None
    if type(value) in (int, float) and value >= _PLAUSIBLE_SECONDS[0]:
        for unit in _EPOCH_UNITS:
            if _PLAUSIBLE_SECONDS[0] * unit <= value < _PLAUSIBLE_SECONDS[1] * unit:
                return Clock(Decimal(repr(value)) / unit, Spelling(epoch_unit=unit))
    return None


@lru_cache(maxsize=8192)
def _read_timestamp(value: str) -> Clock | None:
    if found := _ISO.fullmatch(value):
        day, separator, time, fraction, zone = found.groups("")
        try:
            wall = datetime.fromisoformat(f"{day}T{time}").replace(tzinfo=UTC)
        except ValueError:
            return None
        whole = (wall - _EPOCH) // timedelta(seconds=1) - _offset_seconds(zone)
        return Clock(whole + Decimal(f"0.{fraction or 0}"), Spelling(separator, len(fraction), zone))
    if found := _HTTP.fullmatch(value):
        from email.utils import parsedate_to_datetime

        with suppress(ValueError):
            moment = parsedate_to_datetime(value).replace(tzinfo=UTC)
            return Clock(Decimal(int(moment.timestamp())), Spelling(zone=found[1], http=True))
    return None


def spell(seconds: Decimal | float, spelling: Spelling) -> str | int:
    """Write an instant, cut to the spelling's precision."""
    exact = Decimal(str(seconds))
    if spelling.epoch_unit:
        return floor(exact * spelling.epoch_unit)
    if spelling.http:
        from email.utils import formatdate

        return formatdate(floor(exact), usegmt=True).replace("GMT", spelling.zone)
    whole, width = floor(exact), spelling.fraction_digits
    wall = _EPOCH + timedelta(seconds=whole + _offset_seconds(spelling.zone))
    fraction = f".{floor((exact - whole) * 10**width):0{width}}" if width else ""
    return wall.replace(tzinfo=None).isoformat(spelling.separator) + fraction + spelling.zone


def _offset_seconds(zone: str) -> int:
    if zone in ("", "Z"):
        return 0
    digits = zone[1:].replace(":", "")
    return (int(digits[:2]) * 3600 + int(digits[2:] or 0) * 60) * (-1 if zone[0] == "-" else 1)
