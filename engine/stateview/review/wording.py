"""The engine's own names, as an analyst would say them."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final

from stateview.basis.overrides.routes import ROLE_WORDS
from stateview.model.model import Model
from stateview.model.plans import query_of
from stateview.review.glossary import code_in_words

_LENDER: Final = re.compile(r"(?:(?<=that of )|(?<=taken from ))\w+")
_RULE_WORDS: Final = {
    "sent": "as sent",
    "unsent": "as sent if it is",
    "constant": "always the same",
    "clock": "from the clock",
    "conditional-clock": "from the clock in some cases",
    "deadline": "a time from now",
    "composed": "made from other fields",
    "slug": "a slug",
    "reference": "copied from another entity",
    "increment": "counted up",
    "next-in-sequence": "the next number",
    "numbered-per-parent": "the next number under its parent",
    "table": "looked up by another field",
    "token": "generated",
    "toggle": "switched over",
    "override": "as you set it",
}


def readable(text: str, model: Model) -> str:
    """The engine names a route `get_books`, and a condition inside a filter language `filter[status][=]`.

    They are shown as `GET /books` and `filter: status = …`.
    """
    tools = model.manifest.tools
    text = _LENDER.sub(lambda found: tools[found[0]].label if found[0] in tools else found[0], text)
    if "][" not in text:
        return text
    queries = filter(None, map(query_of, model.plans.values()))
    for name in sorted({name for query in queries for name in query.grammar.syntax.expressions}):
        clause = rf"(?<![\w\]]){re.escape(name)}\[([^\]]+)\]\[([^\]]+|\[\]|-\[\])\](=(?=\S))?"
        text = re.sub(clause, _clause(name), text)
    return text


def _clause(name: str) -> Callable[[re.Match[str]], str]:
    """A value that follows takes the place of the dots."""
    return lambda found: f"{name}: {found[1]} {found[2]} {'' if found[3] else '…'}"


def plain_conclusion(conclusion: str, model: Model) -> str:
    """The phrase that a mark stores never changes. This is how it is shown."""
    head, *rules = conclusion.split("; ", 1)
    names = {re.sub(r"\{[^}]*\}", "*", kind.collection_template): kind.name for kind in model.types.values()}
    head = re.sub(r"(?<=^list of |^item of )[^\s,]+", lambda found: names.get(found[0], found[0]), head)
    role, on, fields = head.partition(" on ")
    head = ROLE_WORDS.get(role, role) + on + fields
    head = re.sub(r"\(([a-z-]+)\)$", lambda found: f"({code_in_words(found[1])})", head)
    if rules and head.endswith(", served"):
        rules = [", ".join(_rule_in_words(*entry.rpartition(" ")[::2]) for entry in rules[0].split(", "))]
    return "; ".join([head.replace("stays a recording", "only replayed").replace("none,", "no effect,"), *rules])


def _rule_in_words(field: str, rule: str) -> str:
    return f"{field} {' or '.join(_RULE_WORDS.get(name, name.replace('-', ' ')) for name in rule.split('+'))}"
