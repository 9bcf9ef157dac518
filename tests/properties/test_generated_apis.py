import json
import random

import pytest

from stateview.review.compare import compare
from stateview.review.extraction_document import extraction_document
from stateview.values.equality import same
from stateview.workspace import Options, Workspace
from stateview.workspace.probes import read_probes
from tests.support.generated.api import Api
from tests.support.generated.sittings import record, try_new_calls
from tests.support.learning import Served, learned

PROFILES = pytest.mark.parametrize("strict", [False, True], ids=["default", "strict"])


def recorded(seed, strict):
    api = Api(seed)
    if strict:
        # The strict profile looks for tools under /api, and for items under their collection.
        while not api.path.startswith("/api"):
            api = Api(api.rng.random())
    return record(api)


@PROFILES
@pytest.mark.parametrize("seed", range(12))
def test_every_passing_plan_reproduces_its_recordings(seed, strict):
    model = learned(recorded(seed, strict), strict=strict)
    passing = [plan for plan in model.plans.values() if plan.result == "passes"]
    assert passing or strict
    for check in (check for plan in passing for check in plan.checks):
        recording = model.capture.records[check.ordinal]
        answer = Served(model).get(recording.call.target)
        assert answer.status == recording.status
        assert same(answer.body, recording.response.value), recording.call.target


def shuffled(value, rng):
    if isinstance(value, dict):
        return {name: shuffled(value[name], rng) for name in rng.sample(list(value), len(value))}
    return [shuffled(item, rng) for item in value] if isinstance(value, list) else value


@PROFILES
@pytest.mark.parametrize("seed", range(20, 28))
def test_the_order_of_json_members_changes_nothing(seed, strict):
    har, rng = recorded(seed, strict), random.Random(seed)
    before = extraction_document(learned(har, strict=strict))
    for entry in har.entries:
        for body in (entry["response"]["content"], entry["request"].get("postData", {})):
            if body.get("text"):
                body["text"] = json.dumps(shuffled(json.loads(body["text"]), rng))
    assert extraction_document(learned(har, strict=strict)) == before


@pytest.mark.parametrize("seed", range(100, 130))
def test_undoubted_answers_to_new_calls_equal_the_apis(seed):
    api = Api(seed)
    probes = read_probes([try_new_calls(api.fork()).to_bytes()], Options())
    workspace = Workspace.open(record(api).to_bytes(), Options())
    comparison = compare(workspace.model, probes, evaluator=workspace.evaluate)
    wrong = [(outcome.record.call.target, outcome.sentence) for outcome in comparison.disagreements if outcome.sure]
    assert not wrong, api.choices
    # Doubting everything would pass the line above.
    assert comparison.sure.total >= comparison.total / 3, api.choices
