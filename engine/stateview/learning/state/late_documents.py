"""Documents of one entity each, such as `/messages/7/headers`, that were first read after a write to another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from stateview.learning.state.bounds import Bound
from stateview.learning.state.chronology import Write
from stateview.learning.state.write_reach import Mentions, only_others_wrote
from stateview.learning.structure import Reading


def with_untouched_documents(
    bound: Bound, readings: Sequence[Reading], mentioned: Mentions, writes: Sequence[Write]
) -> Bound:
    """The first read of a line is initial if no earlier write named the last value of its path, or was its viewer's."""
    initial, later = bound.split(readings)
    lines, untouched = {reading.match.line for reading in initial}, set()
    for reading in (reading for reading in later if reading.match.line not in lines):
        lines.add(reading.match.line)
        end = bound.chronology.end(reading.record)
        named = [mentioned.get((reading.record.recording, value)) for value in reading.match.path_values.values()]
        if (named and (named[-1] is None or named[-1] > end)) or only_others_wrote(reading, writes, end):
            untouched.add(reading.record.ordinal)
    return replace(bound, untouched=bound.untouched | untouched) if untouched else bound
