import pytest

from stateview.basis.calls import Call, split_query
from stateview.model.shaping import ShapingParameter
from stateview.serving.responses.wishes import Unreadable, Wish, read_wishes, without_parameters

PARAMETERS = [
    ShapingParameter(("fields",), "select"),
    ShapingParameter(("expand",), "expand"),
    ShapingParameter(("omit",), "exclude"),
    ShapingParameter(("filter", "include"), "expand"),
]
TITLE_AND_NAME = Wish({"title": Wish(), "author": Wish({"name": Wish()})})
AUTHOR_BY_NAME = Wish(expanded={"author": Wish({"name": Wish()})})


def call(query):
    return Call("GET", "/books", split_query(query))


@pytest.mark.parametrize(
    ("query", "wish"),
    [
        ("fields=title,author.name", TITLE_AND_NAME),
        ("fields=title author/name", TITLE_AND_NAME),
        ("fields=title,author(name)", TITLE_AND_NAME),
        ("fields[]=title&fields[]=author{name}", TITLE_AND_NAME),
        ('fields=["title","author.name"]', TITLE_AND_NAME),
        ("fields[title]=true&fields[author][name]=true", TITLE_AND_NAME),
        ("fields=writer:author!fk(name)", Wish({"writer": Wish({"name": Wish()}, source="author")})),
        ("fields=-notes", Wish(excluded=[("notes",)])),
        ("fields[notes]=0", Wish(excluded=[("notes",)])),
        ("omit=author.born", Wish(excluded=[("author", "born")])),
        ("expand=author($select=name)", AUTHOR_BY_NAME),
        ("expand[author][fields][0]=name", AUTHOR_BY_NAME),
        ("expand=author.books", Wish(expanded={"author": Wish(expanded={"books": Wish()})})),
        ("expand", Wish(expanded={"*": Wish()})),
        ("expand=false", Wish()),
        ('filter={"include":[{"relation":"author"}]}', Wish(expanded={"author": Wish()})),
    ],
)
def test_spellings_of_a_wish(query, wish):
    assert read_wishes(PARAMETERS, call(query)).own == wish


@pytest.mark.parametrize(
    "query", ["expand=books($top=2)", "fields=a(b", "fields=a)b(", "fields=" + "a(" * 50 + ")" * 50]
)
def test_what_asks_for_more_than_fields_and_relations_is_unreadable(query):
    with pytest.raises(Unreadable):
        read_wishes(PARAMETERS, call(query))


def test_the_plain_call_keeps_every_other_argument():
    shaped = Call(
        "POST", "/books", split_query('fields[0]=a&filter={"include":"x","limit":2}&q=b'), {"omit": ["c"], "n": 1}
    )
    plain = without_parameters(shaped, PARAMETERS)
    assert (plain.query, plain.body) == ((("filter", '{"limit":2}'), ("q", "b")), {"n": 1})
