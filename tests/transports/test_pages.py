import base64
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import stateview
from tests.support.books import BOOKS
from tests.support.commands import serving
from tests.support.har import Har
from tests.support.http import NAVIGATING, address_of, client_of, connect

SHELL = '<!doctype html><div id="app"></div><script src="https://cdn.test/lib.js"></script><a href="//app.test/x">'
IMAGE = bytes(range(256)) + b"https://app.test/"
KEY = "sk_" + "live_" + "4eC39HqLyjWDarjtT1zdp7dc"


def site():
    har = Har()
    har.get("/", text=SHELL, media_type="text/html")
    har.get("https://cdn.test/lib.js", text='get("https://app.test/api/books") // é', media_type="text/javascript")
    har.get("/logo.png", text=base64.b64encode(IMAGE).decode(), media_type="image/png")
    har.entries[-1]["response"]["content"]["encoding"] = "base64"
    har.get("/api/books", BOOKS)
    return har


def test_pages_and_assets_are_served_with_only_the_origins_moved():
    with client_of(site()) as client:
        own = address_of(client)
        page = client.get("/")
        assert page.text == SHELL.replace("https://cdn.test", own).replace("//app.test", own.removeprefix("http:"))
        assert page.headers["content-security-policy"].startswith("default-src 'self'")
        assert client.get("/lib.js?v=2").content == f'get("{own}/api/books") // é'.encode()
        image = client.get("/logo.png")
        assert (image.content, image.headers["content-type"]) == (IMAGE, "image/png")
        assert client.get("/logo.png", headers={"if-none-match": image.headers["etag"]}).status_code == 304
        assert [call["path"] for call in client.get("/_stateview/calls").json()["calls"]] == ["/"]


def test_a_deep_link_gets_the_shell_but_only_of_a_single_page_application():
    with client_of(site()) as client:
        assert "lib.js" in client.get("/books/7", headers=NAVIGATING).text
        assert client.get("/books/7").status_code == 501
    har = Har()
    har.get("/home", text="<script></script>" + "<p>A page full of words.</p>" * 20, media_type="text/html")
    har.get("/api/books", BOOKS)
    with client_of(har) as client:
        assert client.get("/other", headers=NAVIGATING).status_code == 501
        assert client.get("/", headers=NAVIGATING).headers["location"] == "/home"


def test_a_download_keeps_its_bytes_and_name_and_accept_chooses_the_form():
    har, table = site(), "id,title\r\n1,Crème\r\n"
    named = {"Content-Disposition": 'attachment; filename="books.csv"'}
    har.get("/api/books", text=table, media_type="text/csv; charset=latin-1", headers=named)
    har.get("/api/books/export", text=table, media_type="text/csv")
    with client_of(har) as client:
        download = client.get("/api/books", headers={"accept": "text/csv"})
        assert (download.content, download.headers["content-disposition"]) == (table.encode("latin-1"), *named.values())
        assert client.get("/api/books").json() == BOOKS
    assert stateview.Environment(stateview.extract(har.to_bytes())).call("/api/books/export").body == table


def test_redirects_stay_in_the_stand_in_and_never_lead_to_themselves():
    har = site()
    har.get("/old", status=301)
    har.entries[-1]["response"]["redirectURL"] = "http://app.test:80/new"
    har.get("http://app.test/new", status=301, headers={"Location": "https://app.test/new"})
    har.get("/new", text="<p>New</p>", media_type="text/html")
    har.get("/a", status=302, headers={"Location": "/b"})
    har.get("/b", status=302, headers={"Location": "/a"})
    with client_of(har) as client:
        assert client.get("/old").headers["location"] == f"{address_of(client)}/new"
        assert client.get("/old", follow_redirects=True).text == "<p>New</p>"
        assert client.get("/a").status_code == 501
        routed = client.get("/old", headers={**NAVIGATING, "x-stateview-routed": "https://app.test"})
        assert routed.status_code == 200 and "url=http://app.test:80/new" in routed.text


def test_secrets_in_pages_are_masked_and_code_is_left_alone():
    har, token = site(), "Zk29dLq0Xw7Rb3NtY5uPa1"
    har.get(
        "/in",
        text=f'<meta name="csrf-token" content="{token}"><input name="q" value="a1b2c3d4e5f6">',
        media_type="text/html",
    )
    har.get("/pay.js", text=f'form = {{password: "field-label-1x2y3z"}}; pay("{KEY}")', media_type="text/javascript")
    with client_of(har) as client:
        page, script = client.get("/in").text, client.get("/pay.js").text
    assert token not in page and "a1b2c3d4e5f6" in page
    assert KEY not in script and "field-label-1x2y3z" in script


def test_bodies_are_read_from_side_files_and_a_changed_capture_names_a_doubt(tmp_path):
    har = site()
    har.entries[2]["response"]["content"] = {"mimeType": "image/png", "size": len(IMAGE), "_file": "logo.bin"}
    with zipfile.ZipFile(tmp_path / "site.zip", "w") as archive:
        archive.writestr("site.har", har.to_bytes())
        archive.writestr("logo.bin", IMAGE)
    with client_of(tmp_path / "site.zip") as client:
        assert client.get("/logo.png").content == IMAGE
    with client_of(site().save(tmp_path / "site.har")) as client:
        (tmp_path / "site.har").write_text(json.dumps({"log": {"entries": site().entries[::-1]}}))
        changed = client.get("/logo.png")
    assert (changed.content, changed.headers["x-stateview-doubts"]) == (b"", "body-not-kept")


@pytest.mark.parametrize("keeps", [True, False])
def test_an_export_keeps_the_assets_when_asked(command, tmp_path, keeps):
    command("export", site().save(tmp_path / "site.har"), "-o", tmp_path / "out.har", *["--assets"] * keeps)
    with client_of(tmp_path / "out.har") as client:
        assert (client.get("/logo.png").content == IMAGE) is keeps


class Echo(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("content-type", "text/javascript")
        self.end_headers()
        self.wfile.write(f"{self.path} https://app.test/api".encode())

    def log_message(self, *_):
        pass


def test_whatever_is_not_the_api_goes_to_a_development_server(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as development:
        threading.Thread(target=development.serve_forever, daemon=True).start()
        flags = ["--assets-from", f"http://127.0.0.1:{development.server_port}"]
        with serving(site().save(tmp_path / "site.har"), *flags) as (_, url), connect(url) as client:
            assert [client.get(path).text for path in ("/", "/src/main.ts?t=1")] == [
                f"/ {url}/api",
                f"/src/main.ts?t=1 {url}/api",
            ]
            assert client.get("/api/books").json() == BOOKS
            assert client.get("/api/unrecorded").status_code == 501
            development.shutdown()
            development.server_close()
            assert client.get("/").json()["error"] == "no-assets"
