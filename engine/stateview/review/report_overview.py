"""The Overview in Markdown, with which the report opens."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Final

from stateview.capture.secrets import mask_text
from stateview.model.model import Model
from stateview.review.forecast.results import CALL_KINDS, Forecast
from stateview.review.markdown import code, prose, table
from stateview.review.next_recordings import what_to_record
from stateview.review.overview import DiagramNode, concerns, diagram, label_of
from stateview.review.verdicts import Verdicts
from stateview.values.text import inert

_MOST_ROWS: Final = 10
_MOST_TYPES: Final = 40
_MERMAID_ACTS_ON = re.compile(r"[^\w ,.-]")


def overview_blocks(verdicts: Verdicts, forecast: Forecast | None) -> Iterator[list[str]]:
    model = verdicts.model

    def words(text: str) -> str:
        return prose(mask_text(text.replace("`", ""), model.capture))

    if forecast:
        yield from (["## Forecast"], [f"{forecast.sentence.capitalize()}."], *_forecast_tables(model, forecast))
    if nodes := dict(list(diagram(model, verdicts).items())[:_MOST_TYPES]):
        yield from (["## The data"], ["```mermaid", *_mermaid(model, nodes), "```"])
    if found := concerns(verdicts, forecast)[:_MOST_ROWS]:
        labels = (code(mask_text(label_of(model, one.subjects[0]), model.capture)) for one in found)
        rows = ([one.sign, label, words(one.sentence)] for one, label in zip(found, labels, strict=True))
        yield from (["## Look at these first"], table(["", "What", "Why"], rows))
    if advice := what_to_record(model)[:_MOST_ROWS]:
        yield from (["## To do better"], [f"- {words(one.sentence)}" for one in advice])


def _forecast_tables(model: Model, forecast: Forecast) -> Iterator[list[str]]:
    rows = []
    for kind in (kind for kind in CALL_KINDS if forecast.expected(kind) is not None):
        rows.append([f"**{kind}**", f"**{forecast.expected(kind):.0%}**", _tested(*forecast.tested(kind))])
        for name, tool in sorted(forecast.of_kind(kind).items(), key=lambda entry: -entry[1].weight)[:_MOST_ROWS]:
            label = code(mask_text(model.manifest.tools[name].label, model.capture))
            rows += [[label, f"{tool.expected:.0%}", _tested(tool.agreed, len(tool.predictions))]] * bool(tool.weight)
    if rows:
        yield table(["Calls", "Expected to agree", "Agreed while hidden"], rows)


def _tested(agreed: int, hidden: int) -> str:
    return f"{agreed} of {hidden}" if hidden else ""


def _mermaid(model: Model, nodes: Mapping[str, DiagramNode]) -> Iterator[str]:
    def text(captured: str) -> str:
        """As Mermaid's character codes, in which nothing is markup."""
        return _MERMAID_ACTS_ON.sub(lambda found: f"#{ord(found[0])};", inert(mask_text(captured, model.capture)))

    keys = {type_id: f"t{number}" for number, type_id in enumerate(nodes)}
    yield "flowchart LR"
    for node in nodes.values():
        yield f'    {keys[node.type_id]}["{text(node.name)}<br>{node.seen.text}"]'
    for node in nodes.values():
        for edge in (edge for edge in node.edges if edge.target in keys):
            own, other = keys[node.type_id], keys[edge.target]
            if edge.field:
                yield f'    {own} -->|"{text(edge.field)}"| {other}'
            else:
                yield f'    {other} -.->|"{edge.note or "under"}"| {own}'
