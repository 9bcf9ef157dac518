"""From a small capture to a model, and calls on it."""

from stateview.basis.calls import Call, split_query
from stateview.basis.context import Context
from stateview.basis.limits import Budget
from stateview.basis.profile import DEFAULT, STRICT
from stateview.capture import read_capture
from stateview.dialects.captures import lowered
from stateview.learning.driver import learn
from stateview.serving.evaluator import evaluate
from stateview.values.exact import ABSENT


def learned(har, *, strict=False, overrides=(), **settings):
    """`har` is a Har or the path of a capture."""
    profile = STRICT if strict else DEFAULT
    context = Context(profile, tuple(overrides), budget=Budget(profile.limits.budget), **settings)
    model = learn(lowered(read_capture(har.to_bytes() if hasattr(har, "entries") else har, context), context), context)
    assert not [sentence for sentence in model.limitations if sentence.startswith("stateview failed")]
    return model


class Served:
    """Answers calls in order on one state."""

    def __init__(self, model):
        self.model = model
        self.state = model.initial

    def call(self, method, target, body=ABSENT):
        path, _, query = target.partition("?")
        answer, self.state = evaluate(self.model, self.state, Call(method, path, split_query(query), body))
        return answer

    def get(self, target):
        return self.call("GET", target)
