"""Calls that ask for the entities in another form than the state holds them in."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from stateview.basis.calls import Call
from stateview.basis.profile import Tier
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import EntityPlan
from stateview.serving.answers import Answer
from stateview.serving.nearest_call import named_values
from stateview.serving.queries.vocabulary import is_projection
from stateview.serving.record_index import Recordings
from stateview.serving.replay import replay, replay_record
from stateview.serving.rules import Rule, first_result

EVERY_FIELD: Final = "*"
LEFT_OUT: Final = "!"
"""Starts the query key of a parameter whose absence marks a variant."""


def projections(call: Call) -> list[tuple[str, str]]:
    return [pair for pair in call.query if is_projection(pair[0])]


def names_projection(call: Call) -> bool:
    return bool(projections(call))


def selects_some_fields(call: Call) -> bool:
    return any(value != EVERY_FIELD for _, value in projections(call))


def value_key(name: str, value: str) -> str:
    return f"{name}={value}"


def matching_keys(keys: Iterable[str], call: Call) -> list[str]:
    """A query key is `name`, `name=value` or `!name`."""
    pairs = named_values(call)
    given = {name for name, _ in pairs} | {value_key(*pair) for pair in pairs}
    return [key for key in keys if key in given or (key.startswith(LEFT_OUT) and key[1:] not in given)]


def replay_for_form(model: Model, plan: EntityPlan, match: Match) -> Answer | None:
    """The recording that answers the call, when the state cannot give the form that it asks for."""
    if not (plan.projected_ordinals or plan.replayed):
        return None
    return first_result(model.profile, _REPLAYS, model, plan, match)


def _untested_projection(model: Model, plan: EntityPlan, match: Match) -> Answer | None:
    """`?fields=id` is replayed, unless a checked line gave that value and no replayed read did. `*` counts as given."""
    asked = projections(match.call)
    if not asked:
        return None
    checked = {pair for line in plan.lines for pair in projections(line.match.call)}
    replayed = {pair for one in plan.projected_ordinals for pair in projections(model.capture.records[one].call)}
    # A replayed `?fields=*&expand=shelf` is told apart by its key, not by asking for every field.
    if all(pair[1] == EVERY_FIELD or (pair in checked and pair not in replayed) for pair in asked):
        return None
    return replay(model, plan, match, "projection")


def _variant(model: Model, plan: EntityPlan, match: Match) -> Answer | None:
    """Leaving out a projection parameter that every base line names is a projection of its own."""
    keys = [key for key in matching_keys(plan.projected_query_keys, match.call) if not _is_projection_key(key)]
    if not keys:
        return None
    unprojected = any(key.startswith(LEFT_OUT) and is_projection(key[1:]) for key in keys)
    return replay(model, plan, match, "projection" if unprojected else "variant")


def _is_projection_key(key: str) -> bool:
    return is_projection(key.partition("=")[0])


def _unreproduced_line(model: Model, plan: EntityPlan, match: Match) -> Answer | None:
    """Only the very lines that failed their check are replayed."""
    record = Recordings.of(model, plan).replayed.exact(match)
    return replay_record(record, match, plan.replayed[record.ordinal].code) if record else None


_REPLAYS: Final = (
    Rule(Tier.STRICT, _untested_projection),
    Rule(Tier.STRICT, _variant),
    Rule(Tier.EXTENDED, _unreproduced_line),
)
