import pytest

from stateview.basis.calls import Call, split_query
from stateview.model.shaping import ShapingParameter
from stateview.serving.responses.field_selection import (
    FieldSelection,
    Unreadable,
    read_shaping_request,
    without_parameters,
)

PARAMETERS = [
    ShapingParameter(("fields",), "select"),
    ShapingParameter(("expand",), "expand"),
    ShapingParameter(("omit",), "exclude"),
    ShapingParameter(("filter", "include"), "expand"),
]
TITLE_AND_NAME = FieldSelection({"title": FieldSelection(), "author": FieldSelection({"name": FieldSelection()})})
AUTHOR_BY_NAME = FieldSelection(expanded={"author": FieldSelection({"name": FieldSelection()})})


def call(query):
    return Call("GET", "/books", split_query(query))


@pytest.mark.parametrize(
    ("query", "field_selection"),
    [
        ("fields=title,author.name", TITLE_AND_NAME),
        ("fields=title author/name", TITLE_AND_NAME),
        ("fields=title,author(name)", TITLE_AND_NAME),
        ("fields[]=title&fields[]=author{name}", TITLE_AND_NAME),
        ('fields=["title","author.name"]', TITLE_AND_NAME),
        ("fields[title]=true&fields[author][name]=true", TITLE_AND_NAME),
        (
            "fields=writer:author!fk(name)",
            FieldSelection({"writer": FieldSelection({"name": FieldSelection()}, source="author")}),
        ),
        ("fields=-notes", FieldSelection(excluded=[("notes",)])),
        ("fields[notes]=0", FieldSelection(excluded=[("notes",)])),
        ("omit=author.born", FieldSelection(excluded=[("author", "born")])),
        ("expand=author($select=name)", AUTHOR_BY_NAME),
        ("expand[author][fields][0]=name", AUTHOR_BY_NAME),
        (
            "expand=author.books",
            FieldSelection(expanded={"author": FieldSelection(expanded={"books": FieldSelection()})}),
        ),
        ("expand", FieldSelection(expanded={"*": FieldSelection()})),
        ("expand=false", FieldSelection()),
        ('filter={"include":[{"relation":"author"}]}', FieldSelection(expanded={"author": FieldSelection()})),
    ],
)
def test_spellings_of_a_selection(query, field_selection):
    assert read_shaping_request(PARAMETERS, call(query)).own == field_selection


@pytest.mark.parametrize(
    "query", ["expand=books($top=2)", "fields=a(b", "fields=a)b(", "fields=" + "a(" * 50 + ")" * 50]
)
def test_what_asks_for_more_than_fields_and_relations_is_unreadable(query):
    with pytest.raises(Unreadable):
        read_shaping_request(PARAMETERS, call(query))


def test_the_plain_call_keeps_every_other_argument():
    shaped = Call(
        "POST", "/books", split_query('fields[0]=a&filter={"include":"x","limit":2}&q=b'), {"omit": ["c"], "n": 1}
    )
    plain = without_parameters(shaped, PARAMETERS)
    assert (plain.query, plain.body) == ((("filter", '{"limit":2}'), ("q", "b")), {"n": 1})
