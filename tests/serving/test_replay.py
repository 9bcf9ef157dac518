from tests.support.books import BOOKS, MOSS, doubts, put, reads, served
from tests.support.learning import Served, learned

SIZES = [
    ("/api/books/1/size?unit=cm&side=top", {"n": 0}),
    ("/api/books/2/size?unit=in&side=top", {"n": 1}),
    ("/api/books/2/size?unit=in&side=end", {"n": 2}),
    ("/api/books/2/size?unit=mm&side=end", {"n": 3}),
]


def replayed(target):
    answer = served(*SIZES, strict=True).get(target)
    assert (answer.source, answer.doubts) == ("recording", ())
    return answer.record_ordinal, answer.exact_match


def test_replay_prefers_equal_path_values_to_equal_query_values():
    assert replayed("/api/books/1/size?unit=in&side=end") == (0, False)


def test_replay_then_prefers_the_most_equal_query_values():
    assert replayed("/api/books/2/size?unit=in&side=end&x=1") == (2, False)


def test_replay_then_prefers_the_earliest():
    assert replayed("/api/books/2/size?side=end") == (2, False)


def test_a_replay_of_the_same_line_is_an_exact_match_in_any_parameter_order():
    assert replayed("/api/books/2/size?side=end&unit=mm") == (3, True)


def test_a_query_post_replays_the_recording_with_its_body():
    har = reads()
    for term in ("a", "b"):
        har.post("/api/notes/search", {"q": term}, {"found": term})
    assert Served(learned(har, strict=True)).call("POST", "/api/notes/search", {"q": "b"}).body == {"found": "b"}


def test_by_default_another_calls_answer_is_a_success_and_in_doubt():
    answer = served(("/api/size?unit=x", {"error": "unit"}, 400), ("/api/size?unit=cm", {"n": 1})).get("/api/size?y=1")
    assert (answer.body, answer.reason, doubts(answer)) == ({"n": 1}, "unrecorded-request", ["other-request"])


def test_a_replay_says_when_a_served_write_has_outdated_it():
    api = served(("/api/books", BOOKS), ("/api/books/7/rank", {"error": "later"}, 500))
    assert doubts(api.get("/api/books/7/rank")) == []
    put(api, {**MOSS, "id": 5})
    assert doubts(api.get("/api/books/7/rank")) == ["outdated"]
