"""Where a fault of ours while answering a live call ends: in a refusal that says whose fault it is."""

from __future__ import annotations

from functools import partial

from stateview.basis.calls import Call
from stateview.basis.errors import InputError
from stateview.basis.faults import describe_fault
from stateview.basis.progress import Cancelled
from stateview.model.model import Model
from stateview.model.state import State
from stateview.serving.answers import Answer, refusal
from stateview.serving.dialect_calls import evaluate_in_any_dialect
from stateview.serving.evaluator import Evaluator


def refused_on_fault(evaluate: Evaluator, state: State, call: Call) -> tuple[Answer, State]:
    try:
        return evaluate(state, call)
    except (Cancelled, InputError):
        raise
    except Exception as error:
        message = f"stateview failed on this call ({describe_fault(error)}). The state is unchanged."
        return refusal("internal-error", message), state


def evaluate_or_refuse(model: Model, state: State, call: Call) -> tuple[Answer, State]:
    return refused_on_fault(partial(evaluate_in_any_dialect, model), state, call)
