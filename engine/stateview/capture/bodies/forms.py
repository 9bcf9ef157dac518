"""Forms as objects of strings: `book[title]=A&tag=x&tag=y` is {"book": {"title": "A"}, "tag": ["x", "y"]}."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from urllib.parse import parse_qsl, urlencode

from stateview.capture.charsets import decode_leniently
from stateview.values.exact import Json, JsonObject, as_text

URLENCODED = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
_NESTED = re.compile(r"([^\[\]]+)((?:\[[^\[\]]+\]){0,16})(\[\])?")


def read_form(data: bytes, media_type: str) -> JsonObject:
    return nest(_parts(data) if media_type == MULTIPART else _fields(data))


def _fields(data: bytes) -> Iterator[tuple[str, str]]:
    for name, value in parse_qsl(data.decode("latin-1").strip("\r\n"), keep_blank_values=True, encoding="latin-1"):
        yield _from_bytes(name), _from_bytes(value)


def _parts(data: bytes) -> Iterator[tuple[str, str]]:
    """An uploaded file is known by its name alone.

    Recorders change line ends and cut bodies short. The mail parser reads those, where a server's parser refuses.
    """
    from email import message_from_string

    text = data.lstrip().decode("latin-1")
    boundary = text.partition("\n")[0].strip().removeprefix("--")
    try:
        message = message_from_string(f'Content-Type: {MULTIPART}; boundary="{boundary}"\n\n{text}')
    except RecursionError:
        return
    for part in message.walk():
        name = part.get_param("name", header="content-disposition")
        value = part.get_filename() or part.get_payload()
        if isinstance(name, str) and isinstance(value, str):
            yield _from_bytes(name), _from_bytes(value)


def _from_bytes(characters: str) -> str:
    """From one character for each byte."""
    return decode_leniently(characters.encode("latin-1", "replace"))


def nest(pairs: Iterable[tuple[str, str]]) -> JsonObject:
    grouped: dict[str, list[str]] = {}
    for name, value in pairs:
        grouped.setdefault(name, []).append(value)
    form: JsonObject = {}
    for name, values in grouped.items():
        member = values if len(values) > 1 or name.endswith("[]") else values[0]
        if not _place(form, name, member):
            return {name: values if len(values) > 1 else values[0] for name, values in grouped.items()}
    return {name: _with_lists(member) for name, member in form.items()}


def _place(form: JsonObject, name: str, member: Json) -> bool:
    """False if two names clash, as `a` and `a[b]` do."""
    found = _NESTED.fullmatch(name)
    *parents, last = [found[1], *re.findall(r"[^\[\]]+", found[2])] if found else [name]
    for parent in parents:
        form = form.setdefault(parent, {})
        if type(form) is not dict:
            return False
    return form.setdefault(last, member) is member


def _with_lists(member: Json) -> Json:
    if type(member) is not dict:
        return member
    inner = {name: _with_lists(value) for name, value in member.items()}
    return list(inner.values()) if list(inner) == [str(at) for at in range(len(inner))] else inner


def write_form(form: JsonObject) -> str:
    pairs = [pair for name, member in form.items() for pair in _flatten(name, member)]
    return urlencode(pairs, errors="surrogatepass")


def _flatten(name: str, member: Json) -> Iterator[tuple[str, str]]:
    if type(member) is list and all(type(item) is str for item in member):
        yield from ((f"{name}[]", item) for item in member)
    elif type(member) in (dict, list):
        for key, inner in member.items() if type(member) is dict else enumerate(member):
            yield from _flatten(f"{name}[{key}]", inner)
    else:
        yield name, as_text(member)
