"""REA's two capture files, as HAR entries."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from stateview.basis.errors import InputError
from stateview.capture.files.entry_members import OWN, as_list, as_number, as_object, as_string
from stateview.values.exact import Json, JsonObject, as_text
from stateview.values.pointers import resolve


def rea_entries(document: JsonObject, name: str) -> Iterator[JsonObject]:
    operation = as_text(document["operation"])
    if operation not in _OPERATIONS:
        raise InputError(
            f"{name} is the result of the operation {operation[:80]}, which holds no traffic. "
            f"Give a HAR file, or the result of {' or '.join(_OPERATIONS)}."
        )
    return _OPERATIONS[operation](document, name)


def _inspected_entries(document: JsonObject, name: str) -> Iterator[JsonObject]:
    count = resolve(document, "/parameters/sensitive_value_count")
    if count != 0 or count is False:
        raise InputError(
            f"{name} is refused (sensitive_values_unretained): its sensitive_value_count is not 0, so values were "
            "blanked. Inspect the capture again without sensitive values, or open the HAR file itself."
        )
    records = resolve(document, "/normalized_result/records")
    if type(records) is not list or not all(type(resolve(record, "/reported/request")) is dict for record in records):
        raise InputError(
            f"{name} is an inspect_web_network_capture result whose records are not HAR entries. "
            "Export the traffic as HAR and inspect that."
        )
    for record in sorted(records, key=lambda record: as_number(record.get("ordinal")) or 0):
        yield {**record["reported"], OWN: {"ordinal": record.get("ordinal")}}


def _scenario_entries(document: JsonObject, name: str) -> Iterator[JsonObject]:
    if resolve(document, "/parameters/capture/network/response_body") is not True:
        raise InputError(
            f"{name} is a capture_browser_scenario result without response bodies. "
            "Run the scenario again with capture.network.response_body set to true."
        )
    events = map(as_object, as_list(resolve(document, "/normalized_result/events/items")))
    transactions: dict[str, dict[str, JsonObject]] = {}
    requested: dict[str, None] = {}
    for event in sorted(events, key=lambda event: as_number(event.get("sequence")) or 0):
        transaction, kind = as_text(event.get("transaction_id")), as_string(event.get("kind"))
        part = f"{as_string(event.get('phase'))}-content" if kind == "network-content" else kind
        transactions.setdefault(transaction, {}).setdefault(part, event)
        if kind == "request":
            requested[transaction] = None
    return (_transaction_entry(transactions[transaction]) for transaction in requested)


def _transaction_entry(parts: dict[str, JsonObject]) -> JsonObject:
    request, url = parts["request"], as_object(parts["request"].get("url"))
    end = parts.get("request-finished") or parts.get("request-failed") or {}
    sent, answered = parts.get("request-content", {}), parts.get("response-content", {})
    return {
        "startedDateTime": end.get("started_at") or request.get("observed_at"),
        "time": end.get("elapsed_ms"),
        "request": {
            "method": request.get("method"),
            "url": url.get("url"),
            "headers": as_object(sent.get("headers")).get("items"),
            "postData": _content(sent.get("body")),
        },
        "response": {
            "status": parts.get("response", {}).get("status"),
            "headers": as_object(answered.get("headers")).get("items"),
            "content": _content(answered.get("body")),
        },
        OWN: {"redacted": bool(url.get("redacted"))},
    }


def _content(member: Json) -> JsonObject:
    body = as_object(member)
    content = {"mimeType": body.get("media_type")}
    if body.get("state") != "captured":
        return content
    if body.get("redacted"):
        return {**content, OWN: {"problem": "had values blanked by the recorder"}}
    return {**content, "encoding": body.get("encoding"), "text": body.get("content")}


_OPERATIONS: dict[str, Callable[[JsonObject, str], Iterator[JsonObject]]] = {
    "inspect_web_network_capture": _inspected_entries,
    "capture_browser_scenario": _scenario_entries,
}
