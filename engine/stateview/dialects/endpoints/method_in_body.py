"""RPC that names its method in the body: JSON-RPC, and what looks like it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Final

from stateview.basis.calls import Call
from stateview.basis.errors import InputError
from stateview.capture.records import Record
from stateview.dialects.endpoints.graphql import MOST_IN_A_BATCH
from stateview.dialects.endpoints.selectors import Selectors, as_parameters, as_sent
from stateview.dialects.invocations import FieldResult, Invocation, Selected
from stateview.manifest.words import verb_of
from stateview.values.equality import freeze, same
from stateview.values.exact import ABSENT, Json, JsonObject, is_scalar, items_of

_METHOD_NAMES: Final = ("method", "procedure", "action", "op", "operation", "command", "cmd", "function", "fn", "call")
_METHOD: Final = re.compile(r"[A-Za-z_][\w./:-]{0,99}")
_STANDARD: Final = "jsonrpc"


def _requests(call: Call) -> list[JsonObject]:
    sent = items_of(call.body)
    return sent if call.method == "POST" and all(type(one) is dict for one in sent) else []


def method_member(records: Sequence[Record]) -> str | None:
    """The member that names the method in every POST to one path.

    Without the `jsonrpc` mark there must be several methods, and one that reads: `{"action": "stop"}` is no RPC.
    """
    requests = [one for record in records for one in _requests(record.call)]
    for name in _METHOD_NAMES if requests else ():
        methods = {value if type(value := one.get(name)) is str else "" for one in requests}
        if not all(map(_METHOD.fullmatch, methods)):
            continue
        is_verb = {method.upper() for method in methods} <= {"GET", "POST", "PUT", "PATCH", "DELETE"}
        is_tagged = len(methods) > 2 and bool(_echoed(list(_paired(records)), name))
        reads = len(methods) > 1 and not is_verb and any(verb_of(method) == "read" for method in methods)
        if reads or is_tagged or all(_STANDARD in one for one in requests):
            return name
    return None


def _paired(records: Sequence[Record]) -> Iterator[tuple[JsonObject, JsonObject, int]]:
    """Each request with its answer and status."""
    for record in records:
        requests = _requests(record.call)
        for sent, answer in zip(requests, _answers(requests, record), strict=True):
            if type(answer) is dict:
                yield sent, answer, record.status


def _answers(requests: Sequence[JsonObject], record: Record) -> list[Json]:
    """A batch may be answered in any order, and without its notifications."""
    value = record.response.value
    if type(record.call.body) is not list or type(value) is not list:
        return [value] * len(requests)
    by_id = {freeze(one.get("id")): one for one in value if type(one) is dict and "id" in one}
    if by_id or len(value) != len(requests):
        return [by_id.get(freeze(one["id"])) if "id" in one else None for one in requests]
    return value


def _echoed(pairs: Sequence[tuple[JsonObject, JsonObject, int]], method: str) -> list[str]:
    """The scalars that every successful answer hands back."""
    verdicts: dict[str, bool] = {}
    for sent, answer, status in pairs:
        for name in (name for name in sent if is_scalar(sent[name]) and name != method and status < 400):
            verdicts[name] = verdicts.get(name, True) and same(sent[name], answer.get(name, ABSENT))
    return [name for name, holds in verdicts.items() if holds]


@dataclass(slots=True)
class MethodInBody:
    path: str
    method: str
    parameters: str = ""
    """The member that holds the parameters. Without one, they stand beside the method."""
    echoed: tuple[str, ...] = ()
    result: str = ""
    """The member that holds the result. Without one, the answer is the result."""
    success: JsonObject = field(default_factory=dict)
    """The other members of a successful answer."""
    selectors: Selectors = field(default_factory=Selectors)
    language: str = "RPC"

    @classmethod
    def of(cls, path: str, method: str, records: Sequence[Record]) -> MethodInBody:
        pairs = list(_paired(records))
        requests = [sent for sent, _, _ in pairs]
        endpoint = cls(path, method, _parameters_member(requests), tuple(_echoed(pairs, method)))
        if pairs and all(answer.get(method) == sent[method] for sent, answer, _ in pairs):
            endpoint.echoed += (method,)
        answers = [endpoint._bare(answer) for _, answer, status in pairs if status < 400 and not answer.get("error")]
        endpoint.result = _result_member(answers)
        if endpoint.result:
            frames = [{name: one for name, one in answer.items() if name != endpoint.result} for answer in answers]
            counts = Counter(map(freeze, frames))
            endpoint.success = max(frames, key=lambda frame: counts[freeze(frame)])
        told = ((sent, endpoint._result(answer, status)) for sent, answer, status in pairs)
        endpoint.selectors = Selectors.of((*endpoint._called(sent), one.value) for sent, one in told)
        return endpoint

    def read(self, call: Call) -> list[Invocation] | None:
        requests = _requests(call) if call.path.rstrip("/") == self.path else []
        if not requests:
            return None
        if len(requests) > MOST_IN_A_BATCH:
            raise InputError(f"The batch has more than {MOST_IN_A_BATCH} calls.")
        if not all(type(one.get(self.method)) is str and one[self.method] for one in requests):
            raise InputError(f"The call does not name its method in `{self.method}`.")
        selected = (self.selectors.selected(*self._called(one)) for one in requests)
        return [Invocation(asked.name, (asked,), sent=one) for one, asked in zip(requests, selected, strict=True)]

    def _called(self, sent: JsonObject) -> tuple[str, JsonObject]:
        """`call` with `{"model": "book", "method": "read", "args": […], "kwargs": {…}}` is `book.read`."""
        given = self._given(sent)
        if self.parameters and type(given.get(self.method)) is str and type(given.get("args")) is list:
            names = [value for name, value in given.items() if type(value) is str and name != self.method]
            by_name = given["kwargs"] if type(given.get("kwargs")) is dict else {}
            return ".".join([*names, given[self.method]]), {
                f"arg{at}": one for at, one in enumerate(given["args"])
            } | by_name
        return sent[self.method], given

    def _given(self, sent: JsonObject) -> JsonObject:
        if self.parameters:
            return as_parameters(sent.get(self.parameters))
        return {name: value for name, value in sent.items() if name not in (self.method, _STANDARD, *self.echoed)}

    def _bare(self, answer: JsonObject) -> JsonObject:
        return {name: value for name, value in answer.items() if name not in self.echoed}

    def results(self, invocations: Sequence[Invocation], record: Record) -> list[list[FieldResult | None]]:
        answers = _answers([one.sent for one in invocations], record)
        found: list[list[FieldResult | None]] = []
        for invocation, answer in zip(invocations, answers, strict=True):
            if type(answer) is dict:
                found.append([self._result(answer, record.status)])
            else:
                found.append([FieldResult(None) if record.succeeded and _is_notification(invocation) else None])
        return found

    def _result(self, answer: JsonObject, status: int) -> FieldResult:
        """A failure has an `error`, or another word or flag than the successes have, as in `"ok": false`."""
        bare = self._bare(answer)
        flags = (name for name, value in self.success.items() if type(value) in (str, bool))
        is_other = any(not same(bare.get(name), self.success[name]) and _is_flag(self.success[name]) for name in flags)
        if status >= 400 or bare.get("error") or is_other:
            return FieldResult(errors=(bare,), status=status)
        return FieldResult(bare.get(self.result) if self.result else bare, status=status)

    def reply(
        self, call: Call, invocations: Sequence[Invocation], results: Sequence[Sequence[FieldResult]]
    ) -> tuple[int, Json]:
        answered = [
            (one, result) for one, (result,) in zip(invocations, results, strict=True) if not _is_notification(one)
        ]
        bodies = [self._answer(one.sent, result) for one, result in answered]
        if not bodies:
            return 204, ABSENT
        return min(result.status for _, result in answered), bodies if type(call.body) is list else bodies[0]

    def _answer(self, sent: JsonObject, result: FieldResult) -> Json:
        value = None if result.value is ABSENT else result.value
        body = result.errors[0] if result.errors else {**self.success, self.result: value} if self.result else value
        echoes = {name: sent[name] for name in self.echoed if name in sent}
        return {**body, **echoes} if type(body) is dict else body

    def error(self, code: str, message: str) -> Json:
        return {"error": {"code": -32601, "message": message, "data": code}}

    def call_for(self, asked: Selected, writes: bool, like: Call) -> Call | None:
        sent = next((one for one in _requests(like) if one.get(self.method) == asked.name), None)
        if sent is None:
            return None
        parameters = self.selectors.parameters(asked)
        if self.parameters:
            return replace(like, body={**sent, self.parameters: as_sent(parameters, sent.get(self.parameters))})
        return replace(like, body={name: sent[name] for name in sent.keys() - self._given(sent).keys()} | parameters)


def _is_flag(value: Json) -> bool:
    """A request id or a clock differs in every answer, and has digits."""
    return type(value) is bool or not any(map(str.isdigit, value))


def _is_notification(invocation: Invocation) -> bool:
    return invocation.sent.get(_STANDARD) == "2.0" and "id" not in invocation.sent


def _parameters_member(requests: Sequence[JsonObject]) -> str:
    """The one member that ever holds an object or an array, in requests that have few others."""
    holders = {name for sent in requests for name, value in sent.items() if type(value) in (dict, list)}
    if "params" in holders or all(_STANDARD in sent for sent in requests):
        return "params"
    return holders.pop() if len(holders) == 1 and len({name for sent in requests for name in sent}) <= 5 else ""


def _result_member(answers: Sequence[JsonObject]) -> str:
    """The member that most answers have and that varies most, if they all have the same few."""
    values: dict[str, set[object]] = {}
    for answer in answers:
        for name, value in answer.items():
            values.setdefault(name, set()).add(freeze(value))
    holders = {name for answer in answers for name, value in answer.items() if type(value) in (dict, list)}
    if len(holders) > 1 and "result" in holders:
        return "result"
    if len(holders) > 1 or not 0 < len(values) <= 5:
        return ""
    return max(values, key=lambda name: (name in holders, name == "result", len(values[name])))
