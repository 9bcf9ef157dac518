"""What a user of a generated API records, and the new calls that are then tried."""

from tests.support.generated.api import KINDS, WORDS


def record(api):
    """Every page, some items, each parameter with two values, then writes with reads after them."""
    api.list()
    for number in range(-(-len(api.rows) // 10)):
        api.list(window=(number, 10))
    api.list(window=(1, 4))
    for row in [*api.rng.sample(api.rows, 4), api.absent_row()]:
        api.read(row)
    for kind in KINDS[:2]:
        api.list((api.kind, "eq", kind))
        api.list((api.kind, "ne", kind))
    for row in api.rng.sample(api.rows, 2):
        api.list((api.amount, "gte", row[api.amount]))
        api.list((api.amount, "lt", row[api.amount]))
    for flag in (True, False):
        api.list((api.flag, "eq", flag))
    api.list((api.kind, "eq", KINDS[0]), (api.amount, "gte", 20))
    for term in (WORDS[0], WORDS[1][1:], "nowhere"):
        api.list(search=term)
    for field, descending in ((api.title, False), (api.amount, True), (api.amount, False)):
        api.list(sort=(field, descending))
    _write_and_read_back(api)
    return api.har


def try_new_calls(api):
    rng = api.rng
    for _ in range(12):
        conditions = [
            (api.kind, rng.choice(["eq", "ne"]), rng.choice(KINDS)),
            (api.amount, rng.choice(["gte", "lt"]), rng.randint(5, 55)),
            (api.flag, "eq", rng.random() < 0.5),
        ]
        api.list(
            *rng.sample(conditions, rng.randint(0, 2)),
            search=rng.choice([None, None, rng.choice(WORDS)]),
            sort=rng.choice([None, (rng.choice([api.title, api.amount]), rng.random() < 0.5)]),
            window=rng.choice([None, (rng.randint(0, 1), rng.randint(2, 7))]),
        )
    for row in [*rng.sample(api.rows, 3), api.absent_row()]:
        api.read(row)
    _write_and_read_back(api)
    return api.har


def _write_and_read_back(api):
    everything = (0, 50)
    for _ in range(2):
        api.read(api.create())
        api.list(window=everything)
    for names in ((api.title, api.kind), (api.amount, api.flag)):
        api.update(row := api.rng.choice(api.rows), *names)
        api.read(row)
    api.delete(row := api.rows[2])
    api.read(row)
    api.list(window=everything)


def visit_casually(api):
    """What a person does: one page, an early write, a few items, a mistake, a job, and a screen that polls."""
    rng, page = api.rng, (0, 10)
    api.list(window=page)
    api.list_exports()
    api.update(row := api.rows[rng.randrange(3)], api.title, api.amount)
    if rng.random() < 0.5:
        api.read(row)
    for row in rng.sample(api.rows[3:10], 3):
        api.read(row)
    api.create_blank()
    api.create()
    for _ in range(rng.randint(1, 3)):
        api.list(window=page)
    api.list(search=rng.choice(WORDS), window=page)
    api.export()
    api.delete(api.rows[rng.randrange(10)])
    if rng.random() < 0.5:
        api.list(window=page)
    return api.har


def browse_after_writing(api):
    """The first page, writes to its entities and a new one, and only then the rest: by item, and by page."""
    api.list(window=(0, 10))
    api.update(api.rows[api.rng.randrange(10)], api.title, api.kind)
    for row in api.rng.sample(api.rows[10:], 2):
        api.read(row)
    api.create()
    api.delete(api.rows[api.rng.randrange(10)])
    for number in range(-(-len(api.rows) // 10)):
        api.list(window=(number, 10))
    return api.har
