"""Which tools only read."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Final

from stateview.basis.context import Context
from stateview.basis.overrides import ReadOnly
from stateview.basis.profile import Tier
from stateview.capture.records import Capture, Record
from stateview.manifest.body_shapes import main_list, records_in
from stateview.manifest.tools import WRITE_METHODS, Manifest, Tool
from stateview.manifest.tree import answered, last_literal
from stateview.manifest.words import QUERY_WORDS, verb_of
from stateview.serving.queries.arguments import arguments
from stateview.serving.queries.vocabulary import hints
from stateview.serving.rules import Rule, first_result
from stateview.values.exact import Json
from stateview.values.pointers import scalars

_JUDGED: Final = 20


def read_tools(manifest: Manifest, capture: Capture, context: Context) -> frozenset[str]:
    found = {tool.name for tool in map(manifest.tool_for, context.overrides_of(ReadOnly)) if tool}
    for tool in manifest.tools.values():
        records = tool.records_in(capture)
        if tool.method not in WRITE_METHODS or (
            tool.method == "POST" and first_result(context.profile, _QUERY_POSTS, tool, records)
        ):
            found.add(tool.name)
    return frozenset(found)


def _has_query_word(tool: Tool, records: Sequence[Record]) -> bool | None:
    """`POST /api/books/search` reads; `POST /api/books` writes."""
    return any(isinstance(own, str) and own.lstrip("_").lower() in QUERY_WORDS for own in tool.template.segments)


def _answers_created(tool: Tool, records: Sequence[Record]) -> bool | None:
    """`POST /api/filter` answered 201 saved a filter. Some frameworks answer 201 to every POST, also with a page."""
    made = [record for record in records[:_JUDGED] if record.status in (201, 202, 204)]
    return False if made and all(main_list(record.response.value) is None for record in made) else None


def _ends_in_verb(tool: Tool, records: Sequence[Record]) -> bool | None:
    """`/books.list`, `/GetBook` and `/books/paginate` read; `/search/save` writes, as does a `/page` that echoes."""
    segments = tool.template.segments
    last = last_literal(segments) or (last_literal(segments[:-1]) if len(segments) > 2 else "")
    verb = verb_of(last)
    if verb == "read" and any(map(_stores_what_was_sent, islice(answered(records), _JUDGED))):
        return None
    return None if verb is None else verb == "read"


def _stores_what_was_sent(record: Record) -> bool:
    body, sent = record.response.value, record.call.body
    if type(sent) is not dict or main_list(body) is not None:
        return False
    shown = {value for holder in records_in(body) for _, value in scalars(holder, 2)}
    return sum(value in shown for _, value in scalars(sent, 2) if type(value) is str) >= 2


def _answers_pages(tool: Tool, records: Sequence[Record]) -> bool | None:
    """`POST /books/table` with `{"page": 2}` answers many records, and was sent none."""
    judged = list(islice(answered(records), _JUDGED))
    pages = [main_list(record.response.value) for record in judged]
    if not judged or None in pages or any(map(_sends_records, judged, pages)):
        return None
    paged = any(hints(name) for record in judged for name in arguments(record.call))
    return True if max(len(page or ()) for page in pages) >= (1 if paged else 3) else None


def _sends_records(record: Record, page: Sequence[Json] | None) -> bool:
    sent = records_in(record.call.body)
    shared = sent[0].keys() & page[0].keys() if sent and page else set()
    return type(record.call.body) is list or (bool(shared) and len(page or ()) == len(sent))


def _below_query_word(tool: Tool, records: Sequence[Record]) -> bool | None:
    """`POST /search/books` reads, unless it stores what was sent."""
    stores = any(map(_stores_what_was_sent, islice(answered(records), _JUDGED)))
    return bool(_has_query_word(tool, records)) and not stores


_QUERY_POSTS: Final = (
    Rule(Tier.STRICT, _has_query_word),
    Rule(Tier.EXTENDED, _answers_created),
    Rule(Tier.EXTENDED, _ends_in_verb),
    Rule(Tier.EXTENDED, _answers_pages),
    Rule(Tier.EXTENDED, _below_query_word),
)
