import copy
import json
import random

import pytest

from stateview.review.compare import compare
from stateview.review.extraction_document import extraction_document
from stateview.values.equality import same
from stateview.workspace import Options, Workspace
from stateview.workspace.probes import read_probes
from tests.support.generated.api import Api
from tests.support.generated.dialects import GraphQLApi, RpcApi
from tests.support.generated.sittings import browse_after_writing, record, try_new_calls, visit_casually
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


@pytest.mark.parametrize(
    ("dialect", "seed"),
    [*((Api, seed) for seed in range(100, 115)), *((one, seed) for one in (GraphQLApi, RpcApi) for seed in range(5))],
)
def test_undoubted_answers_to_new_calls_equal_the_apis(dialect, seed):
    api = dialect(seed)
    probes = read_probes([try_new_calls(api.fork()).to_bytes()], Options())
    workspace = Workspace.open(record(api).to_bytes(), Options())
    comparison = compare(workspace.model, probes, evaluator=workspace.evaluate)
    wrong = [(outcome.record.call.target, outcome.sentence) for outcome in comparison.disagreements if outcome.sure]
    assert not wrong, api.choices
    # Doubting everything would pass the line above.
    assert comparison.sure.total >= comparison.total / 3, api.choices


CASUAL_SEEDS = pytest.mark.parametrize("seed", range(200, 206))


@CASUAL_SEEDS
def test_a_casual_visit_played_again_gets_its_own_answers(seed):
    workspace = Workspace.open(visit_casually(Api(seed)).to_bytes(), Options())
    for recorded in workspace.model.capture.records.values():
        answer = workspace.call(recorded.call)
        assert answer.status == recorded.status, recorded.call.target
        assert not recorded.response.usable or same(answer.body, recorded.response.value), recorded.call.target


@CASUAL_SEEDS
def test_a_second_casual_visit_is_never_refused_nor_surely_wrong(seed):
    api = Api(seed)
    probes = read_probes([visit_casually(api.fork()).to_bytes()], Options())
    workspace = Workspace.open(visit_casually(api).to_bytes(), Options())
    comparison = compare(workspace.model, probes, evaluator=workspace.evaluate)
    wrong = [
        (one.record.call.method, one.record.call.target, one.sentence, one.sure) for one in comparison.disagreements
    ]
    assert not [one for one in wrong if one[3] or one[0] != "GET" or api.exports_path in one[1]], api.choices
    assert len(wrong) <= comparison.total / 3, api.choices
    # Doubting everything would pass the lines above.
    assert comparison.sure.total >= comparison.total / 5, api.choices


@CASUAL_SEEDS
def test_an_entity_first_seen_after_writes_to_others_is_in_the_initial_state(seed):
    api = Api(seed)
    untouched = copy.deepcopy(api.rows[10:])
    model = learned(browse_after_writing(api))
    held = {entity.id: entity.fields for entity in model.initial.entities()}
    for row in untouched:
        assert held.get(str(row[api.id_field])) == row, api.choices
    assert str(api.rows[-1][api.id_field]) not in held, "the created entity is no part of the start"
