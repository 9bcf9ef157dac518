from stateview.workspace.console.examples import call_for_plan, call_for_role, example_calls
from tests.support.commands import DEMO
from tests.support.reviewing import ask, library_model, opened


def test_the_demo_has_an_example_of_each_kind_and_the_state_answers_it():
    workspace = opened(DEMO)
    examples = example_calls(workspace.model)
    answers = {example.purpose: ask(workspace.fork(), example.text) for example in examples}
    assert len(answers) == 9
    assert all(answer.source == "state" and answer.status < 300 for answer in answers.values())
    assert not any(answer.exact_match for purpose, answer in answers.items() if "new" in purpose or "never" in purpose)


def test_a_row_gives_its_simplest_recorded_call():
    model = library_model()
    assert call_for_plan(model, "get_books").target == "/api/books"
    assert call_for_plan(model, "get_books_by_id").target == "/api/books/2"
    assert call_for_role(model, "get_books", "genre").target == "/api/books?genre=poetry"
