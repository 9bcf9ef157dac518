import stateview
from stateview.learning.writes.targets import by_path
from tests.support.commands import DEMO


def test_a_fault_in_one_stage_costs_only_that_stage(monkeypatch):
    def fail(*_):
        raise KeyError("a captured secret")

    monkeypatch.setattr(by_path, "find_targets", fail)
    extraction = stateview.extract(DEMO)
    [told] = [line for line in extraction.to_dict()["limitations"] if "while learning writes" in line]
    assert "KeyError at test_driver.py" in told and "secret" not in told
    environment = stateview.Environment(extraction)
    assert environment.call("/api/datasources?type=loki").source == "state"
    assert environment.call("DELETE /api/datasources/1").status == 501
