"""The demo's own front end, in a real browser, on the stand-in alone."""

import pytest
from playwright.sync_api import expect

from tests.support.browsers import browser_context
from tests.support.commands import DEMO

pytestmark = [pytest.mark.stateview(DEMO), pytest.mark.xdist_group("browser")]


def sign_in(page, password):
    page.get_by_label("User").fill("admin")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


@pytest.mark.stateview(fail_on_doubt=True)
@pytest.mark.parametrize("routed", [False, True], ids=["at the stand-in's address", "at the application's address"])
def test_sign_in_search_create_and_see_it_listed(stand_in, routed):
    expect.set_options(timeout=60_000)
    with browser_context() as context:
        if routed:
            stand_in.route(context)
        page = context.new_page()
        page.goto(f"{stand_in.origin if routed else stand_in.url}/datasources")
        sign_in(page, "not-the-password")
        expect(page.get_by_role("alert")).to_have_text("Invalid user or password")
        sign_in(page, "admin")
        names = page.locator("tbody td:first-child")
        page.get_by_label("Search").fill("traces")
        expect(names).to_have_text(["Checkout traces", "Gateway traces"])
        page.get_by_label("Name").fill("Billing traces")
        page.get_by_role("button", name="Add").click()
        expect(names).to_have_text(["Checkout traces", "Gateway traces", "Billing traces"])
    (created,) = [call for call in stand_in.calls if (call["method"], call["path"]) == ("POST", "/api/datasources")]
    assert (created["body"]["name"], created["source"]) == ("Billing traces", "state")


def test_a_served_page_reaches_no_control_route_and_its_streams_stay_open(stand_in):
    attempts = """async (alias) => {
        const status = (url, options) => fetch(url, options).then((reply) => reply.status, () => "blocked");
        const opened = (stream) => new Promise((done) => {
            stream.onopen = () => done("open");
            stream.onerror = () => done("error");
        });
        return [
            await status("/_stateview/state", {referrerPolicy: "no-referrer"}),
            await status("/_stateview/reset", {method: "POST"}),
            await status(alias + "/_stateview/state"),
            await opened(new WebSocket(`ws://${location.host}/live`)),
            await opened(new EventSource("/events")),
        ];
    }"""
    with browser_context() as context:
        page = context.new_page()
        page.goto(stand_in.url)
        outcomes = page.evaluate(attempts, stand_in.url.replace("127.0.0.1", "localhost"))
    assert outcomes == [403, 403, "blocked", "open", "open"]
