"""A verb as an entry of `tools/list`."""

from functools import cache
from typing import Any

from mcp import types

from crewroom.kernel.verbs import Verb
from crewroom.server.tool_guide import CONNECTOR, Effect, Listing

_READING = {"get", "list", "read", "search", "query", "status", "summary", "receipts", "record", "diff"}
_ADDING = {"create", "direct", "claim", "progress"}
# `exclusiveMaximum` is only ever the size of a column.
_LEFT_OUT = {"title", "$defs", "minLength", "exclusiveMaximum"}
_OF_ANY_ID = 200


@cache
def for_a_turn(verb: Verb) -> types.Tool:
    """The server applies the agent's autonomy, so its engine is told no more than the risk."""
    hints = types.ToolAnnotations(destructive_hint=verb.risk != "safe", open_world_hint=False)
    schema = _compact(verb.parameters, verb.parameters.get("$defs", {}))
    return types.Tool(name=verb.name, description=verb.description, input_schema=schema, annotations=hints)


@cache
def for_an_assistant(verb: Verb) -> types.Tool:
    listing = CONNECTOR.get(verb.name) or Listing(verb.name.replace("_", ": ").capitalize(), _effect(verb))
    schema = _compact(verb.parameters, verb.parameters.get("$defs", {}))
    for name, words in listing.arguments.items():
        schema["properties"][name]["description"] = words
    for name in listing.unlisted:
        del schema["properties"][name]
    return types.Tool(
        name=verb.name,
        title=listing.title,
        description=f"{verb.description} {listing.advice}".strip(),
        input_schema=schema,
        annotations=types.ToolAnnotations(
            title=listing.title,
            read_only_hint=listing.effect == "reads",
            destructive_hint=listing.effect == "changes",
            idempotent_hint=listing.effect == "reads",
            open_world_hint=False,
        ),
    )


def _effect(verb: Verb) -> Effect:
    """In doubt it `changes`, which makes a client ask."""
    action = verb.name.partition("_")[2]
    if verb.risk == "safe" and action in _READING:
        return "reads"
    return "adds" if verb.risk in ("safe", "normal") and action in _ADDING else "changes"


def _compact(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """With no references, titles or optional nulls, which cost tokens and which some clients reject."""
    schema = {key: value for key, value in schema.items() if key not in _LEFT_OUT}
    if reference := schema.pop("$ref", None):
        return _compact(definitions[reference.rpartition("/")[2]] | schema, definitions)
    if "default" in schema and schema["default"] in (None, "", []):
        del schema["default"]
        choices = [each for each in schema.get("anyOf", []) if each != {"type": "null"}]
        # Where null has a meaning of its own, the description says so.
        if len(choices) == 1 and "null" not in schema.get("description", "").lower():
            del schema["anyOf"]
            return _compact(choices[0] | schema, definitions)
    if schema.get("maxLength") == _OF_ANY_ID:
        del schema["maxLength"]
    if "properties" in schema:
        fields = schema["properties"].items()
        schema["properties"] = {name: _compact(field, definitions) for name, field in fields}
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            schema[key] = _compact(schema[key], definitions)
    if "anyOf" in schema:
        schema["anyOf"] = [_compact(each, definitions) for each in schema["anyOf"]]
    return schema
