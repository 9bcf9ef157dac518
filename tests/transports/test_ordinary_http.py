import gzip
import http.client
import json

import pytest

from tests.support.books import BOOKS
from tests.support.commands import DEMO
from tests.support.har import Har
from tests.support.http import address_of, client_of

SOURCE = {"name": "Churn", "type": "mysql", "region": "us-east", "timeout": 5}


@pytest.fixture(scope="module")
def demo():
    with client_of(DEMO, max_body=64 * 1024) as client:
        yield client


@pytest.fixture
def client(demo):
    demo.post("/_stateview/reset")
    return demo


def test_a_post_that_offers_http2_keeps_its_body(client):
    connection = http.client.HTTPConnection(client.base_url.host, client.base_url.port, timeout=60)
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABkAAQAoAAA"}
    connection.request("POST", "/api/datasources", json.dumps(SOURCE), offer)
    assert json.load(connection.getresponse())["name"] == "Churn"
    connection.close()


def test_head_tells_the_length_of_the_body(client):
    head = client.head("/api/teams")
    assert (head.content, int(head.headers["content-length"])) == (b"", len(client.get("/api/teams").content))


def test_a_body_that_unpacks_past_the_limit_is_too_large(client):
    packed = gzip.compress(json.dumps(SOURCE | {"name": "x" * 100_000}).encode())
    assert client.post("/api/datasources", content=packed, headers={"content-encoding": "gzip"}).status_code == 413


def test_the_journal_holds_a_sandboxs_calls_masked_until_a_reset(client):
    own = {"x-stateview-sandbox": "one"}
    client.post("/api/login?tag=a&tag=b", json={"user": "admin", "password": "s3cret-enough"}, headers=own)
    client.get("/api/nothing", headers=own)
    first, second = client.get("/_stateview/calls", headers=own).json()["calls"]
    assert (first["query"], first["body"], first["status"]) == (
        {"tag": ["a", "b"]},
        {"user": "admin", "password": "masked-new"},
        401,
    )
    assert (second["path"], second["source"], second["reason"], second["doubts"]) == (
        "/api/nothing",
        "none",
        "no-such-tool",
        [],
    )
    assert client.get("/_stateview/calls").json() == {"calls": []}
    client.post("/_stateview/reset", headers=own)
    assert client.get("/_stateview/calls", headers=own).json() == {"calls": []}


def test_a_stub_answers_so_many_times_and_changes_nothing(client):
    stub = {"method": "DELETE", "path": "/api/datasources/{id}", "status": 503, "body": {"busy": True}, "times": 2}
    client.post("/_stateview/stubs", json=stub | {"headers": {"Retry-After": "1"}}).raise_for_status()
    assert client.delete("/api/datasources/1", headers={"x-stateview-sandbox": "other"}).status_code == 200
    replies = [client.delete("/api/datasources/2") for _ in range(3)]
    assert [reply.headers["x-stateview-source"] for reply in replies] == ["stub", "stub", "state"]
    assert (replies[0].json(), replies[0].headers["retry-after"], replies[2].status_code) == ({"busy": True}, "1", 200)


def test_a_stub_with_only_a_delay_gives_the_usual_answer_late(client, monkeypatch):
    waited = []

    async def note(seconds):
        waited.append(seconds)

    monkeypatch.setattr("stateview.transports.http.application.sleep", note)
    client.post("/_stateview/stubs", json={"path": "/api/teams", "delay_ms": 1500})
    assert (client.get("/api/teams").headers["x-stateview-source"], waited) == ("state", [1.5])


@pytest.mark.parametrize(
    ("stub", "cause"),
    [
        ({"path": "/a"}, "would change nothing"),
        ({"path": "/a", "status": 99}, "status"),
        ({"path": "/a", "delay": 1}, "delay"),
    ],
)
def test_a_bad_stub_is_refused_with_its_cause(client, stub, cause):
    reply = client.post("/_stateview/stubs", json=stub)
    assert reply.status_code == 400 and cause in reply.json()["message"]


def test_other_loopback_pages_keep_the_control_routes(client):
    def status(**headers):
        return client.get(
            "/_stateview/state", headers={name.replace("_", "-"): one for name, one in headers.items()}
        ).status_code

    assert status(origin="http://localhost:5173", sec_fetch_site="cross-site") == 200
    assert status(origin=f"http://localhost:{client.base_url.port}", sec_fetch_site="cross-site") == 403
    assert status(sec_fetch_site="same-origin") == status(x_stateview_routed="https://monitor.example") == 403


def versioned(tag):
    har, rows = (
        Har(),
        [{"id": n, "title": title, "version": n + 4} for n, title in enumerate(["Tides", "Moss", "Salt"], 1)],
    )
    har.get("/api/books", rows)
    for row in rows[:2]:
        har.get(f"/api/books/{row['id']}", row, headers={"ETag": tag(row)})
    for row in rows[:2]:
        changed = row | {"title": f"New {row['title']}", "version": row["version"] + 1}
        har.patch(f"/api/books/{row['id']}", {"title": changed["title"]}, status=204, headers={"ETag": tag(changed)})
        har.get(f"/api/books/{row['id']}", changed, headers={"ETag": tag(changed)})
    return har


@pytest.mark.parametrize("spelled", [True, False])
def test_etags_follow_writes_and_conditions_are_obeyed(spelled):
    with client_of(versioned(lambda row: f'"v{row["version"]}"' if spelled else f'"{row["title"][::-1]}"')) as client:
        first = client.get("/api/books/3").headers["etag"]
        assert client.get("/api/books/3", headers={"if-none-match": first}).status_code == 304
        second = client.patch("/api/books/3", json={"title": "Rye"}, headers={"if-match": first}).headers["etag"]
        assert client.get("/api/books/3", headers={"if-none-match": first}).headers["etag"] == second != first
        assert client.patch("/api/books/3", json={"title": "Oat"}, headers={"if-match": first}).status_code == 412
        assert client.get("/api/books/3").json()["title"] == "Rye"
    assert ((first, second) == ('"v7"', '"v8"')) is spelled


def test_origins_of_one_site_are_served_together_unless_their_paths_collide():
    har = Har("https://api.shop.test")
    for _ in range(3):
        har.get("/v1/books", BOOKS)
    har.get("https://billing.shop.test/v1/invoice", {"self": "http://billing.shop.test:443/v1/invoice"})
    har.get("https://billing.shop.test/v1/current", status=204)
    har.get("https://old.shop.test/v1/books", [])
    har.get("https://tracker.test/v1/visits", {"ok": True})
    with client_of(har) as client:
        assert client.get("/v1/invoice").json() == {"self": f"{address_of(client)}/v1/invoice"}
        assert client.get("/v1/books").json() == BOOKS
        assert [client.get(path).status_code for path in ("/v1/current", "/v1/visits")] == [204, 501]
