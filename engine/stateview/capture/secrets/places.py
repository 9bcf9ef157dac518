"""The places where a name announces a credential, in JSON and in text. Finding and masking both go through here."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from stateview.basis.calls import Pairs
from stateview.capture.secrets.names import UNSURE, NameClass, classify, is_secret, looks_generated
from stateview.capture.secrets.parts import IN_URL
from stateview.capture.secrets.shapes import holds_a_shape, shapes_in
from stateview.values.exact import Json, JsonObject, as_text, loads


def _unescaped(value: str) -> str:
    try:
        return str(loads(f'"{value}"'))
    except ValueError:
        return value


_NAME = r"(?<![\w.%\[\]-])(?P<name>[\w.%\[\]-]{2,80})"
_QUOTED = r"""(?P<quote>["'])(?P<value>(?:\\.|(?!(?P=quote))[^\\])*+)"""
# Each has the text that it needs, its pattern, and how its value is spelled.
_IN_TEXT: tuple[tuple[str, re.Pattern[str], Callable[[str], str]], ...] = (
    ("@", re.compile(r"://[^\s/:@\"'<>]*:(?P<value>[^\s/\"'<>?#]+)@"), unquote),
    ("=", re.compile(_NAME + r"=(?=(?P<value>[^\s&;#\"'<>\\]{1,8192}))"), unquote_plus),
    ("=", re.compile(_NAME + " ?= ?" + _QUOTED), str),
    (":", re.compile(_NAME + r"""["']?\s?:\s?""" + _QUOTED), _unescaped),
)
_HOLDERS = frozenset({"value", "key", "access", "refresh", "plain", "raw", "first", "second", "new", "old", "current"})
_PAIR_NAMES = ("name", "key")
_SHORTEST_NUMBER = 1000
_LONGEST_REMEMBERED = 500


class SecretPlace(NamedTuple):
    name: str
    value: str
    naming: NameClass
    text: str = ""
    """The string that holds the name and the value, if they are not a member or a parameter."""
    listed: bool = False
    """Inside an item of an array."""


@dataclass(frozen=True, slots=True)
class Rewriter:
    visit: Callable[[SecretPlace], str | None]
    """Gives what to put in the value's place, or None to leave it."""

    def json(self, value: Json, *, listed: bool = False) -> Json:
        if type(value) is str:
            return self.text(value)
        if type(value) is list:
            return [self.json(item, listed=True) for item in value]
        return self._object(value, listed) if type(value) is dict else value

    def pairs(self, pairs: Pairs) -> Pairs:
        return tuple((name, self._member(name, value, False, in_url=True)) for name, value in pairs)

    def shapes(self, text: str) -> str:
        for shape in shapes_in(text):
            text = shape.pattern.sub(partial(self._offer_shaped, shape.name), text)
        return text

    def _offer_shaped(self, name: str, found: re.Match[str]) -> str:
        return self.visit(SecretPlace(name, found[0], NameClass.CREDENTIAL)) or found[0]

    def text(self, text: str) -> str:
        return text if len(text) <= _LONGEST_REMEMBERED and _has_no_place(text) else self._text(text)

    def _text(self, text: str) -> str:
        text = self.shapes(text)
        for needed, pattern, decode in _IN_TEXT:
            if needed in text:
                text = self._replace(text, pattern, decode)
        return text

    def _object(self, members: JsonObject, listed: bool) -> JsonObject:
        in_url = IN_URL in members or "grant_type" in members
        rewritten = {name: self._member(name, member, listed, in_url=in_url) for name, member in members.items()}
        if "value" in members:  # {"name": "api_key", "value": …}
            for label in map(members.get, _PAIR_NAMES):
                if type(label) is str and " " not in label and classify(label):
                    rewritten["value"] = self._member(label, rewritten["value"], listed)
        return rewritten

    def _member(self, name: str, value: Json, listed: bool, *, in_url: bool = False) -> Json:
        naming = classify(name)
        if naming is None or (naming is NameClass.PARAMETER and not in_url):
            return self.json(value, listed=listed)
        if type(value) is str:
            sure = NameClass.CREDENTIAL if naming in UNSURE and holds_a_shape(value) else naming
            return self._offer(SecretPlace(name, value, sure, listed=listed)) or self.text(value)
        if type(value) is int and naming in (NameClass.PASSWORD, NameClass.CREDENTIAL) and value >= _SHORTEST_NUMBER:
            return self._offer(SecretPlace(name, as_text(value), naming, listed=listed)) or value
        return self._inside(name, naming, self.json(value, listed=listed))

    def _inside(self, name: str, naming: NameClass, container: Json) -> Json:
        """`"api_keys": ["k3y…"]` and `"token": {"value": "k3y…"}`, but not a schema's `"password": {"type": …}`."""
        offer = partial(self._offer_generated, name, naming)
        if type(container) is list:
            return list(map(offer, container))
        if type(container) is dict:
            return {key: offer(one) if key.lower() in _HOLDERS else one for key, one in container.items()}
        return container

    def _offer_generated(self, name: str, naming: NameClass, value: Json) -> Json:
        generated = type(value) is str and looks_generated(value)
        return (generated and self._offer(SecretPlace(name, value, naming, listed=True))) or value

    def _offer(self, place: SecretPlace) -> str | None:
        return self.visit(place) if is_secret(place.value, place.naming) else None

    def _replace(self, text: str, pattern: re.Pattern[str], decode: Callable[[str], str]) -> str:
        pieces, done = [], 0
        for found in pattern.finditer(text):
            name = unquote(found.groupdict().get("name", "password"))
            start, end = found.span("value")
            naming = classify(name)
            if naming is NameClass.PARAMETER and text[found.start() - 1 : found.start()] not in ("?", "&", "#"):
                continue
            if (
                naming
                and start >= done
                and (new := self._offer(SecretPlace(name, decode(found["value"]), naming, text)))
            ):
                pieces += [text[done:start], new]
                done = end
        return "".join([*pieces, text[done:]])


@lru_cache(maxsize=8192)
def _has_no_place(text: str) -> bool:
    """Texts repeat from answer to answer, and each is visited once to find secrets and once to mask them."""
    places: list[SecretPlace] = []
    Rewriter(places.append)._text(text)
    return not places
