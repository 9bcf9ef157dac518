"""A list's cursors. Plain calls name the row or the offset that a cursor stands for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple

from stateview.values.encodings import decode, encode
from stateview.values.exact import ABSENT, Json, JsonObject, as_text, dumps, is_scalar, items_of, loads
from stateview.values.pointers import Pointer, resolve, walk

OFFSET: Final = "offset"
END: Final = "end"
"""The plain parameters that stand for cursors which count rows."""
_OWN: Final = "stateview:"
_NUMBERED: Final = re.compile(r"(\D*)(\d{1,9})(\D*)")
_COUNTS_ROWS: Final = re.compile(r"array|offset|index|skip", re.IGNORECASE)
_MOST_SAMPLES: Final = 200


class CursorSample(NamedTuple):
    token: str
    row: JsonObject
    place: int
    """The row's place on its page."""
    arguments: JsonObject


class Piece(NamedTuple):
    kind: Literal["text", "key", "sorted", "sorted name", "argument", "lower argument"]
    text: str = ""
    """For an argument, its pointer. For what the list is sorted by, which of its keys."""
    as_json: bool = False


Form = tuple[Piece, ...]


@dataclass(slots=True)
class Cursors:
    on_edge: str = ""
    """The member of an edge that holds one."""
    ends: dict[Pointer, bool] = field(default_factory=dict)
    """The wrapper's members that hold one, and whether it is the last row's and not the first's."""
    arguments: set[str] = field(default_factory=set)
    """Those that take one."""
    encoding: str = "base64"
    counting: tuple[str, int, str] | None = None
    """The text before a row's number, the number of the first row, and the text after."""
    forms: dict[Form, set[tuple[str, ...]]] = field(default_factory=dict)
    """Each with the sort keys that it was seen with."""
    recorded: dict[str, Json] = field(default_factory=dict)
    """By cursor, its row's key."""

    is_borrowed: bool = False
    """This list never showed one, and they are made as another's are."""

    @property
    def onward_argument(self) -> str:
        """The one that asks for the rows after a cursor."""
        return min(self.arguments - {"before"}, default="after")

    def fit(self, samples: Sequence[CursorSample], key: str) -> bool:
        """Whether one way of making cursors gives them all."""
        self.recorded = {one.token: one.row[key] for one in samples}
        tokens = list(self.recorded)
        fitting = (name for name in ("base64", "base64url", "hex") if all(_is_in(token, name) for token in tokens))
        self.encoding = next(fitting, "plain")
        samples = samples[:_MOST_SAMPLES]
        texts = [decode(one.token, self.encoding) or "" for one in samples]
        self.counting = self._counting(samples, texts)
        formed = [_form(text, one, key) for text, one in zip(texts, samples, strict=True)]
        is_keyed = all(any(piece.kind == "key" for piece in form) for form, _ in formed)
        shapes = Counter(form for form, _ in formed)
        if is_keyed and len(shapes) <= 1 + len(set(tokens)) // 2 and not _surely_counts(self.counting):
            self.counting = None
            for form, sorts in formed:
                self.forms.setdefault(form, set()).add(sorts)
        return bool(self.counting or self.forms)

    def _counting(self, samples: Sequence[CursorSample], texts: Sequence[str]) -> tuple[str, int, str] | None:
        found = [match for text in texts if (match := _NUMBERED.fullmatch(text))]
        if len(found) < len(texts) or len({(match[1], match[3]) for match in found}) != 1:
            return None
        numbers = {one.token: int(match[2]) for one, match in zip(samples, found, strict=True)}
        for first in (0, 1):
            starts = ((numbers[one.token] - one.place - first, one.arguments) for one in samples)
            if all(_may_start_at(start, arguments, numbers, first) for start, arguments in starts):
                return found[0][1], first, found[0][3]
        return None

    def write(
        self, row: JsonObject, key: str, position: int, sorts: Sequence[str], arguments: JsonObject
    ) -> tuple[str, bool]:
        """A row's cursor, and whether it surely is the application's own."""
        if self.counting:
            return self.at(position), not self.is_borrowed
        sorts = tuple(name for name in sorts if name != key)
        ranked = sorted(self.forms.items(), key=lambda pair: (sorts not in pair[1], -len(pair[0])))
        for form, seen in ranked:
            texts = [_spelled(piece, row, key, sorts, arguments) for piece in form]
            if len(next(iter(seen))) == len(sorts) and None not in texts:
                return encode("".join(filter(None, texts)), self.encoding), sorts in seen or len(seen) > 1
        return self.recorded_for(row.get(key)) or encode(_OWN + dumps(row.get(key)).decode(), "base64"), False

    def at(self, position: int) -> str:
        before, first, after = self.counting or ("", 0, "")
        return encode(f"{before}{position + first}{after}", self.encoding)

    def recorded_for(self, key: Json) -> str | None:
        return next((token for token, own in self.recorded.items() if as_text(own) == as_text(key)), None)

    def plain(self, arguments: JsonObject) -> JsonObject:
        """A cursor that cannot be read stays, and the list then says that it is none of its own."""
        for name, token in sorted(pair for pair in arguments.items() if type(pair[1]) is str):
            if name not in self.arguments and not (decode(token, "base64") or "").startswith(_OWN):
                continue
            if self.counting:
                arguments = self._counted(arguments, name, self.counting[1])
            else:
                arguments = arguments | {name: self._key_in(token)}
        return arguments

    def _counted(self, arguments: JsonObject, name: str, first: int) -> JsonObject:
        found = _NUMBERED.fullmatch(decode(arguments[name], self.encoding) or "")
        if not found:
            return arguments
        position, rest = int(found[2]) - first, {own: value for own, value in arguments.items() if own != name}
        if name != "before":
            return rest | {OFFSET: position + 1 + (rest[OFFSET] if type(rest.get(OFFSET)) is int else 0)}
        return rest | {END: position}

    def _key_in(self, token: str) -> Json:
        if token in self.recorded:
            return self.recorded[token]
        own, text = decode(token, "base64") or "", decode(token, self.encoding) or ""
        patterns = ("".join(map(_pattern, form)) for form in self.forms)
        found = next(filter(None, (re.fullmatch(pattern, text) for pattern in patterns)), None)
        return found["key"] if found else own.removeprefix(_OWN).strip('"') if own.startswith(_OWN) else token


def _is_in(token: str, encoding: str) -> bool:
    return bool(text := decode(token, encoding)) and encode(text or "", encoding) == token


def _surely_counts(counting: tuple[str, int, str] | None) -> bool:
    """In a list that is ordered by ids from 1, a row's number and its id are the same."""
    return counting is not None and (counting[1] == 0 or bool(_COUNTS_ROWS.search(counting[0])))


def _may_start_at(start: int, arguments: JsonObject, numbers: dict[str, int], first: int) -> bool:
    sent = [value for value in arguments.values() if is_scalar(value)]
    after = [numbers[value] - first + 1 for value in sent if value in numbers]
    return "last" in arguments or "before" in arguments or start in (after or [0, *sent])


def _form(text: str, sample: CursorSample, key: str) -> tuple[Form, tuple[str, ...]]:
    """The text as pieces, and the members besides the key whose values it holds, in their order."""
    pieces = [Piece("text", text)]
    as_json = text[:1] in "[{" and _is_json(text)
    for needle, piece in _needles(sample, key, as_json):
        pattern = re.compile(rf"(?<![A-Za-z0-9]){re.escape(needle)}(?![A-Za-z0-9]|\.\d)")
        places = [
            (at, found) for at, one in enumerate(pieces) if one.kind == "text" for found in pattern.finditer(one.text)
        ]
        is_held = piece.kind != "sorted name" or Piece("sorted", piece.text, as_json) in pieces
        is_taken = piece.kind == "key" and any(one.kind == "key" for one in pieces)
        for at, found in places[-1:] if is_held and not is_taken else ():
            whole = pieces[at].text
            pieces[at : at + 1] = [Piece("text", whole[: found.start()]), piece, Piece("text", whole[found.end() :])]
    sorts = tuple(piece.text for piece in pieces if piece.kind == "sorted")
    numbered = (
        one._replace(text=str(sorts.index(one.text))) if one.kind.startswith("sorted") else one for one in pieces
    )
    return tuple(piece for piece in numbered if piece != Piece("text")), sorts


def _is_json(text: str) -> bool:
    try:
        return type(loads(text)) in (dict, list)
    except ValueError:
        return False


def _needles(sample: CursorSample, key: str, as_json: bool) -> Iterator[tuple[str, Piece]]:
    """Long values come first, since a short one may stand inside them."""
    held = [(_text_of(value, as_json), name) for name, value in sample.row.items() if is_scalar(value) and name != key]
    held.sort(key=lambda pair: -len(pair[0]))
    own = _text_of(sample.row[key], as_json)
    yield from ((text, Piece("sorted", name, as_json)) for text, name in held if len(text) > len(own))
    yield own, Piece("key", as_json=as_json)
    yield as_text(sample.row[key]), Piece("key")
    yield from ((text, Piece("sorted", name, as_json)) for text, name in held if text and len(text) <= len(own))
    for pointer, value in walk(_listed(sample.arguments), elements=4):
        if type(value) is str and len(value) > 2:
            yield value, Piece("argument", pointer)
            yield value.lower(), Piece("lower argument", pointer)
    yield from ((name, Piece("sorted name", name)) for _, name in held)


def _listed(arguments: JsonObject) -> JsonObject:
    """GraphQL takes one value for an array of one."""
    return {name: items_of(value) for name, value in arguments.items()}


def _spelled(piece: Piece, row: JsonObject, key: str, sorts: Sequence[str], arguments: JsonObject) -> str | None:
    if piece.kind == "text":
        return piece.text
    if piece.kind.endswith("argument"):
        value = resolve(_listed(arguments), piece.text)
        return None if type(value) is not str else value if piece.kind == "argument" else value.lower()
    name = key if piece.kind == "key" else sorts[int(piece.text)] if int(piece.text) < len(sorts) else ""
    value = name if piece.kind == "sorted name" else row.get(name, ABSENT)
    return None if value is ABSENT else _text_of(value, piece.as_json)


def _text_of(value: Json, as_json: bool) -> str:
    return dumps(value).decode() if as_json else as_text(value)


def _pattern(piece: Piece) -> str:
    return re.escape(piece.text) if piece.kind == "text" else r'"?(?P<key>[^"]+?)"?' if piece.kind == "key" else ".*"
