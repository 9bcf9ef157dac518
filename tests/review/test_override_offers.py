import pytest

from stateview.basis.calls import Call
from stateview.basis.overrides import KINDS, GiveRole, UseOrigin
from stateview.review.override_offers import narrowed, offers_for
from stateview.review.overrides import overrides_on, takes_effect
from tests.support.har import Har
from tests.support.learning import learned
from tests.support.reviewing import BOOKS, library, library_model


def two_origins():
    har = library()
    har.get("https://cdn.test/api/fonts", [{"id": 1}])
    return har


def labels(model=None, **selection):
    return [offer.label for offer in offers_for(model or library_model(), **selection)]


def book_type():
    return library_model().plans["get_books"].route.type_id


def test_a_type_is_offered_only_identities_that_tell_its_entities_apart():
    offered = labels(type_id=book_type())
    assert "Identify books by title" in offered
    assert not {
        "Identify books by genre",
        "Identify books by id",
        "Treat id as volatile in books",
    } & set(offered)


def test_the_selected_field_comes_first():
    assert labels(type_id=book_type(), pointer="/genre")[0] == "Treat genre as volatile in books"


def test_a_pointer_into_a_body_gives_a_field_or_an_envelope_member():
    har = Har()
    har.get("/api/books", {"meta": {"took": 3}, "results": [{**book, "tags": ["a"]} for book in BOOKS]})
    model = learned(har)
    first = {
        pointer: labels(model, tool="get_books", pointer=pointer)[0]
        for pointer in ("/results/*/tags/*", "/results/2/year", "/meta/took", "/results/*", "/results")
    }
    assert first["/results/*/tags/*"] == "Treat tags as volatile in books"
    assert first["/results/2/year"] == "Treat year as volatile in books"
    assert first["/meta/took"] == "Treat the member /meta/took as volatile in GET /api/books"
    assert "volatile" not in first["/results/*"] + first["/results"]


def test_a_parameter_is_offered_roles():
    offered = labels(tool="get_books", parameter="genre")
    assert "Clear the role of genre in GET /api/books" in offered
    assert "Treat genre as a search on title in GET /api/books" in offered
    assert "Treat genre as a search on year in GET /api/books" not in offered


def test_only_a_write_is_offered_as_harmless_or_read_only():
    assert {"Treat POST /api/books as harmless", "Treat POST /api/books as read-only"} < {*labels(tool="post_books")}
    assert not any("harmless" in label for label in labels(tool="get_books"))


def test_a_record_is_offered_its_segments_and_prefixes_but_not_the_whole_api():
    offered = labels(ordinal=7)
    assert offered[0] == "Leave out #7 (GET /api/books/2)"
    assert {"Make 2 a literal in /api/books/2", "Put /api/books out of scope"} <= set(offered)
    assert "Put /api out of scope" not in offered


def test_an_excluded_route_is_offered_its_origin():
    model = learned(two_origins())
    assert labels(model, exclusion=model.manifest.excluded[0]) == ["Use https://cdn.test as the origin"]


@pytest.mark.parametrize("kind", [kind for kind in KINDS.values() if kind.format == 1])
def test_every_kind_is_offered_takes_effect_and_is_not_offered_twice(kind):
    model = learned(two_origins())
    selections = [{"type_id": book_type()}, {"tool": "get_books", "parameter": "genre"}]
    selections += [{"ordinal": ordinal} for ordinal in (7, 12, 14)]
    selection, override = next(
        (selection, offer.override)
        for selection in selections
        for offer in offers_for(model, **selection)
        if type(offer.override) is kind
    )
    after = learned(two_origins(), overrides=[override])
    assert takes_effect(override, after)
    assert not takes_effect(override, learned_elsewhere())
    if "type_id" not in selection and kind is not UseOrigin:
        assert override not in [offer.override for offer in offers_for(after, **selection)]


def learned_elsewhere():
    har = Har("https://other.test")
    har.get("/api/films", [{"id": 1}])
    return learned(har)


def test_an_override_of_a_type_bears_on_all_of_its_tools():
    model = library_model()
    override = offers_for(model, type_id=book_type(), pointer="/genre")[0].override
    bearing = [tool for tool in model.plans if overrides_on(model, [override], tool)]
    assert bearing == ["get_books", "get_books_by_id"]


def test_every_newer_kind_is_offered_and_takes_effect():
    har = library()
    har.get("/api/shelves", {"count": 2, "results": [{"id": 1, "book_id": 2}, {"id": 2, "book_id": 3}]})
    har.get("/api/authors/1", {"id": 1, "name": "Ada"})
    har.get("/api/authors/1", {"id": 1, "name": "Ada"}, request_headers={"X-Office": "north"})
    model = learned(har)
    selections = [{"type_id": name} for name in model.types] + [{"tool": name} for name in model.manifest.tools]
    selections += [{"tool": "get_books", "parameter": "genre"}, {"call": Call("GET", "/api/health")}]
    first = {}
    for offer in (offer for selection in selections for offer in offers_for(model, **selection)):
        first.setdefault(type(offer.override), offer.override)
    for kind in (kind for kind in KINDS.values() if kind.format == 2):
        assert takes_effect(first[kind], learned(har, overrides=[first[kind]])), kind


def test_the_likeliest_rule_comes_first():
    har = Har()
    har.get("/api/shelves", {"count": 6, "results": BOOKS})
    assert labels(tool="post_books", pointer="/genre")[0].startswith("Set the rule of genre to the sent genre")
    rules = [one for one in labels(learned(har), tool="get_shelves", pointer="/count") if "rule of" in one]
    assert rules[0].startswith("Set the rule of count to the number of matches")


def test_without_a_text_a_few_of_each_kind_are_listed_and_a_text_finds_the_rest():
    offers = offers_for(library_model(), tool="get_books", parameter="genre")
    assert len(narrowed(offers, "")) < len(offers) / 2
    assert [one.override.role for one in narrowed(offers, "FILTER year treat")] == ["filter:/year"]


def test_the_field_that_holds_a_parameters_values_is_offered_first():
    har = library()
    model = learned(har, overrides=[GiveRole("GET", "/api/books", "genre", "search:/title")])
    assert labels(model, tool="get_books", parameter="genre")[0] == "Treat genre as a filter on genre in GET /api/books"


def test_the_fields_of_a_search_can_be_typed():
    [typed] = [one.typed for one in offers_for(library_model(), tool="get_books", parameter="q") if one.typed]
    assert typed.make("title, author.name").role == "search:/title,/author/name"


def test_a_rule_is_said_to_fit_only_where_it_gives_the_recorded_value():
    def fitting(field):
        offers = offers_for(library_model(), tool="post_books", pointer=field)
        return {one.override.rule for one in offers if one.note == "fits 2 of 2" and one.override.field == field}

    assert fitting("/id") == {"next number"}
    assert "sent /year" in fitting("/year") and not {"slug of sent /year", "next number"} & fitting("/year")
