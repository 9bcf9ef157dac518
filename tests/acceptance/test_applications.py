"""Real applications' answers to calls that their captures never made."""

import pytest

import stateview
from stateview.workspace import Options
from stateview.workspace.probes import read_probes
from tests.benchmarks.fidelity import APPLICATIONS, measure


@pytest.mark.parametrize("query", [("genre", "history"), ("search", "moon")])
def test_unrecorded_queries_list_the_books_that_the_application_listed(query):
    (probe,) = read_probes([APPLICATIONS / "drf/probe-reads.har.gz"], Options())
    real = next(record for record in probe.records.values() if record.call.query == (query,))
    answer = stateview.Environment(stateview.extract(APPLICATIONS / "drf/capture.har.gz")).call(real.call.target)
    assert answer.source == "state"
    assert answer.body["results"] == real.response.value["results"] != []


@pytest.mark.parametrize("name", sorted(folder.name for folder in APPLICATIONS.iterdir()))
def test_no_application_falls_below_the_floor(name):
    agreement = measure(name, Options())
    assert agreement.reads.percent >= 70
    assert agreement.reads.sure.percent >= 90
    assert agreement.writes.percent >= 55
