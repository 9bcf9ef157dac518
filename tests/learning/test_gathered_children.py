"""An unopened item gets its array of children from the rows of another list."""

import pytest

from tests.support.books import doubts, reads
from tests.support.inbox import serve

ORDERS = [{"id": f"order-{name}", "buyer": name} for name in ("ada", "bram", "cleo", "dov")]
PARTS = {"ada": ("lid", "base", "spout"), "bram": ("lid", "spout"), "cleo": ("lid", "base"), "dov": ("base", "spout")}


def rows():
    pairs = [(name, part) for name, parts in PARTS.items() for part in sorted(parts)]
    return [{"sku": 100 + at, "order": f"order-{name}", "part": part} for at, (name, part) in enumerate(pairs)]


def item(order, arrange):
    own = arrange([row for row in rows() if row["order"] == order["id"]])
    return order | {"lines": [{"part": row["part"], "codes": [{"sku": row["sku"]}], "notes": []} for row in own]}


def shop(arrange):
    opened = [(f"/api/orders/{order['id']}", item(order, arrange)) for order in ORDERS[:3]]
    return serve(reads(("/api/orders", ORDERS), ("/api/stock", rows()), *opened))


@pytest.mark.parametrize(
    "arrange",
    [list, lambda own: own[::-1], lambda own: sorted(own, key=lambda row: PARTS["ada"].index(row["part"]))],
    ids=["as listed", "reversed", "by kind"],
)
def test_the_children_come_in_the_form_and_order_of_the_opened_items(arrange):
    answer = shop(arrange).get("/api/orders/order-dov")
    assert answer.body == item(ORDERS[3], arrange)
    assert "other-view" in doubts(answer)


def test_rows_that_the_opened_items_show_only_in_part_are_not_gathered():
    assert shop(lambda own: own[:2]).get("/api/orders/order-dov").body["lines"] == []
