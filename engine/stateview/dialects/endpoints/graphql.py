"""GraphQL over HTTP: POST and GET, batches and persisted queries."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Final

from stateview.basis.calls import Call
from stateview.basis.errors import InputError
from stateview.capture.records import Record
from stateview.dialects.invocations import ERRORS, FieldResult, Invocation, Selected, is_failure
from stateview.values.exact import ABSENT, Json, JsonObject, dumps, items_of, loads
from stateview.values.pointers import join, replaced, resolve

if TYPE_CHECKING:
    from stateview.dialects.endpoints.validation import Validator

MOST_IN_A_BATCH: Final = 200
_MOST_REGISTERED: Final = 2000
_DOCUMENT: Final = re.compile(r"\s*(?:#[^\n]*\n\s*)*+(?:(?:query|mutation|subscription|fragment)\b|\{\s*[_A-Za-z.#])")
_HASH_PLACES: Final = ("/extensions/persistedQuery/sha256Hash", "/documentId", "/doc_id", "/queryId", "/id")
_NOT_FOUND: Final = {
    "errors": [{"message": "PersistedQueryNotFound", "extensions": {"code": "PERSISTED_QUERY_NOT_FOUND"}}]
}


def sent_operations(call: Call) -> list[JsonObject]:
    """The members of each operation in a call; none if it has neither a `query` nor a persisted one's hash."""
    sent = [dict(call.query)] if call.method == "GET" else items_of(call.body)
    if call.method not in ("GET", "POST") or not all(type(one) is dict for one in sent):
        return []
    if not all("query" in one or "extensions" in one or "variables" in one for one in sent):
        return []
    operations = [one | {name: _unquoted(one.get(name)) for name in ("variables", "extensions")} for one in sent]
    are_named = (type(one["query"]) is str if one.get("query") else _hash_of(one) for one in operations)
    return operations if all(are_named) else []


def _unquoted(value: Json) -> Json:
    """A GET sends the variables as text, and so do some POSTs."""
    try:
        return loads(value) if type(value) is str and value else value or None
    except ValueError:
        return value


def _hash_of(sent: JsonObject) -> str:
    places = _HASH_PLACES if "variables" in sent else _HASH_PLACES[:1]
    return next((value for place in places if type(value := resolve(sent, place)) is str), "")


def speaks_graphql(record: Record) -> bool:
    operations = sent_operations(record.call)
    if not operations or not all(_DOCUMENT.match(one["query"]) if one.get("query") else True for one in operations):
        return False
    return all(type(one) is dict and one.keys() & {"data", "errors"} for one in answers_of(record, len(operations)))


def answers_of(record: Record, count: int) -> list[Json]:
    """One for each call of a batch. A failure of the whole stands for each."""
    value = record.response.value
    return value if type(value) is list and len(value) == count else [value] * count


@dataclass(slots=True)
class GraphQLEndpoint:
    path: str
    documents: dict[str, str] = field(default_factory=dict)
    """By hash. Callers add to those that were recorded."""
    unseen_documents: dict[str, str] = field(default_factory=dict)
    """By hash, the name of each operation that the application knew and whose text was never sent."""
    not_found: tuple[int, Json] = (200, _NOT_FOUND)
    extras: JsonObject = field(default_factory=dict)
    """What answers have beside their data."""
    validator: Validator | None = None
    """For the documents that were not recorded."""
    language: str = "GraphQL"

    @classmethod
    def of(cls, path: str, records: Sequence[Record]) -> GraphQLEndpoint:
        endpoint = cls(path)
        exchanges = [
            (record, sent, answer)
            for record in records
            for operations in [sent_operations(record.call)]
            for sent, answer in zip(operations, answers_of(record, len(operations)), strict=True)
            if type(answer) is dict
        ]
        for _, sent, _ in exchanges:
            if text := sent.get("query"):
                endpoint.documents[_hash_of(sent) or _sha256(text)] = text
        for record, sent, answer in exchanges:
            if answer.get("data") is not None:
                if (introspection := resolve(answer, "/data/__schema/types")) and type(introspection) is list:
                    endpoint.validator = _validator(answer["data"]["__schema"])
                endpoint.extras = {name: value for name, value in answer.items() if name not in ("data", "errors")}
                if not sent.get("query") and (known := _hash_of(sent)) not in endpoint.documents:
                    endpoint.unseen_documents[known] = str(sent.get("operationName") or known[:12])
            elif not sent.get("query") and is_handshake(answer):
                endpoint.not_found = record.status, answer
        return endpoint

    def read(self, call: Call) -> list[Invocation] | None:
        operations = sent_operations(call) if call.path.rstrip("/") == self.path else []
        if len(operations) > MOST_IN_A_BATCH:
            raise InputError(f"The batch has more than {MOST_IN_A_BATCH} operations.")
        return [replace(self._invocation(one, call.method), sent=one) for one in operations] or None

    def _invocation(self, sent: JsonObject, method: str) -> Invocation:
        """One whose hash is not known has no fields."""
        known, variables = _hash_of(sent), sent["variables"] or {}
        if type(variables) is not dict:
            raise InputError("The variables are not a JSON object.")
        text = sent.get("query") or self.documents.get(known)
        if not text:
            name = self.unseen_documents.get(known, "")
            fields = (Selected(name, "", variables, whole=True),) if name else ()
            return Invocation(name, fields, False if method == "GET" else None)
        from stateview.dialects.endpoints.documents import read_document

        invocation = read_document(text, str(sent.get("operationName") or "") or None, variables)
        if self.validator and (known or _sha256(text)) not in self.documents:
            self.validator.check(text)
        if known and known not in self.documents and len(self.documents) < _MOST_REGISTERED and known == _sha256(text):
            self.documents[known] = text
        return invocation

    def results(self, invocations: Sequence[Invocation], record: Record) -> list[list[FieldResult | None]]:
        answers = answers_of(record, len(invocations))
        return [
            [_result(one, answer, record.status, len(invocation.fields) == 1) for one in invocation.fields]
            for invocation, answer in zip(invocations, answers, strict=True)
        ]

    def reply(
        self, call: Call, invocations: Sequence[Invocation], results: Sequence[Sequence[FieldResult]]
    ) -> tuple[int, Json]:
        replies = [self._reply(*pair) for pair in zip(invocations, results, strict=True)]
        if type(call.body) is list and call.method == "POST":
            return min(status for status, _ in replies), [body for _, body in replies]
        return replies[0]

    def _reply(self, invocation: Invocation, results: Sequence[FieldResult]) -> tuple[int, Json]:
        if (
            not invocation.fields
            and not invocation.sent.get("query")
            and _hash_of(invocation.sent) not in self.documents
        ):
            return self.not_found
        data: Json = {}
        errors: list[Json] = []
        for asked, result in zip(invocation.fields, results, strict=True):
            path: list[Json] = [asked.alias] if asked.alias else []
            errors += (_placed(error, path, asked) for error in result.errors)
            value = _without_failures(None if result.value is ABSENT else result.value, path, asked, errors)
            data = {**data, asked.alias: value} if asked.alias else value
        fatal = [result for result in results if result.fatal]
        body = {"errors": errors or ABSENT, "data": fatal[0].value if fatal else data, **self.extras}
        status = min((result.status for result in fatal or results), default=200)
        return status, {name: value for name, value in body.items() if value is not ABSENT}

    def error(self, code: str, message: str) -> Json:
        return {"message": message, "path": [], "extensions": {"code": code}}

    def call_for(self, asked: Selected, writes: bool, like: Call) -> Call | None:
        from stateview.dialects.endpoints.documents import write_document

        if asked.whole:
            known = (one for one in sent_operations(like) if self.unseen_documents.get(_hash_of(one)) == asked.name)
            sent = next(known, {}) | {"variables": asked.arguments}
        else:
            text, variables = write_document(asked, writes)
            sent = {"query": text, "variables": variables}
        sent = {name: value for name, value in sent.items() if value}
        if asked.whole and like.method == "GET":
            query = ((name, value if type(value) is str else dumps(value).decode()) for name, value in sent.items())
            return replace(like, query=tuple(query))
        headers = {**like.headers, "content-type": "application/json"}
        return Call("POST", like.path, like.query if like.method == "POST" else (), sent, headers)


def _validator(introspection: Json) -> Validator:
    from stateview.dialects.endpoints.validation import Validator

    return Validator(introspection)


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def is_handshake(answer: Json) -> bool:
    """The server does not know a persisted query's hash, and asks for its text."""
    errors = answer.get("errors") if type(answer) is dict and answer.get("data") is None else None
    return bool(errors) and "persisted" in dumps(errors).decode().lower()


def _result(asked: Selected, answer: Json, status: int, alone: bool) -> FieldResult | None:
    if type(answer) is not dict or not answer.keys() & {"data", "errors"}:
        return None
    data, listed = answer.get("data", ABSENT), answer.get("errors")
    errors = [error for error in listed if type(error) is dict] if type(listed) is list else []
    skipped = 1 if asked.alias else 0
    own = [
        error for error in errors if _path(error)[:skipped] == [asked.alias][:skipped] or (alone and not _path(error))
    ]
    if type(data) is not dict:
        if not own or is_handshake(answer):
            return None
        return FieldResult(data, tuple(_unplaced(error, skipped) for error in own), status, fatal=True)
    value = data.get(asked.alias, ABSENT) if asked.alias else data
    at_root = []
    for error in own:
        steps = _path(error)[skipped:]
        depth = next((at for at in range(len(steps) + 1) if resolve(value, join("", *steps[:at])) is None), 0)
        if depth:
            value = replaced(value, join("", *steps[:depth]), {ERRORS: [_unplaced(error, skipped + depth)]})
        else:
            at_root.append(_unplaced(error, skipped))
    return None if value is ABSENT and not at_root else FieldResult(value, tuple(at_root), status)


def _path(error: JsonObject) -> list[Json]:
    path = error.get("path")
    return path if type(path) is list and all(type(step) in (str, int) for step in path) else []


def _unplaced(error: JsonObject, depth: int) -> JsonObject:
    """Without what depends on the document: its place in the text, and its path as far as the field that holds it."""
    places = {"path": _path(error)[depth:], "locations": []}
    return error | {name: value for name, value in places.items() if error.get(name)}


def _placed(error: Json, path: list[Json], asked: Selected) -> Json:
    if type(error) is not dict:
        return error
    line, column = asked.location
    places = {"path": [*path, *_path(error)], "locations": [{"line": line, "column": column}]}
    return error | {name: value for name, value in places.items() if type(error.get(name)) is list}


def _without_failures(value: Json, path: list[Json], asked: Selected, errors: list[Json]) -> Json:
    """Each field that failed becomes null, and its errors are added to `errors`."""
    if is_failure(value):
        errors += (_placed(error, path, asked) for error in value[ERRORS])
        return None
    if type(value) is list:
        return [_without_failures(one, [*path, at], asked, errors) for at, one in enumerate(value)]
    if type(value) is dict and asked.opens:
        return {name: _without_failures(one, [*path, name], below, errors) for name, one, below in _below(value, asked)}
    return value


def _below(value: JsonObject, asked: Selected) -> Iterator[tuple[str, Json, Selected]]:
    by_alias = {one.alias: one for one in asked.selection}
    return ((name, member, by_alias.get(name, asked)) for name, member in value.items())
