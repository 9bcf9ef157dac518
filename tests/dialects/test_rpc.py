import json

import pytest

from stateview.basis.calls import Call
from stateview.workspace import Options, Workspace
from tests.support.har import Har

TASKS = [{"id": n, "title": title, "done": n == 2} for n, title in enumerate(["Paint", "Sand", "Oil", "Wax"], 1)]


def request(method, parameters, number=1):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": parameters}


@pytest.fixture(scope="module")
def json_rpc():
    har = Har()

    def record(method, parameters, result):
        number = len(har.entries)
        har.post("/rpc", request(method, parameters, number), {"jsonrpc": "2.0", "id": number, "result": result})

    record("tasks", {}, TASKS)
    record("task.get", [1], TASKS[0])
    record("task.get", [3], TASKS[2])
    har.post(
        "/rpc", request("task.get", [9]), {"jsonrpc": "2.0", "id": 1, "error": {"code": 4, "message": "No task 9"}}
    )
    record("tasks", {"fields": ["id", "done"]}, [{"id": one["id"], "done": one["done"]} for one in TASKS])
    record("finishTask", {"task_id": 1}, True)
    record("finishTask", {"task_id": 40}, False)
    record("tasks", {}, [TASKS[0] | {"done": True}, *TASKS[1:]])
    return Workspace.open(har.to_bytes(), Options())


def post(stand_in, body):
    return stand_in.call(Call("POST", "/rpc", body=body))


def test_a_batch_echoes_each_id_and_leaves_out_notifications(json_rpc):
    notification = {"jsonrpc": "2.0", "method": "finishTask", "params": {"task_id": 4}}
    answer = post(json_rpc.fork(), [notification, request("task.get", [4], "a"), request("task.get", [7], 8)])
    assert answer.body == [
        {"jsonrpc": "2.0", "id": "a", "result": TASKS[3] | {"done": True}},
        {"jsonrpc": "2.0", "id": 8, "error": {"code": 4, "message": "No task 7"}},
    ]
    assert post(json_rpc.fork(), notification).status == 204


def test_a_parameter_that_names_members_selects_them(json_rpc):
    answer = post(json_rpc.fork(), request("tasks", {"fields": ["title"]}))
    assert answer.body["result"] == [{"title": one["title"]} for one in TASKS] and not answer.doubts


def test_methods_without_a_known_verb_are_told_apart_by_their_answers(json_rpc):
    stand_in = json_rpc.fork()
    assert not stand_in.is_write(Call("POST", "/rpc", body=request("tasks", {})))
    assert stand_in.is_write(Call("POST", "/rpc", body=request("finishTask", {})))
    assert post(stand_in, request("finishTask", {"task_id": 55})).body["result"] is False
    assert not stand_in.has_writes


@pytest.mark.parametrize(("body", "status"), [(request("explode", {}), 501), ({"jsonrpc": "2.0", "id": 1}, 400)])
def test_an_unknown_or_missing_method_is_refused(json_rpc, body, status):
    answer = post(json_rpc.fork(), body)
    assert (answer.status, answer.source) == (status, "none") and "method" in answer.body["message"]


def test_a_rest_action_in_a_body_is_no_rpc():
    har = Har()
    har.get("/api/servers", [{"id": 1, "state": "up"}])
    for action in ("stop", "start"):
        har.post("/api/servers/1/power", {"action": action}, {"ok": True})
    labels = [tool.label for tool in Workspace.open(har.to_bytes(), Options()).model.manifest.tools.values()]
    assert labels == ["GET /api/servers", "POST /api/servers/{id}/power"]


def test_methods_in_a_path_are_batched_anew_with_their_types_and_statuses():
    def typed(value, *dates):
        return {"json": value, **({"meta": {"values": {at: ["Date"] for at in dates}}} if dates else {})}

    def target(*calls):
        inputs = {str(at): {"json": sent} for at, (_, sent) in enumerate(calls)}
        return f"/trpc/{','.join(name for name, _ in calls)}", (("batch", "1"), ("input", json.dumps(inputs)))

    har, rows = Har(), [one | {"due": None if one["done"] else f"2026-01-0{one['id']}T00:00:00.000Z"} for one in TASKS]
    missing = {"error": {"json": {"message": "Not found", "data": {"httpStatus": 404}}}}
    listed, first = (
        {"result": {"data": data}} for data in (typed(rows, "0.due", "2.due", "3.due"), typed(rows[0], "due"))
    )
    har.get(Call("GET", *target(("task.all", None), ("task.byId", 1))).target, [listed, first])
    har.get(Call("GET", *target(("task.byId", 9))).target, [missing], status=404)
    answer = Workspace.open(har.to_bytes(), Options()).call(
        Call("GET", *target(("task.byId", 2), ("task.byId", 8), ("task.byId", 4)))
    )
    assert answer.status == 207
    assert answer.body == [{"result": {"data": typed(rows[1])}}, missing, {"result": {"data": typed(rows[3], "due")}}]
