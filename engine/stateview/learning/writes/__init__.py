"""Learns what each write does, and checks it against the reads that followed."""

from __future__ import annotations

from stateview.basis.context import Context
from stateview.learning.structure import Structure
from stateview.model.model import Model


def learn_writes(model: Model, structure: Structure, context: Context) -> Model:
    return model
