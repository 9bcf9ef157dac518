"""Keeps learned models in the user's cache folder, so that a capture opens again without learning."""

from __future__ import annotations

import hashlib
import os
import pickle
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Final, TypeVar

import stateview
from stateview.basis.context import Context
from stateview.capture.records import Capture, Vault
from stateview.dialects.captures import unlowered
from stateview.review.files import write_atomically
from stateview.workspace.model_encoding import decode_learned, encode_learned

Part = TypeVar("Part")

_LARGEST_CAPTURE: Final = 32 * 2**20
_MOST_BYTES: Final = 256 * 2**20
_DIGEST_BYTES: Final = hashlib.sha256().digest_size


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("stateview", appauthor=False)


class CacheEntry:
    """One capture's, under one set of options and overrides. No failure of it is the caller's concern.

    The model, the forecast and each self-test are parts of it, in a file each.
    """

    def __init__(self, capture: Capture, context: Context) -> None:
        self._capture = capture
        self._key = _key(capture, context)

    @classmethod
    def of(cls, capture: Capture, context: Context) -> CacheEntry | None:
        """A model holds what its records hold, so one with secrets is never written down."""
        is_off = os.environ.get("STATEVIEW_NO_CACHE")
        return None if is_off or capture.vault.shown or capture.charged > _LARGEST_CAPTURE else cls(capture, context)

    def load(self, part: str, kind: type[Part]) -> Part | None:
        with suppress(Exception):
            path = self._path(part)
            stored = path.read_bytes()
            digest, encoded = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
            if hashlib.sha256(encoded).digest() == digest:
                path.touch()
                learned = decode_learned(encoded, self._capture)
                return learned if isinstance(learned, kind) else None
        return None

    def save(self, part: str, learned: object) -> None:
        with suppress(Exception):
            path, encoded = self._path(part), encode_learned(learned, self._capture)
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(path, hashlib.sha256(encoded).digest() + encoded)
            _drop_the_least_used(path.parent)

    def _path(self, part: str) -> Path:
        name = hashlib.sha256(f"{self._key} {part}".encode()).hexdigest()[:32]
        return cache_folder() / f"{name}.model"


def _key(capture: Capture, context: Context) -> str:
    vault = capture.vault
    masked = replace(unlowered(capture), vault=Vault(), cache_busters=frozenset())
    of_secrets = sorted(vault.paging_names), vault.parameters, vault.names, vault.claims
    rules = None if context.template_rules is None else sorted(context.template_rules)
    # A set's order differs from one process to the next.
    profile = replace(context.profile, tiers=frozenset()), sorted(map(str, context.profile.tiers))
    options = profile, context.overrides, context.origin, rules
    described = repr((_code_version(), options, of_secrets, sorted(capture.cache_busters)))
    return hashlib.sha256(described.encode("utf-8", "backslashreplace") + pickle.dumps(masked)).hexdigest()


def _code_version() -> list[object]:
    """A release number would not notice an edited checkout."""
    files = sorted(Path(stateview.__file__).parent.rglob("*.py"))
    return [sys.version, *((found.st_size, found.st_mtime_ns) for found in map(os.stat, files))]


def _drop_the_least_used(folder: Path) -> None:
    room = _MOST_BYTES
    for path in sorted(folder.glob("*.model"), key=os.path.getmtime, reverse=True):
        room -= path.stat().st_size
        if room < 0:
            path.unlink()
