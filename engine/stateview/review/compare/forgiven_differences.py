"""The differences that no stand-in could avoid."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from stateview.review.compare.id_pairs import IdPairs
from stateview.values.clocks import read_clock
from stateview.values.exact import Json
from stateview.values.pointers import Pointer, join

Span = tuple[float, float]


class Forgiveness(NamedTuple):
    pairs: IdPairs
    origins: tuple[str, str]
    """The probe's, and the capture's."""
    ignored: Collection[str]
    """Member names and pointers whose values are not judged."""
    real_stamps: Span | None
    """When the probe's writes may have stamped a clock."""
    served_stamps: Span | None

    def reconcile(self, real: Json, served: Json, name: str = "", pointer: Pointer = "") -> Json:
        """The real value, with the served one wherever the difference is forgiven."""
        if name in self.ignored or pointer in self.ignored:
            return served
        if type(real) is dict:
            beside = served if type(served) is dict else {}
            return {
                member: self.reconcile(value, beside.get(member, value), member, join(pointer, member))
                for member, value in real.items()
            }
        if type(real) is list:
            beside = dict(enumerate(served)) if type(served) is list else {}
            return [self.reconcile(item, beside.get(at, item), name, join(pointer, at)) for at, item in enumerate(real)]
        expected = self.translate(real) if type(real) is str else real
        if expected != served and (self._restamped(real, served) or self.pairs.renumbered(name, expected, served)):
            return served
        return expected

    def translate(self, text: str) -> str:
        return self.pairs.translate_text(text.replace(*self.origins))

    def _restamped(self, real: Json, served: Json) -> bool:
        if not (self.real_stamps and self.served_stamps):
            return False
        if real in _days(self.real_stamps):
            return served in _days(self.served_stamps)
        one, other = read_clock(real), read_clock(served)
        return bool(
            one
            and other
            # Applications drop trailing zeros from a fraction, so its width says nothing.
            and replace(one.spelling, fraction_digits=0) == replace(other.spelling, fraction_digits=0)
            and self.real_stamps[0] <= one.seconds <= self.real_stamps[1]
            and self.served_stamps[0] <= other.seconds <= self.served_stamps[1]
        )


def _days(span: Span) -> list[str]:
    return [datetime.fromtimestamp(seconds, UTC).date().isoformat() for seconds in span]
