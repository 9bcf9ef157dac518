from stateview.basis.calls import Call
from stateview.workspace import Options, Workspace
from tests.support.learning import learned
from tests.support.shelf import LIST, Library, books


def inbox(*, others_change=False):
    library = Library(books(seen=lambda n: n < 3))
    library.row(3)["seen"] = True
    library.read(3)
    library.row(5)["seen"] = others_change
    library.list()
    return library


def test_opening_an_entity_marks_it():
    served = inbox().served(strict=False)
    assert served.get(f"{LIST}/4").body["seen"] is True
    listed = served.get(LIST)
    assert [row["seen"] for row in listed.body[3:]] == [True, False] and not listed.doubts
    assert "read-effect" in [one.rule for one in served.model.plans["get_books_by_id"].evidence]


def test_a_field_that_also_changes_unopened_is_no_effect():
    assert not learned(inbox(others_change=True)).read_effects


def test_strict_knows_no_effect_of_a_read():
    assert not learned(inbox(), strict=True).read_effects


def test_an_opening_is_kept_by_the_workspace_and_can_be_undone():
    workspace = Workspace.open(inbox().to_bytes(), Options())
    workspace.call(Call("GET", f"{LIST}/4"))
    assert workspace.call(Call("GET", LIST)).body[3]["seen"] is True
    workspace.undo()
    assert workspace.call(Call("GET", LIST)).body[3]["seen"] is False


def with_jobs():
    library = Library(books(state=lambda n: "done"))
    for number, title in ((6, "Reeds"), (7, "Rushes")):
        library.create({"title": title, "shelf": "a"}, state="queued")
        for state in ("queued", "running", "running", "done", "done"):
            library.row(number)["state"] = state
            library.read(number)
    return library


def test_a_new_job_advances_as_it_is_polled():
    served = with_jobs().served(strict=False)
    served.call("POST", LIST, {"title": "Sedges", "shelf": "b"})
    polls = [served.get(f"{LIST}/6") for _ in range(5)]
    assert [one.body["state"] for one in polls] == ["queued", "running", "running", "done", "done"]
    assert "volatile" in [doubt.code for doubt in polls[0].doubts]
    assert not served.state.jobs


def test_a_job_goes_on_after_a_dump_and_a_load():
    workspace = Workspace.open(with_jobs().to_bytes(), Options())
    workspace.call(Call("POST", LIST, body={"title": "Sedges", "shelf": "b"}))
    workspace.call(Call("GET", f"{LIST}/6"))
    other = workspace.fork()
    other.load_state(workspace.dump_state())
    assert [other.call(Call("GET", f"{LIST}/6")).body["state"] for _ in range(3)] == ["running", "running", "done"]
