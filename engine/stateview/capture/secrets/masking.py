"""Puts stand-ins in the place of secrets: by their names first, then wherever a value recurs."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial

from stateview.basis.progress import Progress
from stateview.capture.limitations import Notes
from stateview.capture.records import Record, Vault
from stateview.capture.secrets.finding import UNKNOWN, SecretFinder, hashed_stand_in
from stateview.capture.secrets.jwts import claims_by_stand_in
from stateview.capture.secrets.names import STAND_IN_PREFIX, UNSURE, NameClass, classify, is_secret, is_words
from stateview.capture.secrets.parts import Parts, map_strings, parts_of, with_parts
from stateview.capture.secrets.places import Rewriter, SecretPlace
from stateview.capture.secrets.quick_search import may_name_a_secret, sift
from stateview.values.exact import Json, dumps
from stateview.values.text import counted


def mask_records(
    records: dict[int, Record],
    credentials: Mapping[tuple[str, str], int],
    progress: Progress,
    notes: Notes,
    shown: bool,
) -> Vault:
    """Masks the records in place. If secrets are shown, a record only gains its `masked` form."""
    ordered = list(records.values())
    named = sift(ordered, may_name_a_secret, progress, "Finding secrets")
    finder = SecretFinder()
    finder.see_headers(credentials)
    for ordinal in progress.each("Finding secrets", sorted(named)):
        finder.see_record(records[ordinal], named[ordinal])
    vault = finder.vault(ordered)
    recurring = sift(ordered, vault.recurring.any_within, progress, "Masking secrets") if vault.recurring else {}
    masker = Masker(vault)
    changed = 0
    for ordinal in progress.each("Masking secrets", sorted(named | recurring)):
        if masked := masker.record(records[ordinal], named.get(ordinal, ()), recurring.get(ordinal, ())):
            records[ordinal] = replace(records[ordinal], masked=masked) if shown else masked
            changed += 1
    if changed:
        fate = "shown, as --show-secrets asks" if shown else "masked with stand-ins; --show-secrets shows them"
        notes.add(f"{counted(len(masker.used), 'secret value')} in {counted(changed, 'record')}: {fate}.")
    claims = claims_by_stand_in(vault.stand_ins, masker.json)
    return replace(vault, shown=shown, parameters=_credential_parameters(records.values(), vault), claims=claims)


def _credential_parameters(records: Collection[Record], vault: Vault) -> dict[str, tuple[str, ...]]:
    """A parameter's values decide: `?token=BTC` filters a list."""
    values: dict[str, dict[str, None]] = {}
    for record in records:
        for name, value in record.call.query:
            if classify(name) not in (None, NameClass.PASSWORD, NameClass.MAYBE):
                values.setdefault(name, {})[value] = None
    return {
        name: tuple(found) if any(one in vault.stand_ins or one.startswith(STAND_IN_PREFIX) for one in found) else ()
        for name, found in values.items()
    }


def is_credential_parameter(name: str, value: str, vault: Vault) -> bool:
    if name in vault.parameters:
        return bool(vault.parameters[name])
    naming = classify(name)
    is_named_so = naming in (NameClass.CREDENTIAL, NameClass.TOKEN) and name not in vault.paging_names
    return is_named_so and naming is not None and (value.startswith(STAND_IN_PREFIX) or is_secret(value, naming))


class Masker:
    def __init__(self, vault: Vault) -> None:
        self.used: set[str] = set()
        self._vault = vault

    def record(self, record: Record, named: Collection[int], recurring: Collection[int]) -> Record | None:
        """Rewrites the parts at these positions. None if they hold no secret after all."""
        parts = parts_of(record)
        renamed = [Rewriter(self._known).json(part) if at in named else part for at, part in enumerate(parts)]
        masked = Parts(*(self.recurrences(part) if at in recurring else part for at, part in enumerate(renamed)))
        return with_parts(record, masked) if masked != parts else None

    def _known(self, place: SecretPlace) -> str | None:
        if stand_in := self._vault.stand_ins.get(place.value):
            self.used.add(stand_in)
        return stand_in

    def known_or_new(self, place: SecretPlace) -> str | None:
        carries_secrets = self._vault.parameters.get(place.name)
        is_data = place.name in self._vault.paging_names or carries_secrets == ()
        if place.value not in self._vault.stand_ins and (is_data or (place.naming in UNSURE and not carries_secrets)):
            return None
        return (
            self._known(place)
            or hashed_stand_in(place.value, is_password=place.naming is NameClass.PASSWORD)
            or UNKNOWN
        )

    def json(self, value: Json) -> Json:
        """Masks the capture's secrets, and any new one."""
        return self.recurrences(Rewriter(self.known_or_new).json(value))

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
