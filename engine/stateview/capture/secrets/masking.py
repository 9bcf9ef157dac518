"""Puts stand-ins in the place of secrets: by their names first, then wherever a value recurs."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial

from stateview.basis.progress import Progress
from stateview.capture.notes import Notes
from stateview.capture.records import Record, Vault
from stateview.capture.secrets.finding import Finder, hashed_stand_in
from stateview.capture.secrets.names import STAND_IN_PREFIX, Naming, classify, is_words
from stateview.capture.secrets.parts import Parts, map_strings, parts_of, with_parts
from stateview.capture.secrets.places import Place, Rewriter
from stateview.values.exact import Json, dumps
from stateview.values.text import counted

UNKNOWN = f"{STAND_IN_PREFIX}new"
"""Stands for a guessable secret that the capture does not hold."""


def mask_records(
    records: dict[int, Record],
    credentials: Mapping[tuple[str, str], int],
    progress: Progress,
    notes: Notes,
    shown: bool,
) -> Vault:
    """Masks the records in place. If secrets are shown, a record only gains its `masked` form."""
    finder = Finder()
    finder.see_headers(credentials)
    for record in progress.each("Finding secrets", records.values()):
        finder.see_record(record)
    vault = finder.vault(records.values())
    masker = Masker(vault)
    changed = 0
    for record in progress.each("Masking secrets", list(records.values()) if vault.stand_ins else []):
        if masked := masker.record(record, finder.suspects.get(record.ordinal, ())):
            records[record.ordinal] = replace(record, masked=masked) if shown else masked
            changed += 1
    if changed:
        fate = "shown, as --show-secrets asks" if shown else "masked with stand-ins; --show-secrets shows them"
        notes.add(f"{counted(len(masker.used), 'secret value')} in {counted(changed, 'record')}: {fate}.")
    return replace(vault, shown=shown, parameters=_credential_parameters(records.values(), vault))


def _credential_parameters(records: Collection[Record], vault: Vault) -> dict[str, tuple[str, ...]]:
    values: dict[str, dict[str, None]] = {}
    for record in records:
        for name, value in record.call.query:
            if is_credential_parameter(name, vault):
                values.setdefault(name, {})[value] = None
    return {name: tuple(found) for name, found in values.items()}


def is_credential_parameter(name: str, vault: Vault) -> bool:
    return classify(name) in (Naming.CREDENTIAL, Naming.TOKEN) and name not in vault.paging_names


class Masker:
    def __init__(self, vault: Vault) -> None:
        self.used: set[str] = set()
        self._vault = vault

    def record(self, record: Record, suspects: Collection[int]) -> Record | None:
        """None if it holds no secret."""
        if not suspects and not self._vault.recurring:
            return None
        parts = parts_of(record)
        named = [Rewriter(self._known).json(part) if at in suspects else part for at, part in enumerate(parts)]
        masked = Parts(*map(self.recurrences, named))
        return with_parts(record, masked) if masked != parts else None

    def _known(self, place: Place) -> str | None:
        if stand_in := self._vault.stand_ins.get(place.value):
            self.used.add(stand_in)
        return stand_in

    def known_or_new(self, place: Place) -> str | None:
        if place.value not in self._vault.stand_ins and place.name in self._vault.paging_names:
            return None
        return (
            self._known(place) or hashed_stand_in(place.value, is_password=place.naming is Naming.PASSWORD) or UNKNOWN
        )

    def recurrences(self, value: Json) -> Json:
        found = self._vault.recurring.within(dumps(value)) if value and self._vault.recurring else None
        return map_strings(value, partial(self._replace, found)) if found else value

    def _replace(self, secrets: list[str], text: str) -> str:
        for secret in secrets:
            if secret in text:
                stand_in = self._vault.stand_ins[secret]
                masked = _replace_word(text, secret, stand_in)
                if masked != text:
                    self.used.add(stand_in)
                text = masked
        return text


def _replace_word(text: str, secret: str, stand_in: str) -> str:
    """A short or wordlike secret may be part of a longer word by chance; a long one cannot."""
    if len(secret) >= (16 if is_words(secret) else 8):
        return text.replace(secret, stand_in)
    return re.sub(rf"(?:(?<![^\W_])|(?<=%[\dA-F]{{2}})){re.escape(secret)}(?![^\W_])", stand_in, text)
