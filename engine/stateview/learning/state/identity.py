"""Which field identifies the entities that some tools show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice, repeat
from typing import Final, Literal, NamedTuple

from stateview.basis.context import Context
from stateview.basis.evidence import Evidence
from stateview.basis.overrides import IdentifyBy
from stateview.basis.profile import Tier
from stateview.learning.state.entity_sources import Source
from stateview.learning.state.resource_paths import last_noun
from stateview.manifest.body_shapes import sounds_like_identity
from stateview.serving.rules import Rule, first_result
from stateview.serving.variants import names_projection
from stateview.values.exact import JsonObject, as_text, is_scalar
from stateview.values.pointers import Pointer, dotted, join, last_name, resolve, scalars
from stateview.values.words import ID_WORDS, IDENTITY_NAMES, noun_of, words

SELF_LINKS: Final = ("/_links/self/href", "/links/self", "/@id", "/url", "/href", "/self")
ID_SUFFIXES: Final = ("Id", "_id")


@dataclass(frozen=True, slots=True)
class Identity:
    key: tuple[Pointer, ...]
    basis: Literal["path-parameter", "field-name", "override"]
    evidence: Evidence
    linked: bool = False


class IdentityInputs(NamedTuple):
    """Some tools that show one type, and the values by which writes name its entities."""

    sources: Sequence[Source]
    written: frozenset[str] = frozenset()

    @property
    def lists(self) -> list[Source]:
        return [source for source in self.sources if source.kind == "list"]

    @property
    def example(self) -> JsonObject:
        """The fullest of the objects that come first in their lists."""
        return max((objects[0] for own in self.sources for _, objects in own.shown if objects), key=len, default={})


def identity_rank(field: Pointer) -> tuple[int, int, int, str]:
    """Lower is likelier: the identity names in their order, then names like them, the shallowest first."""
    name = last_name(field)
    if name in IDENTITY_NAMES:
        return 0, field.count("/"), IDENTITY_NAMES.index(name), field
    said = words(name)
    likeness = 1 if said and said[-1] in ID_WORDS else 2 if sounds_like_identity(field) else 3
    return likeness + (len(said) > 1) * 2 if likeness < 3 else 9, field.count("/"), "self" not in field, field


def identify(inputs: IdentityInputs, context: Context, override: IdentifyBy | None = None) -> Identity | None:
    if override:
        sentence = f"`{dotted(override.field)}` is the identity by an override."
        return Identity((override.field,), "override", override.evidence(sentence))
    return first_result(context.profile, IDENTITY_RULES, inputs)


def identifies(key: Sequence[Pointer], source: Source, lenient: bool = False) -> bool:
    """Every listed object has the key, distinctly.

    A projection may lack it. If `lenient`, so may any line with arguments, and a few of them may repeat it.
    """
    proofs = repeats = 0
    for match, objects in source.shown:
        columns = [list(map(resolve, objects, repeat(field))) for field in key]
        excused = lenient and bool(match.call.query or match.call.method != "GET")
        if not all(all(map(is_scalar, column)) for column in columns):
            if not (excused or names_projection(match.call)):
                return False
        elif len(set(zip(*(map(as_text, column) for column in columns), strict=True))) == len(objects):
            proofs += bool(objects)
        elif excused:
            repeats += 1
        else:
            return False
    return proofs > repeats * 8 or not any(objects for _, objects in source.shown)


def _identifies_all(key: Sequence[Pointer], inputs: IdentityInputs) -> bool:
    return all(identifies(key, source, lenient=True) for source in inputs.sources)


def _items(inputs: IdentityInputs) -> Iterator[Identity]:
    items = (source for source in inputs.sources if source.kind == "item")
    for source in sorted(items, key=_item_rank):
        assert source.evidence
        yield Identity(
            tuple(part.field for part in source.key), "path-parameter", source.evidence, source.key[-1].linked
        )


def _item_rank(source: Source) -> tuple[object, ...]:
    field = source.key[-1].field
    return len(source.scope), _likelihood(field, last_noun(source.resource)), identity_rank(field)


def _proved(inputs: IdentityInputs) -> Identity | None:
    """The field that repeats the requested path value."""
    return next(_items(inputs), None)


def _proved_everywhere(inputs: IdentityInputs) -> Identity | None:
    """The same, unless a list lacks that field or repeats its values."""
    return next((identity for identity in _items(inputs) if _identifies_all(identity.key, inputs)), None)


def _by_name(inputs: IdentityInputs, field: Pointer, because: str, rule: str = "identity-name") -> Identity:
    cited = tuple(ordinal for source in inputs.lists for ordinal in source.reads.cited)[:8]
    sentence = f"Each listed item has its own `{dotted(field)}`, and {because}."
    return Identity((field,), "field-name", Evidence(rule, sentence, cited, field))


def _identity_name(inputs: IdentityInputs) -> Identity | None:
    """The first identity name that every listed item carries distinctly. It needs at least one item."""
    for field in (join("", name) for name in IDENTITY_NAMES if name in inputs.example):
        if all(identifies((field,), source) for source in inputs.lists):
            return _by_name(inputs, field, "it is an identity name")
    return None


def _suffix_name(inputs: IdentityInputs) -> Identity | None:
    """`projectId` on a list of two or more. On a list of one, any foreign key would pass."""
    if any(len(objects) > 1 for source in inputs.lists for _, objects in source.shown):
        for field in (join("", name) for name in inputs.example if name.endswith(ID_SUFFIXES)):
            if all(identifies((field,), source) for source in inputs.lists):
                return _by_name(inputs, field, "its name ends like an id")
    return None


def _named_by_writes(inputs: IdentityInputs) -> Identity | None:
    """No item was read, but `DELETE /shelves/attic` names one by its `code`."""
    objects = (
        [item for source in inputs.lists for _, objects in source.shown for item in objects] if inputs.written else []
    )
    fields = [field for field, _ in scalars(inputs.example, 2) if sounds_like_identity(field)]
    held = {field: filter(is_scalar, map(resolve, objects, repeat(field))) for field in fields}
    hits = {field: len(inputs.written.intersection(map(as_text, held[field]))) for field in fields}
    for field in sorted(fields, key=lambda own: (-hits[own], identity_rank(own))):
        foreign = len(words(last_name(field))) > 1 or field.count("/") > 1
        if (
            hits[field]
            and not (foreign and all(map(str.isdigit, inputs.written)))
            and _identifies_all((field,), inputs)
        ):
            return _by_name(inputs, field, "writes name entities by it", "named-by-writes")
    return None


def _likely_name(inputs: IdentityInputs) -> Identity | None:
    """`id`, then the type's own `book_id` or `objectId`, `metadata.uid` or `node.id`, its link, `name`, `code`."""
    example, noun = inputs.example, last_noun(inputs.sources[0].resource)
    fields = [field for field, _ in scalars(example, 3) if sounds_like_identity(field) or field in SELF_LINKS]
    several = any(len(objects) > 1 for source in inputs.lists for _, objects in source.shown)

    def rank(field: Pointer) -> tuple[object, ...]:
        """Of `projectId` and `ownerId`, the one that the objects give first."""
        *by_name, spelling = identity_rank(field)
        return _likelihood(field, noun), by_name, "" if field.endswith(ID_SUFFIXES) else spelling

    for field in sorted(fields, key=rank)[:12]:
        if (several or _likelihood(field, noun) < 5) and _identifies_all((field,), inputs):
            return replace(
                _by_name(inputs, field, "its name suggests an identity"),
                linked=field in SELF_LINKS and _ends_differ(inputs, field),
            )
    return None


def _ends_differ(inputs: IdentityInputs, field: Pointer) -> bool:
    links = [resolve(item, field) for source in inputs.lists for _, objects in source.shown[:1] for item in objects]
    return len({str(link).rstrip("/").rpartition("/")[2] for link in links}) == len(links)


def _likelihood(field: Pointer, noun: str) -> int:
    *owner, last = words(last_name(field)) or ("",)
    holder = noun_of(last_name(field.rpartition("/")[0]))
    own = (not owner or noun_of("_".join(owner)) in (noun, noun.rpartition("_")[2], "object", "document", "row")) and (
        holder in ("", noun, "metadata", "meta", "info", "sys", "node", "doc", "attribute", "data", "item")
    )
    if field in SELF_LINKS:
        return 2 if "self" in field or field == "/@id" else 4
    if own:
        return (1 if owner or holder else 0) if last in ID_WORDS else 3
    return 5 if not holder and last in ID_WORDS else 6


def _distinct_fields(inputs: IdentityInputs) -> Identity | None:
    """Under several queries, a text field or two fields that tell the items apart, such as `table` and `column`."""
    lines = {match.line for source in inputs.lists for match, _ in source.shown}
    longest = max((len(objects) for source in inputs.lists for _, objects in source.shown), default=0)
    if len(lines) < 2 or longest < 3:
        return None
    values = dict(scalars(inputs.example, 1))
    fields = sorted((own for own in values if type(values[own]) is str or sounds_like_identity(own)), key=identity_rank)
    for key in islice((*combinations(fields[:12], 1), *combinations(fields[:6], 2)), 30):
        if _identifies_all(key, inputs):
            found = _by_name(inputs, key[0], "no better field does", "distinct-fields")
            sentence = f"{' with '.join(f'`{dotted(own)}`' for own in key)} tells the listed items apart."
            return replace(found, key=key, evidence=replace(found.evidence, sentence=sentence))
    return None


IDENTITY_RULES: Final = (
    Rule(Tier.STRICT, _proved),
    Rule(Tier.STRICT, _identity_name),
    Rule(Tier.STRICT, _suffix_name),
    Rule(Tier.EXTENDED, _proved_everywhere),
    Rule(Tier.EXTENDED, _named_by_writes),
    Rule(Tier.EXTENDED, _likely_name),
    Rule(Tier.EXTENDED, _distinct_fields),
)
