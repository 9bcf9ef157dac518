"""Whatever the file holds, reading gives records or an InputError, and an export of the records reads back."""

import json
from base64 import b64encode

from hypothesis import given, settings
from hypothesis import strategies as st

from stateview.basis.errors import InputError
from stateview.capture.export import export_har
from tests.capture.shelf import CLEAN, gist, read, shelf
from tests.capture.test_rea import inspection, scenario

WORDS = ["", "base64", "password", "application/json", "multipart/form-data", "http://", "//", "%", "\ud83d", "-1"]
TEXTS = st.sampled_from(WORDS) | st.text(max_size=12)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS | st.just(10**400),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "value"]) | TEXTS, inner),
    max_leaves=4,
)
STARTS = [b"", b"{", b'["', b"\x1f\x8b\x08", b"\x78\x9c", b"\x28\xb5\x2f\xfd", b"PK\x03\x04", b"\xff\xfe", b")]}'"]
BYTES = st.builds(bytes.__add__, st.sampled_from(STARTS), st.binary(max_size=40))
DATA = shelf().to_bytes()


def _full_entry():
    har = shelf()
    har.post("/api/books?a=1", {"password": "s3cret-word"}, {"id": 4}, request_headers={"Cookie": "sid=1"}, at=9)
    entry = har.entries[-1]
    entry.update(timings={"wait": 1}, _stateview={"ordinal": 0, "recording": 0})
    entry["request"].update(cookies=[{"name": "a", "value": "b"}], queryString=[], bodySize=1)
    entry["request"]["postData"]["params"] = []
    entry["response"]["content"].update(encoding="", _file="")
    return json.loads(json.dumps(entry))


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def _spoil(value, data):
    for holder, key in data.draw(st.lists(st.sampled_from(list(_places(value))), min_size=1, max_size=3)):
        holder[key] = data.draw(VALUES)
    return value


def _reads_or_is_refused(source):
    try:
        capture = read(source)
    except InputError as error:
        return str(error).endswith(".") and "\n" not in str(error)
    return len(read(export_har(capture, capture.records)).records) == len(capture.records)


@settings(max_examples=200)
@given(st.data())
def test_any_member_of_an_entry_may_hold_anything(data):
    har = shelf()
    har.entries.append(_spoil(_full_entry(), data))
    assert gist(read(har))[:6] == CLEAN
    assert _reads_or_is_refused(har)


@given(st.data())
def test_any_member_of_an_rea_file_may_hold_anything(data):
    assert _reads_or_is_refused(_spoil(data.draw(st.sampled_from([inspection, lambda: scenario(shelf())]))(), data))


@settings(max_examples=200)
@given(st.integers(0, len(DATA)), st.integers(0, 30), BYTES)
def test_any_stretch_of_a_file_may_be_overwritten(start, length, junk):
    assert _reads_or_is_refused(DATA[:start] + junk + DATA[start + length :])


@given(BYTES)
def test_a_file_may_be_any_bytes(junk):
    assert _reads_or_is_refused(junk)


@settings(max_examples=200)
@given(BYTES, st.sampled_from([*WORDS, "text/plain; charset=utf-7", "application/json; charset=idna"]))
def test_a_body_may_be_any_bytes(junk, media_type):
    har = shelf()
    har.post("/api/books")
    content = {"mimeType": media_type, "encoding": "base64", "text": b64encode(junk).decode()}
    har.entries[-1]["request"]["postData"] = har.entries[-1]["response"]["content"] = content
    assert gist(read(har))[:6] == CLEAN
    assert _reads_or_is_refused(har)
