"""Answers with recorded pages, assets and downloads, whose bytes stay in the capture until they are asked for."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property
from os.path import commonprefix
from typing import Final

from stateview.basis.calls import Call
from stateview.basis.evidence import Doubt, DoubtCode
from stateview.capture.body_files import BodyFiles
from stateview.capture.charsets import decode_leniently
from stateview.capture.records import Record
from stateview.capture.secrets.pages import mask_file
from stateview.capture.urls import same_site
from stateview.model.model import Model
from stateview.model.state import State
from stateview.serving.answers import Answer
from stateview.serving.files import FileIndex, asks_for_a_page, is_asset, is_page
from stateview.serving.responses.headers import served_headers
from stateview.serving.sign_in import sign_in_for

_TEXTUAL: Final = re.compile(r"text/|.*(?:script|xml|json|yaml|csv)")
_NOT_SHOWN: Final = re.compile(rb"(?is)<(script|style|noscript|title|svg|template)\b.*?</\1\s*>|<!--.*?-->|<[^>]*>|\s+")
_MOST_TEXT_IN_A_SHELL: Final = 200
_LONGEST_TEXT: Final = 1024 * 1024
_NOT_KEPT: Final = Doubt(DoubtCode.BODY_NOT_KEPT, "The capture was saved without this body.")
_OUTDATED: Final = Doubt(DoubtCode.OUTDATED, "This recording does not show the writes that were served since.")
_NO_EFFECT: Final = Doubt(DoubtCode.UNMODELLED_EFFECT, "This form is answered as recorded. The state did not change.")


class Pages:
    def __init__(self, model: Model, bodies: BodyFiles) -> None:
        self._model = model
        self._bodies = bodies
        self._shells: dict[int, bool] = {}

    @cached_property
    def index(self) -> FileIndex:
        return FileIndex(self._model)

    @cached_property
    def first_page(self) -> Record | None:
        """Where a visit begins. A page on another site, such as an identity provider's, is not the application's."""
        own = (page for page in self.index.pages if same_site(page.origin, self._model.manifest.origin))
        return next(own, None) or next(iter(self.index.pages), None)

    @cached_property
    def own_origins(self) -> tuple[str, ...]:
        """Those of the API and of the front end."""
        front_end = [self.first_page.origin] if self.first_page else []
        return tuple(dict.fromkeys([*self._model.manifest.origins, *front_end]))

    @cached_property
    def origins(self) -> tuple[str, ...]:
        """Also those that only gave assets, such as a CDN."""
        assets = (record.origin for record in self.index.records if is_asset(record) and record.succeeded)
        return tuple(dict.fromkeys([*self.own_origins, *assets]))

    def answer(self, call: Call, state: State, *, signed_out: bool) -> Answer | None:
        """None when it is for the API to answer or refuse the call."""
        if not self.index.on_route(call):
            return self._deep_link(call) if self.index.pages and asks_for_a_page(call) else None
        if self._model.manifest.route(call) is None and (
            found := sign_in_for(self._model, call, self.index.on_route(call))
        ):
            return replace(self._replay(found[0], call), doubts=found[1])
        record = self.index.choose(call, signed_out=signed_out)
        if record is None:
            return None
        answer = self._replay(record, call)
        return replace(answer, doubts=self._doubts(record, answer, state))

    def with_content(self, answer: Answer) -> Answer:
        """A replayed answer gains the body that its record does not keep."""
        if answer.source != "recording" or answer.encoding != "empty" or answer.record_ordinal is None:
            return answer
        record = self._model.capture.records[answer.record_ordinal]
        if record.response.json_like or not record.response.size:
            return answer
        others = tuple(doubt for doubt in answer.doubts if doubt.code != DoubtCode.BODY_NOT_KEPT)
        content = self.content(record, masked=not self._model.capture.vault.shown)
        if content is None:
            return replace(answer, doubts=(*others, _NOT_KEPT) if self._model.profile.guesses else others)
        is_read = is_textual(record.response.media_type) and not is_asset(record) and len(content) <= _LONGEST_TEXT
        headers = {"content-type": record.response.media_type, **answer.headers}
        body = decode_leniently(content) if is_read else None
        return replace(answer, body=body, headers=headers, encoding="file", file=content, doubts=others)

    def content(self, record: Record, *, masked: bool = True) -> bytes | None:
        content = self._bodies.read(record.ordinal)
        if content is None or not (masked and is_textual(record.response.media_type)):
            return content
        return mask_file(content, self._model.capture.vault, is_code=is_asset(record))

    def _replay(self, record: Record, call: Call) -> Answer:
        match = self._model.manifest.matches.get(record.ordinal)
        return Answer(
            record.status,
            headers=served_headers(record),
            source="recording",
            view="recorded",
            reason="not-json",
            record_ordinal=record.ordinal,
            exact_match=record.call.line[1:] == call.line[1:],
            encoding="empty",
            tool=match.tool.name if match else None,
        )

    def _doubts(self, record: Record, answer: Answer, state: State) -> tuple[Doubt, ...]:
        if is_asset(record) or self._is_shell(record) or record.ordinal in self._model.sessions.sign_outs:
            return ()
        doubts = [] if record.call.method in ("GET", "OPTIONS") else [_NO_EFFECT]
        if not answer.exact_match:
            doubts.append(Doubt(DoubtCode.OTHER_REQUEST, f"This is the answer to another call, #{record.ordinal}."))
        if state.writes and record.succeeded:
            doubts.append(_OUTDATED)
        return tuple(doubts)

    def _deep_link(self, call: Call) -> Answer | None:
        """A single-page application gives one page for every address, and routes in the browser."""
        if self._model.manifest.route(replace(call, method="GET")):
            return None
        pages = (page for page in self.index.pages if page.origin in self.own_origins)
        nearest = sorted(pages, key=lambda page: -len(commonprefix([page.call.segments, call.segments])))
        shell = next(filter(self._is_shell, nearest), None)
        if call.path == "/" and self.first_page and self.first_page.call.path != "/":
            headers = {"location": self.first_page.call.target}
            return Answer(302, None, headers, "recording", "recorded", reason="first-page", encoding="empty")
        return replace(self._replay(shell, call), reason="shell-page") if shell else None

    def _is_shell(self, record: Record) -> bool:
        """A page that has scripts, and next to nothing to read without them."""
        if record.ordinal not in self._shells:
            content = (self._bodies.read(record.ordinal) if is_page(record) else None) or b""
            is_bare = len(_NOT_SHOWN.sub(b"", content)) < _MOST_TEXT_IN_A_SHELL
            self._shells[record.ordinal] = is_bare and b"<script" in content.lower() and b"<form" not in content.lower()
        return self._shells[record.ordinal]


def is_textual(media_type: str) -> bool:
    return bool(_TEXTUAL.match(media_type)) and "openxml" not in media_type
