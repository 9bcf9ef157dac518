"""The state over HTTP, on the application's own paths."""

from stateview.transports.http.access import Access
from stateview.transports.http.application import Application
from stateview.transports.http.server import BackgroundServer, Server

__all__ = ["Access", "Application", "BackgroundServer", "Server"]
