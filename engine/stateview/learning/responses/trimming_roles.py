"""Parameters that leave out members of an entity, or filter or page the children nested in it. Values alone decide."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stateview.learning.responses.shaped_readings import ShapedReading
from stateview.learning.state.variants import fewer_children
from stateview.model.shaping import ShapingParameter
from stateview.serving.queries.arguments import Path, arguments, name_of
from stateview.serving.responses.trimming import trimmed
from stateview.values.equality import same
from stateview.values.exact import JsonObject, as_text
from stateview.values.pointers import scalars


def trimming_parameter(path: Path, samples: Sequence[ShapedReading]) -> ShapingParameter | None:
    """`?records=false`, `?record_type=A` or `?after=20`. Trying it on the recordings comes later."""
    cases = [
        (argument.text, whole, shown)
        for sample in samples
        if (argument := arguments(sample.reading.match.call).get(name_of(path)))
        for whole, shown in zip(sample.wholes[:3], sample.objects, strict=False)
    ]
    for candidate in dict.fromkeys(one for case in cases for one in _candidates(path, *case)):
        fitting = sum(_is_part_of(shown, trimmed(whole, candidate, text), candidate) for text, whole, shown in cases)
        if 2 * fitting >= len(cases):
            return candidate
    return None


def _candidates(path: Path, text: str, whole: JsonObject, shown: JsonObject) -> Iterator[ShapingParameter]:
    if hidden := whole.keys() - shown.keys():
        if shown.keys() <= whole.keys() and "," not in text and text not in whole:
            yield ShapingParameter(path, "hide", members=tuple(sorted(hidden)), value=text)
        return
    for name in fewer_children(whole, shown):
        holding = (field for child in whole[name] for field, value in scalars(child, 2) if as_text(value) == text)
        if text.isdecimal() and same(whole[name][int(text) :], shown[name]):
            yield ShapingParameter(path, "skip", members=(name,))
        yield from (ShapingParameter(path, "narrow", members=(name,), field=field) for field in holding)


def _is_part_of(shown: JsonObject, expected: JsonObject, candidate: ShapingParameter) -> bool:
    """Another parameter of the call may have left out more."""
    if candidate.shaping_role == "hide":
        return shown.keys() <= expected.keys()
    name = candidate.members[0]
    return all(child in expected.get(name, ()) for child in shown.get(name) or ())
