"""Which recorded response headers may be served."""

from __future__ import annotations

from typing import Final

from stateview.capture.records import Record

_HARMLESS: Final = frozenset(
    {"allow", "content-language", "content-range", "content-type", "link", "location", "odata-version", "x-total-count"}
)


def served_headers(record: Record) -> dict[str, str]:
    return {name: value for name, value in record.response_headers.items() if name in _HARMLESS}
