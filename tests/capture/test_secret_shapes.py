import pytest

import stateview
from tests.capture.shelf import read, shelf
from tests.capture.test_secrets import SECRET, answered, everything
from tests.support.har import Har

JWT = f"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ.{SECRET}"
PEM = f"-----BEGIN RSA PRIVATE KEY-----\n{SECRET}\n{SECRET[::-1]}==\n-----END RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    "source",
    [
        {"answer": {"access": JWT, "refresh": JWT + "2"}},
        {"answer": {"sessionId": SECRET}},
        {"sent": {"password_old": SECRET}},
        {"answer": {"tokens": [SECRET]}},
        {"target": f"/api/maps?key={SECRET}"},
        {"target": f"/callback?code={SECRET}&state=1"},
        {"headers": {"Location": f"https://app.test/callback?code={SECRET}"}},
        {"sent": {"grant_type": "authorization_code", "code": SECRET}},
        {"sent": {"query": f'mutation {{ login(email: "a@b.test", password: "{SECRET}") {{ ok }} }}'}},
        {"answer": {"note": f"Deploy with\n{PEM}"}},
        {"answer": {"note": "Charge with sk_" + f"live_{SECRET}."}},
        {"answer": {"remote": "gh" + f"p_{SECRET}{SECRET}"}},
    ],
    ids=lambda source: str(source)[:40],
)
def test_a_secret_is_known_by_its_shape_or_its_place(source):
    har = shelf()
    har.add("POST", **{"target": "/api/session", **source})
    assert SECRET not in everything(read(har))


@pytest.mark.parametrize(
    "body",
    [
        {
            "input_cost_per_token": "0.00002",
            "output_token": "1.5e-05",
            "eos_token": "<|endoftext|>",
            "pad_token": "[PAD]",
        },
        {"credentials": "MD, PhD", "tokens": ["moon", "tide"], "code": SECRET, "key": SECRET},
        {"talks": [{"session_id": SECRET}], "task": "task-sk-" + SECRET[:8], "publishable": "pk_" + f"live_{SECRET}"},
    ],
)
def test_what_only_resembles_a_secret_stays(body):
    assert answered(body) == body


def test_a_slug_that_a_cookie_repeats_stays():
    har, slug = Har(), "spring-sale-2026-emea"
    har.get("/api/campaign", {"slug": slug}, request_headers={"Cookie": f"last_key={slug}; recent={slug}"})
    assert read(har).records[0].response.value == {"slug": slug}


@pytest.mark.parametrize(("name", "values"), [("token", ["ETH", "SOL", "BTC"]), ("key", [SECRET + n for n in "123"])])
def test_a_parameter_named_like_a_credential_may_be_a_filter(name, values):
    har, rows = Har(), [{"id": n, name: values[n % 3]} for n in range(6)]
    har.get("/api/prices", rows)
    for value in values[:2]:
        har.get(f"/api/prices?{name}={value}", [row for row in rows if row[name] == value])
    answer = stateview.Environment(stateview.extract(har.to_bytes())).call(f"/api/prices?{name}={values[2]}")
    assert answer.body == [rows[2], rows[5]]
