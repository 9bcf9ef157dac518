"""Judges a task by the difference between the initial and the final state.

A bundle holds a copy of this file for each task, followed by that task's values. So it needs only the standard library.
"""

from __future__ import annotations

import asyncio
import base64
import json
import urllib.request
import zlib
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

Members = dict[str, Any]
"""Values by JSON pointer."""
ABSENT = {"$absent": True}
_TIMEOUT_SECONDS = 120


def difference(before: Members, after: Members) -> dict[str, list[Members]]:
    """Of two state documents: what was created, changed and deleted."""
    old, new = dict(_held(before)), dict(_held(after))
    changed = ((key, _changed(old[key], new[key])) for key in new if key in old)
    return {
        "created": [{"collection": key[0], "id": key[1], "fields": new[key]} for key in new if key not in old],
        "changed": [{"collection": key[0], "id": key[1], "fields": fields} for key, fields in changed if fields],
        "deleted": [{"collection": key[0], "id": key[1]} for key in old if key not in new],
    }


def judge(expected: Members, before: Members, after: Members) -> list[Members]:
    """One result for each expected change, and a last one that fails if anything else changed."""
    found = difference(before, after)
    results: list[Members] = []
    for kind, changes in found.items():
        for wanted in expected.get(kind, ()):
            match = next((one for one in changes if _fits(kind, wanted, one)), None)
            if match is not None:
                changes.remove(match)
            if wanted.get("fields") != {} or kind != "changed":
                told = (
                    f"{kind} in {wanted['collection']}: {wanted.get('id', '')} {json.dumps(wanted.get('fields', ''))}"
                )
                results.append({"id": f"{kind}-{len(results) + 1}", "result": match is not None, "description": told})
    others = [f"{kind} {one['id']} in {one['collection']}" for kind, changes in found.items() for one in changes]
    told = f"Also {'; '.join(others[:10])}." if others else "Nothing else changed."
    return [*results, {"id": "nothing-else", "result": not others, "description": told}]


async def verify_task(mcp_url: str, name: str, expected: str, initial: str) -> list[Members]:
    """`initial` is the state document, compressed and in base64."""
    final = await asyncio.to_thread(_final_state, mcp_url, name)
    return judge(json.loads(expected), json.loads(zlib.decompress(base64.b64decode(initial))), final)


def _fits(kind: str, wanted: Members, found: Members) -> bool:
    """A new entity may have any id, and anything in the fields that are not named. `free` fields may change too."""
    fields, given = wanted.get("fields", {}), found.get("fields", {})
    if wanted["collection"] != found["collection"] or wanted.get("id", found["id"]) != found["id"]:
        return False
    unasked = given.keys() - fields.keys() - set(wanted.get("free", ())) if kind == "changed" else ()
    return not unasked and all(_same(given.get(pointer, ABSENT), value) for pointer, value in fields.items())


def _held(state: Members) -> Iterator[tuple[tuple[str, str], Members]]:
    for collection in state["collections"]:
        for entity in collection["entities"]:
            yield (collection["path"], entity["id"]), dict(_leaves(entity["fields"], ""))
    for document in state["documents"]:
        yield (document["path"], document["line"] or document["tool"]), dict(_leaves(document["value"], ""))


def _leaves(value: Any, pointer: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        value = dict(enumerate(value))
    if isinstance(value, dict) and value:
        for name, member in value.items():
            yield from _leaves(member, f"{pointer}/{str(name).replace('~', '~0').replace('/', '~1')}")
    else:
        yield pointer, value


def _changed(old: Members, new: Members) -> Members:
    return {at: new.get(at, ABSENT) for at in {**old, **new} if not _same(old.get(at, ABSENT), new.get(at, ABSENT))}


def _same(one: Any, other: Any) -> bool:
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def _final_state(mcp_url: str, name: str) -> Members:
    """Behind a gateway, the environment's card is a child of the gateway's."""
    base = urljoin(mcp_url.rstrip("/"), ".").rstrip("/")
    card = _fetch(f"{base}/.well-known/agent-env.json")
    own = next((child for child in card.get("children_environments") or () if child["name"] == name), card)
    answer = _fetch(base + own["url"], {"jsonrpc": "2.0", "id": 1, "method": "data/get", "params": {}})
    state: Members = answer["result"]["parts"][0]["data"]
    return state


def _fetch(url: str, sent: Members | None = None) -> Any:
    request = urllib.request.Request(
        url, json.dumps(sent).encode() if sent else None, {"content-type": "application/json"}
    )
    with urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
        return json.load(response)
