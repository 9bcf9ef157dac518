"""How far a plan can be trusted: its self-test, its rivals, and the calls that would settle them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from stateview.model.queries import Rival
from stateview.workspace.parsing import format_call
from stateview_tui.display import Part, bad, good, joined, muted, warn
from stateview_tui.panes import citing
from stateview_tui.session import Session
from stateview_tui.widgets.rows import Row, Topic, bullet, fact, prose, section


def self_test_row(session: Session, tool: str) -> Row:
    ran = session.extras.ask(("self-test", tool), partial(session.workspace.self_test, tool))
    if ran is None:
        return fact("Self-test", muted("Hiding recorded lines, to see whether they can be predicted…"))
    test = ran.value
    if test is None or not (hidden := len(test.predicted) + len(test.missed)):
        return fact("Self-test", muted("Too few recorded lines to hide any."))
    tone = bad if test.failed else warn if test.missed else good
    missed: list[Part] = ["missed ", *citing.cite_records(test.missed)] if test.missed else []
    misled: list[Part] = [bad("with no doubt "), *citing.cite_records(test.misled)] if test.misled else []
    score = tone(f"predicted {len(test.predicted)} of {hidden} hidden lines")
    return fact("Self-test", *joined([score, missed, misled]))


def rival_rows(session: Session, rivals: Iterable[tuple[str | None, Rival]]) -> list[Row]:
    """Each rival comes with the parameter that it concerns, if it concerns one."""
    rows = []
    for parameter, rival in rivals:
        topic = Topic(parameter=parameter) if parameter else Topic()
        if rival.settling_call:
            topic["call"] = rival.settling_call
        rows.append(bullet(*citing.sentence(session.model, rival.sentence), mark=warn("?"), topic=topic))
        if rival.settling_call:
            call = citing.cite_call(format_call(rival.settling_call))
            rows.append(prose(call, lead=[muted("  record next: ")], topic=topic))
    return section("Rivals", rows, muted("they fit the recordings too · y copies a call as curl"))
