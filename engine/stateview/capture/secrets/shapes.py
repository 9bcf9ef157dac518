"""Secrets that their shape gives away, whatever they are called: signed tokens, private keys and vendors' keys."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple


class SecretShape(NamedTuple):
    name: str
    marks: tuple[str, ...]
    """Every such secret holds one of these, which is quicker to look for than the pattern."""
    pattern: re.Pattern[str]


def _vendor_key(prefixes: str, rest: str) -> SecretShape:
    """The pattern starts with the prefix and looks back from there, because only a literal start is found quickly."""
    starts = (rf"{re.escape(prefix)}(?<![A-Za-z0-9]{re.escape(prefix)})" for prefix in prefixes.split())
    return SecretShape("vendor key", tuple(prefixes.split()), re.compile(f"(?:{'|'.join(starts)}){rest}", re.ASCII))


JWT: Final = SecretShape("JWT", (".eyJ",), re.compile(r"eyJ[\w-]{4,}\.eyJ[\w-]{4,}\.[\w-]{8,}", re.ASCII))
_PRIVATE_KEY: Final = SecretShape(
    "private key",
    ("PRIVATE KEY",),
    re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\w\s+/=:,.\\-]{32,}?-----END [A-Z ]+-----", re.ASCII),
)
# Publishable keys, such as Stripe's `pk_live_…`, are no secrets.
SHAPES: Final = (
    JWT,
    _PRIVATE_KEY,
    _vendor_key("sk_live_ sk_test_ rk_live_ rk_test_ whsec_", r"[A-Za-z0-9]{10,}"),
    _vendor_key("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glsa_ shpat_ dop_v1_", r"\w{20,}"),
    _vendor_key("npm_ hf_", r"[A-Za-z0-9]{34,}"),
    _vendor_key("glpat- sk-proj- sk-ant- pypi-AgE AIza ya29.", r"[\w-]{20,}"),
    _vendor_key("xoxb- xoxp- xoxa- xoxs-", r"[\w-]{10,}"),
    _vendor_key("AKIA ASIA", r"[A-Z0-9]{16}\b"),
    _vendor_key("SG.", r"[\w-]{22}\.[\w-]{43}"),
    _vendor_key("sk-", r"[A-Za-z0-9]{32,}"),
)
_SHORTEST: Final = 15
_PIVOTS: Final = "_-.A"
"""Each mark has one of these."""


def _around(pivot: str, marks: Iterable[str]) -> re.Pattern[str]:
    """Finds any of the marks in one pass. It starts at their pivot and looks back, first at two characters alone."""
    sides = [(before + pivot, after) for before, _, after in (mark.rpartition(pivot) for mark in marks)]
    ends = dict.fromkeys(re.escape(before[-3:]) for before, _ in sides if len(before) >= 3)
    rough = [f"(?<={'|'.join(ends)})", *(f"(?={re.escape(after)})" for before, after in sides if len(before) < 3)]
    exact = (f"(?<={re.escape(before)}){re.escape(after)}" for before, after in sides)
    return re.compile(f"{re.escape(pivot)}(?:{'|'.join(rough)})(?:{'|'.join(exact)})")


def _pivot_of(mark: str) -> str:
    return next(pivot for pivot in _PIVOTS if pivot in mark)


_MARKS: Final = [
    _around(pivot, [mark for shape in SHAPES for mark in shape.marks if _pivot_of(mark) == pivot]) for pivot in _PIVOTS
]


def shapes_in(text: str) -> Iterator[SecretShape]:
    """Those that the text may hold."""
    if len(text) >= _SHORTEST and any(marks.search(text) for marks in _MARKS):
        yield from (shape for shape in SHAPES if any(mark in text for mark in shape.marks))


def holds_a_shape(text: str) -> bool:
    return any(shape.pattern.search(text) for shape in shapes_in(text))
