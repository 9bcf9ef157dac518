"""Where a fault of ours while answering a live call ends: in a refusal that says whose fault it is."""

from __future__ import annotations

from collections.abc import Callable

from stateview.basis.errors import InputError
from stateview.basis.faults import describe_fault
from stateview.basis.progress import Cancelled
from stateview.model.state import State
from stateview.serving.answers import Answer, refusal


def refused_on_fault(answer: Callable[[], tuple[Answer, State]], state: State) -> tuple[Answer, State]:
    try:
        return answer()
    except (Cancelled, InputError):
        raise
    except Exception as error:
        message = f"stateview failed on this call ({describe_fault(error)}). The state is unchanged."
        return refusal("internal-error", message), state
