"""A render plan for each read tool, checked against its recordings."""

from stateview.basis.context import Context
from stateview.learning.structure import Structure
from stateview.model.model import Model


def draft_plans(model: Model, structure: Structure, context: Context) -> Model:
    return model


def check_plans(model: Model, structure: Structure, context: Context) -> Model:
    return model
