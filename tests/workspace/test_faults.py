import stateview
from stateview.serving import reads
from tests.support.commands import DEMO


def fail(*_):
    raise KeyError("a captured secret")


def test_a_fault_on_a_live_call_is_a_refusal_that_names_its_place(monkeypatch):
    environment = stateview.Environment(stateview.extract(DEMO))
    monkeypatch.setattr(reads, "answer_list", fail)
    answer = environment.call("/api/datasources")
    assert (answer.status, answer.reason) == (501, "internal-error")
    assert "KeyError at test_faults.py" in answer.body["message"] and "secret" not in answer.body["message"]


def test_a_fault_in_a_check_is_not_blamed_on_the_capture(monkeypatch):
    monkeypatch.setattr(reads, "answer_item", fail)
    views = {view["tool"]: view for view in stateview.extract(DEMO).to_dict()["views"]}
    broken = views["get_datasources_by_id"]
    assert (broken["reason"], broken["failed_record_ordinals"]) == ("internal-error", [])
    assert "not at fault" in broken["explanation"]["remedy"]
    assert views["get_datasources"]["result"] == "passes"
