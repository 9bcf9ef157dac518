"""The same random APIs, spoken as GraphQL or as RPC."""

import base64
import json
import random

from tests.support.generated.api import Api

# (field, operator, value) triples -> arguments
FILTERS = {
    "nested": lambda conditions: {"where": {field: {op: value} for field, op, value in conditions}},
    "prefixed": lambda conditions: {"where": {field: {f"_{op}": value} for field, op, value in conditions}},
    "suffixed": lambda conditions: {"filter": {_suffixed(field, op): value for field, op, value in conditions}},
    "flat": lambda conditions: {_suffixed(field, op): value for field, op, value in conditions},
}
# field, descending -> arguments
ORDERS = {
    "word": lambda field, down: {"orderBy": f"{field.upper()}_{'DESC' if down else 'ASC'}"},
    "keyed": lambda field, down: {"orderBy": [{field: "desc" if down else "asc"}]},
    "pair": lambda field, down: {"sort": {"field": field, "direction": "DESC" if down else "ASC"}},
}
WINDOWS = {
    "offset": lambda page, size: {"limit": size, "offset": page * size},
    "page": lambda page, size: {"page": page + 1, "perPage": size},
    "cursor": lambda page, size: {"first": size, **({"after": _cursor(page * size - 1)} if page else {})},
}
# the names of the list, the item and the three writes
NAMES = {
    "camel": ("all{Noun}s", "{noun}", "create{Noun}", "update{Noun}", "delete{Noun}"),
    "snake": ("{noun}s", "{noun}_by_pk", "insert_{noun}_one", "edit_{noun}", "remove_{noun}"),
}


def _suffixed(field, op):
    return field if op == "eq" else f"{field}_{op}"


def _cursor(position):
    return base64.b64encode(f"position:{position}".encode()).decode()


class _OneEndpoint(Api):
    """Subclasses put a field or a method on the wire, in `call`."""

    def __init__(self, seed):
        super().__init__(seed)
        tables = {"filters": FILTERS, "orders": ORDERS, "windows": WINDOWS, "names": NAMES}
        self.style = {name: self.rng.choice(list(table)) for name, table in tables.items()}
        self.choices |= self.style
        self.noun = self.path.rpartition("/")[2].removesuffix("s")
        self.names = [name.format(noun=self.noun, Noun=self.noun.title()) for name in NAMES[self.style["names"]]]
        self.path = f"{self.choices['bases']}/{self._made_up_word()}"

    def list(self, *conditions, search=None, sort=None, window=None):
        rows = self.matching(conditions, search, sort)
        arguments = FILTERS[self.style["filters"]](conditions) | ({"search": search} if search else {})
        arguments |= ORDERS[self.style["orders"]](*sort) if sort else {}
        arguments |= WINDOWS[self.style["windows"]](*window) if window else {}
        number, size = window or (0, self.default_size)
        self.call_list(arguments, rows[number * size :][:size], number * size, len(rows))

    def read(self, row):
        self.call(self.names[1], {self.id_field: row[self.id_field]}, row if row in self.rows else None)

    def create(self):
        fields = self.new_fields()
        self.rows.append(row := self._identified(fields))
        sent = row if self.choices["identities"] == "sent-name" else fields
        self.call(self.names[2], {"input": sent} if self._wrapped else sent, row, writes=True)
        return row

    def update(self, row, *names):
        fresh = self.new_fields()
        sent = {name: fresh[name] for name in names}
        row |= sent
        arguments = {self.id_field: row[self.id_field], **({"patch": sent} if self._wrapped else sent)}
        self.call(self.names[3], arguments, row if self._echoes else True, writes=True)

    def delete(self, row):
        self.rows.remove(row)
        self.call(self.names[4], {self.id_field: row[self.id_field]}, True, writes=True)


class GraphQLApi(_OneEndpoint):
    """An item is asked for with other fields each time, and any root field may have an alias."""

    def __init__(self, seed):
        super().__init__(seed)
        self.choices |= {name: self.rng.random() < 0.5 for name in ("typenames", "inline", "payloads")}
        self._selecting = random.Random(seed)

    def call_list(self, arguments, rows, start, total):
        selection, shown = self._selected(rows, whole=True)
        if self.style["windows"] == "cursor":
            edges = [{"cursor": _cursor(start + at), "node": node} for at, node in enumerate(shown)]
            selection = f"{{ totalCount pageInfo {{ hasNextPage }} edges {{ cursor node {selection} }} }}"
            shown = {"totalCount": total, "pageInfo": {"hasNextPage": start + len(rows) < total}, "edges": edges}
        elif self.choices["payloads"]:
            selection, shown = f"{{ total items {selection} }}", {"total": total, "items": shown}
        self._send("query", self.names[0], arguments, selection, shown)

    def call(self, name, arguments, result, writes=False):
        selection, shown = self._selected([result or self.rows[0]]) if result is not True else ("", [True])
        shown = shown[0] if result else None
        if writes and selection and self.choices["payloads"]:
            selection, shown = f"{{ {self.noun} {selection} }}", {self.noun: shown}
        self._send("mutation" if writes else "query", name, arguments, selection, shown)

    def _selected(self, rows, whole=False):
        others = [self.title, self.kind, self.amount, self.flag]
        names = [self.id_field, *(others if whole else self._selecting.sample(others, self._selecting.randint(2, 4)))]
        typename = {"__typename": self.noun.title()} if self.choices["typenames"] else {}
        shown = [{name: row[name] for name in names} | typename for row in rows]
        return f"{{ {' '.join([*names, *typename])} }}", shown

    def _send(self, operation, name, arguments, selection, result):
        alias = self._selecting.choice([name, "found"])
        variables = {} if self.choices["inline"] else arguments
        given = ", ".join(f"{own}: {f'${own}' if variables else _literal(value)}" for own, value in arguments.items())
        declared = ", ".join(f"${own}: Json" for own in variables)
        head = f"{operation} Run({declared})" if declared else operation
        document = f"{head} {{ {alias}: {name}{f'({given})' if given else ''} {selection} }}"
        self.har.post(self.path, {"query": document, "variables": variables}, {"data": {alias: result}})


def _literal(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {_literal(member)}" for name, member in value.items()) + "}"
    return f"[{', '.join(map(_literal, value))}]" if isinstance(value, list) else json.dumps(value)


class RpcApi(_OneEndpoint):
    """JSON-RPC 2.0, or a look-alike with other member names."""

    def __init__(self, seed):
        super().__init__(seed)
        self.choices["standard"] = self.rng.random() < 0.5
        if self.style["windows"] == "cursor":
            self.style["windows"] = "offset"

    def call_list(self, arguments, rows, start, total):
        self.call(self.names[0], arguments, {"rows": rows, "total": total} if self._wrapped else rows)

    def call(self, name, arguments, result, writes=False):
        number = self.rng.randrange(10_000)
        if self.choices["standard"]:
            frame = {"jsonrpc": "2.0", "id": number}
            missing = {"error": {"code": 404, "message": "No such entry"}}
            answer = frame | (missing if result is None else {"result": result})
            self.har.post(self.path, frame | {"method": name, "params": arguments}, answer)
        else:
            answer = {"tag": number, "ok": result is not None, "reply": {} if result is None else result}
            self.har.post(self.path, {"action": name, "args": arguments, "tag": number}, answer)
