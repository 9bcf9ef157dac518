import gzip
import json
import zlib
from base64 import b64encode, encodebytes, urlsafe_b64encode

import brotli
import pytest
import zstandard

import stateview
from stateview.basis.errors import InputError
from stateview.basis.limits import Limits
from stateview.capture.bodies import parse_sent
from stateview.values.exact import dumps
from tests.capture.shelf import BOOKS, CLEAN, gist, read, shelf, told
from tests.support.har import Har

TEXT = json.dumps(BOOKS, ensure_ascii=False)
DATA = TEXT.encode()
FORM = "application/x-www-form-urlencoded"


def flagged(data, **more):
    return {"text": b64encode(data).decode(), "encoding": "base64", **more}


CONTENTS = {
    "base64": flagged(DATA),
    "base64, unflagged": {"text": b64encode(DATA).decode()},
    "base64, falsely flagged": {"text": TEXT, "encoding": "base64"},
    "base64 in lines": {"text": encodebytes(DATA).decode(), "encoding": "BASE64"},
    "base64 for URLs": {"text": urlsafe_b64encode(DATA).decode().rstrip("=")},
    "gzip": flagged(gzip.compress(DATA)),
    "gzip, unflagged": {"text": b64encode(gzip.compress(DATA)).decode()},
    "gzip as characters": {"text": gzip.compress(DATA).decode("latin-1")},
    "gzip in hex chunks": {"text": json.dumps([gzip.compress(DATA)[:30].hex(), gzip.compress(DATA)[30:].hex()])},
    "zlib": flagged(zlib.compress(DATA)),
    "bare deflate": flagged(zlib.compress(DATA)[2:-4]),
    "brotli": flagged(brotli.compress(DATA)),
    "zstd": flagged(zstandard.compress(DATA)),
    "brotli, unlabelled": flagged(brotli.compress(DATA), mimeType=""),
    "utf-16": flagged(TEXT.encode("utf-16")),
    "latin-1": flagged(TEXT.encode("cp1252"), mimeType="application/json; charset=ISO-8859-1"),
    "gb18030": flagged(TEXT.encode("gb18030"), mimeType='application/json;charset="GB18030"'),
    "false charset": flagged(DATA, mimeType="application/json; charset=latin1"),
    "byte order mark": {"text": "\ufeff" + TEXT},
    "angular guard": {"text": ")]}',\n" + TEXT},
    "loop guard": {"text": "while(1);" + TEXT},
    "guard under gzip": flagged(gzip.compress(b"for (;;);" + DATA)),
    "no media type": {"text": TEXT, "mimeType": ""},
    "labelled as a page": {"text": TEXT, "mimeType": "text/html"},
    "indented, as a page": {"text": "\r\n\t  " * 40 + TEXT, "mimeType": "text/html"},
    "vendor type": {"text": TEXT, "mimeType": "application/vnd.api+json"},
    "not a string": {"text": BOOKS},
}


@pytest.mark.parametrize("name", CONTENTS)
def test_a_wrapped_body_is_the_same_body(name):
    har = shelf()
    har.entries[0]["response"].update(headers=[], content={"mimeType": "application/json", **CONTENTS[name]})
    capture = read(har)
    assert (gist(capture), capture.limitations) == (CLEAN, ())


def test_headers_about_the_wire_are_not_kept():
    har = Har()
    har.get("/api/books", BOOKS, headers={"Content-Encoding": "gzip", "Content-Length": "31"})
    record = read(har).records[0]
    assert (record.response.value, record.response_headers) == (BOOKS, {"content-type": "application/json"})


@pytest.mark.parametrize("value", ["e30=", ["1f", "20"], 1234, True])
def test_json_that_looks_wrapped_is_left_alone(value):
    har = Har()
    har.get("/api/value", value)
    assert read(har).records[0].response.value == value


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ({"text": TEXT[:50]}, "is cut short"),
        (flagged(gzip.compress(DATA, 0)[:70]), "is cut short"),
        ({"text": "{'id': 1, 'title': 'x'}"}, "is not valid JSON"),
        (flagged(b"\xff\x01\x02\xfe" * 9), "is binary or damaged"),
        ({"size": 200}, "was not saved"),
    ],
)
def test_a_bad_body_is_named_with_its_record(content, problem):
    har = shelf()
    har.entries[4]["response"]["content"] = {"mimeType": "application/json", **content}
    capture = read(har)
    assert [record.response.usable for record in capture.records.values()].count(False) == 1
    assert problem in told(capture)
    assert "#4 (GET /api/books?genre=fiction)" in told(capture)


@pytest.mark.parametrize("number", ["9007199254740993", "9" * 5000, "0.1234567890123456789012", "1e999"], ids=len)
def test_numbers_stay_exact_from_the_file_to_the_answer(number):
    har = Har()
    har.get("/api/sums", text=f'[{{"id":1,"sum":{number}}}]')
    har.get("/api/sums/1", text=f'{{"id":1,"sum":{number}}}')
    answer = stateview.Environment(stateview.extract(har.to_bytes())).call("/api/sums/1")
    assert dumps(answer.body).decode() == f'{{"id":1,"sum":{number}}}'


def test_prose_that_is_falsely_flagged_is_kept_for_replay():
    har = Har()
    har.get("/api/books/9", text="Not Found", media_type="text/plain", status=404)
    har.entries[0]["response"]["content"]["encoding"] = "base64"
    assert read(har).records[0].response.text == "Not Found"


def test_half_an_emoji_is_kept():
    har = Har()
    har.get("/api/note", {"text": "cut \ud83d"})
    har.get("/api/other", {})
    har.entries[1]["response"]["content"]["text"] = '{"text": "cut \ud83d"}'
    assert [record.response.value for record in read(har).records.values()] == [{"text": "cut \ud83d"}] * 2


PARTS = '--b\r\nContent-Disposition: form-data; name="{}"\r\n\r\n{}\r\n'
PAIRS = [("book[title]", "Café 2"), ("tag", "a"), ("tag", "b")]


@pytest.mark.parametrize(
    "sent",
    [
        {"mimeType": FORM, "text": "book%5Btitle%5D=Caf%C3%A9+2&tag=a&tag=b"},
        {"mimeType": FORM, "text": "book[title]=Caf%E9%202&tag[]=a&tag[]=b"},
        {"mimeType": FORM, "params": [{"name": name, "value": value} for name, value in PAIRS]},
        {"mimeType": "multipart/form-data; boundary=b", "text": "".join(PARTS.format(*p) for p in PAIRS) + "--b--"},
        {"mimeType": FORM, "text": '{"book": {"title": "Café 2"}, "tag": ["a", "b"]}'},
    ],
)
def test_a_form_is_an_object(sent):
    har = Har()
    har.post("/api/books", answer=BOOKS[0])
    har.entries[0]["request"]["postData"] = sent
    assert read(har).records[0].call.body == {"book": {"title": "Café 2"}, "tag": ["a", "b"]}


def test_a_live_body_is_read_by_the_same_reader():
    assert parse_sent(gzip.compress(DATA), "application/json", Limits()) == BOOKS
    assert parse_sent(b"a=1", FORM, Limits()) == {"a": "1"}
    with pytest.raises(InputError, match="cut short"):
        parse_sent(b'{"a": ', FORM, Limits())
