"""Answers a call for a list: which entities it shows, and in which line's envelope."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Final

from stateview.basis.profile import Tier
from stateview.manifest.tools import Match
from stateview.model.model import Model
from stateview.model.plans import Line, ListPlan, Membership
from stateview.model.state import Collection, Entity, State
from stateview.serving.answers import Answer, Selection, Step
from stateview.serving.entity_lookup import collection_path, reach
from stateview.serving.nearest_call import named_values
from stateview.serving.queries import select
from stateview.serving.record_index import Recordings
from stateview.serving.rendering import render_all
from stateview.serving.replay import replay, same_request
from stateview.serving.responses import respond_list, unshaped
from stateview.serving.rules import Rule, first_result
from stateview.serving.variants import replay_for_form


@dataclass(frozen=True, slots=True)
class _ChosenMembers:
    line: Line
    membership: Membership
    selection: Selection


@dataclass(frozen=True, slots=True)
class _ListCall:
    model: Model
    plan: ListPlan
    match: Match
    state: State
    path: str | None
    collection: Collection | None
    recordings: Recordings
    own_line: Line | None

    def select(self) -> Selection | None:
        return select(self.model, self.plan, self.match, self.state) if self.plan.query else None

    def by_query(self, line: Line | None) -> _ChosenMembers | None:
        selection = self.select() if line else None
        return _ChosenMembers(line, "query", selection) if line and selection else None

    def as_listed(self, line: Line) -> _ChosenMembers:
        """The whole collection for a whole line; for any other, its members that are still held."""
        held = self.collection.entities if self.collection else {}
        if line.membership == "all":
            return _ChosenMembers(line, "all", _plainly(list(held.values())))
        return _ChosenMembers(line, "recorded", _plainly([held[one] for one in line.member_ids if one in held]))


def all_matches(model: Model, plan: ListPlan, match: Match, state: State) -> Selection | None:
    """What the list selects when it is given another tool's arguments, if all of its matches are known."""
    tool = model.manifest.tools[plan.tool]
    call = replace(match.call, method=tool.method, path=tool.template.fill(match.path_values))
    own = Match(tool, call, match.path_values)
    listing = first_result(model.profile, _LISTINGS, _ask(model, plan, own, unshaped(plan, own) or own, state))
    return listing.selection if listing and listing.membership != "recorded" else None


def answer_list(model: Model, plan: ListPlan, match: Match, state: State) -> Answer | None:
    if replayed := replay_for_form(model, plan, match):
        return replayed
    plain = unshaped(plan, match)
    if plain is None:
        return replay(model, plan, match, "projection")
    asked = _ask(model, plan, match, plain, state)
    listing = first_result(model.profile, _LISTINGS, asked)
    if listing is None:
        return None
    rendered = render_all(model, plan, listing.selection.entities, state)
    if isinstance(rendered, Answer):
        return rendered
    items, doubts = rendered
    line = listing.line
    effective = line if line.membership == listing.membership else replace(line, membership=listing.membership)
    answer = respond_list(model, plan, effective, match, listing.selection, items, state)
    return replace(
        answer,
        view="list",
        membership=listing.membership,
        doubts=(*doubts, *answer.doubts),
        record_ordinal=line.record.ordinal,
        exact_match=same_request(line.record, match),
        tool=plan.tool,
        selection=listing.selection,
    )


def _ask(model: Model, plan: ListPlan, match: Match, plain: Match, state: State) -> _ListCall:
    recordings = Recordings.of(model, plan)
    line = recordings.own_line(match) or (None if plain is match else recordings.lines.exact(plain))
    path, collection = collection_path(plan.route, plain), reach(plan.route, plain, state)
    return _ListCall(model, plan, plain, state, path, collection, recordings, line)


def _plainly(entities: Sequence[Entity]) -> Selection:
    return Selection(entities, entities, steps=(Step("", entities, kind="source"),))


def _whole_line_by_query(asked: _ListCall) -> _ChosenMembers | None:
    """`?limit=50` listed everything, and still has a limit once writes have added to the collection."""
    line = asked.own_line
    if line is None or line.membership != "all" or not asked.match.call.query:
        return None
    return asked.by_query(line) if _query_gives(asked, line) else None


def _whole_line_by_defaults(asked: _ListCall) -> _ChosenMembers | None:
    """The default order and page size also hold for a call without arguments."""
    line = asked.own_line
    if line is None or line.membership != "all" or asked.state is asked.model.initial:
        return None
    listing = asked.by_query(line) if _query_gives(asked, line) else None
    whole = listing and asked.collection and len(listing.selection.entities) == len(asked.collection.entities)
    return replace(listing, membership="all") if listing and whole else listing


def _query_gives(asked: _ListCall, line: Line) -> bool:
    initial = replace(asked, state=asked.model.initial).select()
    return initial is not None and tuple(entity.id for entity in initial.entities) == line.member_ids


def _own_line(asked: _ListCall) -> _ChosenMembers | None:
    line = asked.own_line
    if line is None:
        return None
    return (asked.by_query(line) if line.membership == "query" else None) or asked.as_listed(line)


def _no_arguments(asked: _ListCall) -> _ChosenMembers | None:
    """A whole line if the collection has one, otherwise the members of its first line."""
    if named_values(asked.match.call):
        return None
    line = _whole_line(asked) or asked.recordings.lines_of(asked.path).best(asked.match)
    return asked.as_listed(line) if line and _same_parent(asked, line) else None


def _whole_line(asked: _ListCall) -> Line | None:
    return asked.recordings.whole_lines.get(asked.path)


def _same_parent(asked: _ListCall, line: Line) -> bool:
    return line.membership == "all" or line.match.path_values == asked.match.path_values


def _new_query(asked: _ListCall) -> _ChosenMembers | None:
    return asked.by_query(asked.recordings.envelopes_of(asked.path).best(asked.match))


def _query_in_any_envelope(asked: _ListCall) -> _ChosenMembers | None:
    """The state may hold a collection that this tool never listed, or listed only in lines left unexplained."""
    return asked.by_query(asked.recordings.lines.best(asked.match)) if asked.collection else None


def _whole_like_its_siblings(asked: _ListCall) -> _ChosenMembers | None:
    """A tool that lists one parent's children whole does so for another parent's."""
    if asked.collection is None or named_values(asked.match.call):
        return None
    line = _whole_line(asked) or next(iter(asked.recordings.whole_lines.values()), None)
    return asked.as_listed(line) if line else None


_LISTINGS: Final = (
    Rule(Tier.EXTENDED, _whole_line_by_defaults),
    Rule(Tier.CORE, _whole_line_by_query),
    Rule(Tier.CORE, _own_line),
    Rule(Tier.STRICT, _no_arguments),
    Rule(Tier.CORE, _new_query),
    Rule(Tier.EXTENDED, _query_in_any_envelope),
    Rule(Tier.EXTENDED, _whole_like_its_siblings),
)
