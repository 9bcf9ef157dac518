import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stateview.basis.calls import Call
from stateview.basis.errors import InputError
from stateview.values.exact import ABSENT, LongNumber
from stateview.workspace.call_parsing import call_for_tool, format_call, parse_call
from tests.support.har import Har
from tests.support.learning import learned
from tests.support.reviewing import library_model


def parsed(text, model=None):
    call = parse_call(text, model or library_model())
    return call.method, call.path, call.query, call.body


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/api/books", ("GET", "/api/books", (), ABSENT)),
        ("  delete   /api/books/2 ", ("DELETE", "/api/books/2", (), ABSENT)),
        ("/api/books?a=1&a=2&b=", ("GET", "/api/books", (("a", "1"), ("a", "2"), ("b", "")), ABSENT)),
        ("GET https://me:pw@app.test:8443/api/books?a=1#top", ("GET", "/api/books", (("a", "1"),), ABSENT)),
        ("http://app.test", ("GET", "/", (), ABSENT)),
        ("/api/books?q=C#", ("GET", "/api/books", (("q", "C#"),), ABSENT)),
        ("/api/books?$filter=year gt 1990", ("GET", "/api/books", (("$filter", "year gt 1990"),), ABSENT)),
        ('/api/books?where={"a": {"b": [1]}}', ("GET", "/api/books", (("where", '{"a": {"b": [1]}}'),), ABSENT)),
        ("/api/tags/café", ("GET", "/api/tags/caf%C3%A9", (), ABSENT)),
        ('POST /api/books {"title": "a? b"}', ("POST", "/api/books", (), {"title": "a? b"})),
        ("PUT /api/books?note=a b [1, 2]", ("PUT", "/api/books", (("note", "a b"),), [1, 2])),
        ('POST /api/books?x=1 "text"', ("POST", "/api/books", (("x", "1"),), "text")),
        ("POST /api/books 0.10000000000000000001", ("POST", "/api/books", (), LongNumber("0.10000000000000000001"))),
    ],
)
def test_a_request_is_read(text, expected):
    assert parsed(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("get_books", ("GET", "/api/books", (), ABSENT)),
        ("get_books_by_id id='a/b c'", ("GET", "/api/books/a%2Fb%20c", (), ABSENT)),
        ('get_books q="paper moon" limit=2', ("GET", "/api/books", (("q", "paper moon"), ("limit", "2")), ABSENT)),
        ("get_books genre=a genre=b", ("GET", "/api/books", (("genre", "a"), ("genre", "b")), ABSENT)),
        ("post_books title=1984 year=1984", ("POST", "/api/books", (), {"title": "1984", "year": 1984})),
        ('post_books tags=["a b", "c"] note=hi', ("POST", "/api/books", (), {"tags": ["a b", "c"], "note": "hi"})),
        ('post_books body={"title": "x"} query.dry=1', ("POST", "/api/books", (("dry", "1"),), {"title": "x"})),
    ],
)
def test_a_tool_and_its_arguments_are_read(text, expected):
    assert parsed(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("  ", "empty"),
        ("GET", "needs a path"),
        ("GET api/books", "needs a path"),
        ("FETCH /api/books", "not a method"),
        ("get_boks", "Did you mean get_books"),
        ("get_books_by_id", "needs a value for id"),
        ("get_books poetry", "not `name=value`"),
        ("get_books q='moon", "cannot be split"),
        ('POST /api/books {"title": ', "JSON"),
        ("post_books body=[1] year=2", "not an object"),
    ],
)
def test_bad_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_call(text, library_model())


def test_query_arguments_may_be_any_json():
    call = call_for_tool(library_model(), "get_books", {"limit": 2, "genre": ["a", "b"], "q": None, "w": {"a": True}})
    assert call.query == (("limit", "2"), ("genre", "a"), ("genre", "b"), ("w", '{"a":true}'))


def test_a_recorded_member_named_body_is_a_member_unless_it_is_given_an_object():
    har = Har()
    har.post("/api/notes/", {"body": "hello"}, {"id": 1, "body": "hello"})
    model = learned(har)
    assert call_for_tool(model, "post_notes", {"body": "bye"}) == Call("POST", "/api/notes/", (), {"body": "bye"})
    assert call_for_tool(model, "post_notes", {"body": {"body": "bye"}}).body == {"body": "bye"}


FRAGMENTS = ["GET", "post", "get_books", "post_books", "get_books_by_id", "/api/books", "https://", "id=", "body="]
FRAGMENTS += [*" \t\n?&=%#'\"\\{}[]():,1é", "%ff", "\ud800", "\x00", "1e999999999999999999999", "null"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=12).map("".join))
def test_any_text_gives_a_call_or_an_input_error(text):
    try:
        call = parse_call(text, library_model())
    except InputError as error:
        assert str(error)
    else:
        assert call.path.startswith("/")
        assert format_call(call).encode()


@given(
    st.lists(st.tuples(st.text('ab [{"&=é', min_size=1, max_size=4), st.text(max_size=6)), max_size=3),
    st.dictionaries(st.text(max_size=3), st.text(max_size=5) | st.integers(), max_size=3),
)
def test_a_formatted_call_reads_back(query, body):
    call = Call("POST", "/api/books", tuple(query), body)
    assert parse_call(format_call(call), library_model()).line == call.line
