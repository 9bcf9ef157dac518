"""Proposals for links that are made from the call's own URL."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Final, NamedTuple
from urllib.parse import unquote

from stateview.basis.calls import Pairs, split_query
from stateview.learning.responses.examples import merged_order
from stateview.learning.responses.member_values import EVIDENT, MemberValues, Proposal
from stateview.learning.responses.text_candidates import base_of
from stateview.model import expressions as x
from stateview.serving.expressions.envelope_values import write_link
from stateview.serving.queries.vocabulary import hints, hints_at_paging
from stateview.values.exact import ABSENT, Json
from stateview.values.words import letters

_URL: Final = re.compile(r"(https?://|/)[^\s?]*|[^\s?]*\?(\S*=.*|\S+)")
_LINK_NAMES: Final = r".*(self|next|prev|first|last|current).*|(href|url|uri|link|id)"
_RELATION: Final = re.compile("next|prev|first|last")
_PUNCTUATION: Final = "!$'()*,/:;=?@[]{}|\"<>^"
_OFTEN_BARE: Final = "!'()*"
"""JavaScript and Perl leave these as they are while they encode the rest."""
_ORDERS: Final[tuple[x.LinkOrder, ...]] = ("kept", "sorted", "last", "first")
_SORTED_AFTER: Final = 2
"""So many sets of names are seldom all in alphabetical order by chance."""
_PAGING: Final = ("limit", "offset", "page", "cursor")
_ESCAPE: Final = re.compile("%[0-9A-F]{2}")


class _Seen(NamedTuple):
    """One recorded link beside the query of its call."""

    url: str
    base: str
    pairs: Pairs
    asked: Pairs

    def value(self, name: str) -> Json:
        return dict(self.pairs).get(name, ABSENT)

    def values_for(self, link: x.Link) -> dict[str, str | None]:
        return {name: dict(self.pairs).get(name) for name, _ in link.sets}

    def carries(self, name: str) -> bool:
        return [pair for pair in self.pairs if pair[0] == name] == [pair for pair in self.asked if pair[0] == name]


def links(member: MemberValues) -> Iterator[Proposal]:
    """`next: /books?genre=a&page=3`, with the application's way to order, encode and drop parameters."""
    if member.kinds != {str}:
        return
    bases = {value.partition("?")[0] for value in member.values if "?" in value}
    queried = bool(bases)
    if not all(_URL.fullmatch(value) or (value and value in bases) for value in member.values):
        return
    paths = (cell.value.removesuffix("/").endswith(cell.facts.match.call.path.rstrip("/")) for cell in member.cells)
    if queried or (all(paths) and member.suggests(_LINK_NAMES)):
        yield from (Proposal(EVIDENT, link) for link in _explain(member))


def _explain(member: MemberValues) -> list[x.Expression]:
    seen = [
        _Seen(cell.value, base, split_query(query), cell.facts.match.call.query)
        for cell in member.cells
        for base, _, query in [cell.value.partition("?")]
    ]
    base = base_of(member.holding(one.base for one in seen))
    if base is None:
        return []
    names = merged_order([name for name, _ in one.pairs] for one in seen)
    names += sorted({name for one in seen for name, _ in one.asked}.difference(names))
    carried = [name for name in names if not _pages(member, name) and all(one.carries(name) for one in seen)]
    options = {name: _options(member, seen, name) for name in names if name not in carried}
    if not all(options.values()):
        return []
    dropped = [name for name in options if not _pages(member, name) and all(one.value(name) is ABSENT for one in seen)]
    carries = bool(carried) or not dropped
    implied = [name for name, found in options.items() if found == [x.argument(name)]] if carries else dropped
    options = {name: found for name, found in options.items() if name not in implied}
    draft = x.Link(
        base, tuple((name, found[0]) for name, found in options.items()), carries, names=member.parameter_order
    )
    styled = _styles(draft, seen)
    return [*styled, *(_variants(styled[0], options) if styled else ())]


def _options(member: MemberValues, seen: Sequence[_Seen], name: str) -> list[x.Expression]:
    """What the link may set one parameter to. The argument itself stands for carrying it over."""
    relation = next((word for own in member.names for word in _RELATION.findall(own)), "self")
    role = next((role for role in _roles(member, name) if role != "search"), letters(name))
    names = {"limit": [role], "cursor": [relation + role, letters(name)]}.get(role, [relation + role])
    found = member.explain(member.holding((one.value(name) for one in seen), *names))
    found = [option for option in found if not isinstance(option, x.Recorded)]
    steps_by_offset = any("offset" in _roles(member, other) for one in seen for other, _ in one.pairs)
    if role == "limit" and steps_by_offset and all(one.carries(name) for one in seen):
        # An offset means little without its size, so such a link states the size even where the call did not.
        return [*(option for option in found if not _is_fixed(option)), x.argument(name)]
    if all(one.carries(name) for one in seen) and (not found or role == "limit" or relation == "self"):
        return [x.argument(name), *(option for option in found if not _is_fixed(option))]
    return found


def _roles(member: MemberValues, name: str) -> tuple[str, ...]:
    """Those that its name suggests, or else the one that the list learned for it."""
    learned = member.cells[0].facts.roles.get(name)
    return hints(name) or ((learned,) if learned in _PAGING else ())


def _pages(member: MemberValues, name: str) -> bool:
    return hints_at_paging(name) or member.cells[0].facts.roles.get(name) in _PAGING


def _is_fixed(option: x.Expression) -> bool:
    """It is a constant, or it repeats an argument."""
    main = option.options[0] if isinstance(option, x.First) else option
    main = main.source if isinstance(main, x.Formatted) else main
    return isinstance(main, x.Constant) or (isinstance(main, x.Read) and main.place == "argument")


def _styles(link: x.Link, seen: Sequence[_Seen]) -> list[x.Link]:
    """The orders and spellings that give every recorded link, varied one at a time from the likeliest."""
    spellings = list(product(*_spellings([one.url.partition("?")[2] for one in seen])))

    def gives_all(styled: x.Link) -> bool:
        return all(one.url == write_link(styled, one.base, one.asked, one.values_for(link)) for one in seen)

    spelled = replace(link, bare=spellings[0][0], plus=spellings[0][1])
    ordered = [styled for order in _ORDERS if gives_all(styled := replace(spelled, order=order))]
    if link.names and gives_all(fixed := replace(spelled, order="fixed")):
        return [fixed, *(replace(fixed, bare=bare, plus=plus) for bare, plus in spellings[1:])]
    if len({names for one in seen if len(names := tuple(dict(one.pairs))) > 1}) >= _SORTED_AFTER:
        ordered.sort(key=lambda styled: styled.order != "sorted")
    return [*ordered, *(replace(ordered[0], bare=bare, plus=plus) for bare, plus in spellings[1:] if ordered)]


def _spellings(queries: Sequence[str]) -> tuple[list[str], list[bool]]:
    """Punctuation that no link shows is taken to be written like the rest."""
    text = "".join(part for query in queries for pair in query.split("&") for part in pair.split("=", 1))
    escaped = {unquote(escape) for escape in _ESCAPE.findall(text)}
    bare = "".join(mark for mark in _PUNCTUATION if mark in text)
    unseen_bare = "".join(mark for mark in _PUNCTUATION if mark not in escaped)
    shows_one_way = escaped.isdisjoint(_PUNCTUATION) == bool(bare)
    bares = [unseen_bare if bare else ""] if shows_one_way else [bare, unseen_bare]
    if shows_one_way and not bare and (spared := "".join(mark for mark in _OFTEN_BARE if mark not in escaped)):
        bares.append(spared)
    if " " in text:
        return [marks + " " for marks in bares], [False]
    return bares, [False] if " " in escaped else [True] if "+" in text else [True, False]


def _variants(link: x.Link, options: dict[str, list[x.Expression]]) -> Iterator[x.Link]:
    for name, found in options.items():
        for rival in found[1:]:
            yield replace(link, sets=tuple((own, rival if own == name else value) for own, value in link.sets))
