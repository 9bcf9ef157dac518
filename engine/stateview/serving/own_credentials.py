"""Links that repeat the call's query carry the caller's own token, and not the recorded one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from stateview.serving.answers import Answer
from stateview.values.exact import Json
from stateview.values.pointers import map_scalars


def with_own_credentials(answer: Answer, swaps: Mapping[str, str]) -> Answer:
    """`swaps` holds the caller's `name=value` by the recorded one."""
    if not swaps or answer.encoding != "json":
        return answer

    def swapped(_: str, value: Json) -> Json:
        for recorded, own in swaps.items() if type(value) is str else ():
            value = value.replace(recorded, own)
        return value

    return replace(answer, body=map_scalars(answer.body, swapped), headers=map_scalars(dict(answer.headers), swapped))
