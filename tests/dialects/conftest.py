import pytest

from stateview.workspace import Options, Workspace
from tests.support.library import Library


@pytest.fixture(scope="session")
def library_capture():
    return Library().browsed().to_bytes()


@pytest.fixture(scope="session")
def library_workspace(library_capture):
    return Workspace.open(library_capture, Options())


@pytest.fixture
def stand_in(library_workspace):
    return library_workspace.fork()
