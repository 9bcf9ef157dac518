import pytest

from stateview.basis.calls import Call
from stateview.capture.records import Record
from stateview.serving.responses import served_headers


def is_served(name):
    return name in served_headers(Record(0, "", Call("GET", "/"), 200, response_headers={name: "1"}))


@pytest.mark.parametrize(
    "name",
    ["content-type", "link", "content-range", "x-total-count", "x-shop-totalpages", "next-page", "x-next-page-token"],
)
def test_headers_that_describe_the_body_or_its_paging_are_served(name):
    assert is_served(name)


@pytest.mark.parametrize(
    "name",
    [
        *("content-encoding", "content-length", "transfer-encoding", "etag", "date", "server", "x-request-id"),
        *(
            "set-cookie",
            "authorization",
            "x-csrf-token",
            "x-page-session",
            "x-account-id",
            "x-country",
            "x-ratelimit-count",
        ),
        "access-control-allow-origin",
    ],
)
def test_other_headers_are_not_served(name):
    assert not is_served(name)
