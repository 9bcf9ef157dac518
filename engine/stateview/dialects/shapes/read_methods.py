"""Which RPC methods only read, where the dialect does not say."""

from __future__ import annotations

from collections.abc import Sequence

from stateview.dialects.shapes.sightings import Step
from stateview.manifest.body_shapes import has_id, main_list, records_in, sounds_like_identity
from stateview.manifest.words import verb_of
from stateview.values.exact import ABSENT, Json, JsonObject
from stateview.values.partial import conflicts
from stateview.values.pointers import last_name, scalars


def writing_methods(steps: Sequence[Step]) -> set[str]:
    """`steps` are in order of time. A name that has no known verb is judged by what its calls answered."""
    verbs = {step.asked.name: verb_of(step.asked.name) for step in steps}
    writing = {name for name, verb in verbs.items() if verb == "write"}
    last_shown: dict[object, JsonObject] = {}
    for step in steps:
        name, value = step.asked.name, step.result.value
        shown = [one for one in records_in(value) if has_id(one, ("id",))] if value is not ABSENT else []
        if verbs[name] is None and not step.result.errors and main_list(value) is None:
            changed = any(conflicts(one, last_shown.get((frozenset(one), one["id"]), one)) for one in shown)
            if changed or _only_acknowledges(value, step) or _stores_what_was_sent(value, step):
                writing.add(name)
        if name in writing:
            last_shown.clear()
        last_shown.update(((frozenset(one), one["id"]), one) for one in shown)
    return writing


def _only_acknowledges(value: Json, step: Step) -> bool:
    """Null may be an item that does not exist."""
    if type(value) is dict:
        return (
            all(type(member) is bool or _only_acknowledges(member, step) for member in value.values())
            and len(value) < 3
        )
    return bool(step.asked.arguments) and (value is True or (type(value) is str and value.lower() in ("ok", "success")))


def _stores_what_was_sent(value: Json, step: Step) -> bool:
    shown = {(last_name(at), own) for holder in records_in(value) for at, own in scalars(holder, 1)}
    sent = ((last_name(at), own) for at, own in scalars(step.asked.arguments, 2))
    return any(pair in shown and not sounds_like_identity(pair[0]) for pair in sent)
