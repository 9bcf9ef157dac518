"""Answers a sign-in by its password, and a client that is signed out as the application did."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.calls import Call
from stateview.basis.evidence import Doubt, DoubtCode
from stateview.capture.logins import login_in
from stateview.capture.records import Record
from stateview.capture.secrets.names import STAND_IN_PREFIX
from stateview.model.model import Model
from stateview.serving.answers import Answer
from stateview.serving.replay import replay_record

_UNAUTHORISED: Final = 401
_OTHER_USER: Final = Doubt(DoubtCode.OTHER_REQUEST, "No recorded sign-in was by this user. This is another user's.")
_UNTESTED: Final = Doubt(DoubtCode.OTHER_REQUEST, "This is not the recorded password, but no rejection was recorded.")
_UNKNOWN: Final = Doubt(DoubtCode.OTHER_REQUEST, "The capture holds its password only masked, so any will do.")
_LENT: Final = Doubt(DoubtCode.BORROWED_CONVENTION, "This is what another route answered before anyone signed in.")


def sign_in_for(model: Model, call: Call, records: Sequence[Record]) -> tuple[Record, tuple[Doubt, ...]] | None:
    """Of one route's records, the one that answers this attempt. None if it is no sign-in."""
    accepted = [record for record in records if record.ordinal in model.sessions.accepted]
    rejected = [record for record in records if record.ordinal in model.sessions.rejected]
    login = login_in(call) if accepted or rejected else None
    if login is None:
        return None
    if same := next((record for record in (*accepted, *rejected) if login_in(record.call) == login), None):
        return same, ()
    known = [(record, one) for record in accepted if (one := login_in(record.call))]
    own = [(record, one) for record, one in known if one.user == login.user]
    if own and _is_lost(model, own[0][1].password):
        return own[0][0], (_UNKNOWN,)
    if rejected:
        return rejected[0], () if own else (_OTHER_USER,)
    return (own[0][0], (_UNTESTED,)) if own else (accepted[0], (_OTHER_USER,))


def _is_lost(model: Model, password: str) -> bool:
    """An export has the stand-in, but not the password that it stands for."""
    return password.startswith(STAND_IN_PREFIX) and password not in model.capture.vault.names


def answer_signed_out(model: Model, call: Call) -> Answer | None:
    """None where the capture does not show that being signed out makes a difference."""
    sessions, records, match = model.sessions, model.capture.records, model.manifest.route(call)
    if match is None or match.tool.name in model.timeline.harmless_tools:
        return None
    own = [records[ordinal] for ordinal in match.tool.ordinals if ordinal in sessions.signed_out]
    if own:
        # What only a signed-out visitor read is public, and the state answers it.
        differs = len(own) < len(match.tool.ordinals) and match.tool.name in model.timeline.read_tools
        same = [record for record in own if differs and record.status and record.call.line == match.line]
        turned_away = [record for record in own if record.status == _UNAUTHORISED]
        found = next(iter(same or turned_away), None)
        return replace(replay_record(found, match, "signed-out"), tool=match.tool.name) if found else None
    unauthorised = (ordinal for ordinal in sorted(sessions.signed_out) if records[ordinal].status == _UNAUTHORISED)
    lender = next((ordinal for ordinal in unauthorised if ordinal not in sessions.rejected), None)
    if lender is None or not any(ordinal in model.capture.credentials for ordinal in match.tool.ordinals):
        return None
    return replace(replay_record(records[lender], match, "signed-out"), doubts=(_LENT,), tool=match.tool.name)
