"""One tolerant parser for the small filter languages that APIs put in a value.

genre eq 'poetry' and (year gt 1990 or contains(title,'sea'))      genre = poetry AND year NOT IN (1, 2)
genre:poetry+year:>1990,tag:[a,b]      genre==poetry;year=gt=1990      (genre,eq,poetry)~and(year,gt,1990)
genre||$eq||poetry      (genre.eq.poetry,year.gt.1990)      and(eq(genre,poetry),gt(year,1990))
"""

from __future__ import annotations

import re
from functools import cache
from typing import Final, NamedTuple, TypeAlias

from stateview.serving.queries.operators import meanings, takes_no_value


class Clause(NamedTuple):
    """Free text has neither field nor operator."""

    field: str
    operator: str
    values: tuple[str, ...]


class Junction(NamedTuple):
    kind: str
    """and, or, not, or comma, which some languages read as and and others as or."""
    parts: tuple[Expression, ...]


Expression: TypeAlias = Clause | Junction

_LONGEST: Final = 8192
_DEEPEST: Final = 24


@cache
def _compiled(token: str) -> re.Pattern[str]:
    """On first use, since most captures have no expressions."""
    return re.compile(r"\s*(?:" + token + ")", re.IGNORECASE | re.DOTALL)


_NAME = r"""(?:[\w@$](?:[\w./@$]|-(?=\w)|->>?)*+(?:`[^`]*`|(?<=\.)"[^"]*")?|`[^`]*`|\{[^{}]*\})"""
_OR = r"or\b|\|\||~or\b|\^or"
_AND = r"and\b|&&?|;|\+|~and\b"
_NOT = r"not\b(?!\.)|~not\b|!(?=\s*\()|-(?=[\w.]+:|\()"
_COMMA, _OPEN, _CLOSE, _END = ",", r"\(", r"\)", r"\Z"
_LOGIC_CALL = r"(not\.)?(and|or)\("
_LAMBDA = r"([\w/]+)/any\(\s*(\w+)\s*:"
_FUNCTION = r"(\w+)\("
_FOLDED_NAME = rf"(?:tolower|toupper|lower|upper)\(\s*({_NAME})\s*\)"
_FIELD = f"({_NAME})"
_DELIMITED = (
    rf"({_NAME})\|\|(\$?\w+)(?:\|\||\Z)",
    rf"({_NAME})=(\w+)=",
    rf"({_NAME}):(!?\w+):",
    rf"(?<=\()({_NAME}),(\w+)(?:,|(?=\)))",
)
_DOTTED = r"([\w>-]+(?:\.[\w>-]+)*?)\.((?:not\.)?[a-z]+)\."
_SYMBOL = r":-(?!\d)|:?[?@^*$]?[=!<>~]{1,3}(?:(?<=~)[$^])?|:"
_WORD = r"((?:is\s+)?(?:not\s+)?)([a-z_]+)\b"
_QUOTED = r"""(?:[a-z]+(?='))?'((?:[^'\\]|''|\\.)*+)'|"((?:[^"\\]|\\.)*+)\""""
_LIST_OPEN, _LIST_CLOSE = r"[(\[{]", r"[)\]}]"
_TO, _BETWEEN_AND = r"to\b", r"and\b"
_BARE = r"((?:[^\s,;()\[\]{}+&|]|\+(?=\d)|\|(?!\|))+)"
_PHRASE = r"((?:(?!\s+(?:and|or)\b|\s*(?:&&|\|\||~and|~or)|\s+[\w.]+\s*[=<>!:])[^,;()\[\]{}])+)"
_REST = r"([^()]*)"
_COMPARED_TRUTH = r"eq\s+(true|false)\b"


class _Broken(Exception):
    pass


def parse_expression(text: str) -> Expression | None:
    """None for a text that is broken."""
    if len(text) > _LONGEST:
        return None
    parser = _Parser(text)
    try:
        expression = parser.listing()
    except _Broken:
        return None
    return expression if parser.take(_END) else None


def clauses_of(expression: Expression) -> list[Clause]:
    if isinstance(expression, Clause):
        return [expression]
    return [clause for part in expression.parts for clause in clauses_of(part)]


def parse_values(text: str) -> tuple[str, ...]:
    """The members of `(a,"b c")`; any other text whole."""
    parser = _Parser(text)
    try:
        values = parser.values(_PHRASE) if parser.sees(_LIST_OPEN) else ()
    except _Broken:
        return (text,)
    return values if values and parser.take(_END) else (text,)


def _joined(kind: str, parts: list[Expression]) -> Expression:
    return parts[0] if len(parts) == 1 else Junction(kind, tuple(parts))


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.depth = 0

    def sees(self, pattern: str) -> re.Match[str] | None:
        return _compiled(pattern).match(self.text, self.at)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.sees(pattern):
            self.at = found.end()
        return found

    def need(self, pattern: str) -> re.Match[str]:
        if found := self.take(pattern):
            return found
        raise _Broken

    def listing(self, kind: str = "comma") -> Expression:
        parts = [self._either()]
        while self.take(_COMMA):
            parts.append(self._either())
        return _joined(kind, parts)

    def _either(self) -> Expression:
        parts = [self._both()]
        while self.take(_OR):
            parts.append(self._both())
        return _joined("or", parts)

    def _both(self) -> Expression:
        parts = [self._unary()]
        while self.take(_AND) or not any(map(self.sees, (_OR, _COMMA, _CLOSE, _END))):
            parts.append(self._unary())
        return _joined("and", parts)

    def _unary(self) -> Expression:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise _Broken
        expression = self._group() or self._delimited() or self._function() or self._comparison() or self._free_text()
        self.depth -= 1
        return expression

    def _enclosed(self, kind: str = "comma") -> Expression:
        inner = self.listing(kind)
        self.need(_CLOSE)
        return inner

    def _group(self) -> Expression | None:
        if found := self.take(_LOGIC_CALL):
            inner = self._enclosed(found[2].lower())
            return Junction("not", (inner,)) if found[1] else inner
        if self.take(_NOT):
            return Junction("not", (self._unary(),))
        if found := self.take(_LAMBDA):
            return _renamed(self._enclosed(), found[2], found[1])
        return self._enclosed() if self.take(_OPEN) else None

    def _delimited(self) -> Clause | None:
        for pattern in (*_DELIMITED, _DOTTED):
            if (found := self.sees(pattern)) and meanings(found[2]):
                self.at = found.end()
                whole = "||" in found[0] or "," in found[0]
                return Clause(found[1], found[2], (self.need(_REST)[1],) if whole else self.values(_PHRASE))
        return None

    def _function(self) -> Expression | None:
        found = self.sees(_FUNCTION)
        if not found or not meanings(found[1]):
            return None
        self.at = found.end()
        values: list[str] = []
        if self.sees(_QUOTED):
            values += self.values(_BARE)
            self.need(_COMMA)
        field = (self.take(_FOLDED_NAME) or self.need(_FIELD))[1]
        while self.take(_COMMA):
            values += self.values(_PHRASE)
        self.need(_CLOSE)
        folded = _compiled(_FOLDED_NAME).search(self.text, found.end(), self.at)
        clause = Clause(field, "i" * bool(folded) + found[1], tuple(values))
        truth = self.take(_COMPARED_TRUTH)
        return Junction("not", (clause,)) if truth and truth[1].lower() == "false" else clause

    def _comparison(self) -> Clause | None:
        start = self.at
        folded = self.take(_FOLDED_NAME)
        if name := folded or self.take(_FIELD):
            if symbol := self.take(_SYMBOL):
                return self._symbolic(name[1], symbol[0].strip())
            if clause := self._worded(name[1], "i" * bool(folded)):
                return clause
        self.at = start
        return None

    def _symbolic(self, field: str, symbol: str) -> Clause:
        start = self.at
        values = self.values(_BARE if ":" in symbol else _PHRASE)
        opens_a_list = _compiled(_LIST_OPEN).match(self.text, start)
        if opens_a_list and re.search(r"\sto\s", self.text[start : self.at], re.IGNORECASE):
            return Clause(field, "between", values)
        return Clause(field, symbol, values)

    def _worded(self, field: str, prefix: str) -> Clause | None:
        if (low := self.sees(_BARE)) and _compiled(_TO).match(self.text, low.end()):
            self.at = low.end()
            self.need(_TO)
            return Clause(field, "between", (low[1], *self.values(_BARE)))
        found = self.take(_WORD)
        if not found:
            return None
        operator = " ".join(f"{found[1]} {prefix}{found[2]}".lower().split())
        if takes_no_value(operator):
            return Clause(field, operator, ("true",))
        if not meanings(operator) and not self.sees(_QUOTED):
            return None
        values = self.values(_BARE)
        if found[2].lower() == "between" and len(values) == 1:
            self.need(_BETWEEN_AND)
            values += self.values(_BARE)
        return Clause(field, operator, values)

    def _free_text(self) -> Clause:
        return Clause("", "", (self._value(_BARE),))

    def values(self, bare: str) -> tuple[str, ...]:
        if not self.take(_LIST_OPEN):
            return (self._value(bare),)
        values = []
        while not self.take(_LIST_CLOSE):
            values.append(self._value(_BARE if bare is _BARE else _PHRASE))
            _ = self.take(_COMMA) or self.take(_TO) or self.take(_OR)
        return tuple(values)

    def _value(self, bare: str) -> str:
        if found := self.take(_QUOTED):
            return re.sub(r"\\(.)", r"\1", found[2] if found[1] is None else found[1].replace("''", "'"))
        return self.need(bare)[1].strip()


def _renamed(expression: Expression, variable: str, field: str) -> Expression:
    """`t/name` inside `tags/any(t: …)` is `tags/name`."""
    if isinstance(expression, Junction):
        return expression._replace(parts=tuple(_renamed(part, variable, field) for part in expression.parts))
    head, slash, rest = expression.field.partition("/")
    return expression._replace(field=field + slash + rest) if head == variable else expression
