"""What a tool does and what it takes, in words and as schemas. Examples are masked even where secrets are shown."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Final, Literal

from stateview.capture.records import Record
from stateview.capture.secrets.live import mask_value
from stateview.manifest.tools import Tool
from stateview.model.model import Model
from stateview.model.plans import roles_of
from stateview.model.queries import Role
from stateview.model.writes import Constraint, WritePlan
from stateview.values.clocks import read_clock
from stateview.values.exact import ABSENT, Json, JsonObject, dumps, items_of
from stateview.values.pointers import Pointer, dotted, resolve, split
from stateview.values.schemas import choices_in, schema_of
from stateview.values.text import shortened
from stateview.values.words import singular

_EXAMPLES: Final = 4
_LONGEST_EXAMPLE: Final = 80
_NAMED_FIELDS: Final = 12
_SAMPLE: Final = 500
_COUNTING_ROLES: Final = ("limit", "offset", "page", "end")
_ROLE_PHRASES: Final = {
    "filter": "Filters",
    "search": "Searches for text",
    "sort": "Sorts by the field that it names",
    "direction": "The direction of the sort",
    "limit": "How many to list",
    "offset": "How many to skip",
    "page": "The page number",
    "end": "The position at which the list ends",
    "range": "The first and last position to list",
    "inert": "Changed nothing for the recorded values",
    "cursor": "Where the page starts, as the page before gave it",
    "expression": "A filter expression",
    "shape": "Chooses the fields and related entities that are shown",
}
_EFFECTS: Final = {"create": "Creates", "update": "Changes", "delete": "Deletes"}


@dataclass(frozen=True, slots=True)
class DescribedArgument:
    name: str
    place: Literal["path", "query"]
    kind: Literal["integer", "boolean", "string"]
    description: str
    examples: tuple[str, ...]
    repeats: bool = False


@dataclass(frozen=True)
class ToolDescription:
    model: Model
    tool: Tool

    @cached_property
    def records(self) -> list[Record]:
        records = self.tool.records_in(self.model.capture)
        return [record.masked or record for record in records if record.status]

    @cached_property
    def successes(self) -> list[Record]:
        return [record for record in self.records if record.status < 400] or self.records

    @property
    def summary(self) -> str:
        if write := self.model.writes.get(self.tool.name):
            return self._write_summary(write)
        plan = self.model.plans[self.tool.name]
        if plan.route:
            name = self.model.types[plan.route.type_id].name
            return f"Lists {name}." if plan.route.kind == "list" else f"Reads one {singular(name)}."
        return f"Reads {self._subject}."

    @property
    def returns(self) -> str:
        plan, record = self.model.plans.get(self.tool.name), next(iter(self.successes), None)
        if record is None or not record.response.size:
            return "It returns no body."
        pointer = plan.route.pointer if plan and plan.route else ""
        shown = resolve(record.response.value, pointer)
        place = f" under {_quoted(dotted(pointer))}" if pointer else ""
        view = self.model.view(self.tool.name)
        names = list(
            shown[0] if type(shown) is list and shown and type(shown[0]) is dict else view.fields if view else ()
        )
        if type(shown) is list:
            return f"It returns an array{place}" + (f", each item with {_names(names)}." if names else ".")
        if type(shown) is dict and shown:
            return f"It returns an object{place} with {_names(shown)}."
        return f"It returns {_quoted(shown) if record.response.usable else record.response.media_type or 'text'}."

    @property
    def caveat(self) -> str:
        plan, write = self.model.plans.get(self.tool.name), self.model.writes.get(self.tool.name)
        if plan and plan.reason:
            return "It replays its nearest recording, so it does not show what was written since."
        return "What it changes was not learned." if write and write.reason else ""

    @cached_property
    def arguments(self) -> list[DescribedArgument]:
        path: dict[str, dict[str, None]] = {name: {} for name in self.tool.template.parameters}
        query: dict[str, dict[str, None]] = {}
        repeated = set()
        for record in (*self.successes, *self.records):
            for name, value in (self.tool.template.match(record.call.segments) or {}).items():
                path[name][value] = None
            names = [name for name, _ in record.call.query]
            repeated |= {name for name in names if names.count(name) > 1 or name.endswith("[]")}
            for name, value in record.call.query:
                query.setdefault(name, {})[value] = None
        return [
            *(self._in_path(name, tuple(values)) for name, values in path.items()),
            *(self._in_query(name, tuple(query[name]), repeats=name in repeated) for name in sorted(query)),
        ]

    @cached_property
    def body(self) -> JsonObject | None:
        """The schema of what it is sent, which every call that succeeded keeps to."""
        sent = [record.call.body for record in self.successes if record.call.body is not ABSENT]
        if not sent:
            return None
        schema, write = schema_of(sent, exact=False), self.model.writes.get(self.tool.name)
        wrapper = write.target.wrapper if write and write.target else ""
        members = [one for body in sent for one in items_of(resolve(body, wrapper)) if type(one) is dict]
        if holder := _schema_at(schema, wrapper):
            self._describe_members(holder, members, write)
        return schema

    def _describe_members(self, holder: JsonObject, sent: Sequence[JsonObject], write: WritePlan | None) -> None:
        properties, roles = holder.setdefault("properties", {}), roles_of(self.model.plans.get(self.tool.name))
        accepted = (pointer for operation in (write.operations if write else ()) for pointer in operation.accepted)
        for pointer in (pointer for pointer in accepted if len(split(pointer)) == 1):
            if all(map(_is_plain_data, held := self._held(pointer))) and any(value is not None for value in held):
                properties.setdefault(split(pointer)[0], schema_of(held, exact=False))
        for name, member in properties.items():
            examples = [one[name] for one in sent if name in one]
            held = self._held(f"/{name}") if write else []
            meaning = self._describe_role(roles[name]) if name in roles else self._describe_field(name, held, examples)
            member["description"] = (meaning + (_recorded(examples) or " No recorded call sent it.")).strip()
            if member.get("type") == "string" and (choices := choices_in([*held, *examples])):
                member["examples"] = [choice for choice in choices if choice is not None]
                member["description"] += f" Known values: {', '.join(map(_quoted, member['examples']))}."
        constraints = write.constraints if write else ()
        for constraint in constraints:
            _constrain(holder, constraint, sent)
        always = [name for name in properties if all(name in one for one in sent)]
        if write and write.effect == "create" and len(sent) > 1 and always:
            holder["description"] = f"Every recorded call sent {_names(always)}."

    def _describe_field(self, name: str, held: Sequence[Json], examples: Sequence[Json]) -> str:
        write = self.model.writes.get(self.tool.name)
        if write is None or write.type_id is None:
            return ""
        for relation in self.model.types[write.type_id].relations:
            if relation.field and split(relation.field)[0] == name and examples:
                how_many = "some" if any(type(example) is list for example in examples) else "one"
                return f"Names {how_many} of the {self.model.types[relation.parent].name}."
        return f"Sets the field {_quoted(name)}." if held else ""

    def _in_path(self, name: str, values: tuple[str, ...]) -> DescribedArgument:
        segments = self.tool.template.segments
        position = next(
            at for at, segment in enumerate(segments) if not isinstance(segment, str) and segment.name == name
        )
        before = next((segment for segment in reversed(segments[:position]) if isinstance(segment, str)), None)
        route = self.model.route_of(self.tool.name)
        key = next((part for part in route.key if part.name == name), None) if route else None
        meaning = f"Picks among the {before}." if before else "Part of the path."
        if route and key:
            meaning = f"Picks the {self.model.types[route.type_id].name} by their field {_quoted(dotted(key.field))}."
        return DescribedArgument(name, "path", _kind(values), meaning + _recorded(values), values)

    def _in_query(self, name: str, values: tuple[str, ...], *, repeats: bool) -> DescribedArgument:
        role = roles_of(self.model.plans.get(self.tool.name)).get(name)
        counts = role is not None and role.role in _COUNTING_ROLES
        kind = "string" if role and role.role == "search" else _kind([one for one in values if one or not counts])
        meaning = self._describe_role(role) if role else "What it does was not learned."
        return DescribedArgument(name, "query", kind, meaning + _recorded(values), values, repeats)

    def _describe_role(self, role: Role) -> str:
        fields = ", ".join(map(dotted, role.fields))
        operator = role.details.get("operator")
        phrase = _ROLE_PHRASES.get(role.role, "What it does was not learned")
        phrase += f" {'in' if role.role == 'search' else 'by'} {fields}" if fields and role.role != "sort" else ""
        phrase += f" ({operator})" if role.role == "filter" and operator not in (None, "eq") else ""
        choices = choices_in(self._held(role.fields[0])) if role.role == "filter" and role.fields else []
        return f"{phrase}." + (f" The field holds {', '.join(map(_quoted, choices))}." if choices else "")

    def _write_summary(self, write: WritePlan) -> str:
        if any(ordinal in self.model.sessions.accepted for ordinal in self.tool.ordinals):
            return "Signs a user in."
        if write.effect == "document":
            return f"Changes {self._subject}."
        if write.type_id is None or write.effect not in _EFFECTS:
            return f"Calls {self._subject}." + (" It changes no data." if write.served else "")
        action = f" ({self._subject})" if write.target and write.target.action else ""
        return f"{_EFFECTS[write.effect]} one {singular(self.model.types[write.type_id].name)}{action}."

    @property
    def _subject(self) -> str:
        return _quoted(next((one for one in reversed(self.tool.template.segments) if isinstance(one, str)), "/"))

    def _held(self, field: Pointer) -> list[Json]:
        """Some of the values that the tool's type holds in a field."""
        type_id = self.model.type_id_of(self.tool.name)
        entities = islice(self.model.initial.entities(type_id), _SAMPLE) if type_id else ()
        values = (value for entity in entities if (value := resolve(entity.fields, field)) is not ABSENT)
        return [mask_value(value, self.model.capture) for value in values]


def _constrain(holder: JsonObject, constraint: Constraint, sent: Sequence[JsonObject]) -> None:
    """A rule that a successful call broke is left out."""
    name, *deeper = split(constraint.field) or [""]
    member = holder["properties"].get(name)
    if member is None or deeper:
        return
    values = [one[name] for one in sent if name in one]
    if constraint.kind == "required" and len(values) == len(sent):
        holder["required"] = sorted({*holder.get("required", ()), name})
    elif constraint.kind == "one-of" and constraint.certain and all(value in constraint.values for value in values):
        member["enum"] = list(constraint.values)
    elif constraint.kind != "state":
        member["description"] = f"{member['description']} {constraint.evidence.sentence}".strip()


def _schema_at(schema: JsonObject, pointer: Pointer) -> JsonObject | None:
    """The schema of the object at the pointer, or of those in an array there."""
    for step in split(pointer):
        schema = schema.get("items", {}) if step.isdecimal() else schema.get("properties", {}).get(step, {})
    schema = schema.get("items", schema)
    return schema if schema.get("type") == "object" else None


def _is_plain_data(value: Json) -> bool:
    """Not a clock, a link or a container, which an application more often makes than takes."""
    return type(value) not in (dict, list) and read_clock(value) is None and "://" not in str(value)


def _kind(values: Sequence[str]) -> Literal["integer", "boolean", "string"]:
    if values and all(value.isascii() and value.removeprefix("-").isdecimal() and len(value) < 16 for value in values):
        return "integer" if all(str(int(value)) == value for value in values) else "string"
    return "boolean" if values and set(values) <= {"true", "false"} else "string"


def _names(names: Iterable[str]) -> str:
    listed = list(names)
    more = f" and {len(listed) - _NAMED_FIELDS} more" if len(listed) > _NAMED_FIELDS else ""
    return ", ".join(map(_quoted, listed[:_NAMED_FIELDS])) + more


def _quoted(value: Json) -> str:
    """As JSON, so that captured text reads as a value."""
    return shortened(dumps(value).decode(errors="replace"), _LONGEST_EXAMPLE)


def _recorded(values: Sequence[Json]) -> str:
    quoted = list(dict.fromkeys(map(_quoted, values)))[:_EXAMPLES]
    return f" Recorded: {', '.join(quoted)}." if quoted else ""
