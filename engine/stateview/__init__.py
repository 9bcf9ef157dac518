"""Work out the data behind a recorded web application, and answer new calls from it.

extraction = stateview.extract("shop.har")
environment = stateview.Environment(extraction)
environment.call("GET /api/books?shelf=a").body
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stateview.basis.errors import InputError
    from stateview.basis.evidence import Doubt
    from stateview.serving.answers import Answer
    from stateview.workspace.api import Environment, Extraction, extract

__version__ = "0.1.0"
__all__ = ["Answer", "Doubt", "Environment", "Extraction", "InputError", "__version__", "extract"]

# Imported on first use, so that the UI can draw before the learner is loaded.
_HOMES = {
    "Answer": "serving.answers",
    "Doubt": "basis.evidence",
    "Environment": "workspace.api",
    "Extraction": "workspace.api",
    "InputError": "basis.errors",
    "extract": "workspace.api",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'stateview' has no attribute {name!r}")
        return getattr(import_module(f"stateview.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
