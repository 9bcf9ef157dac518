"""Answers calls on a live state."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from threading import Lock
from typing import NamedTuple

from stateview.basis.calls import Call
from stateview.capture.requests import as_recorded, own_credentials
from stateview.capture.secrets import mask_call, mask_text
from stateview.model.model import Model
from stateview.model.state import State
from stateview.review.verdicts import Verdicts
from stateview.serving.answers import Answer, refusal
from stateview.serving.dialect_calls import answer_in_dialect, dialect_writes
from stateview.serving.files import asks_for_an_asset
from stateview.serving.own_credentials import with_own_credentials
from stateview.serving.set_answers import fixed_answer
from stateview.serving.sign_in import answer_signed_out
from stateview.serving.situations import no_worse_than_replay
from stateview.workspace.doubts import after_flagged_write, after_refused_write, with_doubts
from stateview.workspace.faults import refused_on_fault
from stateview.workspace.journal import Journal, Journals, journal_entry
from stateview.workspace.learned import Learned
from stateview.workspace.live_states import LiveStates, SandboxError
from stateview.workspace.pages import Pages


class Activity(NamedTuple):
    """What an outside client did. The call's secrets are masked."""

    call: Call
    answer: Answer
    sandbox: str | None = None


class _Served(NamedTuple):
    """Replaced as one, so that no call meets a new model with an old state."""

    learned: Learned
    verdicts: Verdicts
    states: LiveStates

    def evaluate(self, state: State, call: Call, *, signed_out: bool = False) -> tuple[Answer, State]:
        return refused_on_fault(partial(self._evaluate, signed_out=signed_out), state, call)

    def _evaluate(self, state: State, call: Call, *, signed_out: bool) -> tuple[Answer, State]:
        model = self.learned.model
        masked, plainly = as_recorded(call, model.capture), partial(self._plainly, signed_out=signed_out)
        in_dialect = None if fixed_answer(model, masked) else answer_in_dialect(model, state, masked, plainly)
        return in_dialect or plainly(state, masked, own_credentials(call, masked))

    def _plainly(
        self, state: State, masked: Call, credentials: dict[str, str] | None = None, *, signed_out: bool
    ) -> tuple[Answer, State]:
        model, pages = self.learned.model, self.learned.pages
        if fixed := fixed_answer(model, masked):
            # A write that is said to succeed has its learned effect too.
            _, after = no_worse_than_replay(self.learned.situations, state, masked)
            return fixed, after if fixed.status < 400 else state
        answer = pages.answer(masked, state, signed_out=signed_out)
        if answer is None and signed_out:
            answer = answer_signed_out(model, masked)
        if answer:
            return pages.with_content(answer), state
        answer, after = no_worse_than_replay(self.learned.situations, state, masked)
        answer = with_own_credentials(answer, credentials or {})
        if answer.changes:
            after = after_flagged_write(after, answer, self.verdicts)
        elif answer.source == "none":
            after = after_refused_write(after, masked, model)
        return with_doubts(pages.with_content(answer), masked, state, self.learned, self.verdicts), after


class StandIn:
    """Safe to use from several threads: calls that change the state take turns, and the others never wait."""

    def __init__(self, learned: Learned, verdicts: Verdicts) -> None:
        self.revision = 0
        """Rises whenever the model or the shared state changes."""
        self._basis = _Served(learned, verdicts, LiveStates(learned.model.initial))
        self._writing = Lock()
        self._journals = Journals()
        self._listeners: list[Callable[[Activity], None]] = []

    @property
    def model(self) -> Model:
        return self._basis.learned.model

    @property
    def pages(self) -> Pages:
        return self._basis.learned.pages

    @property
    def verdicts(self) -> Verdicts:
        return self._basis.verdicts

    @property
    def state(self) -> State:
        return self._basis.states.shared

    @property
    def has_writes(self) -> bool:
        """Whether extracting again would lose something, here or in a sandbox."""
        return self._basis.states.changed

    def fork(self) -> StandIn:
        """The same model and flags, on an initial state of its own."""
        basis = self._basis
        return StandIn(basis.learned, basis.verdicts)

    def is_write(self, call: Call) -> bool:
        model = self.model
        if (writes := dialect_writes(model.capture, call)) is not None:
            return writes
        match = model.manifest.route(call)
        return match.tool.name in model.writes if match else call.method not in ("GET", "HEAD", "OPTIONS", "TRACE")

    def preview(self, call: Call) -> Answer:
        """What `call` would answer. Nothing changes, even for a write."""
        basis = self._basis
        return basis.evaluate(basis.states.shared, call)[0]

    def evaluate(self, state: State, call: Call) -> tuple[Answer, State]:
        """Answers on a state that the caller keeps, with the same doubts as `call`."""
        return self._basis.evaluate(state, call)

    def call(self, call: Call, *, sandbox: str | None = None, outside: bool = False) -> Answer:
        """A call from `outside` is noted, and is never undone."""
        answer = self.answer(call, sandbox, outside=outside)
        if outside:
            self.note(call, answer, sandbox)
        return answer

    def answer(self, call: Call, sandbox: str | None, *, outside: bool = True, signed_out: bool = False) -> Answer:
        """For a transport that changes the answer before it notes it."""
        try:
            return self._answer(call, sandbox, outside, signed_out)
        except SandboxError as error:
            return refusal(error.reason, str(error))

    def note(self, call: Call, answer: Answer, sandbox: str | None = None) -> None:
        """Tells the journal and the listeners of an outside call. A page's scripts and images would drown the rest."""
        if answer.tool or answer.source == "stub" or not asks_for_an_asset(call):
            masked = mask_call(call, self.model.capture, always=True)
            self.journal(sandbox).calls.append(journal_entry(masked, answer))
            self._tell(Activity(masked, answer, sandbox))

    def journal(self, sandbox: str | None = None) -> Journal:
        return self._journals.of(sandbox)

    def undo(self) -> str:
        """Takes back the last write, reset or load, and says which. Raises InputError, which says why not."""
        with self._writing:
            label = self._basis.states.undo()
            self.revision += 1
        return f"Undid {label}."

    def reset(self, sandbox: str | None = None, *, outside: bool = False) -> None:
        with self._writing:
            self._put(self._basis.states.initial, sandbox, "the reset", outside)
        self._journals.clear(sandbox)
        if outside:
            self._tell(Activity(Call("POST", "/_stateview/reset"), Answer(200, view="reset"), sandbox))

    def dump_state(self, sandbox: str | None = None) -> bytes:
        from stateview.review.formats.state import encode_state

        basis = self._basis
        return encode_state(basis.states.get(sandbox), basis.learned.model)

    def load_state(self, data: bytes, sandbox: str | None = None, *, outside: bool = False) -> None:
        """Loads a state document whole, or raises InputError and changes nothing."""
        from stateview.review.formats.state import decode_state

        with self._writing:
            self._put(decode_state(data, self.model), sandbox, "the loading of a state", outside)
        if outside:
            self._tell(Activity(Call("PUT", "/_stateview/state"), Answer(200, view="load"), sandbox))

    def start_from(self, data: bytes) -> None:
        """Makes a state document the starting point: of the shared state, of every sandbox and of a reset."""
        from stateview.review.formats.state import decode_state

        with self._writing:
            self._basis = self._basis._replace(states=LiveStates(decode_state(data, self.model)))
            self.revision += 1

    def listen(self, listener: Callable[[Activity], None]) -> Callable[[], None]:
        """The listener runs on the caller's thread, with no lock held. Returns what stops it."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    @property
    def _learned(self) -> Learned:
        return self._basis.learned

    def _adopt(self, learned: Learned, verdicts: Verdicts) -> None:
        """A new model starts from its own initial state."""
        with self._writing:
            if learned is self._basis.learned:
                self._basis = self._basis._replace(verdicts=verdicts)
            else:
                self._basis = _Served(learned, verdicts, LiveStates(learned.model.initial))
                self.revision += 1

    def _answer(self, call: Call, sandbox: str | None, outside: bool, signed_out: bool) -> Answer:
        if not self.is_write(call):
            basis = self._basis
            state = basis.states.get(sandbox)
            answer, after = basis.evaluate(state, call, signed_out=signed_out)
            # A read that moves the state on, as a poll does, is answered again in its turn.
            if after is state:
                return answer
        with self._writing:
            answer, after = self._basis.evaluate(self._basis.states.get(sandbox), call, signed_out=signed_out)
            self._put(after, sandbox, mask_text(f"{call.method} {call.path}", self.model.capture), outside)
            return answer

    def _put(self, state: State, sandbox: str | None, label: str, outside: bool) -> None:
        before = self.state
        self._basis.states.put(state, sandbox, label, outside=outside)
        self.revision += not self.state.holds_the_same(before)

    def _tell(self, activity: Activity) -> None:
        for listener in tuple(self._listeners):
            listener(activity)
