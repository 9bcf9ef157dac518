"""For test suites: the pytest plugin's fixture, and a route for Playwright."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stateview.testing.playwright import route_context
    from stateview.testing.running import RunningStandIn
else:

    def __getattr__(name: str) -> object:
        """pytest imports this package in every run, so it loads nothing until it is used."""
        from importlib import import_module

        if name not in __all__:
            raise AttributeError(f"module 'stateview.testing' has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{'playwright' if name == 'route_context' else 'running'}"), name)


__all__ = ["RunningStandIn", "route_context"]
