"""A stand-in over HTTP, in this process."""

from contextlib import contextmanager

import httpx

import stateview
from stateview.testing import RunningStandIn

NAVIGATING = {"accept": "text/html,application/xhtml+xml,*/*;q=0.8"}


def connect(url, **settings):
    return httpx.Client(base_url=url, trust_env=False, timeout=60, **settings)


@contextmanager
def client_of(har, **options):
    """`har` is a Har or the path of a capture."""
    extraction = stateview.extract(har.to_bytes() if hasattr(har, "entries") else har, **options)
    with RunningStandIn(extraction) as running, connect(running.url) as client:
        yield client


def address_of(client):
    return str(client.base_url).rstrip("/")
