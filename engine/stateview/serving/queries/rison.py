"""Rison, the JSON that is spelled for URLs: `(filters:!((col:year,opr:gt,value:1990)),page:0)`."""

from __future__ import annotations

import re
from typing import Final

from stateview.values.exact import ABSENT, Json, dumps, loads

_TOKEN: Final = re.compile(r"!\(|![tfn]|[(),:]|'(?:[^'!]|![!'])*'|[^ '!:(),]+")
_NUMBER: Final = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e-?\d+)?", re.ASCII)
_SAME_IN_JSON: Final = {"!t": "true", "!f": "false", "!n": "null", ",": ",", ":": ":"}


def read_rison(text: str) -> Json:
    """An object, or ABSENT for text that is not one."""
    tokens = _TOKEN.findall(text)
    if not text.startswith("(") or sum(map(len, tokens)) != len(text):
        return ABSENT
    closers: list[str] = []
    parts = []
    for token in tokens:
        if token in ("(", "!("):
            closers.append("}" if token == "(" else "]")
            parts.append("{" if token == "(" else "[")
        else:
            parts.append(closers.pop() if token == ")" and closers else _scalar(token))
    try:
        return loads("".join(parts))
    except ValueError:
        return ABSENT


def _scalar(token: str) -> str:
    if token in _SAME_IN_JSON or _NUMBER.fullmatch(token):
        return _SAME_IN_JSON.get(token, token)
    return dumps(re.sub("!(.)", r"\1", token[1:-1]) if token.startswith("'") else token).decode()
