"""Proposals for members that one expression gives whole: a number, a flag, a word, the related entities."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, Literal

from stateview.learning.responses.member_values import EVIDENT, NAMED, PLAIN, RARE, MemberValues, Proposal
from stateview.model import expressions as x
from stateview.serving.expressions.page_measures import QUANTITIES, SITUATIONS
from stateview.serving.queries.vocabulary import hints, hints_at_paging
from stateview.serving.responses.counts import is_canonical_count
from stateview.serving.responses.parts import Placeholder
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, as_text
from stateview.values.pointers import leaves, split
from stateview.values.words import letters, words

_CURSOR_NAMES: Final = r".*(cursor|token|marker|bookmark|continu|scroll).*|(next|starting)?after|next"
BLANKS: Final[tuple[Json, ...]] = (ABSENT, None, "", [], False, 0, "0", -1)
"""What applications put where there is nothing to say."""

# These differ only when nothing matches, and no name tells them apart.
_TWINS: Final = {"pages": "last page", "last page": "pages"}
_ORDERS: Final[tuple[Literal["mention", "relation", "text", "number"], ...]] = ("mention", "relation", "number", "text")


def constant(member: MemberValues) -> Iterator[Proposal]:
    if not member.varies:
        yield Proposal(PLAIN, x.Constant(member.values[0]))


def quantities(member: MemberValues) -> Iterator[Proposal]:
    """`pages: 4` for 36 matches in pages of 10. A number that never varies needs its name: `version: 1` is no page."""
    given = [value for value in member.values if value is not ABSENT and value is not None]
    as_texts = bool(given) and all(map(is_canonical_count, given))
    if not (as_texts or all(type(value) is int for value in given)):
        return
    omissions = (0, 1) if len(given) < len(member.values) and ABSENT in member.values else (None,)
    telling = len(set(given)) > 1
    named = [name for name, quantity in QUANTITIES.items() if member.suggests(quantity.names)]
    if not member.suggests("last.*"):
        named += [_TWINS[name] for name in named if name in _TWINS]
    if "total" in named and not as_texts and not member.fits(x.Quantity("total")):
        named.append("all")
    for name in dict.fromkeys([*named, *(QUANTITIES if telling else ())]):
        rank = NAMED if name in named else RARE if QUANTITIES[name].rare else PLAIN
        counts = [x.Quantity(name, omitted) for omitted in omissions]
        yield from member.fitting(rank, *(x.Formatted(count, "text") if as_texts else count for count in counts))


def flags(member: MemberValues) -> Iterator[Proposal]:
    """`has_more`, even if it was always false. Without a telling name, each value must be seen twice."""
    as_texts = member.kinds == {str} and set(member.values) <= {"true", "false"}
    if member.kinds != {bool} and not as_texts:
        return
    wanted = member.mask_of("true" if as_texts else True)
    firm = min(wanted.bit_count(), len(member.cells) - wanted.bit_count()) > 1
    for found in member.conditions.separating(wanted, member.mask, member.names):
        if found.named or firm:
            flag = x.Formatted(found.condition, "text") if as_texts else found.condition
            yield Proposal(NAMED if found.named else PLAIN, flag)


def echoes(member: MemberValues) -> Iterator[Proposal]:
    """`query: "moon"` for `?q=moon`, with its default for calls that leave the parameter out."""
    if Placeholder in member.kinds:
        return
    for name in dict.fromkeys(name for cell in member.cells for name in cell.facts.arguments):
        given = [cell.value for cell in member.cells if name in cell.facts.arguments]
        others = [cell.value for cell in member.cells if name not in cell.facts.arguments]
        if ABSENT in given or any(not same(value, others[0]) for value in others):
            continue
        named = _names_parameter(member, name)
        if named or _too_odd_for_chance(member, given, others):
            default = _default(others)
            rank = NAMED if named or member.failure else PLAIN
            text = x.argument(name)
            forms = (text, x.Formatted(text, "parsed"), x.Read("argument_list", text.pointer))
            fitting = member.fitting(
                RARE if hints_at_paging(name) else rank, *(x.first_of(form, default) for form in forms)
            )
            yield from list(fitting)[:1]


def _default(others: list[Json]) -> x.Expression | None:
    if not others:
        return x.Recorded()
    return None if others[0] is ABSENT else x.Constant(others[0])


def _names_parameter(member: MemberValues, name: str) -> bool:
    own = {letters(name), *words(name)[-1:]}
    return any(known in own or set(hints(known)) & set(hints(name)) for known in member.names if known)


def _too_odd_for_chance(member: MemberValues, given: list[Json], others: list[Json]) -> bool:
    if any(not same(value, given[0]) for value in given):
        return True
    text = as_text(given[0])
    if member.failure:
        return len(text) > 1 and text not in ("400", "403", "404", "410")
    return type(given[0]) is str and len(text) > 2 and bool(others) and not same(given[0], others[0])


def fields(member: MemberValues) -> Iterator[Proposal]:
    """`last_id`, or a member of an item's envelope that repeats a field of the item."""
    cell = next((cell for cell in member.cells if cell.facts.entities and cell.value is not None), None)
    if cell is None or not member.varies or not member.kinds <= {str, int, float, type(None)}:
        return
    from_the_end = not member.suggests("(first|start|newest|prev|before).*")
    several = any(one.facts.listed > 1 for one in member.cells)
    for last in (from_the_end, not from_the_end) if several else (from_the_end,):
        entity = cell.facts.entities[-1 if last else 0]
        for pointer, value in sorted(leaves(entity.fields)):
            if type(value) in (str, int, float) and as_text(value) == as_text(cell.value):
                field = x.Read("last" if last else "first", pointer)
                rank = NAMED if member.suggests(f".*{letters(split(pointer)[-1])}|.*(after|before)") else PLAIN
                yield from list(member.fitting(rank, field, x.Formatted(field, "text")))[:1]


def cursors(member: MemberValues) -> Iterator[Proposal]:
    """The token for the next page. One that works here but is not the application's own is a guess."""
    if member.kinds != {str} or not member.suggests(_CURSOR_NAMES) or member.suggests("prev.*"):
        return
    if any("?" in value for value in member.values):
        return
    if all(cell.value and cell.facts.cursor is not None for cell in member.cells):
        cursor = x.NextCursor()
        exact = member.fits(cursor)
        yield Proposal(NAMED if exact else RARE, cursor if exact or member.opaque else x.guessed(cursor))


def unseen_pages(member: MemberValues) -> Iterator[Proposal]:
    """`next: null` in every recording says nothing of a list that has a next page."""
    blank = member.values[0]
    if member.varies or not (blank is None or blank == "") or (blank is None and member.suggests(".*(page|offset)")):
        return
    for name in ("more", "earlier"):
        if member.suggests(SITUATIONS[name].names) and not any(SITUATIONS[name].of(c.facts) for c in member.cells):
            condition = x.Condition(name)
            yield Proposal(EVIDENT, x.when(condition, x.guessed(x.Constant(blank)), x.Constant(blank)))


def side_loads(member: MemberValues) -> Iterator[Proposal]:
    """`included`: the related entities, each once, in one of the usual orders."""
    if member.kinds == {list} and any(cell.facts.related for cell in member.cells):
        yield from member.fitting(NAMED, *map(x.SideLoaded, _ORDERS))
