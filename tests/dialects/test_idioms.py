"""Rarer conventions, each on a capture of a few calls."""

from stateview.basis.calls import Call
from stateview.workspace import Options, Workspace
from tests.support.har import Har

BIRDS = [
    {"id": 1, "name": "Wren", "span": 15, "site": 2},
    {"id": 2, "name": "Kite", "span": 160, "site": 1},
    {"id": 3, "name": "Dunnock", "span": 15, "site": 1},
    {"id": 4, "name": "Heron", "span": 185, "site": 2},
    {"id": 5, "name": "Avocet", "span": 160, "site": 2},
]
SITES = {1: "Fen", 2: "Moor"}


def shown(birds, *names):
    return [{name: bird[name] for name in names} for bird in birds]


def learned(*exchanges):
    har = Har()
    for document, data in exchanges:
        har.post("/graphql", {"query": document}, {"data": data})
    return Workspace.open(har.to_bytes(), Options())


def ask(stand_in, document):
    return stand_in.call(Call("POST", "/graphql", body={"query": document}))


def framed(bird):
    site = {"data": {"id": str(bird["site"]), "attributes": {"label": SITES[bird["site"]]}}}
    return {"id": str(bird["id"]), "attributes": {"name": bird["name"], "site": site}}


def test_an_id_beside_attributes_is_one_entity_and_a_wrapped_one_is_a_relation():
    row = "{ data { id attributes { name site { data { id attributes { label } } } } } }"
    stand_in = learned(
        ("{ birds " + row + " }", {"birds": {"data": list(map(framed, BIRDS))}}),
        *((f'{{ bird(id: "{one["id"]}") {row} }}', {"bird": {"data": framed(one)}}) for one in BIRDS[:2]),
    )
    answer = ask(stand_in, '{ bird(id: "4") { data { attributes { site { data { attributes { label } } } } } } }')
    assert answer.body["data"]["bird"] == {
        "data": {"attributes": {"site": {"data": {"attributes": {"label": "Moor"}}}}}
    }
    assert not answer.doubts and len(stand_in.model.types) == 2


def test_the_members_of_a_sort_object_keep_their_order():
    def listed(order, key):
        return f"{{ birds(order_by: {order}) {{ id name span }} }}", {
            "birds": shown(sorted(BIRDS, key=key), "id", "name", "span")
        }

    stand_in = learned(
        ("{ birds { id name span } }", {"birds": shown(BIRDS, "id", "name", "span")}),
        listed("{name: asc}", lambda one: one["name"]),
        listed("{span: desc}", lambda one: -one["span"]),
        listed("{span: desc, name: asc}", lambda one: (-one["span"], one["name"])),
    )
    document, data = listed("{span: asc, name: asc}", lambda one: (one["span"], one["name"]))
    assert ask(stand_in, document).body["data"] == data


def test_a_list_that_goes_by_a_field_which_some_entities_never_showed_is_doubted():
    def by_span(span):
        matches = [one for one in BIRDS if one["span"] == span]
        return f"{{ birds(span: {span}) {{ id name span }} }}", {"birds": shown(matches, "id", "name", "span")}

    stand_in = learned(("{ birds { id name } }", {"birds": shown(BIRDS, "id", "name")}), by_span(15), by_span(160))
    assert "missing-field" in [doubt.code for doubt in ask(stand_in, "{ birds(span: 185) { id } }").doubts]


def forwarded(method, *args, **kwargs):
    parameters = {"model": "zoo.bird", "method": method, "args": list(args), "kwargs": kwargs}
    return {"jsonrpc": "2.0", "id": 1, "method": "call", "params": parameters}


def test_a_method_that_forwards_to_another_is_named_by_that_one():
    har = Har()
    for sent, result in [
        (forwarded("search_read", fields=["name", "span"]), shown(BIRDS, "id", "name", "span")),
        (forwarded("search_read", fields=["name"]), shown(BIRDS, "id", "name")),
        (forwarded("unlink", [2]), True),
        (forwarded("search_read", fields=["name"]), shown([BIRDS[0], *BIRDS[2:]], "id", "name")),
    ]:
        har.post("/rpc", sent, {"jsonrpc": "2.0", "id": 1, "result": result})
    stand_in = Workspace.open(har.to_bytes(), Options())
    assert stand_in.call(Call("POST", "/rpc", body=forwarded("unlink", [1]))).body["result"] is True
    answer = stand_in.call(Call("POST", "/rpc", body=forwarded("search_read", fields=["span"])))
    assert answer.body["result"] == shown(BIRDS[1:], "id", "span")


def test_keys_sent_out_of_order_are_doubted_until_a_recording_shows_whose_order_holds():
    def learned_from(*asked):
        har = Har()
        har.get("/birds", BIRDS)
        for keys in asked:
            har.get(f"/birds?ids={','.join(map(str, keys))}", [one for one in BIRDS if one["id"] in keys])
        return Workspace.open(har.to_bytes(), Options())

    def doubts(stand_in, keys):
        return [doubt.message for doubt in stand_in.call(Call("GET", "/birds", (("ids", keys),))).doubts]

    in_order = learned_from([1, 2], [2, 4, 5])
    assert doubts(in_order, "5,3") == ["The application may list the entities in the order of the keys sent."]
    assert doubts(in_order, "3,5") == doubts(learned_from([1, 2], [5, 2, 4]), "5,3") == []
