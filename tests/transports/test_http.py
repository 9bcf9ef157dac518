import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from stateview.transports.http import Access, BackgroundServer
from stateview.transports.http.addresses import readdress
from stateview.workspace import Options, Workspace
from tests.support.commands import DEMO, serving
from tests.support.har import FIXTURES, Har
from tests.support.http import connect

SOURCE = {"name": "Churn", "type": "mysql", "region": "us-east", "timeout": 5}


@pytest.fixture(scope="module")
def demo_url():
    with serving(DEMO, "--max-body", "64KiB", "--allow-origin", "https://front.test") as (_, url):
        yield url


@pytest.fixture
def client(demo_url):
    with connect(demo_url) as client:
        client.post("/_stateview/reset").raise_for_status()
        yield client


def total(client, **headers):
    return client.get("/api/datasources", headers=headers).json()["totalCount"]


def test_a_new_query_is_answered_with_its_provenance(client):
    reply = client.get("/api/datasources?type=tempo")
    assert [row["name"] for row in reply.json()["datasources"]] == ["Checkout traces", "Gateway traces"]
    assert reply.headers["x-stateview-source"] == "state"
    assert "x-stateview-doubts" not in reply.headers


def test_replays_and_refusals_say_why(client):
    replayed, refused = client.get("/api/alerts?severity=none"), client.get("/api/nothing")
    assert (replayed.headers["x-stateview-source"], replayed.headers["x-stateview-reason"]) == (
        "recording",
        "fields-differ",
    )
    assert (refused.status_code, refused.headers["x-stateview-source"]) == (501, "none")


def test_doubts_are_listed_by_code(client):
    assert client.get("/api/datasources?colour=red").headers["x-stateview-doubts"]


def test_a_client_follows_paging_links_to_the_end():
    with serving(FIXTURES / "sweeps/drf/capture.har.gz") as (_, url), connect(url) as client:
        ids, link = [], f"{url}/api/books/?page_size=7"
        while link:
            assert link.startswith(url)
            page = client.get(link).json()
            ids += [book["id"] for book in page["results"]]
            link = page["next"]
    assert len(set(ids)) == len(ids) == page["count"] > 14


def test_fifty_concurrent_writers_lose_nothing(client):
    before = total(client)
    with ThreadPoolExecutor(50) as pool:
        replies = list(pool.map(lambda n: client.post("/api/datasources", json=SOURCE | {"name": f"s{n}"}), range(50)))
    assert len({reply.json()["id"] for reply in replies}) == 50
    assert total(client) == before + 50


@pytest.mark.parametrize(
    ("content", "status"),
    [(b'{"name": ', 400), (b"[" * 5000, 400), (b" " * 70_000, 413), ([b" " * 40_000] * 2, 413)],
    ids=["malformed", "deep", "oversized", "oversized-chunks"],
)
def test_a_bad_body_changes_nothing(client, content, status):
    before = total(client)
    body = content if isinstance(content, bytes) else iter(content)
    reply = client.post("/api/datasources", content=body, headers={"content-type": "application/json"})
    assert (reply.status_code, total(client)) == (status, before)
    assert reply.json()["message"]


def test_a_foreign_host_is_refused(client):
    assert client.get("/api/user", headers={"host": "elsewhere.test"}).status_code == 403
    assert client.get("/api/user", headers={"host": "localhost:1"}).status_code == 200


@pytest.mark.parametrize("origin", ["http://localhost:5173", "http://[::1]:3000", "https://front.test"])
def test_loopback_and_allowed_pages_may_call(client, origin):
    asking = {"origin": origin, "access-control-request-method": "PATCH", "access-control-request-headers": "x-a"}
    preflight = client.options("/api/datasources/1", headers=asking)
    assert (preflight.status_code, preflight.headers["access-control-allow-headers"]) == (204, "x-a")
    reply = client.get("/api/user", headers={"origin": origin})
    assert reply.headers["access-control-allow-origin"] == origin
    assert "x-stateview-source" in reply.headers["access-control-expose-headers"]


@pytest.mark.parametrize("origin", ["https://elsewhere.test", "null", "http://localhost.elsewhere.test"])
def test_other_pages_cannot_write(client, origin):
    before = total(client)
    reply = client.post("/api/datasources", json=SOURCE, headers={"origin": origin})
    assert (reply.status_code, total(client)) == (403, before)
    assert "access-control-allow-origin" not in reply.headers


def test_a_server_that_faces_the_network_takes_addresses_but_no_foreign_names():
    access = Access("0.0.0.0", hosts=("stand-in",))
    assert [access.admits_host(host) for host in ("192.0.2.7:80", "stand-in:80", "other.test")] == [True, True, False]
    assert not Access().admits_host("192.0.2.7")


def test_the_state_is_saved_loaded_and_reset(client, tmp_path):
    initial = total(client)
    client.post("/api/datasources", json=SOURCE)
    saved = client.get("/_stateview/state").content
    client.post("/_stateview/reset")
    assert total(client) == initial
    assert client.put("/_stateview/state", content=saved[:-20]).status_code == 400
    assert total(client) == initial
    assert client.put("/_stateview/state", content=saved).status_code == 200
    assert total(client) == initial + 1

    (tmp_path / "state.json").write_bytes(saved)
    with serving(DEMO, "--state", tmp_path / "state.json") as (_, url), connect(url) as restarted:
        assert total(restarted) == initial + 1


def test_the_servers_own_routes_refuse_other_methods(client):
    assert client.get("/_stateview/reset").status_code == 405
    assert client.get("/_stateview/other").status_code == 404


def test_sandboxes_do_not_meet(client):
    initial = total(client)
    client.post("/api/datasources", json=SOURCE, headers={"x-stateview-sandbox": "one"})
    counts = [total(client, **{"x-stateview-sandbox": name}) for name in ("one", "two")]
    assert [*counts, total(client)] == [initial + 1, initial, initial]


def test_calls_are_logged_without_credentials_and_ctrl_c_stops_cleanly(tmp_path):
    with (tmp_path / "log").open("w") as log, serving(DEMO, log=log) as (process, url), connect(url) as client:
        reply = client.get("/api/teams?access_token=hunter2hunter2", headers={"authorization": "Bearer other"})
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert reply.headers["x-stateview-source"] == "state"
    (line,) = (tmp_path / "log").read_text().splitlines()
    assert line.startswith("200 GET /api/teams") and "hunter2" not in line


def test_a_port_in_use_is_a_clear_error(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finished = command("serve", DEMO, "--port", taken.getsockname()[1])
    assert (finished.status, finished.out) == (2, "")
    assert "is in use" in finished.err


def test_stale_and_private_headers_are_never_replayed():
    har = Har()
    stale = {"Content-Encoding": "gzip", "Content-Length": "3", "Set-Cookie": "session=abcdef123456"}
    har.get("/api/me", {"name": "a long enough name"}, headers=stale)
    server = BackgroundServer(Workspace.open(har.to_bytes(), Options()), 0)
    server.start()
    try:
        with connect(server.url) as client:
            reply = client.get("/api/me")
    finally:
        server.stop()
    assert reply.json() == {"name": "a long enough name"}
    assert not {"content-encoding", "set-cookie"} & set(reply.headers)


def test_only_the_recorded_origin_is_readdressed():
    content = b'"https://a.test/x" "https://a.test" "https://a.test.example" "https://a.test:8443"'
    moved = readdress(content, "https://a.test", "http://here")
    assert moved == b'"http://here/x" "http://here" "https://a.test.example" "https://a.test:8443"'
