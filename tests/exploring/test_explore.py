import copy
import io
import json
import stat

import pytest

import stateview
from stateview.exploring import client
from tests.support.live_shop import SESSION, Shop, running_shop


@pytest.fixture
def shop():
    with running_shop() as running:
        yield running


@pytest.fixture
def explore(command, shop, tmp_path):
    def run(*flags, har=None):
        capture = (har or shop.visited()).save(tmp_path / "shop.har")
        return command("explore", capture, "-o", tmp_path / "more.har", "--rate", 10_000, "--no-forecast", *flags)

    return run


def paths(shop):
    return [path for _, path, *_ in shop.calls]


def new_entries(tmp_path):
    before, after = (json.loads((tmp_path / name).read_text())["log"]["entries"] for name in ("shop.har", "more.har"))
    assert after[: len(before)] == before
    return after[len(before) :]


def test_it_learns_the_pages_items_and_orders_that_the_visit_left_open(explore, shop, tmp_path):
    finished = explore("--yes")
    assert finished.status == 0 and "Round 1: predicted" in finished.out and "books: " in finished.out
    assert {method for method, *_ in shop.calls} == {"GET"} and len(new_entries(tmp_path)) > 40
    assert stat.S_IMODE((tmp_path / "more.har").stat().st_mode) == 0o600
    before, after = (stateview.Environment(stateview.extract(tmp_path / name)) for name in ("shop.har", "more.har"))
    new_calls = [
        "/api/books?page=3&sort=-year",
        "/api/books?page=1&sort=year&genre=travel",
        "/api/books/22",
        "/api/books/9/reviews",
    ]
    truth = [Shop().answer("GET", call, None)[1] for call in new_calls]
    assert [after.call(call).body for call in new_calls] == truth
    assert not any(before.call(call).body == body for call, body in zip(new_calls, truth, strict=True))
    assert after.call("/api/books/77").body == {"error": "no such thing"}


def test_the_forecast_counts_on_the_items_that_it_opened(explore, tmp_path):
    explore("--yes")
    before, after = (stateview.extract(tmp_path / name).to_dict()["forecast"] for name in ("shop.har", "more.har"))
    assert before["tools"]["get_books_by_id"]["expected"] < 0.5 < after["tools"]["get_books_by_id"]["expected"]


@pytest.mark.parametrize(("flags", "typed", "status"), [(["--dry-run"], "", 0), ([], "n\n", 1), ([], "", 2)])
def test_it_shows_its_plan_and_sends_nothing_unasked(explore, shop, tmp_path, monkeypatch, flags, typed, status):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    finished = explore(*flags)
    assert (finished.status, shop.calls, (tmp_path / "more.har").exists()) == (status, [], False)
    assert "GET /api/books/{id}" in finished.out and shop.url in finished.out and SESSION[4:] not in finished.out


def test_it_stops_using_a_route_whose_reads_change_data(explore, shop):
    finished = explore("--yes")
    assert "Reading GET /api/notes/{" in finished.out and "changes data (read in /api/notes)" in finished.out
    assert sum(note["read"] for note in shop.notes.values()) == 2


def test_it_never_signs_out_and_a_hostile_capture_widens_nothing(explore, shop):
    with running_shop() as other:
        har = shop.visited(("GET", "/api/logout"))
        names = ["a-1", "logout", "..", "../logout", "b-2"]
        har.get("/api/tags", {"tags": [{"id": name} for name in names], "next": f"{other.url}/api/other?page=2"})
        har.get("/api/tags/a-1", {"id": "a-1"}, request_headers={"X-HTTP-Method-Override": "DELETE"})
        har.get("/api/books/4", shop.answer("GET", "/api/books/4", None)[1], request_headers={"Host": "elsewhere.test"})
        for number in (1, 2):
            har.get(f"/api/books/{number}/delete", {"id": number})
            har.get(f"/api/shelves?action=remove&page={number}", [{"id": number}])
            har.get(f"{other.url}/api/things/{number}", {"id": number})
        shop.intercept = lambda path: (302, {"location": f"{other.url}/api/moved"}) if path.endswith("b-2") else None
        finished = explore("--yes", har=har)
        assert other.calls == []
    assert "/api/tags/b-2" in paths(shop) and "never calls GET /api/logout: it signs out" in finished.out
    assert not [path for path in paths(shop) if any(word in path for word in ("logout", "..", "delete", "remove"))]
    assert {headers["host"] for *_, headers, _ in shop.calls} == {shop.url.removeprefix("http://")}
    assert not any("x-http-method-override" in headers for *_, headers, _ in shop.calls)


def test_recorded_credentials_go_only_to_the_recorded_origin(explore, shop, tmp_path):
    with running_shop(session="sid=other-session-77") as other:
        har = shop.visited(("GET", "/api/books?page=1&sort=year&api_key=Zk29dLq0Xw7Rb3NtY5uPa1"))
        refused = explore("--yes", "--base", other.url, har=har)
        admitted = explore(
            "--yes", "--base", other.url, "--header", "Cookie: sid=other-session-77", "--max-calls", 12, har=har
        )
    assert (refused.status, admitted.status, shop.calls) == (1, 0, []) and "--header" in refused.out
    assert len(other.calls) == 13 and SESSION not in str(other.calls) and "Zk29" not in str(other.calls)
    added = json.dumps(new_entries(tmp_path))
    assert shop.url in added and other.url not in added and "other-session" not in added
    assert (tmp_path / "more.1.har").exists()


def test_an_expired_session_says_how_to_pass_a_new_one_and_loses_nothing(explore, shop, tmp_path):
    shop.intercept = lambda _: (401, {}) if len(shop.calls) > 6 else None
    finished = explore("--yes")
    assert finished.status == 1 and "The session has expired" in finished.out and "--header" in finished.out
    assert len(shop.calls) == 8 and {entry["response"]["status"] for entry in new_entries(tmp_path)} <= {200, 404}
    assert new_entries(tmp_path)


def test_it_stops_on_repeated_failures_and_keeps_what_it_had(explore, shop, tmp_path):
    shop.intercept = lambda _: (500, {}) if len(shop.calls) > 3 else None
    finished = explore("--yes")
    assert (finished.status, len(shop.calls), len(new_entries(tmp_path))) == (1, 6, 2)
    assert "answered 500 to 3 calls in a row" in finished.out


def test_it_keeps_to_its_rate_and_waits_as_long_as_it_is_told(explore, shop, monkeypatch):
    class Clock:
        now, time = 0.0, staticmethod(client.time.time)

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds + 1e-9

    clock, times = Clock(), []
    monkeypatch.setattr(client, "time", clock)

    def busy_once(_):
        times.append(round(clock.now, 3))
        return (429, {"retry-after": "7"}) if len(times) == 2 else None

    shop.intercept = busy_once
    explore("--yes", "--rate", 2, "--max-calls", 4)
    assert times == [0, 0.5, 7.5, 8] and paths(shop)[1] == paths(shop)[2]


def test_writes_touch_only_its_own_entities_and_leave_none_behind(explore, shop, tmp_path):
    har = shop.visited()
    books = copy.deepcopy(shop.books)
    finished = explore("--yes", "--writes", har=har)
    written = [(method, path) for method, path, *_ in shop.calls if method != "GET"]
    assert written == [
        *[("POST", "/api/books")] * 2,
        *(("PATCH", f"/api/books/{number}") for number in (25, 26)),
        ("POST", "/api/books"),
        *(("DELETE", f"/api/books/{number}") for number in (26, 25)),
    ]
    assert shop.books == books and "could not be removed" not in finished.out
    assert [entry["response"]["status"] for entry in new_entries(tmp_path)].count(422) == 1


def test_an_invalid_write_that_the_application_accepts_is_removed_too(explore, shop):
    har = shop.visited()
    books, shop.title_kinds = copy.deepcopy(shop.books), (str, list)
    explore("--yes", "--writes", har=har)
    assert shop.last_id == 27 and shop.books == books


def test_it_never_overwrites_its_capture(command, shop, tmp_path):
    capture = shop.visited().save(tmp_path / "shop.har")
    finished = command("explore", capture, "-o", capture, "--yes")
    assert (finished.status, shop.calls) == (2, []) and "would overwrite" in finished.err
