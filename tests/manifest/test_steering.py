"""An answer that a request header chooses, or that depends on who signed in."""

from stateview.basis.calls import Call
from stateview.basis.overrides import SetChooser
from stateview.review.override_offers import offers_for
from stateview.serving.evaluator import evaluate
from tests.support.har import Har
from tests.support.inbox import ids, messages
from tests.support.learning import learned

ROWS = messages()


def asked_with(header, values, *overrides):
    har = Har()
    for turn, value in enumerate(values):
        har.get("/api/messages", ROWS[6:] if turn % 2 else ROWS[:6], request_headers={header: value})
    return learned(har, overrides=overrides)


def test_each_value_of_the_header_gets_its_own_entities():
    model = asked_with("X-Office", ["north", "south", "north", "south"])

    def ask(office, *query):
        return evaluate(model, model.initial, Call("GET", "/api/messages", query, headers={"x-office": office}))[0]

    assert (ask("north").body, ask("south").body) == (ROWS[:6], ROWS[6:])
    assert ids(ask("south", ("read", "true")).body) == [10, 11]
    assert ask("west").doubts


def test_a_request_id_chooses_nothing():
    model = asked_with("X-Request-Id", ["a1", "b2", "c3", "d4"])
    assert not model.manifest.tools["get_messages"].chosen_by


def test_the_analyst_names_a_header_that_was_missed_and_denies_one_that_was_found():
    offices = ["north", "south", "east", "west"]
    missed = asked_with("X-Office", offices)
    offered = [one.override for one in offers_for(missed, tool="get_messages") if one.override.kind == "chosen-by"]
    assert offered == [SetChooser("GET", "/api/messages", "header:x-office")]
    model = asked_with("X-Office", offices, *offered)
    call = Call("GET", "/api/messages", (("read", "true"),), headers={"x-office": "west"})
    assert ids(evaluate(model, model.initial, call)[0].body) == [10, 11]
    denied = asked_with("X-Office", ["north", "south"] * 2, SetChooser("GET", "/api/messages", "nothing"))
    assert not denied.manifest.tools["get_messages"].chosen_by


def test_each_value_of_the_header_has_its_own_document():
    har = Har()
    for language, greeting in (("en", "Hello"), ("de", "Hallo")):
        har.get("/api/texts", {"greeting": greeting}, request_headers={"Accept-Language": language})
    model = learned(har)
    answer = evaluate(model, model.initial, Call("GET", "/api/texts", headers={"accept-language": "en"}))[0]
    assert (answer.source, answer.body) == ("state", {"greeting": "Hello"})
