"""Path templates."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias
from urllib.parse import quote


@dataclass(frozen=True, slots=True)
class Parameter:
    """A segment that varies. `Books({id})` and `{id}.json` have a prefix or a suffix."""

    name: str
    prefix: str = ""
    suffix: str = ""

    def __str__(self) -> str:
        return f"{self.prefix}{{{self.name}}}{self.suffix}"

    def value_in(self, segment: str) -> str | None:
        end = len(segment) - len(self.suffix)
        fits = end > len(self.prefix) and segment.startswith(self.prefix) and segment.endswith(self.suffix)
        return segment[len(self.prefix) : end] if fits else None


Segment: TypeAlias = str | Parameter


@dataclass(frozen=True)
class Template:
    segments: tuple[Segment, ...]

    def __str__(self) -> str:
        return "/" + "/".join(map(str, self.segments))

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(segment.name for segment in self.segments if isinstance(segment, Parameter))

    @property
    def ends_in_parameter(self) -> bool:
        return bool(self.segments) and isinstance(self.segments[-1], Parameter)

    def match(self, segments: Sequence[str]) -> dict[str, str] | None:
        """The path values, if the decoded segments fit."""
        if len(segments) != len(self.segments):
            return None
        values: dict[str, str] = {}
        for own, given in zip(self.segments, segments, strict=True):
            if isinstance(own, str):
                if own != given:
                    return None
            elif (value := own.value_in(given)) is None:
                return None
            else:
                values[own.name] = value
        return values

    def fill(self, values: Mapping[str, str]) -> str:
        """The concrete, percent-encoded path."""
        return self._filled(values) if self.parameters else self._fixed

    @cached_property
    def _fixed(self) -> str:
        return self._filled({})

    def _filled(self, values: Mapping[str, str]) -> str:
        texts = (own if isinstance(own, str) else own.prefix + values[own.name] + own.suffix for own in self.segments)
        return "/" + "/".join(quote(text, safe="()':@,$=+*!", errors="backslashreplace") for text in texts)
