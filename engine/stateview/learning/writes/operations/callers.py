"""The fields that a write fills with whoever made it: an owner, an author, a last editor."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from stateview.basis.evidence import OVERRIDE_RULE
from stateview.learning.writes.observing.examples import Example
from stateview.manifest.body_shapes import sounds_like_identity
from stateview.model import expressions as x
from stateview.model.model import Model
from stateview.serving.audiences import audiences_of
from stateview.serving.expressions.computing import compute
from stateview.values.equality import same
from stateview.values.exact import ABSENT, Json, JsonObject, as_text, is_scalar
from stateview.values.pointers import Pointer, join, resolve, scalars, split, within
from stateview.values.words import names_a_person

_CALLER: Final = x.Read("user", "")
_OF_THE_CALL: Final[tuple[x.Place, ...]] = ("sent", "body", "path", "query")


def with_callers(model: Model, rules: Sequence[x.FieldRule], examples: Sequence[Example]) -> tuple[x.FieldRule, ...]:
    """What the call itself or the analyst decides is left alone."""
    type_id = examples[0].target.type_id
    made = [one for one in examples if one.match.call.user and type(one.after) is dict]
    for name in made[0].after if made and type_id else ():
        own = [rule for rule in rules if within(rule.pointer, join("", name)) and rule.rule != OVERRIDE_RULE]
        left_open = [one for one in made if not _sends(one, own)]
        if type_id and own and left_open and (values := _by_user(model, type_id, name, left_open)):
            rule = _by_caller(name, own, values, knows_all=len(values) == len(model.capture.users))
            rules = [rule if one is own[0] else one for one in rules if one is own[0] or one not in own]
    return tuple(rules)


def _sends(example: Example, rules: Sequence[x.FieldRule]) -> bool:
    reads = (read for rule in rules for read in rule.reads(*_OF_THE_CALL))
    return any(compute(read, example.scope()) is not ABSENT for read in reads)


def _by_caller(name: str, old: Sequence[x.FieldRule], values: JsonObject, *, knows_all: bool) -> x.FieldRule:
    """A sent value still comes first. For a user whose value is unknown, the choice leaves a doubt."""
    field = join("", name)
    options = old[0].value.options if old[0].pointer == field and isinstance(old[0].value, x.First) else ()
    sent = [option for option in options if option.reads(*_OF_THE_CALL)]
    choice = x.Choice(_CALLER, tuple(x.Case(user, x.Constant(value)) for user, value in values.items()))
    return x.FieldRule(field, x.first_of(*sent, choice, None if knows_all else choice.cases[0].then), "caller")


def _by_user(model: Model, type_id: str, name: str, made: Sequence[Example]) -> dict[str, Json]:
    """By user, what their writes put in the member. Empty unless each recorded write put its caller there."""
    recorded = {one.match.call.user: one.after.get(name, ABSENT) for one in made}
    if not all(same(one.after.get(name, ABSENT), recorded[one.match.call.user]) for one in made):
        return {}
    if made[0].before is not ABSENT and all(same(one.before.get(name), one.after.get(name)) for one in made):
        return {}
    for field, marks in _marks(model, type_id, name, next(iter(recorded.values()))):
        if all(as_text(resolve({name: value}, field)) == as_text(marks.get(user)) for user, value in recorded.items()):
            found = {user: _naming(model, type_id, field, user, mark, recorded) for user, mark in marks.items()}
            return {user: value for user, value in (found | recorded).items() if value is not ABSENT}
    is_told_apart = len({as_text(value) for value in recorded.values()}) == len(recorded) > 1
    return recorded if is_told_apart and names_a_person(name) else {}


def _marks(model: Model, type_id: str, name: str, sample: Json) -> Iterator[tuple[Pointer, Mapping[str, Json]]]:
    """Each place in the member that may name a user, with what it would hold for each."""
    for audience in filter(None, audiences_of(model, type_id)):
        if audience.chooser.is_user and audience.owners and split(audience.field)[0] == name:
            yield audience.field, audience.owners
    users = model.capture.users.values()
    for field, value in scalars({name: sample}, 2):
        # A small number is easily some user's id by chance.
        if type(value) is str or names_a_person(name):
            yield field, {user.name: user.name for user in users}
            for member in dict.fromkeys(own for user in users for own in user.profile if sounds_like_identity(own)):
                yield field, {user.name: user.profile[member] for user in users if is_scalar(user.profile.get(member))}


def _naming(model: Model, type_id: str, field: Pointer, user: str, mark: Json, recorded: JsonObject) -> Json:
    """The member as the user's other entities hold it, or else as their profile gives it."""
    name, sample = split(field)[0], next(iter(recorded.values()))
    for entity in model.initial.entities(type_id):
        if as_text(resolve(entity.fields, field)) == as_text(mark):
            return entity.fields[name]
    if type(sample) is not dict:
        return mark if type(mark) is type(sample) else ABSENT
    profile = model.capture.users[user].profile
    return {own: profile[own] for own in sample} if sample.keys() <= profile.keys() else ABSENT
