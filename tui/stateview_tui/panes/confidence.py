"""How far a plan can be trusted: its self-test, its rivals, and the calls that would settle them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from stateview.basis.evidence import Rival
from stateview.basis.overrides import GiveRole
from stateview.review.forecast.results import in_ten
from stateview.review.override_offers import OverrideOffer, on_tool
from stateview.values.text import counted
from stateview.workspace.call_parsing import as_typed
from stateview_tui.display import Part, Span, bad, good, joined, muted, warn
from stateview_tui.panes import citing
from stateview_tui.session import Session
from stateview_tui.widgets.rows import Row, Topic, bullet, fact, prose, section


def self_test_row(session: Session, tool: str) -> Row:
    ran = session.extras.ask(("self-test", tool), partial(session.workspace.self_test, tool))
    if ran is None:
        return fact("Self-test", muted("Hiding recorded calls, and predicting them…"))
    test = ran.value
    if test is None or not (hidden := len(test.predicted) + len(test.missed)):
        why = "Off under --strict." if session.workspace.options.strict else "Too few calls, or too many entities."
        return fact("Self-test", muted(why))
    tone = bad if test.failed else warn if test.missed else good
    missed: list[Part] = ["missed ", *citing.cite_records(test.missed)] if test.missed else []
    misled: list[Part] = [bad("with no doubt "), *citing.cite_records(test.misled)] if test.misled else []
    score = tone(f"predicted {len(test.predicted)} of {hidden} hidden calls")
    return fact("Self-test", *joined([score, missed, misled]))


def toned_share(text: str, share: float) -> Span:
    return (good if share >= 0.8 else warn if share >= 0.5 else bad)(text)


def forecast_rows(session: Session, tool: str, *, folded: bool = False) -> list[Row]:
    """The evidence for the tool's share in the forecast: its hidden calls, and what was allowed for."""
    found = session.shown.forecast.tools.get(tool) if session.shown.forecast else None
    if found is None or not found.weight:
        return []
    model, hidden = session.model, len(found.predictions)
    rows = [bullet(sentence) for sentence in found.allowances]
    for one in sorted(found.predictions, key=lambda one: one.agreed):
        rows.append(citing.record_row(model, one.ordinal, good("✓") if one.agreed else bad("✗")))
        rows += [] if one.agreed else [prose(muted(one.sentence), lead=["  "])]
    tested = f"{found.agreed} of {counted(hidden, 'hidden call')} agreed" if hidden else "no hidden call"
    note = muted(f"{in_ten(found.expected)} right · {tested}")
    rows = rows or [bullet("It is expected to fare as the other routes' hidden calls did.")]
    return section("Forecast", rows, note, starts_open=found.expected < 0.8 and not folded)


def rival_rows(session: Session, tool: str, rivals: Iterable[tuple[str | None, Rival]]) -> list[Row]:
    """Each rival comes with the parameter that it concerns, if any. Those that one call settles stand together."""
    by_call: dict[str, list[Row]] = {}
    for parameter, rival in rivals:
        call = as_typed(rival.settling_call, session.model) if rival.settling_call else ""
        words = citing.sentence(session.model, rival.sentence)
        row = prose(*words, lead=[warn("or ")], topic=_topic(session, tool, parameter, rival))
        by_call.setdefault(call, []).append(row)
    rows = []
    for call, settled in sorted(by_call.items(), key=lambda entry: not entry[0]):
        rows += settled
        if call:
            topic = Topic(call=settled[0].topic["call"])
            rows.append(prose(citing.cite_call(call), lead=[muted("   record ")], topic=topic))
    return section("Other readings", rows, muted("they fit too · o chooses one · y copies a call as curl"))


def _topic(session: Session, tool: str, parameter: str | None, rival: Rival) -> Topic:
    topic = Topic(parameter=parameter) if parameter else Topic()
    if rival.settling_call:
        topic["call"] = rival.settling_call
    if rival.override_value and (target := rival.override_target or parameter):
        override = on_tool(session.model, tool, GiveRole, target, rival.override_value)
        topic["rival"] = OverrideOffer(override, rival.sentence)
    return topic
