import json

from stateview.values.exact import dumps
from stateview.values.text import counted, inert, inert_json


def test_escapes_and_bidi_controls_become_visible():
    assert inert("a\x1b[31m\x9b\u202eb\n[é]") == "a\\u001b[31m\\u009b\\u202eb\\n[é]"


def test_inert_json_keeps_its_value_and_its_lines():
    value = {"text": "\x9b\u202e — \x7f"}
    safe = inert_json(dumps(value, indent=True))
    assert json.loads(safe) == value
    assert safe.decode().split("\n")[1] == '  "text": "\\u009b\\u202e — \\u007f"'


def test_counted_agrees_in_number():
    assert [counted(1, "entity", "entities"), counted(1200, "line")] == ["1 entity", "1,200 lines"]
