"""What a forecast says."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Final, Literal, TypeAlias

from stateview.values.exact import JsonObject

CallKind: TypeAlias = Literal["lists", "items", "others", "writes"]
CALL_KINDS: Final[tuple[CallKind, ...]] = ("lists", "items", "others", "writes")

_FEWEST_CALLS: Final = 2.0


@dataclass(frozen=True, slots=True)
class Prediction:
    """How a recorded call was answered while it was hidden from learning."""

    ordinal: int
    agreed: bool
    sure: bool
    """It came from the state and named no doubt."""
    sentence: str = ""
    """How it differed."""

    @property
    def misled(self) -> bool:
        return self.sure and not self.agreed


@dataclass(frozen=True, slots=True)
class ToolForecast:
    kind: CallKind
    weight: float
    """How many new calls it is expected to get, for another visit as long as the recorded one."""
    expected: float
    """The share of them that should agree."""
    predictions: tuple[Prediction, ...] = ()
    allowances: tuple[str, ...] = ()
    """What else lowered the share, in words."""

    @property
    def agreed(self) -> int:
        return sum(prediction.agreed for prediction in self.predictions)


@dataclass(frozen=True, slots=True)
class Forecast:
    tools: Mapping[str, ToolForecast]

    @property
    def reads(self) -> float | None:
        """None when the capture is too small to tell."""
        return self.expected("lists", "items", "others")

    @property
    def writes(self) -> float | None:
        return self.expected("writes")

    def of_kind(self, *kinds: CallKind) -> dict[str, ToolForecast]:
        return {name: tool for name, tool in self.tools.items() if tool.kind in kinds}

    def expected(self, *kinds: CallKind) -> float | None:
        tools = list(self.of_kind(*kinds).values())
        weight = sum(tool.weight for tool in tools)
        if weight < _FEWEST_CALLS:
            return None
        return round(sum(tool.weight * tool.expected for tool in tools) / weight, 2)

    def tested(self, *kinds: CallKind) -> tuple[int, int]:
        """How many hidden calls agreed, and how many were hidden."""
        return _tested(list(self.of_kind(*kinds).values()))

    @property
    def sentence(self) -> str:
        """Such as `expect 6 in 10 new reads and 4 in 10 new writes to be right`."""
        shares = (("reads", self.reads), ("writes", self.writes))
        told = " and ".join(f"{in_ten(share)} new {noun}" for noun, share in shares if share is not None)
        return f"expect {told} to be right" if told else "too few calls for a forecast"

    def to_json(self) -> JsonObject:
        return {
            "reads": self.reads,
            "writes": self.writes,
            "kinds": {kind: _entry(list(self.of_kind(kind).values()), self.expected(kind)) for kind in CALL_KINDS},
            "tools": {
                name: _entry([tool], round(tool.expected, 2) if tool.weight else None)
                for name, tool in self.tools.items()
            },
        }


def in_ten(share: float) -> str:
    """An estimate never claims all or none."""
    return "under 1 in 10" if share < 0.05 else "over 9 in 10" if share >= 0.95 else f"{int(share * 10 + 0.5)} in 10"


def _tested(tools: Sequence[ToolForecast]) -> tuple[int, int]:
    return sum(tool.agreed for tool in tools), sum(len(tool.predictions) for tool in tools)


def _entry(tools: Sequence[ToolForecast], expected: float | None) -> JsonObject:
    agreed, held_out = _tested(tools)
    return {"held_out": held_out, "agreed": agreed, "expected": expected}
