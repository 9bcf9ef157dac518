"""Calls as people type them: `[METHOD] /path?query [JSON body]`, `tool_name name=value …` or a GraphQL document.

Each may follow `as USER`.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from dataclasses import replace
from typing import Final
from urllib.parse import quote

from stateview.basis.calls import Call, split_query
from stateview.basis.errors import InputError
from stateview.capture.bodies import parse_sent
from stateview.capture.requests import user_named
from stateview.dialects.captures import endpoints_in
from stateview.model.model import Model
from stateview.values.exact import ABSENT, Json, dumps
from stateview.workspace.tool_arguments import BODY_METHODS, Signature, bind, signature_of

METHODS: Final = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE")
AS: Final = "as"
_FORMS: Final = "A call is `[METHOD] /path?query [JSON body]`, or `tool_name name=value …`."
_ORIGIN = re.compile(r"https?://[^/?#\s]*", re.IGNORECASE)
_BRACKET_OR_BODY = re.compile(r'"(?:[^"\\]|\\.)*+"|(?P<body>\s(?=[{\[]))|(?P<open>[{\[(])|(?P<close>[}\])])')
_DOCUMENT = re.compile(r"\s*(?:\{|(?:query|mutation|fragment)(?![\w=]))")
_VARIABLES = re.compile(r'(?<=\})\s*\{\s*(?:"|\}\Z)')
_JSON_ARGUMENT = re.compile(r"""(?<!\S)([^\s='"]+=)(?=[{\[])""")


def parse_call(text: str, model: Model) -> Call:
    """Raises InputError. Whether a tool answers the path is for the evaluator to say."""
    first, rest = _first_word(text)
    if first == AS and first not in model.manifest.tools:
        name, rest = _first_word(rest)
        user = user_named(name, model.capture)
        return replace(parse_call(rest, model), user=user)
    if not first:
        raise InputError(f"The call is empty. {_FORMS}")
    if document := _document(text.strip(), model):
        return document
    if is_target(first):
        return _request("GET", text.strip(), model)
    if first.upper() in METHODS and is_target(rest):
        return _request(first.upper(), rest, model)
    if first not in model.manifest.tools:
        if first.upper() in METHODS:
            raise InputError(f"{first.upper()} needs a path that starts with a slash, or a full URL. {_FORMS}")
        if is_target(rest):
            raise InputError(f"{first[:40]!r} is not a method. Use one of {', '.join(METHODS)}.")
    signature = signature_of(model, first)
    return bind(signature, _arguments(rest, signature, model))


def call_for_tool(model: Model, name: str, arguments: Mapping[str, Json]) -> Call:
    """Raises InputError. See `Signature.locate` for where each argument goes."""
    return bind(signature_of(model, name), arguments)


def format_call(call: Call) -> str:
    """The text that `parse_call` reads as this call."""
    body = "" if call.body is ABSENT else " " + dumps(call.body).decode()
    user = f"{AS} {call.user} " if call.user else ""
    return f"{user}{call.method} {call.target}{body}"


def is_target(text: str) -> bool:
    return text.startswith("/") or bool(_ORIGIN.match(text))


def starts_document(text: str, model: Model) -> bool:
    return bool(_DOCUMENT.match(text)) and _graphql_path(model) is not None


def _graphql_path(model: Model) -> str | None:
    return next((one.path or "/" for one in endpoints_in(model.capture) if one.language == "GraphQL"), None)


def _document(text: str, model: Model) -> Call | None:
    """A GraphQL document, and then perhaps its variables as a JSON object."""
    if not starts_document(text, model):
        return None
    variables = _VARIABLES.search(text)
    body = {"query": text[: variables.start() if variables else None]}
    body |= {"variables": _json(text[variables.start() :], model)} if variables else {}
    return Call("POST", _graphql_path(model) or "", body=body)


def in_its_dialect(call: Call, model: Model) -> Call:
    """A plain call as the application takes it, with a short selection, where a root field leads to it."""
    match = model.manifest.route(call)
    if match is None or match.tool.plain is None:
        return call
    from stateview.dialects.requests import as_request

    sent = as_request(model.capture, match.tool.plain, call, briefly=True)
    return replace(sent, user=call.user) if sent else call


def as_typed(call: Call, model: Model) -> str:
    """As `format_call`, in its own dialect. A GraphQL call is its document and its variables."""
    call = in_its_dialect(call, model)
    document = call.body.get("query") if type(call.body) is dict and call.path == _graphql_path(model) else None
    if type(document) is not str or not starts_document(document, model) or "#" in document or call.user:
        return format_call(call)
    variables = f" {dumps(call.body['variables']).decode()}" if call.body.get("variables") else ""
    return re.sub(r"\s*\n\s*", " ", document).strip() + variables


def _first_word(text: str) -> tuple[str, str]:
    first, rest, *_ = (*text.strip().split(None, 1), "", "")
    return first, rest


def _request(method: str, text: str, model: Model) -> Call:
    target, body = _split_body(method, text)
    if origin := _ORIGIN.match(target):
        target = target[origin.end() :].partition("#")[0]
    path, _, query = target.partition("?")
    path = quote(path or "/", safe="/%:@!$&'()*+,;=[]{}|", errors="backslashreplace")
    return Call(method, path, split_query(query), _json(body, model) if body else ABSENT)


def _split_body(method: str, text: str) -> tuple[str, str]:
    """A query may hold spaces and JSON, as in `?where={"a": [1]}`, so a body starts only outside all brackets."""
    target, rest = _first_word(text)
    if "?" not in target:
        return target, rest
    depth = 0
    for found in _BRACKET_OR_BODY.finditer(text):
        if found.lastgroup == "body" and depth <= 0:
            return text[: found.start()].rstrip(), text[found.end() :]
        depth += (found.lastgroup == "open") - (found.lastgroup == "close")
    return (target, rest) if method in BODY_METHODS else (text, "")


def _json(text: str, model: Model) -> Json:
    return parse_sent(text.encode("utf-8", "backslashreplace"), "application/json", model.profile.limits)


def _arguments(text: str, signature: Signature, model: Model) -> dict[str, Json]:
    given: dict[str, list[Json]] = {}
    for word in _words(text):
        name, equals, value = word.partition("=")
        if not equals or not name:
            raise InputError(f"{word[:40]!r} is not `name=value`. Put a value that holds spaces in quotes.")
        given.setdefault(name, []).append(_typed(name, value, signature, model))
    return {name: values[0] if len(values) == 1 else values for name, values in given.items()}


def _words(text: str) -> list[str]:
    """Split as a shell does, except that `tags=["a", "b"]` keeps its quotes and spaces."""
    words: list[str] = []
    start = 0
    while found := _JSON_ARGUMENT.search(text, start):
        end = _closing(text, found.end())
        words += [*_shell_words(text[start : found.start()]), text[found.start() : end]]
        start = end
    return words + _shell_words(text[start:])


def _closing(text: str, start: int) -> int:
    depth = 0
    for found in _BRACKET_OR_BODY.finditer(text, start):
        depth += (found.lastgroup == "open") - (found.lastgroup == "close")
        if depth == 0:
            return found.end()
    return len(text)


def _shell_words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise InputError(f"The arguments cannot be split: {str(error).lower()}.") from None


def _typed(name: str, text: str, signature: Signature, model: Model) -> Json:
    """A body member is JSON unless it was recorded as text: `year=1984` is a number, and `title=1984` is not."""
    place, member = signature.locate(name)
    if place in ("path", "query") or not text or (type(signature.body.get(member)) is str and text != "null"):
        return text
    try:
        value = _json(text, model)
    except InputError:
        if place == "whole-body" or text[0] in "{[":
            raise
        return text
    return text if value is ABSENT else value
