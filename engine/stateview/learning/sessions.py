"""Finds the sign-ins and sign-outs, and the credentials that answers hand over."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from stateview.basis.calls import Pairs
from stateview.basis.context import Context
from stateview.capture.logins import SIGN_OUT, login_in
from stateview.capture.records import Capture, Record
from stateview.capture.secrets.headers import REMOVED
from stateview.capture.secrets.names import is_session_cookie
from stateview.learning.structure import Structure
from stateview.model.model import Model
from stateview.model.sessions import Sessions


def learn_sessions(model: Model, structure: Structure, context: Context) -> Model:
    capture = model.capture
    records = [capture.records[ordinal] for ordinal in model.timeline.entries]
    attempts = [record for record in records if record.status and _may_sign_in(model, record)]
    rejected = {record.ordinal for at, record in enumerate(attempts) if _was_rejected(record, attempts[at + 1 :])}
    accepted = {record.ordinal for record in attempts} - rejected
    sign_outs = {record.ordinal for record in records if _signs_out(capture, record) and record.ordinal not in accepted}
    signed_out = frozenset(_signed_out(records, accepted, sign_outs))
    sessions = Sessions(
        frozenset(accepted),
        frozenset(rejected),
        frozenset(sign_outs),
        signed_out,
        records[0].ordinal in signed_out,
        dict(_handed_over(capture, records, accepted | sign_outs)),
    )
    return replace(model, sessions=sessions)


def _may_sign_in(model: Model, record: Record) -> bool:
    """A tool that presents a password and changes something makes a user, or changes one."""
    if record.call.method != "POST" or login_in(record.call) is None:
        return False
    match = model.manifest.matches.get(record.ordinal)
    return match is None or match.tool.name in model.timeline.harmless_tools


def _was_rejected(attempt: Record, later: Sequence[Record]) -> bool:
    """A form may answer a wrong password with 200. Then the same user tries again with another."""
    login = login_in(attempt.call)
    retries = (login_in(one.call) for one in later[:1] if one.call.path == attempt.call.path)
    corrected = any(login and retry and retry.user == login.user and retry != login for retry in retries)
    return attempt.status >= 400 or corrected


def _signs_out(capture: Capture, record: Record) -> bool:
    given = capture.credentials_of(record).given
    sessions = [value for name, value in given if name == "set-cookie" and is_session_cookie(value.partition("=")[0])]
    takes_away = bool(sessions) and all(value.endswith(REMOVED) for value in sessions) and record.call.method != "GET"
    named = not record.call.path.endswith((".js", ".css", ".svg", ".png")) and SIGN_OUT.search(record.call.path)
    return 200 <= record.status < 400 and (takes_away or bool(named))


def _signed_out(records: Sequence[Record], accepted: Collection[int], sign_outs: Collection[int]) -> Iterator[int]:
    """A capture that shows no sign-in began signed in."""
    changes = [record.ordinal for record in records if record.ordinal in accepted or record.ordinal in sign_outs]
    signed_in = not changes or changes[0] in sign_outs
    for record in records:
        if not signed_in:
            yield record.ordinal
        if record.ordinal in accepted or record.ordinal in sign_outs:
            signed_in = record.ordinal in accepted


def _handed_over(capture: Capture, records: Sequence[Record], changes: Collection[int]) -> Iterator[tuple[int, Pairs]]:
    """A sign-in or sign-out hands over all that it gave, and any other answer what the client was seen to send back."""
    sent = {pair for one in set(capture.credentials.values()) for pair in one.sent}
    sent_back = {name for name, _ in sent}
    sent_back |= {one.partition("=")[0] for name, value in sent if name == "cookie" for one in value.split("; ")}
    ordinary = {pair for record in records for pair in record.call.headers.items()} if changes else set()
    for record in records:
        given = capture.credentials_of(record).given
        if record.ordinal in changes:
            echoed = ordinary.intersection(record.response_headers.items()) if given else ()
            given += tuple(sorted(pair for pair in echoed if pair[0] not in record.call.headers))
        else:
            given = tuple(pair for pair in given if _name(*pair) in sent_back)
        if given:
            yield record.ordinal, given


def _name(header: str, value: str) -> str:
    return value.partition("=")[0] if header == "set-cookie" else header
