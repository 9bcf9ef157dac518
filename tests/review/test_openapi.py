from tests.support.commands import DEMO
from tests.support.har import Har


def test_types_have_schemas_and_parameters_their_roles(command):
    document = command("openapi", DEMO).document
    source, listing = document["components"]["schemas"]["datasources"], document["paths"]["/api/datasources"]["get"]
    assert "eu-west" in source["properties"]["region"]["enum"] and "enum" not in source["properties"]["name"]
    assert {"id", "name"} <= set(source["required"])
    body = listing["responses"]["200"]["content"]["application/json"]["schema"]
    assert body["properties"]["datasources"]["items"] == {"$ref": "#/components/schemas/datasources"}
    limit = next(one for one in listing["parameters"] if one["name"] == "limit")
    assert limit["schema"] == {"type": "integer"} and limit["description"].startswith("How many to list.")


def test_examples_are_masked_even_when_secrets_are_shown(command, tmp_path):
    har, key = Har(), "q7Zr2LmX9vT4bN8cK1pW5sYd"
    har.get(f"/api/apps?api_key={key}", [{"id": 1, "name": "Ledger", "secret": key}])
    har.post("/api/apps", {"name": "Mail", "secret": key + "2"}, {"id": 2, "name": "Mail", "secret": key + "2"})
    printed = command("openapi", har.save(tmp_path / "apps.har"), "--show-secrets").out
    assert "Ledger" in printed and key not in printed
