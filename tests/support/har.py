"""Small captures, written call by call."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

from stateview.values.exact import ABSENT

FIXTURES = Path(__file__).parents[2] / "fixtures"
START = datetime(2026, 3, 2, 9, 0, tzinfo=UTC)


class Har:
    """Each call starts a second after the one before and takes 50 ms, unless `at` and `took` say otherwise."""

    def __init__(self, origin="https://app.test"):
        self.origin = origin
        self.entries = []

    def add(self, method, target, answer=ABSENT, *, sent=ABSENT, status=200, headers=None, **details):
        """Returns the record's ordinal. Details: at, took, media_type, text, request_headers."""
        ordinal = len(self.entries)
        text = details.get("text", "" if answer is ABSENT else json.dumps(answer))
        media_type = details.get("media_type", "application/json" if text else "")
        request = {
            "method": method,
            "url": target if "://" in target.partition("?")[0] else self.origin + target,
            "headers": _headers(details.get("request_headers")),
        }
        if sent is not ABSENT:
            request["postData"] = {"mimeType": "application/json", "text": json.dumps(sent)}
        response = {
            "status": status,
            "headers": _headers({**({"Content-Type": media_type} if media_type else {}), **(headers or {})}),
            "content": {"size": len(text.encode()), "mimeType": media_type, "text": text},
        }
        entry = {"request": request, "response": response, "time": details.get("took", 0.05) * 1000}
        if (at := details.get("at", ordinal)) is not None:
            entry["startedDateTime"] = (START + timedelta(seconds=at)).isoformat()
        self.entries.append(entry)
        return ordinal

    def get(self, target, answer=ABSENT, **details):
        return self.add("GET", target, answer, **details)

    def post(self, target, sent=ABSENT, answer=ABSENT, **details):
        return self.add("POST", target, answer, sent=sent, **details)

    def put(self, target, sent=ABSENT, answer=ABSENT, **details):
        return self.add("PUT", target, answer, sent=sent, **details)

    def patch(self, target, sent=ABSENT, answer=ABSENT, **details):
        return self.add("PATCH", target, answer, sent=sent, **details)

    def delete(self, target, answer=ABSENT, **details):
        return self.add("DELETE", target, answer, **details)

    def document(self):
        return {"log": {"version": "1.2", "creator": {"name": "tests", "version": "1"}, "entries": self.entries}}

    def to_bytes(self):
        return json.dumps(self.document()).encode()

    def save(self, path):
        path.write_bytes(self.to_bytes())
        return path


def _headers(headers):
    return [{"name": name, "value": value} for name, value in (headers or {}).items()]
