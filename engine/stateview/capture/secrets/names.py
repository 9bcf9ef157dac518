"""Which names announce a credential, and which values are worth hiding."""

from __future__ import annotations

import enum
import re
from functools import lru_cache


class NameClass(enum.Enum):
    PASSWORD = enum.auto()
    """Chosen by a person, so it may be a short or common word."""
    CREDENTIAL = enum.auto()
    TOKEN = enum.auto()
    """A credential, unless the capture shows that it is a cursor."""
    MAYBE = enum.auto()
    """A credential only if the value looks generated: `auth`, `signature`."""
    SESSION = enum.auto()
    """`sessionId`: a credential if it looks generated, unless the capture shows that it names an entity."""
    PARAMETER = enum.auto()
    """`key` and `code`: the same, and only in a URL or beside a `grant_type`."""


_PASSWORDS = "password passwords passwd passphrase passcode pwd pswd"
_CREDENTIALS = "secret secrets nonce jwt csrf xsrf jsessionid phpsessid sessid"
_MAYBES = "auth authorization bearer cookie cookies credential credentials signature sig otp totp"
_QUALIFIERS = "confirmation confirm again repeat old new current previous hash digest plain value"
_KEY_KINDS = "api access secret private auth client app application signing encryption encrypted license master session"
_KEY_KINDS += " consumer subscription admin account service"
_PAGING = "page paging pagination next prev previous cursor continuation continue scroll sync delta skip resume"
_PAGING += " resumption after before start starting offset marker"
_HARMLESS_TOKENS = (
    "file version etag concurrency idempotency change lock correlation tracking color colour design cancel"
    " per bos eos pad unk sep cls mask"
)


def _any_of(*lists: str) -> str:
    return "(?:" + "|".join(" ".join(lists).split()) + ")"


_QUALIFIED = f"{_any_of(_QUALIFIERS)}?$"
_RULES = (
    (re.compile(_any_of(_PASSWORDS) + _QUALIFIED), NameClass.PASSWORD),
    (re.compile(r"^(?:user|db|smtp|new|old|admin|login|mail|proxy)?(?:pass|pw)$"), NameClass.PASSWORD),
    (re.compile(_any_of(_CREDENTIALS) + _QUALIFIED), NameClass.CREDENTIAL),
    (re.compile(f"{_any_of(_KEY_KINDS)}(?:key|token)s?{_QUALIFIED}"), NameClass.CREDENTIAL),
    (re.compile(f"{_any_of(_PAGING, _HARMLESS_TOKENS)}token$"), None),
    (re.compile("token" + _QUALIFIED), NameClass.TOKEN),
    (re.compile(f"^(?:xamz|xgoog|oauth|basic|proxy|set)?{_any_of(_MAYBES)}$"), NameClass.MAYBE),
    (re.compile("(?:^|[a-z])credentials?$|^tokens$"), NameClass.MAYBE),
    (re.compile("sessionid$|^sid$"), NameClass.SESSION),
    (re.compile("^(?:key|code|(?:auth|authorization)code|codeverifier)$"), NameClass.PARAMETER),
)
_OTHER_ENDINGS = "pass pw key keys token tokens sid code verifier"
ENDINGS = tuple(f"{_PASSWORDS} {_CREDENTIALS} {_MAYBES} {_QUALIFIERS} {_OTHER_ENDINGS} ionid on_id on-id".split())
"""Every name that is classified ends in one of these, but for digits and brackets."""

_FLAG = re.compile(r"(?:has|is|use|uses|requires?|needs?|show|hide|enable|allow|include|with)(?:[_-]|[A-Z])")
_NOT_LETTER = re.compile("[^a-z]+")
_CREDENTIAL_HEADER = re.compile(
    r"auth(?!or(?!i[sz]ation))|token|secret|cookie|nonce|csrf|xsrf|session|signature|passw|credential|jwt|dpop|\botp\b"
    r"|assertion|apikey|appkey|[-_]key$"
)
_HARMLESS_HEADER = re.compile(
    rf"{_any_of(_PAGING)}[-_]?(?:token|key)$|^access-control-|^www-authenticate$|(?:idempotency|cache|surrogate)-key"
)
_SESSION_COOKIE = re.compile("sess|sid|token|auth|csrf|xsrf|jwt|secret|key|logged|login|remember|refresh|nonce|pass")
_USER = re.compile(r"(?:user|username|userlogin|login|log|email|name|account|identifier|identity|slug|owner|author)$")

STAND_IN_PREFIX = "masked-"
_BLANK = re.compile(
    rf"\s*|{STAND_IN_PREFIX}\w+|null|none|nil|undefined|true|false|x{{3,}}|[-#.]+|.*(?:\*\*\*|•••|●●●).*|[*•●]+"
    r"|[\[<(_*]*(?:redacted|masked|hidden|filtered|removed|scrubbed)[\]>)_*]*|\$?\{\{?[\w. ]+\}?\}",
    re.IGNORECASE | re.DOTALL,
)
_DIGIT, _LETTER = re.compile(r"\d"), re.compile(r"[^\W\d_]")
_PLAIN_WORDS = re.compile(r"[^\W\d_]+(?:[ _.,'-]+[^\W\d_]+)*[.!?:]?")
_SLUG = re.compile(r"(?=.*[g-zG-Z])(?:[A-Za-z]+\d{0,2}|\d+)(?:[-_.](?:[A-Za-z]+\d{0,2}|\d+))+")
# A short word, an amount, or a language model's marker such as `</s>`.
_NO_TOKEN = re.compile(r"[^\W\d_]{1,5}|-?\d*\.\d+(?:e-?\d+)?|\d+e-\d+|<.*>|\[\w+\]")
_SHORTEST_GENERATED = 8
_SHORTEST_UNSURE = 10
UNSURE = (NameClass.SESSION, NameClass.PARAMETER)


@lru_cache(maxsize=16384)
def classify(name: str) -> NameClass | None:
    """`password`, `user[api_key]` and `accessToken`, but not `next_page_token`, `token_type` or `has_password`."""
    if _FLAG.match(name):
        return None
    letters = _letters(name[-80:])
    return next((naming for pattern, naming in _RULES if pattern.search(letters)), None)


def is_secret(value: str, naming: NameClass) -> bool:
    """Empty and already masked values are not."""
    if _BLANK.fullmatch(value):
        return False
    if naming is NameClass.MAYBE:
        return looks_generated(value)
    if naming in UNSURE:
        return len(value) >= _SHORTEST_UNSURE and looks_generated(value) and not is_slug(value)
    return naming is not NameClass.TOKEN or not _NO_TOKEN.fullmatch(value)


def is_slug(value: str) -> bool:
    """`spring-sale-2026`, and not a UUID."""
    return bool(_SLUG.fullmatch(value))


def is_words(value: str) -> bool:
    return bool(_PLAIN_WORDS.fullmatch(value))


def looks_generated(value: str) -> bool:
    if len(value) < _SHORTEST_GENERATED or value.count(" ") > 1 or "://" in value:
        return False
    return bool(_DIGIT.search(value) and _LETTER.search(value)) or (len(value) >= 20 and " " not in value)


def is_label(name: str, value: str) -> bool:
    """A translation file's `"apiToken": "API Token"`."""
    if not (value[:1].isupper() and is_words(value)):
        return False
    return any(len(word) > 2 and word in ENDINGS and word in name.lower() for word in map(_letters, value.split()))


def is_credential_header(name: str) -> bool:
    return bool(_CREDENTIAL_HEADER.search(name)) and not _HARMLESS_HEADER.search(name)


def is_session_cookie(name: str) -> bool:
    return bool(_SESSION_COOKIE.search(name.lower()))


@lru_cache(maxsize=4096)
def names_a_user(name: str) -> bool:
    return bool(_USER.search(_letters(name)))


def _letters(text: str) -> str:
    return _NOT_LETTER.sub("", text.lower())
