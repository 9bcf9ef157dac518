"""What exploring will do and what it did, in sentences. Captured text in them is masked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from stateview.basis.errors import InputError
from stateview.basis.progress import Progress
from stateview.capture.secrets import mask_text
from stateview.exploring.explorer import Explorer
from stateview.exploring.questions import TOPICS, Topic
from stateview.learning.settled_doubts import settled_between
from stateview.review.next_recordings import what_to_record
from stateview.review.unseen import seen_by_type
from stateview.values.text import counted
from stateview.workspace import Options, Workspace

_SHOWN_ADVICE = 2


def planned_reads(explorer: Explorer) -> list[tuple[str, int, str]]:
    """Each route, with the number of its calls and what they ask."""
    by_tool: dict[str, Counter[Topic]] = {}
    for question in explorer.questions():
        by_tool.setdefault(question.tool.label, Counter())[question.topic] += len(question.calls)
    masked = {mask_text(label, explorer.first.model.capture): topics for label, topics in by_tool.items()}
    return [(label, topics.total(), ", ".join(TOPICS[one] for one in topics)) for label, topics in masked.items()]


def plan_sentences(explorer: Explorer) -> Iterator[str]:
    client, settings, capture = explorer.client, explorer.settings, explorer.first.model.capture
    kinds = "reads and writes" if settings.writes else "reads"
    yield f"It sends at most {settings.max_calls:,} {kinds} to {client.origin}, {settings.rate:g} a second."
    if client.credentials:
        yield f"Credentials go with them: {', '.join(client.credentials)}."
    elif explorer.had_credentials:
        yield f"The recorded credentials go only to {explorer.first.model.manifest.origin}. Give others with --header."
    for trial in explorer.trials():
        labels = ", ".join(write.tool.label for write in (trial.create, *trial.updates, trial.delete))
        yield mask_text(f"It makes, changes and removes entities of its own by {labels}.", capture)
    for tool, why in explorer.left_alone():
        yield mask_text(f"It never calls {tool.label}: {why}.", capture)


def settled_sentences(before: Workspace, after: Workspace) -> Iterator[str]:
    old, new = seen_by_type(before.model), seen_by_type(after.model)
    for type_id, seen in new.items():
        earlier, name = old.get(type_id), after.model.types[type_id].name
        if seen.held > (earlier.held if earlier else 0) or (seen.complete and earlier and not earlier.complete):
            whole = ", all there are" if seen.complete else ""
            yield f"{name}: {earlier.held if earlier else 0:,} → {seen.held:,} known{whole}."
    settled: dict[str, list[str]] = {}
    for one in settled_between(before.model, after.model):
        settled.setdefault(one.tool, []).append(one.sentence)
    for first, *others in settled.values():
        yield mask_text(first, after.model.capture) + (f" And {counted(len(others), 'more point')}." if others else "")


def forecast_sentence(before: Workspace, after: Workspace, progress: Progress | None = None) -> str:
    shares = (found.reads if (found := one.forecast(progress)) else None for one in (before, after))
    old, new = ("unknown" if share is None else f"{share:.0%}" for share in shares)
    return f"New reads expected to be right: {old} before, {new} now."


def recording_news(capture: Path, options: Options) -> list[str]:
    """While a recording grows: the types found so far, and what to try next."""
    try:
        model = Workspace.open(capture, replace(options, show_secrets=False)).model
    except InputError:
        return []
    found = ", ".join(f"{model.types[type_id].name} ({seen.held:,})" for type_id, seen in seen_by_type(model).items())
    advice = [one.sentence for one in what_to_record(model) if one.kind != "earlier"][:_SHOWN_ADVICE]
    if not model.writes.keys() - model.timeline.harmless_tools:
        advice.append("When you have looked around, create, change and delete something.")
    return [*([f"Found: {found}"] if found else []), *(f"  Next: {sentence}" for sentence in advice)]
