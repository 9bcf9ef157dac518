"""Asks the live application what a capture leaves open, learns again, and repeats."""

from __future__ import annotations

import os
import shutil
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Final

from stateview.basis.calls import Call
from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.basis.limits import Budget
from stateview.basis.overrides import ReadOnly
from stateview.basis.progress import Cancelled, Progress
from stateview.capture.files.har_writer import HarWriter
from stateview.exploring.client import LiveAnswer, LiveClient, Settings, Stopped
from stateview.exploring.list_calls import next_page
from stateview.exploring.predicting import Predictor
from stateview.exploring.questions import Question, answered_in_json, open_questions
from stateview.exploring.recorded_headers import RecordedHeaders, whole_entries
from stateview.exploring.safety import may_read, why_not
from stateview.exploring.trial_writes import TrialWriter, WriteTrial, write_trials
from stateview.exploring.watching import Watcher
from stateview.manifest.tools import Tool
from stateview.review.storage import review_path_for
from stateview.serving.queries.arguments import arguments
from stateview.values.equality import freeze
from stateview.workspace import Options, Workspace

_MOST_ROUNDS: Final = 6
_FIRST_SHARE: Final = 4
"""A question first gets this many calls. It gets the rest only if the answers were not predicted."""
_CALLS_BETWEEN_LOOKS: Final = 8
_TURNED_AWAY: Final = (401, 403, 407, 419, 440)
_NEW_SESSION: Final = "Pass a fresh one with --header 'Cookie: …' or --header 'Authorization: …'."


@dataclass(slots=True)
class Round:
    asked: int = 0
    agreed: int = 0
    """The answers that the stand-in had predicted."""


@dataclass(slots=True)
class Exploration:
    """How it stands. The explorer changes it, and another thread may read it."""

    rounds: list[Round] = field(default_factory=list)
    sent: int = 0
    added: int = 0
    doing: str = ""
    notes: list[str] = field(default_factory=list)
    ending: str = ""
    failed: bool = False
    """It ended before its questions or its budget did."""


class Explorer:
    def __init__(self, capture: Path, options: Options, settings: Settings, progress: Progress | None = None) -> None:
        """Learns from the capture, and sends nothing. Its model shows secrets, since calls must hold the real ones."""
        self.status, self.settings = Exploration(), settings
        self._capture, self._progress = capture, progress or Progress()
        self._options = replace(options, show_secrets=True)
        self.first = self._workspace = Workspace.open(capture, self._options, self._progress)
        self._predictor = Predictor(self._workspace)
        recorded = RecordedHeaders(self.first.model, whole_entries(capture, self._context()))
        self.had_credentials = bool(recorded.credentials)
        self.client = LiveClient(self.first.model, recorded, settings, self._context())
        self._asked: set[Hashable] = set()
        self._given_up: set[str] = set()
        self._settled: set[Hashable] = set()
        self._watcher = Watcher(self._send, self._keep)
        self._opened: Counter[str] = Counter()

    @property
    def latest(self) -> Workspace:
        return self._workspace

    def questions(self) -> list[Question]:
        found = open_questions(self._workspace.model, self._predictor.state, self._asked)
        allowed = (replace(one, calls=tuple(filter(self._may_send, one.calls))) for one in found if self._may_ask(one))
        return [question for question in allowed if question.calls]

    def trials(self) -> list[WriteTrial]:
        found = write_trials(self._workspace.model) if self.settings.writes else ()
        return [trial for trial in found if all(map(self.client.can_send, trial.create.calls + trial.delete.calls))]

    def left_alone(self) -> Iterator[tuple[Tool, str]]:
        model = self._workspace.model
        for tool in map(model.manifest.tools.__getitem__, model.plans):
            if why := why_not(model, tool) or self._why_declared(tool):
                yield tool, why

    def run(self, output: Path, tell: Callable[[str], None] = lambda _: None) -> Exploration:
        """Whatever ends it, `output` holds all that was gathered."""
        if os.path.realpath(output) in map(os.path.realpath, (self._capture, *self._options.also)):
            raise InputError(f"The output would overwrite {output}, which it is made from. Choose another name.")
        self._tell, self.client.progress = tell, self._progress
        with HarWriter(output) as self._writer:
            if self._writer.moved:
                self._note(f"The earlier {output.name} was moved to {self._writer.moved.name}.")
            self._writer.add(entry for _, entry in whole_entries(self._capture, self._context()))
            self._copy_review(output)
            try:
                self._explore(output)
            except Stopped as stop:
                self.status.ending, self.status.failed = str(stop), self.client.calls_left > 0
            except (Cancelled, KeyboardInterrupt):
                self.status.ending, self.status.failed = "It was cancelled.", True
        return self.status

    def learn(self, output: Path, progress: Progress | None = None) -> None:
        if self._predictor.known < self.status.added:
            self.status.doing = "Learning from the answers"
            self._workspace = Workspace.open(output, replace(self._options, review=self.first.review_path), progress)
            self._predictor = Predictor(self._workspace, self.status.added)
            self.client.dialects = self._workspace.model

    def _explore(self, output: Path) -> None:
        self._check_session()
        reserved = min(sum(trial.most_calls for trial in self.trials()), self.settings.max_calls // 2)
        for _ in range(_MOST_ROUNDS):
            if not (questions := self.questions()) or self.client.calls_left <= reserved:
                break
            self._ask_round(questions, reserved)
            self.learn(output, self._progress)
        if trials := self.trials():
            self.status.rounds.append(Round())
            for trial in trials:
                self._try_writes(trial)
            self._tell_round("Writes")
        is_open = self.questions() or self._given_up
        self.status.ending = "Some questions are left open." if is_open else "Nothing is left open."

    def _ask_round(self, questions: list[Question], reserved: int) -> None:
        """Every question gets a few calls before any gets many, so that a small budget still reaches all."""
        self._watcher.learn(self._workspace.model)
        self.status.rounds.append(Round())
        try:
            # The first round only pages and samples. What it teaches often makes the other calls needless.
            unsettled = [one for one in questions if self._ask(one, one.calls[:_FIRST_SHARE], reserved)]
            for question in sorted(unsettled, key=lambda one: len(one.calls)) if len(self.status.rounds) > 1 else ():
                self._ask(question, question.calls[_FIRST_SHARE:], reserved)
        finally:
            self._tell_round(f"Round {len(self.status.rounds)}")

    def _ask(self, question: Question, calls: tuple[Call, ...], reserved: int) -> bool:
        """Whether more calls of the kind would still teach something."""
        tool, pending, answers = question.tool, list(calls), []
        self.status.doing = tool.label
        while pending and self.client.calls_left > reserved and tool.name not in self._given_up:
            call = pending.pop(0)
            watched = question.topic == "items" and not self.settings.writes
            if watched:
                self._watcher.before(tool, call)
            answer, foreseen = self._ask_one(call)
            answers.append((foreseen, answer.record.status, freeze(answer.record.response.value)))
            if watched:
                self._watch(tool, answer, is_last=not pending)
            if question.topic == "pages" and len(answers) == len(set(answers)):
                following = next_page(self._workspace.model, self._workspace.model.plans[tool.name], answer.record)
                if following and following.line not in self._asked and may_read(self._workspace.model, tool, following):
                    pending = [following, *(one for one in pending if one.line != following.line)]
        is_settled = len(answers) >= _FIRST_SHARE and (
            all(foreseen for foreseen, *_ in answers)
            or all(status >= 400 for _, status, _ in answers)
            or len({body for *_, body in answers}) == 1
        )
        if is_settled and question.topic != "pages":
            self._settled.add(_kind_of(question))
        return not is_settled

    def _ask_one(self, call: Call, *, whatever_the_budget: bool = False) -> tuple[LiveAnswer, bool]:
        """Also whether the stand-in had the answer right, and was sure of it."""
        self._asked.add(call.line)
        answer = self._send(call, whatever_the_budget=whatever_the_budget)
        outcome = self._predictor.judge(answer.record)
        self.status.rounds[-1].asked += 1
        self.status.rounds[-1].agreed += outcome.agrees
        if answer.record.status < 500:
            self._keep(answer)
        return answer, outcome.agrees and outcome.sure

    def _watch(self, tool: Tool, answer: LiveAnswer, *, is_last: bool) -> None:
        self._opened[tool.name] += 1
        opened, changed = self._opened[tool.name], None
        if opened == 1 and answer.record.succeeded:
            changed = self._watcher.counts_its_reads(answer)
        if opened <= _FIRST_SHARE or opened % _CALLS_BETWEEN_LOOKS == 0 or is_last:
            changed = self._watcher.changed() or changed
        if changed:
            self._given_up.add(tool.name)
            self._note(f"Reading {tool.label} changes data ({changed}), so it is no longer called. --writes allows it.")

    def _try_writes(self, trial: WriteTrial) -> None:
        if self.client.calls_left < trial.most_calls:
            self._note(f"Too few calls were left to try {trial.create.tool.label}.")
            return
        self.status.doing = trial.create.tool.label
        writer = TrialWriter(self._workspace.model, trial, lambda call: self._ask_one(call)[0])
        try:
            writer.run()
        finally:
            self.client.progress = Progress()
            with suppress(Stopped):
                writer.clean_up(lambda call: self._ask_one(call, whatever_the_budget=True)[0])
            self.client.progress = self._progress
            if writer.remaining:
                self._note(f"These could not be removed: {', '.join(writer.remaining)}.")
        writer.read_lists()

    def _send(self, call: Call, *, whatever_the_budget: bool = False) -> LiveAnswer:
        try:
            answer = self.client.send(call, whatever_the_budget=whatever_the_budget)
        finally:
            self.status.sent = self.client.sent
        if _is_turned_away(answer):
            self._check_session()
        return answer

    def _check_session(self) -> None:
        """Repeats a read that succeeded in the capture with the latest credentials. One item may just be forbidden."""
        model = self.first.model
        reads = [
            record
            for tool in map(model.manifest.tools.__getitem__, model.plans)
            for record in answered_in_json(model, tool)
            if may_read(model, tool, record.call) and self._may_send(record.call) and not self._why_declared(tool)
        ]
        lists = [one for one in reads if model.plans[model.manifest.matches[one.ordinal].tool.name].kind == "list"]
        for record in sorted(lists or reads, key=lambda one: (one.ordinal in model.sessions.signed_out, -one.ordinal))[
            :1
        ]:
            answer = self.client.send(record.call, whatever_the_budget=self.client.sent > 0)
            self.status.sent = self.client.sent
            if _is_turned_away(answer):
                cause = "The session has expired" if self.client.credentials else "The application wants a session"
                raise Stopped(f"{cause}: it answered {answer.record.status} to a recorded read. {_NEW_SESSION}")

    def _keep(self, answer: LiveAnswer) -> None:
        self._writer.add([answer.entry])
        self.status.added += 1

    def _may_ask(self, question: Question) -> bool:
        is_over = question.tool.name in self._given_up or _kind_of(question) in self._settled
        return not (is_over or self._why_declared(question.tool))

    def _may_send(self, call: Call) -> bool:
        return self.client.can_send(call) and (self.settings.writes or not self._predictor.changes_data(call))

    def _why_declared(self, tool: Tool) -> str | None:
        """A review file comes with its capture, so its word does not make a POST safe."""
        model = self._workspace.model
        declared = (model.manifest.tool_for(one) for one in model.overrides if isinstance(one, ReadOnly))
        return "only an override says that it reads" if tool.method != "GET" and tool in declared else None

    def _copy_review(self, output: Path) -> None:
        own, copy = self.first.review_path, review_path_for(output)
        if own and own.is_file() and not os.path.lexists(copy):
            with suppress(OSError):
                shutil.copyfile(own, copy)

    def _context(self) -> Context:
        return Context(self._options.profile, budget=Budget(self._options.profile.limits.budget))

    def _tell_round(self, name: str) -> None:
        latest = self.status.rounds[-1]
        if latest.asked:
            self._tell(
                f"{name}: predicted {latest.agreed} of {latest.asked} new answers ({latest.agreed / latest.asked:.0%})."
            )

    def _note(self, sentence: str) -> None:
        self.status.notes.append(sentence)
        self._tell(sentence)


def explored_path(capture: Path) -> Path:
    """Beside the capture, under a name that is free."""
    stem = capture.name.partition(".")[0]
    names = (capture.with_name(f"{stem}.explored{number if number > 1 else ''}.har") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _kind_of(question: Question) -> Hashable:
    call = question.calls[0]
    return question.tool.name, question.topic, frozenset(arguments(call))


def _is_turned_away(answer: LiveAnswer) -> bool:
    """Some applications redirect to their sign-in page, or answer with it."""
    record = answer.record
    return (
        record.status in _TURNED_AWAY
        or record.status // 100 == 3
        or (record.succeeded and "html" in record.response.media_type and not record.response.usable)
    )
