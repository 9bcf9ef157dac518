"""What each term and code on the screen means."""

from __future__ import annotations

import re
from typing import Final, NamedTuple


class Term(NamedTuple):
    name: str
    meaning: str
    spellings: str = ""
    """A pattern for the words that bring it up, where the name and its plural are not all."""


TERMS: Final = (
    Term("capture", "The HAR file: the requests that a browser sent, and the answers that it got."),
    Term("record", "One request and its answer in the capture. #12 is the record with that number.", r"records?|#\d+"),
    Term("route", "A method and a path in which some parts vary, such as GET /books/{id}."),
    Term("call", "One request to a route, with its own path and parameters. It may be recorded, or new."),
    Term("type", "A kind of thing that the application holds, such as tickets."),
    Term(
        "entity", "One thing of a type, such as one ticket, merged from every answer that showed it.", "entity|entities"
    ),
    Term("identity", "The field that tells a type's entities apart, such as id.", "identity|identified"),
    Term("collection", "The entities under one path, in their order."),
    Term("complete", "The capture shows every entity that the application held there.", "(?:in)?complete"),
    Term("relation", "A field by which one entity names or copies another.", "relations?|relate"),
    Term("document", "An answer that holds no entities, such as settings. It is kept whole."),
    Term("state", "All the entities and documents. Answers are computed from it, and writes change it."),
    Term("starting state", "The state as it was before any write in the capture.", "starting state|starting reads?"),
    Term("plan", "How one route is answered from the state."),
    Term("computed", "Made from the state by learned rules alone, so new calls like it can be answered too."),
    Term(
        "replayed",
        "Answered with a recording. That is right for the recorded call, and may be wrong for any other.",
        "replay(?:ed|s)?",
    ),
    Term(
        "forecast",
        "The share of new calls that should be right, found by hiding recorded calls and predicting them.",
        "forecast|expect",
    ),
    Term("self-test", "Some of a list's recorded calls are hidden, and then predicted from the rest."),
    Term("envelope", "All of an answer but its entities: the status, headers, totals and links."),
    Term("member", "One named value inside a JSON object."),
    Term("role", "What a parameter does: it filters, searches, sorts or pages, or is ignored."),
    Term("ignored", "The parameter changed nothing in any recorded call."),
    Term("operator", "How a filter compares a field with its value: equals, at least, contains, and so on."),
    Term("filter language", "A parameter whose value holds conditions, as in filter=status='open'."),
    Term("default order", "The order of a list when the call asks for none."),
    Term("another reading", "A different rule that fits the recordings just as well.", "(?:an)?other readings?"),
    Term("guess", "A conclusion that no recorded call put to the test.", "guess(?:es|ed)?"),
    Term("doubt", "A reason why an answer may be wrong. An answer without one is meant to be right."),
    Term("unexplained", "No rule that was tried gives what was recorded."),
    Term("volatile", "The value changes by itself, as a timer does, so a difference in it is no fault."),
    Term("waived", "A difference that is excused, because the value is volatile.", "waived|waivers?"),
    Term("write", "A call that changes data: it creates, updates or deletes."),
    Term("served", "The write is carried out on the state."),
    Term("withheld", "The write is refused, because the capture does not show well enough what it does."),
    Term("harmless", "The write changes nothing that the state holds, as a sign-in does."),
    Term("rule", "How a value is made: as it was sent, from another field, from the clock, or always the same."),
    Term("evidence", "Why a conclusion was drawn, with the records that show it."),
    Term("override", "Your correction, marked ◆. It is obeyed, and saved in the review file.", "overrides?|◆"),
    Term("accepted", "You judged the inference right.", "accepted|accept"),
    Term("flagged", "You judged the inference wrong, so the answers that rest on it name a doubt.", "flagged|flag"),
    Term("stale", "You judged the inference, and it has changed since."),
    Term("probe", "A second capture, whose calls are put to the state to see how many answers agree."),
    Term("stand-in", "A made-up value in the place of a password or token, or this offline copy of the application."),
    Term("sandbox", "A client's own copy of the state."),
    Term("origin", "The scheme, host and port that the calls went to."),
    Term("out of scope", "Left out, as if it had not been recorded."),
)

CODES: Final = {
    "no-init-recording": "first read after a write",
    "no-identity": "no field identifies its items",
    "body-unusable": "no usable JSON body",
    "envelope-varies": "its envelope varies",
    "fields-differ": "its values differ",
    "list-differs": "it lists other entities",
    "rendered-oversize": "too large an answer",
    "method-replay": "its method shows no data",
    "path-varies": "no entities, several paths",
    "query-varies": "no entities, several queries",
    "query-body": "a POST that only reads",
    "unrecorded-request": "no rule computes this call",
    "projection": "it picks fields in an unknown way",
    "variant": "another form of the entities",
    "recorded-rejection": "rejected as it was in the capture",
    "recorded-situation": "as recorded after the same writes",
    "constraint": "it breaks a rule that you set",
    "harmless-write": "a write that changes nothing",
    "bad-document": "the GraphQL or RPC call cannot be read, or is too large",
    "no-such-tool": "no such route",
    "no-recording": "never answered in the capture",
    "missing-entity": "no such entity",
    "missing-field": "a field was never seen",
    "internal-error": "a fault in stateview",
    "no-state-target": "it writes to nothing known",
    "no-call": "no call of it succeeded",
    "no-observation": "nothing shows what it did",
    "unexplained-change": "a change without a rule",
    "contradicted": "a later read disagrees",
    "side-effect": "it changed something else too",
    "unconfirmed": "no later read confirms it",
    "incomplete-entities": "no entity was seen in full",
    "unknown-clock": "the capture has no times",
    "unknown-member": "a member that was never sent",
    "missing-member": "a member is left out",
    "invalid-body": "a body of the wrong form",
    "unknown-reference": "it names an unknown entity",
    "duplicate-identity": "that id is taken",
    "ui-page-or-asset": "a page or an asset",
    "no-result": "it is a handshake, or a GraphQL or RPC call without a result",
    "non-json": "its answer is not JSON",
    "rival": "another reading fits too",
    "borrowed-convention": "a rule taken from elsewhere",
    "unknown-parameter": "an unknown parameter",
    "unseen-value": "a value unlike those recorded",
    "incomplete-state": "there may be more entities",
    "unexplained-line": "a like call is unexplained",
    "search-exhausted": "the search for rules was cut short",
    "unexplained-response": "part of the answer has no rule",
    "other-view": "routes show this differently",
    "volatile": "a value changes by itself",
    "failed-check": "its plan fails a check",
    "untested-role": "the role of a parameter is a guess",
    "self-test": "it mispredicted hidden calls",
    "other-request": "recorded for another call",
    "outdated": "recorded before your writes",
    "body-not-kept": "the body was not kept",
    "unmodelled-effect": "a write may have changed more",
    "unknown-place": "its place in the list is unknown",
    "may-be-rejected": "the application may reject it",
    "not-applied": "an earlier write was not applied",
    "flagged": "you flagged what it rests on",
}
"""Each reason and doubt, in a few words."""


def code_in_words(code: str) -> str:
    return CODES.get(code, code.replace("-", " "))


def terms_in(text: str) -> list[Term]:
    """The terms and codes that a text uses, in the order in which it first does."""
    codes = (Term(code, f"{words[0].upper()}{words[1:]}.") for code, words in CODES.items() if "-" in code)
    places = {}
    for term in {term.name: term for term in (*codes, *TERMS)}.values():
        pattern = term.spellings or f"{re.escape(term.name)}s?"
        if found := re.search(rf"(?<![\w/-])(?:{pattern})(?![\w/-])", text, re.IGNORECASE):
            places[term] = found.start()
    return sorted(places, key=places.__getitem__)
