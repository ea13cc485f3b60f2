"""Turns a verb's input schema into flags."""

import argparse
import json
from dataclasses import dataclass
from typing import Any

from crewroom.cli.flags import add_server
from crewroom.cli.terminal import Parser, Problem

Schema = dict[str, Any]

_FIELD = "field:"
_TAKEN = {"url", "token", "json", "help", "idempotency_key"}
_KINDS: dict[str, tuple[Any, str]] = {"string": (str, "TEXT"), "integer": (int, "N"), "number": (float, "N")}


@dataclass(frozen=True)
class Operation:
    service: str
    verb: str
    path: str
    description: str
    input: Schema
    document: Schema

    @property
    def command(self) -> str:
        return f"{self.service} {self.verb}"

    @property
    def summary(self) -> str:
        return self.description.partition(". ")[0].rstrip(".") + "."

    def resolved(self, schema: Schema) -> Schema:
        """Follows references, and sees through `X or null`."""
        if reference := schema.get("$ref"):
            target = self.document
            for key in reference.split("/")[1:]:
                target = target[key]
            return self.resolved(target) | {key: value for key, value in schema.items() if key != "$ref"}
        choices = [choice for choice in schema.get("anyOf", []) if choice.get("type") != "null"]
        return self.resolved(choices[0]) | schema if len(choices) == 1 else schema


def operations_in(document: Schema) -> list[Operation]:
    if "paths" not in document:
        raise Problem("That server does not describe Crewroom's API. Check the address.")
    operations = []
    for path, methods in sorted(document["paths"].items()):
        post = methods.get("post", {})
        if "x-risk" in post:
            service, _, verb = post["operationId"].partition("_")
            about = post.get("description") or post.get("summary", "")
            schema = post["requestBody"]["content"]["application/json"]["schema"]
            operations.append(Operation(service, verb.replace("_", "-"), path, about, schema, document))
    return operations


def connection_flags() -> Parser:
    flags = Parser(prog="crewroom", add_help=False)
    add_server(flags.add_argument_group("for every verb"))
    return flags


def parser_for(operation: Operation, *, by_hand: bool = False) -> Parser:
    """A verb that is typed `by_hand` takes a handle as a word, and answers in JSON only when asked to."""
    common = Parser(add_help=False, parents=[connection_flags()])
    group = common.add_argument_group("for every verb")
    as_input = "the input as JSON, or - to read it from stdin"
    if by_hand:
        group.add_argument(
            "--json", nargs="?", metavar="OBJECT", help=f"answer in JSON. OBJECT is {as_input}"
        )
    else:
        group.add_argument("--json", metavar="OBJECT", help=as_input)
    group.add_argument("--idempotency-key", metavar="KEY", help="a repeat replays the first answer")
    fields = Parser(add_help=False)
    inputs = fields.add_argument_group("input")
    if by_hand:
        inputs.add_argument(
            "handle", nargs="?", metavar="HANDLE", help="short for --agent, with or without @"
        )
    _add_fields(inputs, operation)
    return Parser(
        prog=f"crewroom {operation.command}",
        usage=f"%(prog)s {'[HANDLE] ' * by_hand}[--FIELD VALUE ...]",
        description=operation.description,
        parents=[fields, common],
    )


def _add_fields(group: "argparse._ArgumentGroup", operation: Operation) -> None:
    """The server checks the values, so that a command is refused in the same words as any other caller."""
    schema = operation.resolved(operation.input)
    for name, unresolved in schema.get("properties", {}).items():
        field = operation.resolved(unresolved)
        options: dict[str, Any]
        if field.get("type") == "boolean":
            options = {"action": argparse.BooleanOptionalAction}
        elif field.get("type") == "array":
            options = _value(operation.resolved(field.get("items", {}))) | {"action": "extend", "nargs": "*"}
        else:
            options = _value(field)
        flag = f"--input-{name}" if name in _TAKEN else f"--{name}"
        about = _help(field, required=name in schema.get("required", []))
        group.add_argument(
            flag.replace("_", "-"), dest=_FIELD + name, default=argparse.SUPPRESS, help=about, **options
        )


def given_fields(options: argparse.Namespace) -> dict[str, Any]:
    return {key.removeprefix(_FIELD): value for key, value in vars(options).items() if key.startswith(_FIELD)}


def _value(field: Schema) -> dict[str, Any]:
    convert, placeholder = _KINDS.get(field.get("type", ""), (_json_or_text, "JSON"))
    if choices := field.get("enum"):
        placeholder = "{" + ",".join(map(str, choices)) + "}"
    return {"type": convert, "metavar": placeholder}


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _help(field: Schema, *, required: bool) -> str:
    parts = [field.get("description", "")]
    if required:
        parts.append("(required)")
    elif field.get("default") not in (None, "", []):
        parts.append(f"(default: {json.dumps(field['default'], ensure_ascii=False)})")
    return " ".join(parts).strip().replace("%", "%%")
