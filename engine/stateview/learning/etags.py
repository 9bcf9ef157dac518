"""ETags that spell a member of their answer, such as `W/"3"` beside `"version": 3`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from stateview.basis.context import Context
from stateview.basis.evidence import Evidence
from stateview.capture.records import Record
from stateview.learning.structure import Structure
from stateview.model.model import Model
from stateview.model.plans import SpelledTag
from stateview.values.exact import as_text
from stateview.values.pointers import dotted, scalars
from stateview.values.sampling import spread

_EXAMPLES: Final = 40


def learn_etags(model: Model, structure: Structure, context: Context) -> Model:
    plans = dict(model.plans)
    for plan in model.plans.values() if model.profile.guesses else ():
        records = map(model.capture.records.__getitem__, spread(model.manifest.tools[plan.tool].ordinals, _EXAMPLES))
        tagged = [one for one in records if one.succeeded and one.response.usable and "etag" in one.response_headers]
        if tag := _spelled_tag(tagged):
            cited = tuple(record.ordinal for record in tagged[:3])
            evidence = Evidence("etag", f"Its ETag spells {dotted(tag.member)}.", cited)
            plans[plan.tool] = replace(plan, etag=tag, evidence=(*plan.evidence, evidence))
    return replace(model, plans=plans)


def _spelled_tag(records: Sequence[Record]) -> SpelledTag | None:
    if len({record.response_headers["etag"] for record in records}) < 2:
        return None
    for member, value in scalars(records[0].response.value, 3):
        before, found, after = records[0].response_headers["etag"].rpartition(as_text(value) or "\0")
        tag = SpelledTag(before, member, after)
        if found and all(tag.of(record.response.value) == record.response_headers["etag"] for record in records):
            return tag
    return None
