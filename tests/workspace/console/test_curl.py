import json
import shlex

from stateview.basis.calls import Call
from stateview.workspace.console.curl import curl_command

ORIGIN = "https://app.test"


def test_a_plain_read_is_short():
    assert curl_command(Call("GET", "/api/books"), ORIGIN) == "curl https://app.test/api/books"
    assert curl_command(Call("HEAD", "/api/books"), ORIGIN) == "curl --head https://app.test/api/books"


def test_brackets_are_not_left_for_curl_to_expand():
    command = curl_command(Call("GET", "/api/books", (("filter[year]", "1 2"), ("b", "$x"))), ORIGIN)
    assert command == "curl --globoff 'https://app.test/api/books?filter[year]=1%202&b=$x'"


def test_captured_text_acts_on_neither_the_shell_nor_the_terminal():
    body = {"title": "it's $(id) `x`; \x1b[2J \x9b \u202e\n"}
    command = curl_command(Call("POST", "/api/a'b;\x1b c", (), body), ORIGIN)
    words = shlex.split(command)
    assert command.isprintable()
    assert words[:4] == ["curl", "-X", "POST", "https://app.test/api/a'b;%1B%20c"]
    assert (words[-2], json.loads(words[-1])) == ("--data-raw", body)


def test_a_recorded_form_is_sent_as_a_form():
    call = Call(
        "POST", "/save", (), {"a": "1 2", "b": ["x", "y"]}, {"content-type": "application/x-www-form-urlencoded"}
    )
    assert curl_command(call, ORIGIN).endswith("--data-raw 'a=1+2&b=x&b=y'")
