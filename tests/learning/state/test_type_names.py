import pytest

from stateview.learning.state.type_names import type_names
from stateview.manifest.templates import Parameter, Template


def named(paths, given=None):
    homes = {
        path: Template(tuple(Parameter(one[1:-1]) if "{" in one else one for one in path.split("/")[1:]))
        for path in paths
    }
    return list(type_names(homes, given or {}).values())


@pytest.mark.parametrize(
    "expected",
    [
        {"/api/v2/books.json": "books", "/api/authors/search": "authors", "/api/variables/name": "variables"},
        {"/api/collections/tickets/records": "tickets", "/api/collections/users/records": "users"},
        {"/zones/{id}/records": "records"},
        {"/a/issues/{id}/comments": "issues comments", "/a/pulls/{id}/comments": "pulls comments"},
        {"/users": "users", "/admin/users": "admin users"},
        {"/v1/books": "/v1/books", "/v2/books": "/v2/books", "/api": "/api"},
    ],
)
def test_each_type_has_a_short_name_of_its_own(expected):
    assert named(expected) == list(expected.values())


def test_a_learned_name_gives_way_to_the_analysts():
    assert named(["/books", "/titles"], {"/titles": "books"}) == ["/books", "books"]
