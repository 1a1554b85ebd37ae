"""Validates recorded requests and responses against GitHub's OpenAPI description and GraphQL schema.

Usage: github_contract.py OPENAPI_JSON GRAPHQL_SCHEMA EXCHANGES_JSONL
"""

from __future__ import annotations

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import graphql
from openapi_schema_validator import OAS30Validator

Json = dict[str, Any]

# The number of API operations that the client uses. Fewer in the log means that one has lost test coverage.
EXPECTED_OPERATION_COUNT = 27
# GitHub sends these events, but its OpenAPI description omits them.
UNDOCUMENTED_EVENTS = {"base_ref_changed"}
# Two concurrent runs can delete the same duplicate comment, and the second gets 404. The description lists that
# status for review comments, and omits it for issue comments.
UNDOCUMENTED_STATUSES = {("DELETE", "/repos/{owner}/{repo}/issues/comments/{comment_id}", 404)}


class RestValidator:
    def __init__(self, description: Json) -> None:
        self.description = description
        self.validator = OAS30Validator(description)
        # A literal segment takes precedence over a parameter: `issues/comments/1` versus `issues/1/comments`.
        templates = sorted(description["paths"], key=lambda template: template.count("{"))
        self.routes = [(re.compile(self.build_path_pattern(template)), template) for template in templates]

    @staticmethod
    def build_path_pattern(template: str) -> str:
        with_slashes = template.replace("{path}", ".+").replace("git/ref/{ref}", "git/ref/.+")
        with_numeric_ids = re.sub(r"\{\w+_(number|id)\}", r"\\d+", with_slashes)
        return re.sub(r"\{[\w-]+\}", "[^/]+", with_numeric_ids)

    def resolve_reference(self, node: Json) -> Json:
        if "$ref" not in node:
            return node
        _, _, section, name = node["$ref"].split("/")
        component: Json = self.description["components"][section][name]
        return component

    def validate_value(self, schema: Json, value: Any) -> Iterator[str]:
        for error in self.validator.evolve(schema=schema).iter_errors(value):
            yield f"{error.json_path}: {error.message[-200:]}"

    def find_route(self, method: str, path: str) -> str | None:
        paths = self.description["paths"]
        return next(
            (template for pattern, template in self.routes if pattern.fullmatch(path) and method in paths[template]),
            None,
        )

    def validate_exchange(self, template: str, exchange: Json) -> Iterator[str]:
        operation = self.description["paths"][template][exchange["method"].lower()]
        parameters = {
            parameter["name"]: parameter["schema"]
            for parameter in map(self.resolve_reference, operation.get("parameters", []))
        }
        for name, value in exchange["query"].items():
            if name not in parameters:
                yield f"unknown parameter `{name}`"
            else:
                yield from self.validate_value(
                    parameters[name], int(value) if parameters[name]["type"] == "integer" else value
                )
        if exchange["request"] is not None:
            schema = operation["requestBody"]["content"]["application/json"]["schema"]
            yield from self.validate_value(schema, exchange["request"])
            yield from find_unknown_fields(schema, exchange["request"])
        response = operation["responses"].get(str(exchange["status"]))
        body = exchange["response"]
        if response is None:
            if (exchange["method"], template, exchange["status"]) not in UNDOCUMENTED_STATUSES:
                yield f"undocumented response status {exchange['status']}"
        elif isinstance(body, dict | list):
            if template.endswith("/events"):
                body = [event for event in body if event["event"] not in UNDOCUMENTED_EVENTS]
            yield from self.validate_value(
                relax_discriminator(self.resolve_reference(response)["content"]["application/json"]["schema"]), body
            )


def relax_discriminator(schema: Json) -> Json:
    """Rewrites a discriminated `oneOf` as `anyOf`: the contents endpoint's discriminator fails on arrays."""
    return {"anyOf": schema["oneOf"]} if "discriminator" in schema else schema


def find_unknown_fields(schema: Json, value: Any) -> Iterator[str]:
    """Yields an error per field of `value` that is not in `schema`, which itself allows additional properties."""
    schema = schema.get("oneOf", [schema])[0]
    if isinstance(value, list):
        for item in value:
            yield from find_unknown_fields(schema["items"], item)
    elif isinstance(value, dict):
        for name, field in value.items():
            field_schema = schema["properties"].get(name)
            yield from [f"unknown field `{name}`"] if field_schema is None else find_unknown_fields(field_schema, field)


def validate_graphql_exchange(schema: graphql.GraphQLSchema, exchange: Json) -> Iterator[str]:
    """Validates the query, then executes it on the recorded response, which must be returned unchanged."""
    request = exchange["request"]
    data = exchange["response"]["data"]
    document = graphql.parse(request["query"])
    yield from map(str, graphql.validate(schema, document))
    result = graphql.execute_sync(schema, document, root_value=data, variable_values=request["variables"])
    yield from map(str, result.errors or [])
    if result.data != data:
        yield "the response does not match the query's selection set"


def main(description: Path, graphql_schema: Path, log_path: Path) -> int:
    rest_validator = RestValidator(json.loads(description.read_text(encoding="utf-8")))
    schema = graphql.build_schema(graphql_schema.read_text(encoding="utf-8"), assume_valid=True)
    operation_counts: Counter[str] = Counter()
    violations: set[str] = set()
    for line in set(log_path.read_text(encoding="utf-8").splitlines()):
        exchange = json.loads(line)
        method = exchange["method"]
        path = exchange["path"].removeprefix("/api/v3")
        if path == "/api/graphql":
            name = exchange["request"]["query"][:30]
            errors = validate_graphql_exchange(schema, exchange)
        elif template := rest_validator.find_route(method.lower(), path):
            name = f"{method} {template}"
            errors = rest_validator.validate_exchange(template, exchange)
        else:
            name = f"{method} {path}"
            errors = iter(["unknown operation"])
        operation_counts[name] += 1
        violations.update(f"{name}: {violation}" for violation in errors)
    if len(operation_counts) < EXPECTED_OPERATION_COUNT:
        violations.add(f"expected {EXPECTED_OPERATION_COUNT} operations, found: {sorted(operation_counts)}")
    print(*sorted(violations), sep="\n")
    exchange_count = operation_counts.total()
    print(f"{exchange_count} distinct exchanges, {len(operation_counts)} operations, {len(violations)} violations")
    return 1 if violations else 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
