"""Envelopes, headers, projections and expansions."""

from stateview.basis.context import Context
from stateview.learning.structure import Structure
from stateview.model.model import Model


def learn_shaping(model: Model, structure: Structure, context: Context) -> Model:
    return model


def learn_envelopes(model: Model, structure: Structure, context: Context) -> Model:
    return model
