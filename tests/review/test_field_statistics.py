from dataclasses import astuple

from stateview.review.field_statistics import field_statistics
from tests.support.har import Har
from tests.support.learning import learned


def test_fields_are_counted_by_presence_and_type():
    har = Har()
    for hits in (1, 2):
        rest = [{"id": 2, "note": "a"}, {"id": 3, "note": "b"}, {"id": 4, "done": True}]
        har.get("/api/tasks", [{"id": 1, "note": None, "hits": hits}, *rest])
    model = learned(har)
    [entity_type] = model.types.values()
    assert list(map(astuple, field_statistics(model.initial, entity_type))) == [
        ("id", ("number",), 4, 4, False),
        ("note", ("string", "null"), 3, 4, False),
        ("hits", ("number",), 1, 4, True),
        ("done", ("boolean",), 1, 4, False),
    ]
