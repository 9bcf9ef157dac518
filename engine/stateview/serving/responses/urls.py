"""Writes a link the way that an application orders and encodes its parameters."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import quote

from stateview.basis.calls import Pairs
from stateview.model.envelope_expressions import Link


def write_link(link: Link, base: str, query: Pairs, values: Mapping[str, str | None]) -> str:
    """`values` holds the parameters that the link sets; None drops one."""
    given = [(name, value) for name, value in values.items() if value is not None]
    carried = query if link.carries else ()
    others = [pair for pair in carried if pair[0] not in values]
    if link.order == "kept":
        names = dict.fromkeys([*link.ranking, *(name for name, _ in carried), *values])
        places = {name: place for place, name in enumerate(names)}
        pairs = sorted([*others, *given], key=lambda pair: places[pair[0]])
    elif link.order == "sorted":
        pairs = sorted([*others, *given], key=lambda pair: pair[0])
    else:
        pairs = [*given, *others] if link.order == "first" else [*others, *given]
    bare, plus = link.bare, link.plus
    text = "&".join(f"{encoded(name, bare, plus)}={encoded(value, bare, plus)}" for name, value in pairs)
    return f"{base}?{text}" if text else base


@lru_cache(maxsize=4096)
def encoded(text: str, bare: str, plus: bool) -> str:
    written = quote(text, safe=bare, errors="backslashreplace")
    return written.replace("%20", "+") if plus else written
