"""Bodies."""

from __future__ import annotations

from stateview.basis.calls import split_query
from stateview.basis.errors import InputError
from stateview.basis.limits import Limits
from stateview.values.exact import ABSENT, Json, loads


def parse_sent(data: bytes, content_type: str, limits: Limits) -> Json:
    if not data.strip():
        return ABSENT
    try:
        return loads(data)
    except ValueError as error:
        if "x-www-form-urlencoded" in content_type:
            return dict(split_query(data.decode()))
        raise InputError(f"The body is not JSON: {error}") from None
