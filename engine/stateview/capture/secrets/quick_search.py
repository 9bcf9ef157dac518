"""Quick looks at JSON as bytes, which spare walking nearly every record."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache

from stateview.basis.progress import Progress
from stateview.capture.records import Record
from stateview.capture.secrets.names import ENDINGS, NameClass, classify
from stateview.capture.secrets.parts import IN_URL, parts_of
from stateview.capture.secrets.shapes import holds_a_shape
from stateview.values.exact import dumps

_GROUP = 32
# As they end a name: `password`, `password2`, `user[password]`, or that in a URL.
_ENDINGS = [*(ending for ending in ENDINGS if len(ending) > 2), '"pw', "_pw", "?pw", "&pw", "word1", "word2", "%5d"]
_BRACKETED = [f"{ending}]" for ending in ("password", "secret", "token", "key", "confirmation", "nonce", "pwd")]


@cache
def _name_before(mark: str) -> re.Pattern[bytes]:
    """Starts at the mark's last character and looks back, because only a literal start is searched for quickly."""
    endings = _ENDINGS + _BRACKETED
    classes = ["".join(sorted({ending[at] for ending in endings})) for at in (-3, -2, -1)]
    rough = "".join(f"[{re.escape(letters)}]" for letters in classes)
    finer = ["|".join(sorted({_tail(ending, width) for ending in endings})) for width in (3, 5)]
    return re.compile((mark[-1] + "".join(f"(?<=(?:{tails}){mark})" for tails in (rough, *finer))).encode())


def _tail(ending: str, width: int) -> str:
    return "." * (width - len(ending)) + re.escape(ending[-width:])


_MEMBER = _name_before('":')
_IN_URL = re.compile(f'"(?:{IN_URL}|grant_type)":'.encode())
_NO_SECRET = (b"null", b"true", b"false", b'""')
_PAIR_NAME = re.compile(rb'"(?:name|key)":"([^"]{2,80})"')
# The marks that may follow a name inside a string, each after the bytes that it needs.
_IN_STRINGS = (
    (b"=", "="),
    (b"\\", r'\\":'),
    (b"'", "':"),
    (rb": \"", ":"),
    (rb":\"", ":"),
)
_LOGIN_IN_URL = re.compile(rb'://[^\s/:@"]*:[^\s/"]+@')


def sift(
    records: Sequence[Record], test: Callable[[bytes], bool], progress: Progress, stage: str
) -> dict[int, list[int]]:
    """By ordinal, the positions of the parts whose JSON passes the test. Whole groups are tried first."""
    found: dict[int, list[int]] = {}
    for start in progress.each(stage, range(0, len(records), _GROUP)):
        group = records[start : start + _GROUP]
        for position, parts in enumerate(zip(*map(parts_of, group), strict=True)):
            if test(dumps(parts)):
                for record, part in zip(group, parts, strict=True):
                    if part and test(dumps([part])):
                        found.setdefault(record.ordinal, []).append(position)
    return found


def may_name_a_secret(json_text: bytes) -> bool:
    if holds_a_shape(json_text.decode("latin-1")):
        return True
    text = json_text.lower()
    harmless = set()
    for found in _MEMBER.finditer(text):
        end = found.start() - 1
        name = json_text[text.rfind(b'"', 0, end) + 1 : end]
        if name not in harmless and not text.startswith(_NO_SECRET, found.end()):
            naming = classify(name.decode())
            if naming and (naming is not NameClass.PARAMETER or _IN_URL.search(text)):
                return True
            harmless.add(name)
    if b"value" in harmless and any(_is_credential(name) for name in set(_PAIR_NAME.findall(json_text))):
        return True
    if b"@" in text and _LOGIN_IN_URL.search(text):
        return True
    return any(needed in text and _name_before(mark).search(text) for needed, mark in _IN_STRINGS)


def _is_credential(name: bytes) -> bool:
    return classify(name.decode(errors="replace")) is not None
