"""Writing files so that nothing is lost."""

from __future__ import annotations

import errno
import os
import shutil
from pathlib import Path


def data_folder() -> Path:
    """Where the console's history, and reviews that could not be saved in their place, are kept."""
    if chosen := os.environ.get("STATEVIEW_DATA_DIR"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("stateview", appauthor=False)


def write_atomically(path: Path, content: bytes) -> None:
    """Whenever the process dies, the file is the old one or the new one. A link is followed. Raises OSError."""
    target = Path(os.path.realpath(path))
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only")
    draft = target.with_name(f".stateview-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def describe_failure(error: OSError) -> str:
    return (error.strerror or type(error).__name__).lower()
