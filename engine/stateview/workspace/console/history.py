"""The console's history, which survives a restart and holds no credential."""

from __future__ import annotations

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import Final

from stateview.basis.errors import InputError
from stateview.capture.secrets import mask_call, mask_text
from stateview.model.model import Model
from stateview.review.files import data_folder, write_atomically
from stateview.values.exact import dumps, loads
from stateview.workspace.call_parsing import format_call, parse_call

_KEPT: Final = 500
_URL_LOGIN = re.compile(r"(?<=://)[^/?#\s]*@")


class CallHistory:
    """There is one for each origin. It is a convenience, so a file that cannot be read or written is passed over."""

    def __init__(self, model: Model, path: Path | None = None) -> None:
        self._model = model
        key = hashlib.sha256(dumps(model.manifest.origin)).hexdigest()[:16]
        self._path = path or data_folder() / "history" / f"{key}.jsonl"
        self.entries = self._read()
        """The oldest first, each only once."""

    def add(self, text: str) -> None:
        """Text that is no call is not kept, since nothing could tell the secrets in it."""
        entry = self._without_secrets(text.strip())
        if entry is None:
            return
        self.entries = _ending_in(self.entries, entry)
        # The file is read again for what another window has added.
        lines = b"".join(dumps(line) + b"\n" for line in _ending_in(self._read(), entry))
        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._path, lines)

    def _without_secrets(self, text: str) -> str | None:
        try:
            call = parse_call(text, self._model)
        except InputError:
            return None
        masked = mask_call(call, self._model.capture, always=True)
        shown = _URL_LOGIN.sub("", text) if masked == call else format_call(masked)
        return mask_text(shown, self._model.capture)

    def _read(self) -> list[str]:
        entries: list[str] = []
        with suppress(OSError):
            for line in self._path.read_bytes().splitlines()[-_KEPT:]:
                with suppress(ValueError):
                    entries += [entry] if type(entry := loads(line)) is str else []
        return entries


def _ending_in(entries: list[str], entry: str) -> list[str]:
    return [*(earlier for earlier in entries if earlier != entry), entry][-_KEPT:]
