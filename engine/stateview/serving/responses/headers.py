"""Which recorded response headers may be served."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Final

from stateview.capture.records import Record

_DESCRIPTIVE: Final = frozenset(
    {"allow", "api-version", "content-language", "content-location", "content-profile", "content-range"}
    | {"content-type", "link", "location", "odata-version", "preference-applied", "range-unit", "retry-after"}
    | {"content-disposition", "www-authenticate"}
)
_PAGING: Final = re.compile(r"total|count(?!r)|pag(e(?!speed)|ing|ination)|offset|cursor|has-?more|continuation")
# About the transfer, the client or its credentials.
_NEVER: Final = re.compile(
    r"auth|cookie|csrf|xsrf|nonce|secret|session|password|key|signature|account|(?<!page-)(?<!continuation-)token"
    r"|rate-?limit|quota|^(content|transfer)-(length|encoding)$|^access-control-"
)


def served_headers(record: Record) -> dict[str, str]:
    """Those that describe the body or its paging. Validators such as ETag would be stale, and are left out."""
    headers = record.response_headers
    return {name: headers[name] for name in filter(_is_harmless, headers)}


@lru_cache(maxsize=1024)
def _is_harmless(name: str) -> bool:
    return name in _DESCRIPTIVE or bool(_PAGING.search(name) and not _NEVER.search(name))
