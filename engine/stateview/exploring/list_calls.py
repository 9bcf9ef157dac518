"""New calls to a recorded list: its further pages, and each parameter with other values."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Final
from urllib.parse import urljoin, urlsplit

from stateview.basis.calls import Call, split_query
from stateview.capture.records import Record
from stateview.dialects.requests import page_after
from stateview.exploring.entity_calls import OPPOSITE_FLAGS, Spot
from stateview.learning.state.totals import extent
from stateview.model.model import Model
from stateview.model.plans import Plan, roles_of
from stateview.model.queries import Role
from stateview.model.state import State
from stateview.serving.queries.arguments import Place, arguments, with_argument
from stateview.serving.queries.vocabulary import hints
from stateview.values.exact import ABSENT, Json
from stateview.values.pointers import last_name, resolve, scalars
from stateview.values.sampling import spread
from stateview.values.scalars import to_integer
from stateview.values.words import letters, words
from stateview.workspace.console.values import field_values, sample, values_for

_NEXT_LINK: Final = re.compile(r'<([^>]*)>[^,]*rel="?next\b')
_PAGING: Final = ("page", "offset", "cursor", "limit", "end", "range")
_DIRECTION: Final = re.compile(r"(?i)(?<![a-z])(asc|desc)(ending)?(?![a-z])")
_NEW_VALUES: Final = 3
_KEYED_WORD: Final = re.compile(r"(\w+):(\S+)")


def further_pages(model: Model, plan: Plan, records: Sequence[Record]) -> Iterator[Call]:
    """The page after each of the widest selection's pages, where its answer says or suggests that there is one."""
    if plan.route is None or plan.route.kind != "list":
        return
    meanings = _meanings(plan, records)
    selections: dict[Hashable, list[Record]] = {}
    for record in records:
        selections.setdefault(_without(record.call, meanings, _PAGING).line, []).append(record)
    widest: dict[Hashable, list[Record]] = {}
    for pages in sorted(selections.values(), key=lambda own: (_reach(plan, own), -len(arguments(own[0].call)))):
        widest[pages[0].call.segments] = pages
    for pages in widest.values():
        longest = _reach(plan, pages)
        full = (record for record in pages if _reach(plan, [record]) == longest)
        yield from filter(None, (next_page(model, plan, record, meanings) for record in full))


def next_page(model: Model, plan: Plan, record: Record, meanings: dict[str, str] | None = None) -> Call | None:
    pointer, call = plan.route.pointer if plan.route else "", record.call
    listed = resolve(record.response.value, pointer)
    if not record.succeeded or type(listed) is not list or not listed:
        return None
    meanings = meanings or _meanings(plan, [record, *(line.record for line in plan.lines)])
    named = {meaning: name for name, meaning in meanings.items()}
    place: Place = "query" if call.method == "GET" else "body"
    by_cursor = page_after(model.capture, record)
    if not by_cursor and (linked := _by_link(record) or _by_token(record, named.get("cursor"), place)):
        return linked
    given = {name: to_integer(argument.text) for name, argument in arguments(call).items()}
    limit = given.get(named.get("limit", ""))
    total, is_short = extent(record, pointer, model.profile).total, limit is not None and len(listed) < limit
    if is_short or limit == 1 or (total is not None and 0 <= total <= len(listed)):
        return None
    if by_cursor:
        return by_cursor
    if "page" in named:
        number = given.get(named["page"])
        return with_argument(call, named["page"], (1 if number is None else number) + 1, place)
    if "offset" in named:
        return with_argument(call, named["offset"], (given.get(named["offset"]) or 0) + len(listed), place)
    return with_argument(call, named["limit"], max(total or 0, 4 * len(listed)), place) if limit else None


def other_values(model: Model, state: State, plan: Plan, records: Sequence[Record]) -> Iterator[list[Call]]:
    """For each known parameter, calls that differ in it alone from the plainest one recorded with it."""
    if plan.route is None or plan.route.kind != "list":
        return
    meanings, roles = _meanings(plan, records), roles_of(plan)
    for name in dict.fromkeys(name for record in records for name in arguments(record.call)):
        using = [record.call for record in records if name in arguments(record.call) and _lists_some(plan, record)]
        if not using:
            continue
        call = _without(min(using, key=lambda one: len(arguments(one))), meanings, ("cursor",))
        recorded = list(dict.fromkeys(arguments(one)[name].text for one in using))
        if name in arguments(call) and len(arguments(call)[name].values) == 1:
            texts = _new_values(state, plan, meanings.get(name, ""), roles.get(name), recorded)
            yield [Spot(name).filled(model.manifest.tools[plan.tool], call, text) for text in texts]
        if meanings.get(name) == "limit" and len(recorded) < _NEW_VALUES:
            yield [_without(call, meanings, _PAGING), *_second_small_page(call, name, meanings)]


def _new_values(state: State, plan: Plan, meaning: str, role: Role | None, recorded: list[str]) -> list[str]:
    suggested = [text for text in values_for(state, plan, role) if text not in recorded] if role else []
    if meaning in ("sort", "direction"):
        texts = [*recorded, *(spread(suggested, 2) if len(recorded) < 2 * _NEW_VALUES else ())]
        return [one for text in texts for one in (text, _reversed(text)) if one and one not in recorded]
    if len(recorded) > 3 * _NEW_VALUES or meaning in _PAGING:
        return []
    return [*spread(suggested, _NEW_VALUES), *_with_another_word(state, plan, recorded)]


def _with_another_word(state: State, plan: Plan, recorded: list[str]) -> list[str]:
    """`tag:billing` and `name ILIKE '%net%'` with another word of the field that holds theirs."""
    objects, found = sample(state, plan.route), {}
    fields = dict.fromkeys(f"/{name}" for shown in objects[:20] for name in shown)
    for text in recorded:
        quoted = re.search(r"""(['"])%?([^'"%]+)%?\1""", text)
        word = quoted[2] if quoted else keyed[2] if (keyed := _KEYED_WORD.search(text)) else ""
        columns = (field_values(objects, at) for at in fields if word)
        holding = (held for held in columns if any(word in one for one in held))
        others = dict.fromkeys(part for one in next(holding, []) for part in re.findall(r"[^\W\d_]{3,}", one)[:1])
        found[text.replace(word, "") if word else ""] = [text.replace(word, one) for one in spread(list(others), 2)]
    return [text for texts in list(found.values())[:_NEW_VALUES] for text in texts]


def _second_small_page(call: Call, limit: str, meanings: dict[str, str]) -> Iterator[Call]:
    small = with_argument(call, limit, 3)
    yield small
    for name, meaning in meanings.items():
        if meaning in ("page", "offset"):
            yield with_argument(small, name, 2 if meaning == "page" else 3, "query" if call.method == "GET" else "body")


def _reversed(order: str) -> str:
    """`-year`, `NAME_ASC` and `ascending=true`, the other way round."""
    if found := _DIRECTION.search(order):
        word = "desc" if found[1].lower() == "asc" else "asc"
        return order[: found.start(1)] + (word.upper() if found[1].isupper() else word) + order[found.end(1) :]
    return OPPOSITE_FLAGS.get(order) or (order[1:] if order.startswith("-") else f"-{order}" if order else "")


def _meanings(plan: Plan, records: Sequence[Record]) -> dict[str, str]:
    """Where no role was proved, the parameter's name proposes one."""
    names = dict.fromkeys(name for record in records for name in arguments(record.call))
    proved = {name: role.role for name, role in roles_of(plan).items() if not role.guess and role.role != "inert"}
    return {name: meaning for name in names for meaning in hints(name)[:1]} | proved


def _without(call: Call, meanings: dict[str, str], dropped: Sequence[str]) -> Call:
    for name in arguments(call):
        call = with_argument(call, name, ABSENT) if meanings.get(name) in dropped else call
    return call


def _reach(plan: Plan, pages: Sequence[Record]) -> int:
    pointer = plan.route.pointer if plan.route else ""
    return max(len(listed) if type(listed := resolve(one.response.value, pointer)) is list else 0 for one in pages)


def _lists_some(plan: Plan, record: Record) -> bool:
    listed = resolve(record.response.value, plan.route.pointer if plan.route else "")
    return type(listed) is list and bool(listed)


def _says_next(body: Json) -> Iterator[tuple[str, str]]:
    for pointer, value in scalars(body, 3) if type(body) is dict else ():
        if type(value) is str and value and "next" in words(pointer):
            yield last_name(pointer), value


def _by_link(record: Record) -> Call | None:
    """Only the link's query is taken, so it cannot lead to another route or origin."""
    links = _NEXT_LINK.findall(record.response_headers.get("link", ""))
    links += [text for _, text in _says_next(record.response.value) if "?" in text]
    for link in links if record.call.method == "GET" else ():
        try:
            address = urlsplit(urljoin(record.call.path, link))
        except ValueError:
            continue
        if address.path.rstrip("/") == record.call.path.rstrip("/"):
            own = split_query(address.query)
            return replace(record.call, query=(*(one for one in record.call.query if one[0] not in dict(own)), *own))
    return None


def _by_token(record: Record, cursor: str | None, place: Place) -> Call | None:
    """`next_page_token` goes back as `page_token`, unless a recorded call shows another name."""
    for name, token in _says_next(record.response.value):
        if "token" in letters(name) or "cursor" in letters(name):
            unprefixed = re.sub(r"(?i)^next[_-]?(.)", lambda found: found[1].lower(), name)
            return with_argument(record.call, cursor or unprefixed, token, place)
    return None
