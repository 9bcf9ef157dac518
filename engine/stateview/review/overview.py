"""A capture at a glance: its data, and what to distrust first. The first screen and the report both show this."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from stateview.model.model import Model
from stateview.model.relations import Relation
from stateview.review.forecast import Forecast
from stateview.review.next_recordings import named_few
from stateview.review.subjects import Subject
from stateview.review.unseen import Seen, openings_of, seen_by_type
from stateview.review.verdicts import Verdicts
from stateview.values.pointers import dotted
from stateview.values.text import counted

_POOR_SHARE: Final = 0.5


@dataclass(frozen=True, slots=True)
class Edge:
    target: str
    """A type's id."""
    field: str
    """The field that names the target. Empty when the target's collections stand under this type's entities."""
    note: str = ""


@dataclass(frozen=True, slots=True)
class DiagramNode:
    type_id: str
    name: str
    seen: Seen
    edges: tuple[Edge, ...]


@dataclass(frozen=True, slots=True)
class Concern:
    """One thing to look at: an inference, or the parameters of one route that are in doubt alike."""

    subjects: tuple[Subject, ...]
    sign: str
    sentence: str
    stake: float


def diagram(model: Model, verdicts: Verdicts) -> dict[str, DiagramNode]:
    """By type id, the most read first. Translation files are left out."""
    weights = {one.key: one.weight for one in verdicts.subjects if one.kind == "type" and not one.noise}
    seen = seen_by_type(model)
    edges: dict[str, list[Edge]] = {type_id: [] for type_id in sorted(weights, key=lambda key: -weights[key])}
    for relation in model.relations:
        if relation.child in edges and relation.parent in edges:
            if relation.field:
                edges[relation.child].append(Edge(relation.parent, dotted(relation.field)))
            else:
                edges[relation.parent].append(Edge(relation.child, "", _seen_for(model, relation)))
    return {
        type_id: DiagramNode(type_id, model.types[type_id].name, seen[type_id], tuple(dict.fromkeys(own)))
        for type_id, own in edges.items()
    }


def _seen_for(model: Model, relation: Relation) -> str:
    found = (openings_of(model, plan) for plan in model.plans_of(relation.child) if plan.kind == "list")
    openings = next((one for one in found if one and one.type_id == relation.parent), None)
    return f"seen for {openings.opened:,} of {openings.entities:,}" if openings else ""


def concerns(verdicts: Verdicts, forecast: Forecast | None = None) -> list[Concern]:
    """What is not well proved and not yet accepted, the gravest first."""
    alike: dict[tuple[str, str], list[Subject]] = {}
    for subject in verdicts.outstanding:
        if not verdicts.risk(subject).is_proved or verdicts.standing(subject).status != "unreviewed":
            alike.setdefault((subject.kind, subject.key), []).append(subject)
    found = [_concern(verdicts, subjects) for subjects in alike.values()]
    found += [one for one in _mispredicted(verdicts, forecast) if ("plan", one.subjects[0].key) not in alike]
    return sorted(found, key=lambda concern: -concern.stake)


def _concern(verdicts: Verdicts, subjects: list[Subject]) -> Concern:
    first = subjects[0]
    risk, standing = verdicts.risk(first), verdicts.standing(first)
    stake = max(verdicts.risk(subject).stake(subject) for subject in subjects)
    judged = {"flagged": f"flagged: {standing.comment}".removesuffix(": "), "stale": "changed since it was accepted"}
    sentence = judged.get(standing.status, risk.sentence)
    if first.kind == "role":
        names = [f"`{subject.parameter}`" for subject in subjects]
        state = "guesses" if all(verdicts.risk(one).sentence.endswith("guess") for one in subjects) else "in doubt"
        sentence = f"{names[0]}: {sentence}" if len(names) == 1 else f"{named_few(names)} are {state}"
    return Concern(tuple(subjects), "!" if standing.status in judged else risk.sign, sentence, stake)


def _mispredicted(verdicts: Verdicts, forecast: Forecast | None) -> Iterator[Concern]:
    """The rules may give every recorded call, and the state still lack what new ones ask for."""
    for name, tool in forecast.of_kind("lists", "items").items() if forecast else ():
        subject = verdicts.find("plan", name)
        if subject and not subject.noise and tool.weight >= 1 and tool.expected < _POOR_SHARE:
            hidden = len(tool.predictions)
            missed = f"{hidden - tool.agreed} of {counted(hidden, 'hidden call')} came out wrong"
            sentence = missed if tool.agreed < hidden else "new calls will ask for data that was never seen"
            yield Concern((subject,), "?", sentence, (1 - tool.expected) * tool.weight**0.5)


def label_of(model: Model, subject: Subject) -> str:
    return model.types[subject.key].name if subject.kind == "type" else model.manifest.tools[subject.key].label
