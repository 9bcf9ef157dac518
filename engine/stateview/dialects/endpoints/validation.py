"""Checks a new document against the schema that a recorded introspection gave."""

from __future__ import annotations

from graphql import GraphQLError, GraphQLSchema, build_client_schema, validate
from graphql.validation import (
    FieldsOnCorrectTypeRule,
    KnownArgumentNamesRule,
    ProvidedRequiredArgumentsRule,
    ScalarLeafsRule,
    ValuesOfCorrectTypeRule,
)

from stateview.basis.errors import InputError
from stateview.dialects.endpoints.documents import parsed
from stateview.values.exact import Json

# Every server enforces these. They differ on the rest, such as a client's own directives.
_RULES = (
    FieldsOnCorrectTypeRule,
    KnownArgumentNamesRule,
    ProvidedRequiredArgumentsRule,
    ScalarLeafsRule,
    ValuesOfCorrectTypeRule,
)


class Validator:
    def __init__(self, introspection: Json) -> None:
        self._valid: set[int] = set()
        self._schema: GraphQLSchema | None
        try:
            self._schema = build_client_schema({"__schema": introspection}, assume_valid=True)
        except (TypeError, KeyError, AttributeError, GraphQLError):  # It selected only a part of the schema.
            self._schema = None

    def check(self, text: str) -> None:
        """Raises InputError."""
        if self._schema and hash(text) not in self._valid:
            for error in validate(self._schema, parsed(text), _RULES, max_errors=1):
                raise InputError(error.message)
            self._valid.add(hash(text))
