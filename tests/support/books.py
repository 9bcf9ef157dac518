"""A shelf of books for small captures."""

from stateview.model.state import Entity
from stateview.serving.writes.state_draft import Draft
from tests.support.har import Har
from tests.support.learning import Served, learned

BOOKS = [
    {"id": 1, "title": "Tides", "shelf": "a"},
    {"id": 2, "title": "Moss", "shelf": "b"},
    {"id": 3, "title": "Atlas", "shelf": "a"},
    {"id": 4, "title": "Kelp", "shelf": "c"},
]
TIDES, MOSS, ATLAS, KELP = BOOKS


def reads(*lines):
    """A capture of GETs, each a target, its answer and perhaps a status."""
    har = Har()
    for target, answer, *status in lines:
        har.get(target, answer, status=status[0] if status else 200)
    return har


def served(*lines, **settings):
    return Served(learned(reads(*lines), **settings))


def plan_of(tool, *lines, **settings):
    return learned(reads(*lines), **settings).plans[tool]


def only(book, *names):
    return {name: book[name] for name in names}


def doubts(answer):
    return [doubt.code for doubt in answer.doubts]


def doubt_set(answer):
    return set(doubts(answer))


def put(stand_in, fields, collection="/api/books"):
    """Changes the state as a served write would, whatever the gate thinks of the capture's writes."""
    type_id = stand_in.state.collections[collection].type_id
    stand_in.state = stand_in.state.with_entity(Entity(type_id, collection, str(fields["id"]), fields))


def remove(stand_in, entity_id, collection="/api/books"):
    draft = Draft(stand_in.state)
    draft.update([(draft.held(collection, str(entity_id)), None)])
    stand_in.state = draft.state
