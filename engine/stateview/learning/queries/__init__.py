"""What the parameters of each list do."""

from stateview.basis.context import Context
from stateview.learning.structure import Structure
from stateview.model.model import Model


def learn_queries(model: Model, structure: Structure, context: Context) -> Model:
    return model
