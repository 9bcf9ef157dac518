"""Plays each probe, in order, on its own fresh state."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from stateview.basis.errors import InputError
from stateview.basis.progress import Progress
from stateview.capture.records import Capture, Record
from stateview.capture.users import user_carrying, users_in
from stateview.dialects.captures import endpoints_in
from stateview.model.model import Model
from stateview.review.compare.agreement import judge
from stateview.review.compare.forgiven_differences import Forgiveness, Span
from stateview.review.compare.id_pairs import IdPairs
from stateview.review.compare.outcomes import Comparison, Outcome
from stateview.serving.dialect_calls import dialect_writes, evaluate_in_any_dialect, root_of
from stateview.serving.evaluator import Evaluator

_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_CLOCK_SLACK_SECONDS = 5


def compare(
    model: Model,
    probes: Sequence[Capture],
    *,
    ignored: Collection[str] = (),
    progress: Progress | None = None,
    evaluator: Evaluator | None = None,
) -> Comparison:
    """`ignored` holds member names and pointers whose values are not judged."""
    unjudged = {*ignored, *(name for plan in model.plans.values() for name in plan.per_response_members)}
    outcomes: list[Outcome] = []
    for probe in probes:
        outcomes += _play(
            model, probe, unjudged, progress or Progress(), evaluator or partial(evaluate_in_any_dialect, model)
        )
    return Comparison(tuple(outcomes), skipped=sum(len(probe.records) for probe in probes) - len(outcomes))


def _play(
    model: Model, probe: Capture, ignored: Collection[str], progress: Progress, evaluator: Evaluator
) -> Iterator[Outcome]:
    origin = _origin_of(probe, model)
    records = [record for record in probe.records.values() if record.origin == origin and _is_judged(record, model)]
    if all(record.started is not None for record in records):
        records.sort(key=lambda record: record.started or 0)
    pairs, state, end = IdPairs(model), model.initial, model.timeline.end
    served_stamps = None if end is None else (end - _CLOCK_SLACK_SECONDS, end + len(records) + _CLOCK_SLACK_SECONDS)
    origins = origin, model.manifest.origin
    forgiveness = Forgiveness(pairs, origins, ignored, _writing_span(records, model), served_stamps)
    callers = _callers(probe, model.capture)
    for record in progress.each(f"Comparing {probe.name}", records):
        answer, state = evaluator(state, replace(pairs.translate(record.call), user=callers.get(record.ordinal, "")))
        if _is_write(record, model):
            pairs.learn(record.call, record.response.value, answer)
        yield judge(probe.name, record, answer, forgiveness)


def _callers(probe: Capture, capture: Capture) -> dict[int, str]:
    """By ordinal, which of the capture's users made a probe's call: by its credential, or else by their name."""
    if not capture.users:
        return {}
    users, _ = users_in(probe)
    named = {
        ordinal: user.name
        for user in users
        if user.is_named and user.name in capture.users
        for ordinal in user.ordinals
    }
    carried = ((ordinal, user_carrying(headers.sent, capture)) for ordinal, headers in probe.credentials.items())
    return named | {ordinal: name for ordinal, name in carried if name}


def _origin_of(probe: Capture, model: Model) -> str:
    """The application may have run on another host or port, so its routes identify it."""
    routed = Counter(record.origin for record in probe.records.values() if _is_routed(record, model))
    if not routed:
        raise InputError(f"{probe.name} calls none of the capture's routes. A probe must record the same application.")
    return model.manifest.origin if model.manifest.origin in routed else routed.most_common(1)[0][0]


def _is_routed(record: Record, model: Model) -> bool:
    return bool(model.manifest.route(record.call) or root_of(model.capture, record.call))


def _is_judged(record: Record, model: Model) -> bool:
    """Pages, assets, unanswered calls, handshakes and sign-ins say nothing about the state."""
    match = model.manifest.route(record.call)
    if not record.status or (match and match.tool.name in model.timeline.harmless_tools):
        return False
    if record.response.json_like:
        return not (endpoints_in(model.capture) and _is_handshake(record))
    if record.call.method in _SAFE_METHODS:
        return match is not None and record.status >= 400
    return match is not None or record.status < 300


def _is_handshake(record: Record) -> bool:
    from stateview.dialects.endpoints.graphql import is_handshake

    return is_handshake(record.response.value)


def _is_write(record: Record, model: Model) -> bool:
    if (writes := dialect_writes(model.capture, record.call)) is not None:
        return writes
    match = model.manifest.route(record.call)
    return match.tool.name not in model.timeline.read_tools if match else record.call.method not in _SAFE_METHODS


def _writing_span(records: Sequence[Record], model: Model) -> Span | None:
    starts = [record.started for record in records if record.started is not None and _is_write(record, model)]
    if not starts:
        return None
    # A clock that is kept in whole seconds can fall before the write began.
    return min(starts) - 1, max(record.started or 0 for record in records) + _CLOCK_SLACK_SECONDS
