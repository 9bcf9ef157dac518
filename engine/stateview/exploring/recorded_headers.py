"""The headers to send with new calls: those that the capture sent, with its latest credentials."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final

from stateview.basis.calls import Pairs
from stateview.basis.context import Context
from stateview.basis.errors import InputError
from stateview.capture.bodies.contents import file_content
from stateview.capture.files.capture_file import CaptureFile
from stateview.capture.files.entry_members import as_object, as_pairs
from stateview.capture.files.new_entries import har_text
from stateview.capture.files.sources import open_source
from stateview.capture.limitations import Notes
from stateview.capture.secrets.names import STAND_IN_PREFIX, is_credential_header
from stateview.model.model import Model
from stateview.values.exact import JsonObject

# These describe one connection or one cached copy, or could send the call elsewhere or make it another.
_NEVER_SENT: Final = re.compile(
    r"host|connection|keep-alive|te|upgrade.*|expect|range|if-.*|accept-encoding|content-(?:length|encoding)|"
    r"transfer-encoding|proxy-.*|forwarded|destination|x-forwarded-.*|x-(?:original|rewrite)-.*|.*method.*|.*idempotency.*"
)
_NAME: Final = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_VALUE: Final = re.compile(r"[\t\x20-\x7e]*")


def whole_entries(capture: Path, context: Context) -> Iterator[tuple[int, JsonObject]]:
    """With their ordinals, and with the bodies that were in side files."""
    with open_source(capture, capture.name, context.budget.limit) as source:
        for ordinal, entry in CaptureFile(source, context, Notes(), whole=True).numbered_entries(0):
            holders = (as_object(entry.get("request")).get("postData"), as_object(entry.get("response")).get("content"))
            for content in map(as_object, holders):
                if not content.get("text") and (found := file_content(content, {}, source, context)):
                    content.pop("encoding", None)
                    content |= har_text(found)
            yield ordinal, entry


def read_header(line: str) -> tuple[str, str]:
    name, colon, value = line.partition(":")
    if not (colon and _NAME.fullmatch(name.strip()) and _VALUE.fullmatch(value.strip())):
        raise InputError("--header takes a name and a value in ASCII, such as 'Authorization: Bearer …'.")
    return name.strip().lower(), value.strip()


class RecordedHeaders:
    def __init__(self, model: Model, entries: Iterable[tuple[int, JsonObject]]) -> None:
        self._model = model
        records, signed_out = model.capture.records, model.sessions.signed_out
        sent: dict[int, dict[str, str]] = {}
        for ordinal, entry in entries:
            record = records.get(ordinal)
            is_own = record and record.origin == model.manifest.origin and ordinal in model.manifest.matches
            if record and is_own and 200 <= record.status < 400 and ordinal not in signed_out:
                sent[ordinal] = _credentials_in(as_object(entry.get("request")))
        self.credentials: dict[str, str] = {}
        """The latest value of each."""
        for ordinal in model.timeline.entries:
            self.credentials |= sent.get(ordinal, {})

    def ordinary(self, headers: Iterable[tuple[str, str]], *, with_secrets: bool) -> Pairs:
        """Those of a recorded call that may be sent again."""
        vault = self._model.capture.vault
        return tuple(
            (name, value)
            for name, value in headers
            if _is_sendable(name, value)
            and (with_secrets or not (name in ("referer", "origin") or vault.recurring.any_within(value.encode())))
        )


def _credentials_in(request: JsonObject) -> dict[str, str]:
    pairs = [(name.strip().lower(), value.strip()) for name, value in as_pairs(request.get("headers"))]
    cookies = [value for name, value in pairs if name == "cookie"]
    cookies = cookies or [f"{name}={value}" for name, value in as_pairs(request.get("cookies"))]
    found = {name: value for name, value in pairs if is_credential_header(name)}
    found |= {"cookie": "; ".join(cookies)} if cookies else {}
    return {name: value for name, value in found.items() if _is_sendable(name, value) and STAND_IN_PREFIX not in value}


def _is_sendable(name: str, value: str) -> bool:
    return bool(_NAME.fullmatch(name) and _VALUE.fullmatch(value)) and not _NEVER_SENT.fullmatch(name)
