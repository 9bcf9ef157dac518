"""ETags, and the conditional requests that name them."""

from __future__ import annotations

import hashlib
from collections import OrderedDict
from dataclasses import replace
from typing import Final

from stateview.basis.calls import Call
from stateview.basis.evidence import Doubt, DoubtCode
from stateview.serving.answers import Answer
from stateview.serving.replay import replay_record
from stateview.values.equality import same
from stateview.values.exact import ABSENT
from stateview.workspace.stand_in import StandIn

_PRECONDITION_FAILED: Final = 412
_TAGS_REMEMBERED: Final = 10_000
_UNRECORDED: Final = Doubt(DoubtCode.BORROWED_CONVENTION, "No recording shows how a stale If-Match is rejected.")


class Validators:
    """A tag is given where the recording had one: by its learned rule, else as recorded, else made from the body."""

    def __init__(self, stand_in: StandIn) -> None:
        self._stand_in = stand_in
        self._issued: OrderedDict[tuple[tuple[str, ...], str], None] = OrderedDict()

    def tagged(self, call: Call, answer: Answer, sandbox: str | None) -> Answer:
        """The answer with its tag, or a 304 if the client has it already."""
        if call.method not in ("GET", "HEAD"):
            wants_a_tag = answer.source == "state" and answer.status < 300 and self._recorded_tag(answer)
            tag = self._current_tag(call, sandbox) if wants_a_tag and call.method != "POST" else None
            tag = tag or answer.headers.get("etag")
        else:
            tag = self._tag_of(answer)
        if tag is None:
            return answer
        self._issued[call.segments, _opaque(tag)] = None
        if len(self._issued) > _TAGS_REMEMBERED:
            self._issued.popitem(last=False)
        is_held = call.method in ("GET", "HEAD") and {"*", _opaque(tag)} & _listed(call, "if-none-match")
        return replace(answer, status=304 if is_held else answer.status, headers={**answer.headers, "etag": tag})

    def failed_precondition(self, call: Call, sandbox: str | None) -> Answer | None:
        """A write names a tag that its entity had, and no longer has. A tag that was never seen may be right."""
        named = _listed(call, "if-match") if call.method in ("PUT", "PATCH", "DELETE") else set()
        match = self._stand_in.model.manifest.route(call) if named else None
        current = self._current_tag(call, sandbox) if match else None
        if match is None or current is None or _opaque(current) in named:
            return None
        if not named <= self._earlier_tags(call):
            return None
        records = match.tool.records_in(self._stand_in.model.capture)
        if recorded := next((one for one in records if one.status == _PRECONDITION_FAILED), None):
            return replace(replay_record(recorded, match, "recorded-rejection"), tool=match.tool.name)
        return Answer(_PRECONDITION_FAILED, doubts=(_UNRECORDED,), encoding="empty", tool=match.tool.name)

    def _earlier_tags(self, call: Call) -> set[str]:
        model = self._stand_in.model
        reader = model.manifest.route(replace(call, method="GET"))
        reads = map(model.capture.records.__getitem__, reader.tool.ordinals if reader else ())
        initial = next((one for one in reads if one.call.segments == call.segments and one.succeeded), None)
        recorded = {_opaque(initial.response_headers.get("etag", ""))} if initial else set()
        return recorded | {tag for segments, tag in self._issued if segments == call.segments}

    def _current_tag(self, call: Call, sandbox: str | None) -> str | None:
        return self._tag_of(self._stand_in.call(replace(call, method="GET", query=(), body=ABSENT), sandbox=sandbox))

    def _tag_of(self, answer: Answer) -> str | None:
        if answer.status != 200 or answer.record_ordinal is None:
            return None
        plan = self._stand_in.model.plans.get(answer.tool or "")
        if spelled := answer.headers.get("etag") or (plan and plan.etag and plan.etag.of(answer.body)):
            return spelled
        recorded = self._recorded_tag(answer)
        # A page or a script may be changed on its way out, so it always gets a tag of its own.
        if answer.encoding != "file":
            lender = self._stand_in.model.capture.records[answer.record_ordinal]
            if recorded is None or same(answer.body, lender.response.value):
                return recorded
        return f'W/"{hashlib.sha256(answer.content()).hexdigest()[:24]}"'

    def _recorded_tag(self, answer: Answer) -> str | None:
        record = self._stand_in.model.capture.records.get(
            -1 if answer.record_ordinal is None else answer.record_ordinal
        )
        return record.response_headers.get("etag") if record else None


def _listed(call: Call, header: str) -> set[str]:
    return {_opaque(tag) for tag in call.headers.get(header, "").split(",") if tag.strip()}


def _opaque(tag: str) -> str:
    return tag.strip().removeprefix("W/")
