import codecs
import gzip
import io
import json
import zipfile

import pytest

import stateview
from stateview.capture.files import json_stream, sources
from tests.capture.shelf import CLEAN, gist, read, refusal, shelf, told
from tests.support.har import Har

TEXT = json.dumps(shelf().document(), ensure_ascii=False, indent=2).replace("Tides", "Marée")
PLAIN = read(TEXT.encode())


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def with_side_files():
    har, files = shelf(), {}
    for at, entry in enumerate(har.entries):
        content = entry["response"]["content"]
        content["_file"] = f"{at}.json"
        files[content["_file"]] = content.pop("text")
    return har, files


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be")),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        codecs.BOM_UTF8 * 2 + TEXT.encode(),
        gzip.compress(TEXT.encode()),
        gzip.compress(TEXT.encode("utf-16")),
        zipped({"export/site.har": TEXT, "__MACOSX/export/._site.har": "junk"}),
        f"onInputData({TEXT});".encode(),
        TEXT.encode() + b"\r\n\x1a",
    ],
    ids=range(13),
)
def test_encodings_and_wrappers_change_nothing(data):
    capture = read(data)
    assert (capture.records, capture.limitations) == (PLAIN.records, ())


def test_a_windows_code_page_is_read_and_named():
    capture = read(TEXT.encode("cp1252"))
    assert capture.records == PLAIN.records
    assert "Windows-1252" in told(capture)


def _reversed_keys(value):
    if isinstance(value, dict):
        return {name: _reversed_keys(value[name]) for name in reversed(value)}
    return [_reversed_keys(item) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize(
    "save",
    [
        lambda document: json.dumps(document, indent=2).replace("\n", "\r\n"),
        lambda document: json.dumps(document, indent="\t").replace("\n", "\r"),
        lambda document: json.dumps(document, separators=(",", ":"), ensure_ascii=False),
        lambda document: "\n\n " + json.dumps(document, separators=(" , ", " : ")) + " \n",
        lambda document: json.dumps(document, sort_keys=True),
        lambda document: json.dumps(_reversed_keys(document)),
        lambda document: json.dumps(document).replace("/", "\\/"),
        lambda document: json.dumps(document).replace('\\"', "\\u0022").replace("=", "\\u003d"),
        lambda document: json.dumps(document).replace('"text"', '"\\u0074ext"').replace('"log"', '"l\\u006fg"'),
        lambda document: json.dumps(document).replace('"{\\"', '"\\u007b\\"').replace('"[{', '"\\u005b{'),
    ],
    ids=["crlf", "cr", "compact", "airy", "sorted", "reversed", "slashes", "quotes", "names", "brackets"],
)
def test_a_capture_saved_again_gives_the_same_extraction(save):
    har = shelf()
    har.get("/api/motto", text='{"motto": "Read on"}', media_type="text/html")
    har.get("/cover", text="<p>The 'Glass' Road = good</p>", media_type="text/html")
    again = save(har.document()).encode()
    assert gist(read(again)) == gist(read(har))
    assert stateview.extract(again).to_json() == stateview.extract(har.to_bytes()).to_json()


@pytest.mark.parametrize("size", [7, 64, 1000])
def test_the_window_may_end_anywhere(monkeypatch, size):
    monkeypatch.setattr(sources, "CHUNK", size)
    monkeypatch.setattr(json_stream, "_JOINT_REACH", size)
    assert read(TEXT.encode("utf-16")).records == read(TEXT.encode()).records == PLAIN.records


def test_a_file_cut_anywhere_keeps_its_whole_entries():
    data = json.dumps(shelf().document()).encode()
    ends = [data.index(text := json.dumps(entry).encode()) + len(text) for entry in shelf().entries]
    for cut in [*range(ends[0], len(data), 11), *ends]:
        capture = read(data[:cut])
        assert gist(capture) == CLEAN[: sum(end <= cut for end in ends)]
        assert "cut off" in told(capture)


def test_a_cut_gzip_keeps_its_whole_entries():
    capture = read(gzip.compress(TEXT.encode(), compresslevel=0)[:-300])
    assert gist(capture) == gist(PLAIN)[:-1]
    assert "entry #5" in told(capture)


def test_a_bare_list_of_entries_will_do():
    assert gist(read(shelf().entries)) == CLEAN


def test_side_files_are_read_beside_the_capture_or_in_its_archive(tmp_path):
    har, files = with_side_files()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert gist(read(har.save(tmp_path / "site.har"))) == CLEAN
    assert gist(read(zipped({"har.har": har.to_bytes(), **files}))) == CLEAN


@pytest.mark.parametrize("name", ["../outside.json", "..\\outside.json", "{outside}", "link.json", "a\0b", "."])
def test_a_side_file_is_never_read_from_elsewhere(tmp_path, name):
    folder, outside = tmp_path / "capture", tmp_path / "outside.json"
    folder.mkdir()
    outside.write_text('{"private": true}')
    (folder / "link.json").symlink_to(outside)
    har = shelf()
    har.entries[1]["response"]["content"] = {"mimeType": "application/json", "_file": name.format(outside=outside)}
    capture = read(har.save(folder / "site.har"))
    assert not capture.records[1].response.usable
    assert "outside the capture's folder: record #1" in told(capture)


def test_further_recordings_follow_the_first(tmp_path):
    capture = read(shelf(), also=[shelf().save(tmp_path / "more.har")])
    assert [(ordinal, record.recording) for ordinal, record in capture.records.items()][5:7] == [(5, 0), (6, 1)]


def _without_bodies():
    har = shelf()
    for entry in har.entries:
        del entry["response"]["content"]["text"]
    return har


def _only(*arguments, **details):
    har = Har()
    har.add(*arguments, **details)
    return har


@pytest.mark.parametrize(
    ("source", "cause", "remedy"),
    [
        (b"", "is empty", "Export"),
        (b"2417:7:version;2:21#4:type;4:http;", "mitmproxy flow dump", "hardump"),
        (b"\xd4\xc3\xb2\xa1\x02\x00", "packet capture", "Export"),
        (b"<!DOCTYPE html><title>Sign in</title>", "HTML page", "raw file"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS pointer", "git lfs pull"),
        (b'{"openapi": "3.1.0"}', "OpenAPI description", "Export"),
        (b'{"log": {"entries": null}}', "no list at log.entries", "Export"),
        (b'{"log": {"entries": []}}', "no entries", "Record again"),
        (b'{"log": {"entries": [{"request": {"u', "cut off before", "Export"),
        (b'{"log": {\r\n"entries": [\r\n  {"r\xc3\xa9": "b" "c": 1}, {}, {}, {}]}}', "line 3, column 14", "Mend it"),
        (b'{"log": {\r"entries": [\r  {"r\xc3\xa9": "b" "c": 1}, {}, {}, {}]}}', "line 3, column 14", "Mend it"),
        (shelf().to_bytes() * 2, "a second capture", "file of its own"),
        (b"\x1f\x8b\x08\x00" + b"\xff" * 40, "damaged", "again"),
        (zipped({"a.har": "", "b.har": ""}), "2 HAR files", "--also"),
        (zipped({"trace.network": "", "trace.trace": ""}), "Playwright trace", "--save-har"),
        (_without_bodies(), "without response bodies", "with content"),
        (with_side_files()[0], "side files", "Copy them"),
        (_only("CONNECT", "https://app.test:443"), "no HTTP request", "decrypt HTTPS"),
        (_only("GET", "/api/books", status=0), "no responses", "Record again"),
        (_only("GET", "/", text="<p>", media_type="text/html"), "no JSON traffic", "Record again"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_useless_file_is_refused_with_its_cause_and_remedy(source, cause, remedy):
    message = refusal(source)
    assert cause in message
    assert remedy in message


def test_a_wrong_path_is_named(tmp_path):
    assert "does not exist" in refusal(tmp_path / "gone.har")
    assert "is a folder" in refusal(tmp_path)
