"""The catalogue of template rules, and the analyst's decisions about segments."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Final, NamedTuple

from stateview.basis.calls import split_path
from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.basis.overrides import DecideSegment, Override
from stateview.basis.profile import Tier
from stateview.capture.records import Record
from stateview.manifest import literal_rules, spelling_rules
from stateview.manifest.templates import Parameter, Segment
from stateview.manifest.tree import Node, Trail
from stateview.manifest.value_rules import recorded_values

_DEEPEST_PATH: Final = 64


class TemplateRule(NamedTuple):
    name: str
    tier: Tier
    apply: Callable[[Node], None]


def _everywhere(rule: Callable[[Node, Trail], None]) -> Callable[[Node], None]:
    def apply(root: Node) -> None:
        for trail, node in root.walk():
            if node.children and len(trail) < _DEEPEST_PATH:
                rule(node, trail)

    return apply


def _with_caution(name: str, rule: Callable[..., None]) -> tuple[TemplateRule, TemplateRule]:
    return (
        TemplateRule(name, Tier.STRICT, _everywhere(rule)),
        TemplateRule(name, Tier.EXTENDED, _everywhere(partial(rule, cautious=True))),
    )


TEMPLATE_RULES: Final = (
    TemplateRule("affixed-value", Tier.EXTENDED, _everywhere(spelling_rules.affixed_values)),
    TemplateRule("several-values", Tier.EXTENDED, _everywhere(spelling_rules.several_values)),
    TemplateRule("after-uid-literal", Tier.CORE, _everywhere(spelling_rules.after_uid_literal)),
    TemplateRule("opaque-token", Tier.CORE, _everywhere(spelling_rules.opaque_token)),
    TemplateRule("mixed-token", Tier.EXTENDED, _everywhere(spelling_rules.mixed_token)),
    *_with_caution("sibling-pair-variance", spelling_rules.sibling_pair_variance),
    *_with_caution("sibling-variance", spelling_rules.sibling_variance),
    TemplateRule("recorded-values", Tier.EXTENDED, recorded_values),
    *_with_caution("prefix-variance", spelling_rules.prefix_variance),
    TemplateRule("numbered-version", Tier.EXTENDED, _everywhere(literal_rules.numbered_version)),
    TemplateRule("distinct-kinds", Tier.EXTENDED, _everywhere(literal_rules.distinct_kinds)),
)
TEMPLATE_RULE_NAMES: Final = tuple(dict.fromkeys(rule.name for rule in TEMPLATE_RULES))


def formatted_tree(records: Iterable[Record]) -> Node:
    """The paths with only the formats that are always parameters."""
    root = Node()
    for record in records:
        root.reach(record.call.segments).records.append(record)
    _everywhere(spelling_rules.formats)(root)
    return root


def apply_rules(root: Node, context: Context) -> None:
    chosen = context.template_rules
    if unknown := sorted((chosen or frozenset()).difference(TEMPLATE_RULE_NAMES)):
        raise InputError(f"There is no template rule {unknown[0]!r}. Choose from: {', '.join(TEMPLATE_RULE_NAMES)}.")
    overrides = context.overrides_of(DecideSegment)
    _decide(root, overrides)
    for rule in context.profile.pick(TEMPLATE_RULES):
        context.progress.check()
        if chosen is None or rule.name in chosen:
            rule.apply(root)
    _decide(root, overrides)


def _decide(root: Node, overrides: list[DecideSegment]) -> None:
    """Run before the rules, so that they build on it, and after them, when more paths share the prefix."""
    for override in overrides:
        segments = split_path(override.path)
        if (position := override.position) >= len(segments):
            continue
        nodes = [root]
        for given in segments[:position]:
            nodes = [child for node in nodes for own, child in node.children.items() if _fits(own, given)]
        decide = _make_parameter if override.becomes == "parameter" else _make_literal
        for node in nodes:
            decide(node, segments[position], position, override)


def _fits(own: Segment, given: str) -> bool:
    return own == given if isinstance(own, str) else own.value_in(given) is not None


def _make_parameter(node: Node, segment: str, position: int, override: Override) -> None:
    """The segment takes along its siblings that have one of its routes."""
    if segment not in node.children:
        return
    routes = node.children[segment].routes().keys()
    siblings = [own for own, child in node.literals().items() if own != segment and routes & child.routes().keys()]
    parameter = next((own for own in node.parameters() if own.value_in(segment) == segment), Parameter("id"))
    varying = node.promote([segment, *siblings], parameter, "", "")
    varying.evidence, varying.pinned = override.evidence(f"{parameter} is a parameter by an override."), True


def _make_literal(node: Node, segment: str, position: int, override: Override) -> None:
    for parameter, varying in node.parameters().items():
        if segment in (parts := varying.split_by_value(position)):
            node.reach((segment,)).absorb(parts.pop(segment))
            rest = node.children[parameter] = Node(evidence=varying.evidence, pinned=varying.pinned)
            for part in parts.values():
                rest.absorb(part)
    if literal := node.children.get(segment):
        literal.evidence, literal.pinned = override.evidence(f"`{segment}` is a literal by an override."), True
