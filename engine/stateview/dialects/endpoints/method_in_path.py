"""RPC that names its methods in the path, several with commas between, as tRPC does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Final
from urllib.parse import quote, unquote

from stateview.basis.calls import Call
from stateview.basis.errors import InputError
from stateview.capture.records import Record
from stateview.dialects.endpoints.graphql import MOST_IN_A_BATCH, answers_of
from stateview.dialects.endpoints.selectors import Selectors, as_parameters, as_sent
from stateview.dialects.endpoints.typed_json import TypedJson, is_typed, untyped
from stateview.dialects.invocations import FieldResult, Invocation, Selected
from stateview.values.exact import ABSENT, Json, dumps, items_of, loads
from stateview.values.pointers import resolve, walk

_INPUT: Final = "input"
_MIXED: Final = 207


def base_of(call: Call) -> str:
    return call.path.rstrip("/").rpartition("/")[0]


def names_methods_in_path(record: Record) -> bool:
    """It sends its input as tRPC does, and each answer is `{"result": {"data": …}}` or `{"error": …}`."""
    value = record.response.value
    answers = items_of(value)
    is_marked = _is_batch(record.call) or (record.call.method == "GET" and _INPUT in dict(record.call.query))
    return is_marked and len(answers) == len(_methods(record.call)) and all(map(_is_answer, answers))


def _is_answer(answer: Json) -> bool:
    if type(answer) is not dict or len(answer.keys() - {"id"}) != 1:
        return False
    return "error" in answer or (type(answer.get("result")) is dict and answer["result"].keys() <= {"data", "type"})


def _is_batch(call: Call) -> bool:
    return "batch" in dict(call.query)


def _methods(call: Call) -> list[str]:
    return unquote(call.path.rstrip("/").rpartition("/")[2]).split(",")


def _inputs(call: Call) -> list[Json]:
    try:
        sent = loads(dict(call.query).get(_INPUT) or "null") if call.method == "GET" else call.body
    except ValueError:
        raise InputError(f"The parameter `{_INPUT}` is not JSON.") from None
    inputs = [resolve(sent, f"/{at}") if _is_batch(call) else sent for at, _ in enumerate(_methods(call))]
    return [None if one is ABSENT else one for one in inputs]


@dataclass(slots=True)
class MethodInPath:
    path: str
    typed: TypedJson | None = None
    """Values travel with notes on their types."""
    selectors: Selectors = field(default_factory=Selectors)
    frame: Json = field(default_factory=lambda: {"result": {}})
    """A successful answer, without its data."""
    language: str = "RPC"

    @classmethod
    def of(cls, path: str, records: Sequence[Record]) -> MethodInPath:
        endpoint, calls = cls(path), list(_successes(records))
        data = [answer["result"]["data"] for _, _, answer in calls if "data" in answer["result"]]
        if data and all(map(is_typed, data)):
            endpoint.typed = TypedJson.of(data)
        for _, _, answer in calls[:1]:
            endpoint.frame = answer | {
                "result": {name: one for name, one in answer["result"].items() if name != "data"}
            }
        endpoint.selectors = Selectors.of(
            (method, as_parameters(endpoint._plain(sent)), endpoint._plain(answer["result"].get("data")))
            for method, sent, answer in calls
        )
        return endpoint

    def _plain(self, value: Json) -> Json:
        return untyped(value) if self.typed and is_typed(value) else value

    def read(self, call: Call) -> list[Invocation] | None:
        is_plain = call.method == "GET" and dict(call.query).keys() - {_INPUT, "batch"}
        if base_of(call) != self.path or call.method not in ("GET", "POST") or (is_plain and not _is_batch(call)):
            return None
        methods = _methods(call)
        if len(methods) > MOST_IN_A_BATCH:
            raise InputError(f"The batch has more than {MOST_IN_A_BATCH} calls.")
        writes = False if call.method == "GET" else None
        return [
            Invocation(method, (self.selectors.selected(method, as_parameters(self._plain(sent))),), writes, sent)
            for method, sent in zip(methods, _inputs(call), strict=True)
        ]

    def results(self, invocations: Sequence[Invocation], record: Record) -> list[list[FieldResult | None]]:
        return [[self._result(answer, record.status)] for answer in answers_of(record, len(invocations))]

    def _result(self, answer: Json, status: int) -> FieldResult | None:
        if not _is_answer(answer):
            return None
        if "result" in answer:
            return FieldResult(self._plain(answer["result"].get("data")))
        told = (value for _, value in walk(answer) if type(value) is int and 400 <= value < 600)
        return FieldResult(errors=(answer,), status=next(told, 500) if status == _MIXED else status)

    def reply(
        self, call: Call, invocations: Sequence[Invocation], results: Sequence[Sequence[FieldResult]]
    ) -> tuple[int, Json]:
        statuses = {result.status for (result,) in results}
        bodies = [result.errors[0] if result.errors else self._success(result.value) for (result,) in results]
        return statuses.pop() if len(statuses) == 1 else _MIXED, bodies if _is_batch(call) else bodies[0]

    def _success(self, value: Json) -> Json:
        value = None if value is ABSENT else value
        return self.frame | {
            "result": self.frame["result"] | {"data": self.typed.typed(value) if self.typed else value}
        }

    def error(self, code: str, message: str) -> Json:
        error = {"message": message, "code": -32603, "data": {"code": code, "httpStatus": 501}}
        return {"error": {"json": error} if self.typed else error}

    def call_for(self, asked: Selected, writes: bool, like: Call) -> Call | None:
        recorded = dict(zip(_methods(like), _inputs(like), strict=True))
        if asked.name not in recorded:
            return None
        sent = as_sent(self.selectors.parameters(asked), self._plain(recorded[asked.name]))
        sent = self.typed.typed(sent) if self.typed else sent
        sent = {"0": sent} if _is_batch(like) else sent
        call = replace(like, path=f"{self.path}/{quote(asked.name)}")
        if like.method != "GET":
            return replace(call, body=sent)
        others = (pair for pair in like.query if pair[0] != _INPUT)
        return replace(call, query=(*others, (_INPUT, dumps(sent).decode())))


def _successes(records: Sequence[Record]) -> Iterator[tuple[str, Json, Json]]:
    for record in records:
        methods = _methods(record.call)
        try:
            calls = zip(methods, _inputs(record.call), answers_of(record, len(methods)), strict=True)
        except InputError:
            continue
        yield from (call for call in calls if _is_answer(call[2]) and "result" in call[2])
