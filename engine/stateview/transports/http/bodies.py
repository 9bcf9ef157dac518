"""Reading a request's body within a limit."""

from __future__ import annotations

from starlette.requests import Request

from stateview.basis.errors import BodyTooLarge, InputError
from stateview.basis.limits import describe_size


async def read_request_body(request: Request, limit: int, flag: str) -> bytes:
    """Stops at the limit, whether the length was declared or not."""
    declared = request.headers.get("content-length", "")
    if not declared and "transfer-encoding" not in request.headers:
        return b""
    too_large = BodyTooLarge(f"The request body is larger than {describe_size(limit)}. Raise the limit with {flag}.")
    if declared.isdecimal() and int(declared) > limit:
        raise too_large
    received = bytearray()
    async for chunk in request.stream():
        received += chunk
        if len(received) > limit:
            raise too_large
    if not received and declared != "0" and "upgrade" in request.headers:
        raise InputError("The body was lost to an Upgrade header. Offer an upgrade only on a new connection.")
    return bytes(received)
