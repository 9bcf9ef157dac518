import pytest

from stateview.basis.errors import InputError
from stateview.basis.overrides import OutOfScope
from stateview.review.extraction_document import extraction_document
from stateview.review.override_offers import leave_out
from tests.support.commands import demo_copy
from tests.support.reviewing import library, opened


def inferred(workspace):
    """Everything but what is said of the records that an export leaves behind."""
    document = extraction_document(workspace.model)
    return {name: document[name] for name in document.keys() - {"records", "limitations", "excluded", "overrides"}}


@pytest.fixture
def workspace(tmp_path):
    return opened(library().save(tmp_path / "library.har"))


@pytest.mark.parametrize("name", ["api.har", "api.har.gz"])
def test_an_export_gives_the_same_extraction_and_review(tmp_path, name):
    original = opened(demo_copy(tmp_path))
    original.apply_overrides(original.suggestions("get_alerts")[0].overrides)
    original.mark(original.verdicts.subjects[0], "flagged")
    written = original.export(tmp_path / name)
    exported = opened(written.har)
    assert (exported.review_path, exported.warnings) == (written.review, ())
    assert inferred(exported) == inferred(original)
    assert exported.verdicts.review == original.verdicts.review
    assert len(exported.model.capture.records) < len(original.model.capture.records)


def test_what_was_left_out_is_not_handed_on(workspace, tmp_path):
    workspace.apply_overrides([leave_out(workspace.model, 12), OutOfScope("", "/api/loans")])
    har = workspace.export(tmp_path / "api.har").har
    assert "/api/loans" not in har.read_text() and "/api/me" not in har.read_text()
    assert (inferred(opened(har)), opened(har).warnings) == (inferred(workspace), ())


def test_an_export_is_masked_even_when_secrets_are_shown(tmp_path):
    har = library()
    har.get("/api/keys", [{"id": 1, "api_key": "s3cr3t-0123456789"}])
    written = opened(har, show_secrets=True).export(tmp_path / "api.har")
    assert all("s3cr3t" not in path.read_text() for path in (written.har, written.review))


def test_exporting_again_keeps_the_marks_made_on_the_export(workspace, tmp_path):
    handed_on = opened(workspace.export(tmp_path / "api.har").har)
    handed_on.mark(handed_on.verdicts.subjects[0], "accepted")
    assert opened(workspace.export(tmp_path / "api.har").har).verdicts.reviewed == 1


@pytest.mark.parametrize(
    ("name", "cause"),
    [("library.har", "made from"), ("", "is a folder"), ("no/such.har", "cannot be written"), ("old.har", "damaged")],
)
def test_a_refused_export_changes_no_file(workspace, tmp_path, name, cause):
    (tmp_path / "old.har.review.json").write_text("{")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(InputError, match=cause):
        workspace.export(tmp_path / name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
