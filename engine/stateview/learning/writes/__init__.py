"""What each write does, and the gate that checks it."""

from stateview.basis.context import Context
from stateview.learning.structure import Structure
from stateview.model.model import Model


def learn_writes(model: Model, structure: Structure, context: Context) -> Model:
    return model
