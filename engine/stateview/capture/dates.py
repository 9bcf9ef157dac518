"""When an entry started, however its producer spells it. A date without a zone is taken as UTC."""

from __future__ import annotations

import re
from datetime import UTC, datetime

from stateview.capture.files.entry_members import as_number
from stateview.values.clocks import read_clock
from stateview.values.exact import Json

_DOTNET = re.compile(r"/Date\((\d+)[+\-\d]*\)/")
_ZONE_NAME = re.compile(r"\s*(\(.*\)|\[.*\])$")
# JavaScript's GMT+0100 is east of Greenwich; dateutil would read it the POSIX way, as west.
_GMT_BEFORE_OFFSET = re.compile(r"(GMT|UTC)(?=[+-]\d)")
_DAY_FIRST = re.compile(r"\d\d?\.\d\d?\.\d")
_ZONE_HOURS = {
    **{"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CST": -6, "CDT": -5, "EST": -5, "EDT": -4},
    **{"BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11},
}
_LONGEST = 100
# Producers that have no time write the epoch, or the year 1.
_EARLIEST, _LATEST = 86_400, datetime(9000, 1, 1, tzinfo=UTC).timestamp()


def read_date(member: Json) -> float | None:
    """Seconds since the epoch."""
    if type(member) is not str:
        return _from_epoch(member)
    try:
        moment = datetime.fromisoformat(member)
    except ValueError:
        text = _ZONE_NAME.sub("", member[:_LONGEST].strip())
        return _from_epoch(found[1] if (found := _DOTNET.fullmatch(text)) else text) or _from_prose(text)
    return _seconds(moment)


def _from_epoch(member: Json) -> float | None:
    clock = read_clock(as_number(member))
    return round(float(clock.seconds), 6) if clock else None


def _from_prose(text: str) -> float | None:
    from dateutil import parser

    try:
        moment = parser.parse(
            _GMT_BEFORE_OFFSET.sub("", text.replace("\u202f", " ")),
            default=datetime.min,
            dayfirst=bool(_DAY_FIRST.match(text)),
            tzinfos=_offset,
        )
        return _seconds(moment)
    except (ValueError, ArithmeticError):
        return None


def _offset(name: str | None, offset: int | None) -> int:
    return _ZONE_HOURS.get(name or "", 0) * 3600 if offset is None else offset


def _seconds(moment: datetime) -> float | None:
    seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    return seconds if _EARLIEST < seconds < _LATEST else None
