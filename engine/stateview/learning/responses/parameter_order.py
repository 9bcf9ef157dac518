"""The order in which an application writes the parameters of its links, if that is one of its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from stateview.basis.calls import split_query
from stateview.learning.responses.examples import Observation
from stateview.values.orders import common_order


def fixed_parameter_order(observations: Iterable[Observation]) -> tuple[str, ...]:
    """Empty if the links keep the order of their calls, or are sorted, or agree on no order."""
    pairs = {pair for observation in observations for pair in _link_names(observation)}
    is_sorted = all(list(names) == sorted(names) for names, _ in pairs)
    is_kept = all(_among(names, asked) == _among(asked, names) for names, asked in pairs)
    return () if is_sorted or is_kept else common_order(names for names, _ in pairs)


def _link_names(observation: Observation) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    """The names in each link back to the list, with those of the call."""
    call = observation.facts.match.call
    for value in observation.parts.values():
        base, _, query = value.partition("?") if type(value) is str else ("", "", "")
        if "&" in query and base.rstrip("/").endswith(call.path.rstrip("/")):
            yield tuple(dict(split_query(query))), tuple(dict(call.query))


def _among(names: tuple[str, ...], others: tuple[str, ...]) -> list[str]:
    return [name for name in names if name in others]
