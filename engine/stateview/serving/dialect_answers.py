"""Answers a GraphQL or RPC call through the plain calls that it stands for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from stateview.basis.calls import Call
from stateview.basis.errors import InputError
from stateview.basis.evidence import Doubt, DoubtCode
from stateview.dialects.captures import LoweredCapture
from stateview.dialects.invocations import TYPENAME, Endpoint, FieldResult, Invocation, Selected
from stateview.dialects.plain_calls import PlainAnswer, PlainCall
from stateview.dialects.raising import Raising
from stateview.dialects.shapes.learning import fields_within
from stateview.manifest.tools import Manifest
from stateview.model.model import Model
from stateview.model.state import State
from stateview.serving.answers import Answer, refusal
from stateview.serving.evaluator import Evaluator
from stateview.serving.record_index import MISHAPS
from stateview.serving.responses import served_headers
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json

_OF_THE_PLAIN_BODY = ("etag", "link", "location")


def answer_invocations(
    model: Model,
    endpoint: Endpoint,
    invocations: list[Invocation] | InputError,
    state: State,
    call: Call,
    evaluate: Evaluator,
) -> tuple[Answer, State]:
    capture = model.capture
    assert isinstance(capture, LoweredCapture)
    if replayed := _without_result(capture, state, call):
        return replayed
    try:
        if isinstance(invocations, InputError):
            raise invocations
        serving = _DialectCall(capture, model.manifest, endpoint, call, evaluate, state)
        return serving.answer(invocations), serving.state
    except InputError as error:
        return _refusal(endpoint, refusal("bad-document", str(error)), 400), state


def _without_result(capture: LoweredCapture, state: State, call: Call) -> tuple[Answer, State] | None:
    """A recorded handshake is repeated once in its own situation. The client then sends the document, as it did."""
    situation = state.situation
    for recorded in (
        capture.without_result.get(call.line, ()) if capture.without_result and not situation.departed else ()
    ):
        record = capture.records[recorded.ordinal]
        is_due = recorded.last_write == situation.last_write and record.ordinal not in situation.asked
        if is_due and record.response.usable and record.status not in MISHAPS:
            answer = Answer(record.status, record.response.value, served_headers(record), "recording", "recorded")
            answer = replace(answer, reason="recorded-situation", record_ordinal=record.ordinal, exact_match=True)
            return answer, replace(state, situation=replace(situation, asked={**situation.asked, record.ordinal: 1}))
    return None


def _refusal(endpoint: Endpoint, plain: Answer, status: int = 501) -> Answer:
    """A client of the dialect shows its message."""
    if endpoint.language != "GraphQL":
        return replace(plain, status=status)
    error = {"message": plain.body["message"], "extensions": {"code": plain.reason}}
    return replace(plain, status=status, body={**plain.body, "errors": [error]})


@dataclass(slots=True)
class _DialectCall:
    capture: LoweredCapture
    manifest: Manifest
    endpoint: Endpoint
    call: Call
    evaluate: Evaluator
    state: State
    answers: list[Answer] = field(default_factory=list)
    """To the plain calls that gave data."""
    refusals: list[Answer] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    def answer(self, invocations: Sequence[Invocation]) -> Answer:
        results = [[self._result(asked, one) for asked in one.fields] for one in invocations]
        if self.refusals and not self.answers:
            return _refusal(self.endpoint, self.refusals[0])
        status, body = self.endpoint.reply(self.call, invocations, results)
        first = self.answers[0] if self.answers else Answer(status, headers={"content-type": "application/json"})
        replayed = next((one for one in self.answers if one.source != "state"), first)
        doubts = [*(doubt for one in self.answers for doubt in one.doubts), *self.doubts]
        doubts += (Doubt(DoubtCode.MISSING_FIELD, one.body["message"]) for one in self.refusals)
        return replace(
            first,
            status=status,
            body=None if body is ABSENT else body,
            encoding="empty" if body is ABSENT else "json",
            headers={name: value for name, value in first.headers.items() if name not in _OF_THE_PLAIN_BODY},
            source=replayed.source,
            reason=replayed.reason,
            doubts=_without_repeats(doubts),
            exact_match=all(one.exact_match for one in self.answers[:1]),
            changes=tuple(change for one in self.answers for change in one.changes),
        )

    def _result(self, asked: Selected, invocation: Invocation) -> FieldResult:
        schema, name = self.capture.schema, (self.endpoint.path, asked.name)
        if name in schema.namespaces:
            within = {alias: self._result(one, invocation) for alias, one in fields_within(asked).items()}
            errors = tuple(error for one in within.values() for error in one.errors)
            return FieldResult(
                {alias: None if one.value is ABSENT else one.value for alias, one in within.items()}, errors
            )
        before, answered, refused, doubted = self.state, len(self.answers), len(self.refusals), len(self.doubts)
        result = self._raised(asked, invocation)
        recorded = self._recorded(asked, before, result)
        if recorded is not None:
            changes = tuple(change for one in self.answers[answered:] for change in one.changes)
            del self.answers[answered:], self.refusals[refused:], self.doubts[doubted:]
            self.answers.append(replace(recorded[0], changes=changes))
            return recorded[1]
        if result is None:
            last = self.refusals[-1]
            return FieldResult(None, (self.endpoint.error(last.reason or "", last.body["message"]),))
        return result

    def _raised(self, asked: Selected, invocation: Invocation) -> FieldResult | None:
        root = self.capture.schema.roots.get((self.endpoint.path, asked.name))
        if root is None and asked.name == TYPENAME:
            return FieldResult("Mutation" if invocation.writes else "Query")
        if root is None or invocation.writes not in (None, root.writes):
            kind = "method" if self.endpoint.language == "RPC" else "mutation" if invocation.writes else "query"
            self.refusals.append(
                refusal("no-such-tool", f"The {kind} {asked.name} was never recorded. Record it first.")
            )
            return None
        raising = Raising(self.capture.schema, self._ask)
        result = raising.root(root, asked)
        self.doubts += raising.doubts
        return result

    def _ask(self, plain: PlainCall) -> PlainAnswer:
        answer, self.state = self.evaluate(self.state, plain.sent_like(self.call))
        selection = answer.selection
        if selection and plain.counts_only:
            of_rows = {*selection.find_doubts()} - {*selection.find_count_doubts()}
            kept = (one for one in answer.doubts if one not in of_rows and one.code != DoubtCode.UNKNOWN_PLACE)
            answer = replace(answer, doubts=tuple(kept))
        (self.refusals if answer.source == "none" else self.answers).append(answer)
        if selection is None:
            return PlainAnswer(answer.status, answer.body, answer.source == "none")
        sorts = tuple(name for name, _ in selection.sort_fields)
        return PlainAnswer(answer.status, answer.body, False, selection.offset, sorts, len(selection.matches))

    def _recorded(
        self, asked: Selected, before: State, result: FieldResult | None
    ) -> tuple[Answer, FieldResult] | None:
        """Never worse than replay: in the recorded situation, and in place of a refusal."""
        every = self.capture.results.get((self.endpoint.path, asked.signature), ())
        dismissed = (
            {at for own in self.manifest.excluded if own.reason != "no-result" for at in own.ordinals} if every else ()
        )
        every = [one for one in every if one.ordinal not in dismissed and one.result.status not in MISHAPS]
        now = [one for one in every if not before.situation.departed and one.last_write == before.situation.last_write]
        if not (now or (every and result is None)) or any(result and _is_same(result, one.result) for one in now):
            return None
        chosen = (now or every)[0]
        doubts = (
            () if now else (Doubt(DoubtCode.OUTDATED, "This call was recorded after other writes than those served."),)
        )
        headers = {"content-type": "application/json"}
        answer = Answer(200, None, headers, "recording", "recorded", reason="recorded-situation", doubts=doubts)
        return replace(answer, record_ordinal=chosen.ordinal, exact_match=True), chosen.result


def _is_same(one: FieldResult, other: FieldResult) -> bool:
    values: list[Json] = [
        [None if own.value is ABSENT else own.value, list(own.errors), own.status] for own in (one, other)
    ]
    return same(*values)


def _without_repeats(doubts: Sequence[Doubt]) -> tuple[Doubt, ...]:
    """A nested list has its doubt for every parent, and three of a kind tell enough."""
    by_code: dict[DoubtCode, list[Doubt]] = {}
    for doubt in dict.fromkeys(doubts):
        by_code.setdefault(doubt.code, []).append(doubt)
    return tuple(doubt for own in by_code.values() for doubt in own[:3])
