"""Reads the file that a part names, but only where the operator allowed."""

from __future__ import annotations

import http.client
import posixpath
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Final
from urllib.parse import SplitResult, unquote, urlsplit
from urllib.request import url2pathname

from stateview.basis.errors import InputError
from stateview.basis.limits import describe_size

_TIMEOUT_SECONDS: Final = 60
_SCHEMES: Final[dict[str, type[http.client.HTTPConnection]]] = {
    "http": http.client.HTTPConnection,
    "https": http.client.HTTPSConnection,
}


class FileAccess:
    def __init__(self, allowed: Sequence[str] = ()) -> None:
        """Each is a folder, or the start of an http or https address."""
        self._addresses = [urlsplit(one) for one in allowed if one.partition("://")[0] in _SCHEMES]
        self._folders = [Path(one).resolve() for one in allowed if one.partition("://")[0] not in _SCHEMES]

    def read(self, uri: str, limit: int) -> bytes:
        """No message repeats the address, which may be signed."""
        try:
            address = urlsplit(uri)
            if address.scheme == "file" and address.netloc in ("", "localhost"):
                content = self._from_folder(Path(url2pathname(address.path)).resolve(), limit + 1)
            else:
                content = self._from_address(address, limit + 1)
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = getattr(error, "strerror", None) or type(error).__name__
            raise InputError(f"The file part cannot be read: {cause}. Nothing was loaded.") from None
        if len(content) > limit:
            raise InputError(f"The file is larger than {describe_size(limit)}. Raise the limit with --budget.")
        return content

    def _from_folder(self, path: Path, most: int) -> bytes:
        if not any(map(path.is_relative_to, self._folders)):
            raise InputError(
                "The server may not read that file. Allow its folder with --allow-data, or send its bytes."
            )
        if not path.is_file():
            raise InputError("The file part names no file. Nothing was loaded.")
        with path.open("rb") as stream:
            return stream.read(min(most, path.stat().st_size))

    def _from_address(self, address: SplitResult, most: int) -> bytes:
        """A redirect is not followed, since it may lead anywhere."""
        if not any(_is_under(address, allowed) for allowed in self._addresses):
            raise InputError("The server may not fetch that address. Allow it with --allow-data, or send its bytes.")
        connection = _SCHEMES[address.scheme](address.hostname or "", address.port, timeout=_TIMEOUT_SECONDS)
        with closing(connection):
            connection.request("GET", "?".join(filter(None, [address.path or "/", address.query])))
            response = connection.getresponse()
            if response.status != 200:
                raise InputError(f"The file part's address answered {response.status}. Nothing was loaded.")
            return response.read(most)


def _is_under(address: SplitResult, allowed: SplitResult) -> bool:
    path, prefix = posixpath.normpath(unquote(address.path).replace("\\", "/") or "/"), allowed.path.rstrip("/")
    same_origin = (address.scheme, address.netloc.lower()) == (allowed.scheme, allowed.netloc.lower())
    return same_origin and f"{path}/".startswith(f"{prefix}/")
