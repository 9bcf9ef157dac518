"""Names what a capture holds that the state does not model."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from stateview.basis.profile import Profile, Tier
from stateview.capture.logins import LOGIN_WORDS
from stateview.capture.records import Record
from stateview.capture.users import SELF_NOUNS, USER_NAMES
from stateview.learning.state.chronology import Writes
from stateview.learning.state.entity_sources import Reads
from stateview.manifest.body_shapes import records_in
from stateview.manifest.tools import Manifest, Tool
from stateview.manifest.tree import last_literal
from stateview.serving.rules import Rule
from stateview.values.equality import same
from stateview.values.exact import Json, as_text
from stateview.values.pointers import scalars
from stateview.values.text import counted
from stateview.values.words import noun_of

_CHOOSING_HEADERS: Final = ("accept", "prefer", "range", "x-", "api-version", "tenant")
_PER_REQUEST: Final = ("id", "trace", "csrf", "xsrf", "nonce", "time", "requested", "encoding")


class Traffic(NamedTuple):
    manifest: Manifest
    reads: Sequence[Reads]
    writes: Writes

    def records(self, tool: Tool) -> list[Record]:
        return tool.records_in(self.writes.chronology.capture)


def limitations_of(traffic: Traffic, profile: Profile) -> tuple[str, ...]:
    return tuple(sentence for rule in profile.pick(_LIMITATIONS) for sentence in rule.apply(traffic))


def _redacted_writes(traffic: Traffic) -> Iterator[str]:
    if count := sum(write.record is None for write in traffic.writes.all):
        writes = counted(count, "write")
        yield f"{writes} had a redacted URL, so the first of them ends the starting reads of every type."


def _two_users(traffic: Traffic) -> Iterator[str]:
    """Two sign-ins under different names, or a `/me` that shows two ids."""
    if known := traffic.writes.chronology.capture.users:
        cited = ", ".join(f"{user.name} #{user.ordinals[0]}" for user in list(known.values())[:4])
        yield (
            f"{len(known)} users appear in this capture ({cited}). A route that answered them differently goes by the "
            f"caller's credential, and any other answers all alike. A call without one is {next(iter(known))}'s."
        )
        return
    for tool in traffic.manifest.tools.values():
        last = noun_of(last_literal(tool.template.segments))
        users: dict[str, int] = {}
        if tool.method == "POST" and not LOGIN_WORDS.isdisjoint(last.split("_")):
            users = _users(traffic.records(tool), lambda record: record.call.body, USER_NAMES)
        elif (
            tool.method == "GET"
            and last in SELF_NOUNS
            and not tool.template.parameters
            and not tool.name.endswith("users")
        ):
            plain = (record for record in traffic.records(tool) if not record.call.query)
            users = _users(plain, lambda record: record.response.value, ("id", "uuid", "sub", *USER_NAMES))
        if len(users) > 1:
            cited = ", ".join(f"#{ordinal}" for ordinal in list(users.values())[:4])
            yield (
                f"{len(users)} users appear in this capture ({tool.label}: {cited}). Their calls cannot be told apart, "
                "so the state mixes what each of them saw. Record one user, or leave the other's records out."
            )
            return


def _users(records: Iterable[Record], body_of: Callable[[Record], Json], names: Sequence[str]) -> dict[str, int]:
    users: dict[str, int] = {}
    for record in records:
        for holder in records_in(body_of(record))[:1] if 200 <= record.status < 400 else ():
            values = {
                noun_of(pointer.rpartition("/")[2]): value
                for pointer, value in sorted(scalars(holder, 2), key=lambda pair: -pair[0].count("/"))
            }
            for name in [name for name in names if name in values][:1]:
                users.setdefault(as_text(values[name]), record.ordinal)
    return users


def _chosen_by_header(traffic: Traffic) -> Iterator[str]:
    """One line answered in two ways, with no write between, to requests that differ in a header such as Accept."""
    for reads in traffic.reads:
        last: dict[Hashable, Record] = {}
        for record, match in reads.answers if _headers_vary(reads) else ():
            earlier = last.get(line := match.call.line, record)
            last[line] = record
            names = _differing_headers(earlier, record)
            if (
                names
                and not same(earlier.response.value, record.response.value)
                and not traffic.writes.between(earlier, record)
            ):
                yield (
                    f"{reads.tool.label} answers differently by the header {names[0]} (#{earlier.ordinal}, "
                    f"#{record.ordinal}). Only recordings tell what each value of it sees."
                )
                break


def _headers_vary(reads: Reads) -> bool:
    return any(record.call.headers != reads.answers[0][0].call.headers for record, _ in reads.answers)


def _differing_headers(one: Record, other: Record) -> list[str]:
    own, others = one.call.headers, other.call.headers
    differing = (name for name in sorted({*own, *others}) if own.get(name) != others.get(name))
    return [
        name
        for name in differing
        if name.startswith(_CHOOSING_HEADERS)
        and (_names_tenant(name) or not any(word in name for word in _PER_REQUEST))
    ]


def _names_tenant(header: str) -> bool:
    return any(word in header for word in ("tenant", "org", "workspace", "account", "project"))


_LIMITATIONS: Final = (
    Rule(Tier.CORE, _redacted_writes),
    Rule(Tier.EXTENDED, _two_users),
    Rule(Tier.EXTENDED, _chosen_by_header),
)
