"""Naming a file that is not a HAR, and saying how to get one."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from stateview.basis.errors import InputError

EXPORT_HAR = "Export the traffic as HAR, with content, from the browser's Network panel or from your proxy."
_UNPACK = "Unpack it first; only gzip and zip are opened directly."

_BY_FIRST_BYTES = (
    (rb"\d+:\d+:[a-z_]+[;,]", "a mitmproxy flow dump", "Convert it: mitmdump -nr FLOWS --set hardump=capture.har"),
    (rb"\xd4\xc3\xb2\xa1|\xa1\xb2\xc3\xd4|\x4d\x3c\xb2\xa1|\n\r\r\n", "a packet capture (pcap)", EXPORT_HAR),
    (rb"\xac\xed\x00\x05", "a Charles session", "In Charles choose File > Export Session and the HAR format."),
    (rb"\x28\xb5\x2f\xfd|BZh\d|\xfd7zXZ|7z\xbc\xaf|Rar!|(?s:.{257})ustar", "a compressed archive", _UNPACK),
    (rb"\x1f\x8b", "a file that was gzipped twice", "Run gunzip on it once."),
    (rb"(?i)\s*<(!doctype html|html)", "an HTML page", "If it was downloaded, fetch the raw file. " + EXPORT_HAR),
    (rb"\s*<", "an XML document", EXPORT_HAR),
    (rb"version https://git-lfs", "a Git LFS pointer", "Fetch the file itself with git lfs pull."),
    (rb"\s*curl ", "a list of curl commands, which has no responses", EXPORT_HAR),
)
_BY_MEMBERS = (
    ({"openapi"}, "an OpenAPI description"),
    ({"swagger"}, "an OpenAPI description"),
    ({"info", "item"}, "a Postman collection"),
    ({"constants", "events"}, "a Chrome NetLog"),
    ({"traceEvents"}, "a performance trace"),
    ({"kind", "confidence", "tools"}, "an extraction made by stateview"),
)


def refuse_text(name: str, start: bytes) -> InputError:
    """For a file that does not begin as JSON does."""
    if not start.strip(b" \t\r\n\x00"):
        return InputError(f"{name} is empty, so the export must have failed. {EXPORT_HAR}")
    for pattern, kind, remedy in _BY_FIRST_BYTES:
        if re.match(pattern, start):
            return InputError(f"{name} is {kind}, not a HAR file. {remedy}")
    return InputError(f"{name} is not a HAR file: it is not JSON at line 1, column 1. {EXPORT_HAR}")


def refuse_json(name: str, members: Collection[str]) -> InputError:
    for needed, kind in _BY_MEMBERS:
        if needed.issubset(members):
            return InputError(f"{name} is {kind}, not a HAR file. {EXPORT_HAR}")
    return InputError(f"{name} is JSON but not a HAR file: it has no list at log.entries. {EXPORT_HAR}")


def refuse_archive(name: str, members: Sequence[str], captures: Sequence[str]) -> InputError:
    if captures:
        return InputError(f"{name} holds {len(captures)} HAR files. Unpack it and name one; --also adds the others.")
    if any(member.endswith(".network") for member in members):
        return InputError(f"{name} is a Playwright trace, not a HAR file. Record with --save-har or record_har_path.")
    if any(member.startswith("raw/") for member in members):
        return InputError(f"{name} is a Fiddler archive, not a HAR file. Export its sessions as HTTPArchive v1.2.")
    return InputError(f"{name} is a zip archive with no .har file in it. {EXPORT_HAR}")
