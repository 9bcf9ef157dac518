"""What was learned as bytes, without its capture. They can name its own classes, and nothing else to call."""

from __future__ import annotations

import io
import pickle
import sys
from dataclasses import is_dataclass, replace
from enum import Enum
from types import MappingProxyType
from typing import Any, Final

from stateview.capture.records import Capture, Record
from stateview.model.plans import Plan
from stateview.model.state import Collection

_DATA_PACKAGES: Final = tuple(
    f"stateview.{name}." for name in ("values", "basis", "capture", "manifest", "model", "serving", "review.forecast")
)
_PLAIN_CLASSES: Final = {
    *(("builtins", name) for name in ("bool", "int", "float", "str", "list", "dict")),
    *(("collections", name) for name in ("defaultdict", "Counter")),
}


def encode_learned(learned: object, capture: Capture) -> bytes:
    encoded = io.BytesIO()
    _Encoder(encoded, capture).dump(learned)
    return encoded.getvalue()


def decode_learned(encoded: bytes, capture: Capture) -> object:
    """Raises whatever the bytes make pickle raise."""
    return _Decoder(io.BytesIO(encoded), capture).load()


class _OfTheCapture:
    """Stands for a record, by its ordinal, or for the capture itself."""


class _ReadOnly:
    """Stands for MappingProxyType, which pickle cannot name."""


class _Encoder(pickle.Pickler):
    def __init__(self, file: io.BytesIO, capture: Capture) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._capture = capture

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, Capture):
            return _OfTheCapture, (None,)
        if isinstance(value, Record) and self._capture.records.get(value.ordinal) is value:
            return _OfTheCapture, (value.ordinal,)
        if isinstance(value, Plan | Collection) and value.cache:
            # A copy starts without the indexes that answering built.
            return replace(value).__reduce_ex__(pickle.HIGHEST_PROTOCOL)
        if isinstance(value, MappingProxyType):
            return _ReadOnly, (dict(value),)
        return (type(value), (value.value,)) if isinstance(value, Enum) else NotImplemented


class _Decoder(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, capture: Capture) -> None:
        super().__init__(file)
        self._capture = capture

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _OfTheCapture.__name__):
            return lambda ordinal: self._capture if ordinal is None else self._capture.records[ordinal]
        if (module, name) == (__name__, _ReadOnly.__name__):
            return MappingProxyType
        found = vars(sys.modules[module]).get(name)
        if (module, name) in _PLAIN_CLASSES or _is_data_class(found):
            return found
        raise pickle.UnpicklingError(f"{module}.{name} is no part of a model")


def _is_data_class(found: object) -> bool:
    if not (isinstance(found, type) and found.__module__.startswith(_DATA_PACKAGES)):
        return False
    return is_dataclass(found) or issubclass(found, Enum | tuple)
