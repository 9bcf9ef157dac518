"""Masks what is typed or sent after the capture was read, where new secrets may turn up."""

from __future__ import annotations

import re

from stateview.basis.calls import Call
from stateview.capture.records import Capture
from stateview.capture.secrets.finding import UNKNOWN
from stateview.capture.secrets.masking import Masker
from stateview.capture.secrets.names import STAND_IN_PREFIX
from stateview.capture.secrets.parts import map_strings
from stateview.capture.secrets.places import Rewriter
from stateview.values.exact import ABSENT, Json

# Forms that only people type: header lines, a pasted curl command's options, a password that is not quoted.
_TYPED = re.compile(
    r"""(?P<line>(?i:\b(?:authorization|cookie|[\w-]{1,40}-(?:token|key|nonce|secret|auth))):[ \t]*)[^\s"'][^\n"']*"""
    r"""|(?P<word>\b(?:Bearer|Basic)\ (?=\S*[\d=_.-])|(?<!\S)(?:-u|--user)\ +["']?[^\s:]*:|\s(?:-b|--cookie)\ +["']?"""
    r"""|(?i:\b(?:password|passwd|pwd)):\ ?)[^\s"',}]+"""
    r"""|(?P<member>(?i:password|passwd|pwd|passcode|secret)"\s?:\s?)\d{4,}"""
)


def mask_call(call: Call, capture: Capture, *, always: bool = False) -> Call:
    """The call with its secrets as the records have them: masked unless they are shown, or else `always`."""
    if capture.vault.shown and not always:
        return call
    masker = Masker(capture.vault)
    rewriter = Rewriter(masker.known_or_new)
    query = tuple((name, masker.recurrences(value)) for name, value in rewriter.pairs(call.query))
    body = call.body if call.body is ABSENT else masker.json(call.body)
    path, headers = masker.recurrences([rewriter.text(call.path), dict(call.headers)])
    return Call(call.method, path, query, body, headers, call.user)


def mask_value(value: Json, capture: Capture) -> Json:
    """A value of the state that is about to be handed on. It is masked even if secrets are shown."""
    if not capture.vault.shown:
        return value
    masker = Masker(capture.vault)
    return masker.json(map_strings(value, lambda text: capture.vault.stand_ins.get(text, text)))


def mask_text(text: str, capture: Capture) -> str:
    """Text that is about to be saved, such as a typed call or a comment. It is masked even if secrets are shown."""
    masker = Masker(capture.vault)
    return _TYPED.sub(_mask_typed, masker.recurrences(Rewriter(masker.known_or_new).text(text)))


def _mask_typed(found: re.Match[str]) -> str:
    if found["member"]:
        return f'{found["member"]}"{UNKNOWN}"'
    before = found["line"] or found["word"]
    rest = found[0].removeprefix(before)
    return found[0] if rest.startswith(STAND_IN_PREFIX) else before + UNKNOWN
