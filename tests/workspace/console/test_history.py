import pytest

from stateview.workspace.console.history import CallHistory
from tests.support.har import Har
from tests.support.reviewing import BOOKS, library_model, opened


def test_history_survives_a_restart_with_each_call_once():
    history = CallHistory(library_model())
    for text in ("/api/books", 'POST /api/books {\n"title": "é"}', " /api/books ", ""):
        history.add(text)
    assert CallHistory(library_model()).entries == history.entries == ['POST /api/books {\n"title": "é"}', "/api/books"]


def test_two_windows_keep_each_others_calls():
    one, other = CallHistory(library_model()), CallHistory(library_model())
    one.add("/a")
    other.add("/b")
    assert CallHistory(library_model()).entries == ["/a", "/b"]


@pytest.mark.parametrize("show_secrets", [False, True])
def test_no_credential_is_kept(tmp_path, show_secrets):
    har = Har()
    har.get("/api/books", BOOKS, request_headers={"Authorization": "Bearer s3cr3t-from-capture"})
    har.post("/api/users", {"name": "ada"}, {"id": 1})
    history = CallHistory(opened(har, show_secrets=show_secrets).model, tmp_path / "history")
    history.add("/api/books?q=s3cr3t-from-capture")
    history.add("/api/books?api_key=s3cr3t-typed")
    history.add("https://ada:s3cr3t@app.test/api/books")
    history.add('POST /api/users {"login": {"password": "s3cr3t"}}')
    history.add("post_users password=s3cr3t")
    history.add('POST /api/users {"password": "s3cr3t"')
    assert len(history.entries) == 5
    assert "s3cr3t" not in (tmp_path / "history").read_text() + "".join(history.entries)


def test_a_damaged_or_unwritable_file_costs_only_itself(tmp_path):
    (tmp_path / "history").write_bytes(b'"/a"\n\xff{\n7\n"/b"\n')
    assert CallHistory(library_model(), tmp_path / "history").entries == ["/a", "/b"]
    history = CallHistory(library_model(), tmp_path / "history" / "below a file")
    history.add("/c")
    assert history.entries == ["/c"]
