"""The Python API."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from stateview.basis.errors import InputError
from stateview.review.extraction_document import extraction_json
from stateview.serving.answers import Answer
from stateview.values.exact import Json, JsonObject, dumps, loads
from stateview.workspace.call_parsing import call_for_tool, parse_call
from stateview.workspace.options import Options
from stateview.workspace.workspace import Workspace

File: TypeAlias = str | PathLike[str]


class Extraction:
    """What was learned from a capture. It never changes, so any number of environments can share it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def __repr__(self) -> str:
        model = self._workspace.model
        return f"<Extraction of {model.capture.name}: {len(model.manifest.tools)} tools, {len(model.types)} types>"

    @property
    def warnings(self) -> tuple[str, ...]:
        """What the command line would print on stderr, such as a review file that could not be applied."""
        return self._workspace.warnings

    def to_json(self) -> bytes:
        """The extraction document, as `stateview extract --json` prints it."""
        return extraction_json(self._workspace.model, self._workspace.forecast())

    def to_dict(self) -> JsonObject:
        """The extraction document, as plain values that are the caller's to change."""
        document: JsonObject = loads(self.to_json())
        return document


class Environment:
    """Answers calls on a state of its own, which starts as the capture's initial state. Threads may share it."""

    def __init__(self, extraction: Extraction) -> None:
        self._stand_in = extraction._workspace.fork()

    def call(self, text: str) -> Answer:
        """Takes `[METHOD] /path?query [JSON body]` or `tool_name name=value …`, perhaps after `as USER`.

        Text that is neither raises InputError. A call that cannot be answered gives status 501, and changes nothing.
        """
        return _detached(self._stand_in.call(parse_call(text, self._stand_in.model)))

    def call_tool(self, name: str, /, **arguments: Json) -> Answer:
        """Takes a tool's path, query and body arguments by name."""
        call = call_for_tool(self._stand_in.model, name, _copy(arguments))
        return _detached(self._stand_in.call(call))

    def reset(self) -> None:
        """The same calls after a reset give the same answers, generated ids and clocks included."""
        self._stand_in.reset()

    def dump_state(self) -> bytes:
        """The live state, as a JSON document."""
        return self._stand_in.dump_state()

    def load_state(self, document: bytes) -> None:
        """Loads what `dump_state` gave, whole, or raises InputError and changes nothing."""
        self._stand_in.load_state(document)


def extract(
    capture: File | bytes,
    *,
    strict: bool = False,
    origin: str | None = None,
    template_rules: Iterable[str] | None = None,
    also: Iterable[File] = (),
    review: File | None = None,
    max_body: int | None = None,
    budget: int | None = None,
    show_secrets: bool = False,
    no_forecast: bool = False,
    no_cache: bool = False,
) -> Extraction:
    """Learn from a capture's file or bytes. The options are the command line's. Raises InputError."""
    options = Options(
        strict=strict,
        origin=origin,
        template_rules=None if template_rules is None else tuple(template_rules),
        also=tuple(map(Path, also)),
        review=None if review is None else Path(review),
        max_body=max_body,
        budget=budget,
        show_secrets=show_secrets,
        no_forecast=no_forecast,
        no_cache=no_cache,
    )
    return Extraction(Workspace.open(capture if isinstance(capture, bytes) else Path(capture), options))


def _detached(answer: Answer) -> Answer:
    """An answer's body shares values with the state, which a caller who edits it must not reach."""
    return replace(answer, body=_copy(answer.body), headers=dict(answer.headers))


def _copy(value: Json) -> Json:
    try:
        return loads(dumps(value))
    except (TypeError, ValueError) as error:
        raise InputError(f"The arguments are not JSON: {error}.") from None
