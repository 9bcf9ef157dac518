"""The words and symbols that APIs use for operators. They rank what to try; the recordings decide."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache
from typing import Final

from stateview.model.bindings import Filter


def _means(operator: str, *, negated: bool = False, separator: str = "", every: bool = False) -> Filter:
    textual = operator in ("contains", "glob", "pattern", "regex", "word", "word-start", "starts", "ends", "like")
    return Filter((), operator, negated, textual, separator, every)


_EQUAL: Final = _means("eq")
_ONE_OF: Final = _means("eq", separator=",")
_ALL_OF: Final = _means("eq", separator=",", every=True)
_CONTAINS: Final = _means("contains")
_WORDS: Final = _means("word", separator=" ", every=True)
_PRESENT: Final = (_means("null", negated=True), _means("absent", negated=True), _means("empty", negated=True))
_LIKE: Final = tuple(map(_means, ("glob", "like", "pattern", "regex")))

# The likeliest meaning comes first. Negations (`not_in`, `nlike`, `!~`) and `i` forms (`icontains`) are derived.
_SPELLINGS: Final[dict[str, tuple[Filter, ...]]] = {
    "eq equal equals equalto exact exactly is term = === ?= :=": (_EQUAL,),
    ": ==": (_EQUAL, replace(_means("like"), ignore_case=False)),
    "ne neq not noteq isnt != <> !== ! :- :! ?!= ^=": (_means("eq", negated=True),),
    "in inq any anyof oneof terms isanyof overlap overlaps ov hassome hasany containsany containedin []": (_ONE_OF,),
    "out exclude excludes excluding except without none noneof nanyof -[]": (replace(_ONE_OF, negated=True),),
    "all allof hasevery hasall containsall cs": (_ALL_OF,),
    "gt greaterthan greater above over morethan newerthan laterthan > :> ?> >>": (_means("gt"),),
    "gte ge gteq greaterthanequal greaterthanequals greaterthanorequal greaterthanorequalto greaterorequal atleast "
    "onorafter geq >= :>= ?>= >:": (_means("gte"),),
    "lt lessthan less below under olderthan earlierthan < :< ?< <<": (_means("lt"),),
    "lte le lteq lessthanequal lessthanequals lessthanorequal lessthanorequalto lessorequal atmost onorbefore leq "
    "<= :<= ?<= <:": (_means("lte"),),
    "min minimum from since begin": (_means("gte"), _means("gt")),
    "max maximum to until till upto through": (_means("lte"), _means("lt")),
    "after strictlyafter newer": (_means("gt"), _means("gte")),
    "before strictlybefore older": (_means("lt"), _means("lte")),
    "start": (_means("gte"), _means("gt"), _means("starts")),
    "end": (_means("lte"), _means("lt"), _means("ends")),
    "between btw range within >< ..": (_means("between", separator=","),),
    "contains contain cont co includes include substring substringof ic ct search @= @=* *=": (_CONTAINS, _EQUAL),
    "startswith starts beginswith sw isw prefix prefixpattern ^ ~^ :~^ _=": (_means("starts"),),
    "endswith ends ew iew suffix $ $= ~$ :~$": (_means("ends"),),
    "like lk wildcard ~ :~ ?~ ~=": _LIKE,
    "pattern": (_means("pattern"), *_LIKE[:2]),
    "regex regexp re rlike =~ ~*": (_means("regex"),),
    "match matches matchphrase fts plfts wfts phfts": (_WORDS, replace(_WORDS, every=False), _CONTAINS, *_LIKE),
    "null nil missing unset !*": (_means("null"), _means("empty")),
    "empty blank": (_means("empty"), _means("null")),
    "exists exist present pr set defined *": _PRESENT,
    "has with": (*_PRESENT, _EQUAL),
}
_MEANINGS: Final = {token: meanings for tokens, meanings in _SPELLINGS.items() for token in tokens.split()}
_NEGATION = re.compile(r"(?:doesnot|isnot|not|n|:?!|:-)(.+)")
_CASELESS = re.compile(r"i(.{2,})|(.{2,})[il]")


@lru_cache(maxsize=4096)
def meanings(token: str) -> tuple[Filter, ...]:
    """What an operator may mean, as filters without fields; nothing for a token that is no operator."""
    token = "".join(filter(str.isalpha, token)).lower() or token
    if found := _affirmed(token) or (_affirmed(token[2:]) if token.startswith("is") else ()):
        return found
    negation = _NEGATION.fullmatch(token)
    return tuple(replace(it, negated=not it.negated) for it in _affirmed(negation[1])) if negation else ()


def _affirmed(token: str) -> tuple[Filter, ...]:
    if token in _MEANINGS:
        return _MEANINGS[token]
    caseless = _CASELESS.fullmatch(token)
    found = _MEANINGS.get(caseless[1] or caseless[2], ()) if caseless else ()
    return tuple(replace(it, ignore_case=True) for it in found if it.ignore_case or it.operator == "eq")


def takes_no_value(token: str) -> bool:
    return any(it.operator in ("null", "empty", "absent") for it in meanings(token)[:1]) and token.lower() != "has"
