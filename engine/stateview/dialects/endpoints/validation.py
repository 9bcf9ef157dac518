"""Checks a new document against the schema that a recorded introspection gave."""

from __future__ import annotations

from functools import lru_cache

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
        self._schema: GraphQLSchema | None
        try:
            self._schema = build_client_schema({"__schema": introspection}, assume_valid=True)
        except (TypeError, KeyError, AttributeError, GraphQLError):  # It selected only a part of the schema.
            self._schema = None

    def check(self, text: str) -> None:
        """Raises InputError."""
        if self._schema:
            _check(self._schema, text)


@lru_cache(maxsize=256)
def _check(schema: GraphQLSchema, text: str) -> None:
    for error in validate(schema, parsed(text), _RULES, max_errors=1):
        raise InputError(error.message)
