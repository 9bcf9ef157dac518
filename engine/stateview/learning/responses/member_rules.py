"""What one tool's own recordings say of each part of its responses."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Final

from stateview.basis.evidence import Doubt, DoubtCode
from stateview.learning.responses import expression_search as search
from stateview.learning.responses.conditions import Conditions
from stateview.learning.responses.examples import Observation, computed, merged_order
from stateview.learning.responses.member_values import Cell, MemberValues
from stateview.manifest.words import format_of
from stateview.model import expressions as x
from stateview.model.responses import Address
from stateview.serving.queries.vocabulary import hints_at_paging
from stateview.serving.responses.parts import HEADERS, LINK_HEADER, LIST_NAME, Placeholder
from stateview.values.clocks import read_clock
from stateview.values.equality import same
from stateview.values.exact import ABSENT, is_number
from stateview.values.words import letters, words

_VOLATILE_NAMES: Final = (
    r".*(took|elapsed|duration|latency|timing|(processing|response|query|search|execution|run|server|q)time"
    r"|(request|trace|correlation|transaction)id|timestamp|generated(at|on)|nonce).*|time|now|ms"
)
_MADE_ANEW: Final = Doubt(DoubtCode.VOLATILE, "Each error has an id or a time of its own. This is a recorded one.")
_FIXED: Final = r".*(status|code|version|max|limit|size).*"
_MOST_TRIALS: Final = 6
_FEWEST_CELLS: Final = 3


@dataclass(frozen=True, slots=True)
class MemberRules:
    tool: str
    observations: Sequence[Observation]
    options: dict[Address, list[x.Expression]]
    """For each part the best expression, then its rivals. A container comes before what it holds."""
    verdicts: dict[tuple[Address, str], bool] = field(default_factory=dict)

    def shows(self, address: Address) -> bool:
        return any(observation.shows(address) for observation in self.observations)

    def bears_out(self, address: Address, expression: x.Expression) -> bool:
        key = address, repr(expression)
        if key not in self.verdicts:
            showing = (observation for observation in self.observations if observation.shows(address))
            self.verdicts[key] = all(observation.bears_out(address, expression) for observation in showing)
        return self.verdicts[key]


def member_rules(
    tool: str,
    observations: Sequence[Observation],
    volatile: Collection[Address] = (),
    parameter_order: tuple[str, ...] = (),
) -> MemberRules:
    conditions = Conditions([observation.facts for observation in observations])
    options: dict[Address, list[x.Expression]] = {}
    opened: set[Address] = {()}
    for address in merged_order(observation.parts for observation in observations):
        if address[:-1] not in opened:
            continue
        outlined, whole = _member_values(address, observations, conditions)
        if not whole.cells:
            continue
        if address in volatile:
            options[address] = [x.Recorded(whole.values[0], volatile=True)]
        elif {dict, list} & whole.kinds and (found := search.as_a_whole(whole)):
            options[address] = found
        else:
            options[address] = _explain(replace(outlined, parameter_order=parameter_order))
            opened.add(address)
    return MemberRules(tool, observations, _links_in_one_order(options))


def _links_in_one_order(options: dict[Address, list[x.Expression]]) -> dict[Address, list[x.Expression]]:
    """One piece of code writes all of an envelope's links, so `next` may tell how `previous` orders its parameters."""
    links = ([node for one in own for node in one.walk() if isinstance(node, x.Link)] for own in options.values())
    orders = [list(dict.fromkeys(link.order for link in own)) for own in links if own]
    common = [order for order in min(orders, key=len, default=[]) if all(order in own for own in orders)]
    if len(orders) < 2 or not common:
        return options

    def in_order(node: x.Expression) -> x.Expression:
        return replace(node, order=common[0]) if isinstance(node, x.Link) and node.order not in common else node

    def place(option: x.Expression) -> bool:
        return any(isinstance(node, x.Link) and node.order != common[0] for node in option.walk())

    remade = {address: sorted((one.remade(in_order) for one in own), key=place) for address, own in options.items()}
    return {address: list({repr(one): one for one in own}.values()) for address, own in remade.items()}


def _member_values(
    address: Address, observations: Sequence[Observation], conditions: Conditions
) -> tuple[MemberValues, MemberValues]:
    """With marks for containers, and with the containers themselves."""
    showing = [(1 << at, one) for at, one in enumerate(observations) if one.shows(address)]
    cells = [Cell(bit, one.facts, one.outlines.get(address, ABSENT)) for bit, one in showing]
    failure = not observations[0].record.succeeded
    opaque = address[:-1] == HEADERS and address != LINK_HEADER
    outlined = MemberValues(_names(address), cells, conditions, search.explain, failure, opaque)
    return outlined, outlined.holding((one.parts.get(address, ABSENT) for _, one in showing), *outlined.names)


def _names(address: Address) -> tuple[str, ...]:
    """`@odata.count` is also `count`, `X-Shop-Total` is also `total`, and `next.href` is also `nexthref`."""
    name = address[-1]
    if name == LIST_NAME:
        return ()
    if address[:-1] == HEADERS:
        own = words(name.removeprefix("x-"))
        may_name_the_vendor = own[0] not in ("next", "prev", "per", "page", "total")
        return ("".join(own), "".join(own[1:])) if may_name_the_vendor else ("".join(own),)
    parents = "".join(map(letters, address[max(len(address) - 2, 1) : -1]))
    return tuple(dict.fromkeys([letters(re.split("[.:]", name)[-1]), letters(name), parents + letters(name)]))


def _explain(member: MemberValues) -> list[x.Expression]:
    found = search.directly(member)
    if (
        _is_stamped_on_errors(member)
        and not member.suggests(_VOLATILE_NAMES)
        and all(isinstance(one, x.Constant) for one in found)
    ):
        return [x.Doubted(x.Recorded(member.values[0], volatile=True), _MADE_ANEW)]
    if found:
        return [x.guessed(found[0])] if isinstance(found[0], x.Constant) and _may_be_a_figure(member) else found
    if Placeholder not in member.kinds and ABSENT not in member.values and member.suggests(_VOLATILE_NAMES):
        return [x.Recorded(member.values[0], volatile=True)]
    return search.by_cases(member) or _in_part(member) or [search.unexplained(member)]


def _may_be_a_figure(member: MemberValues) -> bool:
    """`open: 12` beside one selection of entities may well be another number beside another."""
    value, selections = member.values[0], {cell.facts.total for cell in member.cells}
    is_list = any(cell.facts.total > 1 for cell in member.cells)
    is_figure = is_number(value) and value not in (0, 1, 200) and not member.suggests(_FIXED)
    return is_list and len(selections) == 1 and is_figure


def _is_stamped_on_errors(member: MemberValues) -> bool:
    """An id or a clock. Unless its name says that it is only for tracing, a client may take it for data."""
    return member.failure and all(
        read_clock(value) or (type(value) is str and format_of(value) in ("uuid", "hash")) for value in member.values
    )


def _in_part(member: MemberValues) -> list[x.Expression]:
    """Where a condition tells the misfits apart, only the calls that meet it are in doubt."""
    found = [(_fitted(member, one), one) for mask in _parts(member) for one in member.explain(member.where(mask))[:1]]
    mask, expression = max(found, key=lambda pair: pair[0].bit_count(), default=(0, x.Recorded()))
    if 2 * mask.bit_count() <= len(member.cells) or isinstance(expression, x.Recorded):
        return []
    odd = member.mask ^ mask
    covering = [one for one in member.conditions.ranked(member.names) if one.mask & odd == odd]
    narrowest = min(covering, key=lambda one: (one.mask & mask).bit_count(), default=None)
    spared = mask & ~narrowest.mask if narrowest and not narrowest.condition.negated else 0
    if narrowest is None or 2 * spared.bit_count() < mask.bit_count():
        return [x.guessed(expression)]
    return [x.when(narrowest.condition, x.guessed(expression), expression)]


def _fitted(member: MemberValues, expression: x.Expression) -> int:
    return sum(cell.bit for cell in member.cells if same(computed(expression, cell.facts), cell.value))


def _parts(member: MemberValues) -> Iterator[int]:
    """The calls that only page, the unsorted ones, and those without each of the rarer parameters."""
    names = sorted({name for cell in member.cells for name in cell.facts.arguments})
    paging = sum(cell.bit for cell in member.cells if all(map(hints_at_paging, cell.facts.arguments)))
    unsorted = sum(cell.bit for cell in member.cells if not cell.facts.gives("sort"))
    halves = [sum(cell.bit for cell in part) for part in (member.cells[::2], member.cells[1::2])]
    without = [sum(cell.bit for cell in member.cells if name not in cell.facts.arguments) for name in names]
    masks = dict.fromkeys((unsorted, paging, *halves, *sorted(without, key=int.bit_count)))
    return islice((mask for mask in masks if _FEWEST_CELLS <= mask.bit_count() < len(member.cells)), _MOST_TRIALS)
