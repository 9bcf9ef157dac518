"""What writes carry from one state to the next is what a walk of the collection would find."""

import random
from dataclasses import replace

import pytest

from stateview.model.expressions import Read, Serial
from stateview.model.state import Collection, Entity, State
from stateview.model.writes import Position
from stateview.serving.expressions.generating import highest
from stateview.serving.expressions.scope import Scope
from stateview.serving.summaries import summary
from stateview.serving.writes.state_draft import Draft

PATH = "/books"


def book(number, pick):
    return Entity(PATH, PATH, str(number), {"id": number, "rank": pick.randrange(50), "shelf": pick.choice("ab")})


def drafted():
    return Draft(State({PATH: Collection(PATH, PATH, {})}))


@pytest.mark.parametrize("descending", [False, True])
def test_numbers_and_places_stay_right_through_creates_updates_and_deletes(descending):
    pick, draft = random.Random(0), drafted()
    serial = Serial(PATH, "/rank", per_field=Read("own", "/shelf"))
    for number in range(150):
        held = list(draft.state.entities())
        before = pick.choice([None, *held[-1:], *pick.sample(held, min(len(held), 1))]) if number % 2 else None
        if before and number % 3 == 0:
            draft.update([(before, None)])
        else:
            after = replace(book(number, pick), id=before.id) if before else book(number, pick)
            draft.put(before, after, Position("sorted", "/rank", descending))

        rows = [entity.fields for entity in draft.state.entities()]
        ranks = [row["rank"] for row in rows]
        assert ranks == sorted(ranks, reverse=descending)
        on_the_shelf = [row["rank"] for row in rows if row["shelf"] == "a"]
        assert highest(serial, Scope(draft.state, PATH, own={"shelf": "a"})) == max(on_the_shelf, default=0)


def test_a_create_looks_only_at_the_new_entity():
    pick, draft, seen = random.Random(0), drafted(), []

    def count(entities):
        seen.extend(entities)
        return len(list(entities))

    for number in range(20):
        assert summary(draft.state.collections[PATH], "count", count, int.__add__) == number
        draft.put(None, book(number, pick), Position("last"))
    assert len(seen) == 20
