"""Why a tool stays a recording, in words, and what to record to mend it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from stateview.model.plans import Reason

_WORDING: Final = {
    "envelope-varies": (
        "What surrounds the entity differs between its recordings{detail}.",
        "Record each of these calls twice in a row, so that a member made anew for every response shows itself, "
        "or mark that member as volatile.",
    ),
    "fields-differ": (
        "The state cannot give the values that its recordings show{detail}.",
        "Record these calls again while nothing else changes the data. If the field changes by itself, "
        "record one call twice in a row or mark the field as volatile.",
    ),
    "list-differs": (
        "The state cannot give the entities that its recordings list{detail}.",
        "Record the whole list, and then these calls, before any write and while nobody else changes the data.",
    ),
    "no-init-recording": (
        "No successful read of it came before the first write that may have changed what it shows.",
        "Record this call first, before any write.",
    ),
    "no-identity": (
        "No field of its answers repeats the value that the path asks for.",
        "Record it for two or more entities, and the list that holds them, or set the identity field.",
    ),
    "body-unusable": (
        "None of its recordings has a usable JSON body{detail}.",
        "Record it with response bodies included and the browser's cache off.",
    ),
    "path-varies": (
        "Its answers hold no entities, and it was read under several paths.",
        "Record it under a path where it lists entities with ids, or make the varying segment a literal.",
    ),
    "query-varies": (
        "Its answers hold no entities, and it was read with several queries.",
        "Record it with a query that lists entities with ids, or with one query only.",
    ),
    "query-body": (
        "It is a POST that only reads, so its answer depends on the body sent.",
        "Record each body that will be sent to it.",
    ),
    "method-replay": (
        "HEAD, OPTIONS and TRACE show no data, so they are answered as recorded.",
        "Nothing needs mending. Record each such call that will be made.",
    ),
    "rendered-oversize": (
        "Its document renders larger than the limit on a body.",
        "Raise the limit with --max-body.",
    ),
    "projection": (
        "It asks for some fields only, in a way that no rule reproduces.",
        "Record the same call with all the fields, and with another choice of fields.",
    ),
    "variant": (
        "It shows the entities in another form, which no rule reproduces.",
        "Record the same call without the parameter that changes the form, and the entities that it embeds.",
    ),
}


def reason(code: str, ordinals: Iterable[int], detail: str = "") -> Reason:
    """`detail` ends the sentence, for the codes that take one."""
    sentence, remedy = _WORDING[code]
    return Reason(code, sentence.format(detail=detail and f": {detail}"), tuple(ordinals), remedy)
