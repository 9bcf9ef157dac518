"""Reading a versioned document whole, or saying why not."""

from __future__ import annotations

from codecs import BOM_UTF8
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from stateview.basis.errors import InputError
from stateview.values.exact import loads
from stateview.values.pointers import join


class Closed(BaseModel):
    """An unknown member is refused, because writing the document back would lose it."""

    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)


Shape = TypeVar("Shape", bound=Closed)


def read_document(data: bytes, shape: type[Shape], *, kind: str, newest: int, name: str) -> Shape:
    """Raises InputError, whose message starts with `name`."""
    try:
        value = loads(data.removeprefix(BOM_UTF8))
    except ValueError as error:
        raise InputError(f"{name} is damaged: it is not valid JSON ({error}).") from None
    if type(value) is not dict or value.get("kind") != kind:
        raise InputError(f'{name} is not of the right kind: it should be a JSON object with "kind": "{kind}".')
    if type(version := value.get("format")) is int and version > newest:
        raise InputError(
            f"{name} has format {version}, which is newer than this stateview reads ({newest}). Upgrade stateview."
        )
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        raise InputError(f"{name} is damaged at {join('', *first['loc'])}: {first['msg']}.") from None
