"""Replaces email addresses, each always by the same invented one."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Final

from stateview.capture.records import Record
from stateview.capture.secrets.parts import Parts, map_strings, parts_of, with_parts

# `logo@2x.png` is a file, and `git@host:repo` an account.
_ADDRESS: Final = re.compile(
    r"(?:(?<=%[0-9A-F]{2})|(?<=\\[nrt])|(?<![\w.+%\\-]))(?!git@)(?P<name>[\w.+-]{1,64})(?P<at>@|%40)"
    r"(?P<domain>(?:[\w-]{1,63}\.){1,6}(?!(?:png|jpe?g|gif|svg|webp|js|css)\b)[A-Za-z]{2,24})\b"
)


class EmailReplacer:
    """Addresses that shared a domain still do."""

    def __init__(self) -> None:
        self.names: dict[tuple[str, str], int] = {}
        self._domains: dict[str, int] = {}

    def text(self, text: str) -> str:
        return _ADDRESS.sub(self._invented, text) if "@" in text or "%40" in text else text

    def record(self, record: Record) -> Record:
        return with_parts(
            replace(record, masked=None), Parts(*(map_strings(part, self.text) for part in parts_of(record)))
        )

    def _invented(self, found: re.Match[str]) -> str:
        name, domain = found["name"].lower(), found["domain"].lower()
        person = self.names.setdefault((name, domain), len(self.names) + 1)
        return f"person{person}{found['at']}domain{self._domains.setdefault(domain, len(self._domains) + 1)}.example"
