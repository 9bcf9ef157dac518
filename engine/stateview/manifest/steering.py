"""Finds the reads whose answer is chosen by a request header, or by who is signed in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Final

from stateview.basis.evidence import Evidence
from stateview.basis.overrides import SetChooser
from stateview.capture.logins import SIGN_OUT, login_in
from stateview.capture.records import Capture, Record
from stateview.manifest.body_shapes import ID_NAMES, records_in
from stateview.manifest.tools import DENIALS, WRITE_METHODS, Chooser, Manifest, Tool
from stateview.values.clocks import read_clock
from stateview.values.equality import same
from stateview.values.exact import Json, as_text, is_scalar
from stateview.values.pointers import last_name, nodes

_USUAL: Final = frozenset(
    "accept accept-encoding cache-control connection content-length content-type host origin pragma prefer "  # noqa: SIM905
    "priority range referer user-agent".split()
)
"""These tell of the browser or the page, or are understood elsewhere."""


@dataclass(frozen=True)
class _Repeat:
    """Two answers to one call that differ."""

    earlier: Record
    later: Record
    writes: Sequence[Record]
    """Those between them."""

    def differs_in(self, chooser: Chooser) -> bool:
        return chooser.sent_in(self.earlier.call) != chooser.sent_in(self.later.call)

    @cached_property
    def shows_other_entities(self) -> bool:
        """More of them than the writes between account for."""
        one, other = _ids(self.earlier), _ids(self.later)
        strange = one ^ other
        for write in self.writes if strange else ():
            bodies = (write.call.body, write.response.value)
            strange -= {*write.call.segments, *(as_text(value) for body in bodies for value in _ids_within(body))}
        return len(strange) > (0 if one and other and one.isdisjoint(other) else len(self.writes))

    @cached_property
    def is_more_than_clocks(self) -> bool:
        one, other = (
            [
                pair
                for pair in nodes(record.response.value, elements=50)
                if is_scalar(pair[1]) and not read_clock(pair[1])
            ]
            for record in (self.earlier, self.later)
        )
        return one != other


def steered_tools(capture: Capture, tools: Mapping[str, Tool], overrides: Sequence[SetChooser]) -> dict[str, Tool]:
    """Only those tools, each with what chooses its answer."""
    writes: list[Record] = []
    written = {}
    for record in capture.records.values():
        if record.call.method in WRITE_METHODS and not _may_be_of_the_session(record):
            writes.append(record)
        written[record.ordinal] = len(writes)
    router = Manifest((), tools, {})
    corrected = {tool.name: override for override in overrides if (tool := router.tool_for(override))}
    steered = {}
    for tool in (tool for tool in tools.values() if tool.method == "GET"):
        records = tool.records_in(capture)
        if tool.name in corrected:
            found = _by_override(corrected[tool.name], capture)
        else:
            found = _by_repeats(list(_repeats(records, writes, written)), capture) or _by_denial(records, capture)
        if found:
            steered[tool.name] = replace(tool, chosen_by=found[0], evidence=(*tool.evidence, found[1]))
    by_user = next((tool.chosen_by for tool in steered.values() if tool.chosen_by and tool.chosen_by.is_user), None)
    for tool in (tool for tool in tools.values() if by_user and tool.method in WRITE_METHODS):
        # One user's write is not the repetition of another's.
        if not any(_may_be_of_the_session(capture.records[ordinal]) for ordinal in tool.ordinals):
            steered[tool.name] = replace(tool, chosen_by=by_user)
    return steered


def varying_headers(records: Sequence[Record]) -> list[str]:
    """Those that could choose between the answers."""
    names = {name for record in records for name in record.call.headers if not name.startswith(("if-", "sec-"))}
    return [name for name in sorted(names - _USUAL) if len({record.call.headers.get(name) for record in records}) > 1]


def _by_override(override: SetChooser, capture: Capture) -> tuple[Chooser, Evidence] | None:
    if override.header:
        return Chooser(override.header), override.evidence(f"The header {override.header} chooses its answer.")
    if override.chooser == "user" and capture.users:
        return _user_in(capture), override.evidence("Its answer is chosen by who is signed in.")
    return None


def _may_be_of_the_session(record: Record) -> bool:
    return bool(SIGN_OUT.search(record.call.path)) or login_in(record.call) is not None


def _ids(record: Record) -> set[str]:
    holders = records_in(record.response.value)
    return {as_text(holder[name]) for holder in holders for name in ID_NAMES if is_scalar(holder.get(name))}


def _ids_within(body: Json) -> Iterator[Json]:
    return (value for pointer, value in nodes(body, elements=50) if is_scalar(value) and last_name(pointer) in ID_NAMES)


def _repeats(records: Sequence[Record], writes: Sequence[Record], written: Mapping[int, int]) -> Iterator[_Repeat]:
    """Across writes they are compared only where several users appear, who take turns."""
    by_line: dict[Hashable, list[Record]] = {}
    for record in (record for record in records if len(records) > 1 and record.succeeded and record.response.usable):
        by_line.setdefault(record.call.line, []).append(record)
    for earlier, later in (pair for alike in by_line.values() for pair in pairwise(alike)):
        first, last = written[earlier.ordinal], written[later.ordinal]
        is_comparable = (first == last and earlier.recording == later.recording) or earlier.call.user != later.call.user
        if is_comparable and not same(earlier.response.value, later.response.value):
            repeat = _Repeat(earlier, later, writes[first:last])
            if first == last or repeat.shows_other_entities:
                yield repeat


def _by_repeats(repeats: Sequence[_Repeat], capture: Capture) -> tuple[Chooser, Evidence] | None:
    if not repeats:
        return None
    headers = list(map(Chooser, varying_headers([repeats[0].earlier, repeats[0].later])))
    if capture.users and (repeat := _between_users(repeats, user := _user_in(capture))):
        sentence = f"Its answer is chosen by who is signed in: {repeat.earlier.call.user} and {repeat.later.call.user}"
        # A header that changes under one user too, such as a tenant's name, chooses more finely.
        if all(one.differs_in(user) for one in repeats) or not any(_chooses(one, repeats, capture) for one in headers):
            return user, Evidence("chosen-by-user", f"{sentence} got different ones.", _cited(repeat))
    for header in headers:
        if _chooses(header, repeats, capture):
            sentence = f"The header {header.header} chooses its answer."
            return header, Evidence("chosen-by-header", sentence, _cited(repeats[0]))
    return None


def _user_in(capture: Capture) -> Chooser:
    return Chooser(usual=next(iter(capture.users)))


def _cited(repeat: _Repeat) -> tuple[int, int]:
    return repeat.earlier.ordinal, repeat.later.ordinal


def _between_users(repeats: Sequence[_Repeat], user: Chooser) -> _Repeat | None:
    """A difference of a kind that no single user's repeats show."""
    known = [one for one in repeats if one.earlier.call.user and one.later.call.user and one.is_more_than_clocks]
    own = [one for one in known if not one.differs_in(user)]
    between = [one for one in known if one.differs_in(user)]
    if any(one.shows_other_entities for one in own):
        return None
    return next((one for one in between if not own or one.shows_other_entities), None)


def _chooses(header: Chooser, repeats: Sequence[_Repeat], capture: Capture) -> bool:
    """It differs wherever the answers do, and it is no request id: most of its values come again."""
    if not all(repeat.differs_in(header) for repeat in repeats):
        return False
    uses = Counter(filter(None, (header.sent_in(record.call) for record in capture.records.values())))
    return len(uses) <= 2 or 2 * len(uses) <= uses.total()


def _by_denial(records: Sequence[Record], capture: Capture) -> tuple[Chooser, Evidence] | None:
    """One user was turned away from what another had been shown."""
    for denied in (record for record in records if record.call.user and record.status in DENIALS):
        call = denied.call
        others = (one for one in capture.records.values() if one.call.user not in ("", call.user) and one.succeeded)
        shown = (one for one in others if one.call.line == call.line or _lists(one, denied))
        if granted := next((one for one in shown if one.call.method == "GET"), None):
            sentence = f"Its answer is chosen by who is signed in: {call.user} was denied what {granted.call.user} saw."
            return _user_in(capture), Evidence("chosen-by-user", sentence, (granted.ordinal, denied.ordinal))
    return None


def _lists(listing: Record, item: Record) -> bool:
    *above, last = item.call.segments or ("",)
    return listing.call.segments == tuple(above) and last in _ids(listing)
