"""How a comparison came out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from stateview.capture.records import Record
from stateview.serving.answers import Answer
from stateview.values.diff import Difference
from stateview.values.exact import ABSENT, Json, JsonObject

Kind: TypeAlias = Literal["refused", "status", "header", "members", "order", "fields", "value"]
NO_TOOL = "(no route)"


@dataclass(frozen=True, slots=True)
class Outcome:
    probe: str
    record: Record
    answer: Answer
    tool: str | None
    kind: Kind | None = None
    """The gravest way in which the answer differs."""
    sentence: str = ""
    expected: Json = ABSENT
    """The recorded body, with the served ids and clocks wherever they are forgiven."""
    differences: tuple[Difference, ...] = ()

    @property
    def agrees(self) -> bool:
        return self.kind is None

    @property
    def sure(self) -> bool:
        return self.answer.source == "state" and not self.answer.doubts


class Share(NamedTuple):
    agreed: int
    total: int

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> Share:
        return cls(sum(outcome.agrees for outcome in outcomes), len(outcomes))

    @property
    def percent(self) -> float:
        return 100 * self.agreed / self.total if self.total else 0.0

    def to_json(self) -> JsonObject:
        return {"agreed": self.agreed, "total": self.total, "percent": round(self.percent, 1)}


class Comparison(NamedTuple):
    outcomes: tuple[Outcome, ...]
    skipped: int = 0
    """Records that are no API call, and sign-ins."""

    @property
    def total(self) -> int:
        return len(self.outcomes)

    @property
    def agreed(self) -> int:
        return Share.of(self.outcomes).agreed

    @property
    def percent(self) -> float:
        return Share.of(self.outcomes).percent

    @property
    def sure(self) -> Share:
        """The answers that came from the state without a doubt."""
        return Share.of([outcome for outcome in self.outcomes if outcome.sure])

    @property
    def disagreements(self) -> tuple[Outcome, ...]:
        return tuple(outcome for outcome in self.outcomes if not outcome.agrees)

    def by_tool(self) -> dict[str, Share]:
        """The worst first."""
        grouped: dict[str, list[Outcome]] = {}
        for outcome in self.outcomes:
            grouped.setdefault(outcome.tool or NO_TOOL, []).append(outcome)
        shares = {tool: Share.of(outcomes) for tool, outcomes in grouped.items()}
        return dict(sorted(shares.items(), key=lambda entry: (entry[1].percent, entry[0])))

    def by_kind(self) -> dict[str, int]:
        return dict(Counter(outcome.kind for outcome in self.outcomes if outcome.kind).most_common())

    def to_json(self) -> JsonObject:
        return {
            "kind": "comparison",
            "format": 1,
            **Share.of(self.outcomes).to_json(),
            "skipped": self.skipped,
            "sure": self.sure.to_json(),
            "tools": [{"tool": tool, **share.to_json()} for tool, share in self.by_tool().items()],
            "kinds": self.by_kind(),
            "disagreements": [_disagreement(outcome) for outcome in self.disagreements],
        }


def _disagreement(outcome: Outcome) -> JsonObject:
    return {
        "probe": outcome.probe,
        "record_ordinal": outcome.record.ordinal,
        "call": f"{outcome.record.call.method} {outcome.record.call.target}",
        "tool": outcome.tool,
        "kind": outcome.kind,
        "message": outcome.sentence,
        "pointers": list(dict.fromkeys(difference.pattern for difference in outcome.differences)),
        "source": outcome.answer.source,
        "doubts": [doubt.code for doubt in outcome.answer.doubts],
    }
