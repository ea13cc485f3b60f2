"""Every public name, with what it takes and gives as JSON Schema, and what a later release breaks of that."""

import argparse
import re
from dataclasses import dataclass, field
from pathlib import Path

from crewroom.cli import command_line
from crewroom.kernel.migrate import MIGRATIONS
from crewroom.kernel.settings import Settings
from crewroom.server import openapi
from crewroom.server.app import all_routes
from tests.support.server_words import modules, said_in

ROOT = Path(__file__).parents[2]
WIDEST_FIRST = ["guests", "everyone", "members", "people", "admins"]
_VARIABLE = re.compile(r"CREWROOM_[A-Z0-9_]*[A-Z0-9]\b")


def surface():
    """By kind and name, such as `verb chat_post`. A `shape` is no public name: the others refer to it."""
    api, settings = openapi.document(), Settings.model_json_schema()
    shapes = api["components"]["schemas"] | settings.get("$defs", {})
    found = {f"shape {name}": _bare(schema) for name, schema in shapes.items()}
    for methods in api["paths"].values():
        if "x-audience" in (verb := methods.get("post", {})):
            found[f"verb {verb['operationId']}"] = {
                "audience": verb["x-audience"],
                "takes": _body(verb["requestBody"]),
                "gives": _body(verb["responses"]["200"]),
            }
    found["answer refusal"] = {"gives": _body(api["components"]["responses"]["409"])}
    said = (each for module, tree in modules().items() for each in said_in(tree, module))
    found |= {f"reason {each.reason}": {} for each in said if each.reason}
    found |= {f"event {name}": {"gives": _bare(data)} for name, data in api["x-events"].items()}
    for route in all_routes(mcp=None):
        for method in (getattr(route, "methods", None) or {"ANY"}) - {"HEAD"}:
            found[f"route {method} {re.sub('{.*?}', '{}', route.path)}"] = {}
    found |= {f"variable {name}": {} for name in _documented_variables()}
    found["settings all"] = {"takes": _bare(settings)}
    found |= _commands(command_line.parser(), "command crewroom")
    found |= {f"migration {each.name}": {"digest": each.digest} for each in MIGRATIONS}
    return dict(sorted(found.items()))


def _body(part):
    return _bare(part["content"]["application/json"]["schema"])


def _bare(schema):
    """Its names and types, without descriptions and limits."""
    bare = {key: schema[key] for key in ("type", "enum", "required") if key in schema}
    if "$ref" in schema:
        bare["shape"] = schema["$ref"].rpartition("/")[2]
    if "const" in schema:
        bare["enum"] = [schema["const"]]
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        bare["anyOf"] = [_bare(each) for each in choices]
    if isinstance(items := schema.get("items") or schema.get("additionalProperties"), dict):
        bare["items"] = _bare(items)
    if "properties" in schema:
        bare["properties"] = {name: _bare(each) for name, each in schema["properties"].items()}
    return bare


def _documented_variables():
    def named_in(folder, pattern):
        paths = (ROOT / folder).rglob(pattern)
        return {name for path in paths for name in _VARIABLE.findall(path.read_text("utf-8"))}

    settings = {f"CREWROOM_{name.upper()}" for name in Settings.model_fields}
    return (named_in("docs", "*.md") & named_in("src", "*.py")) - settings


def _commands(parser, name):
    arguments = [each for each in parser._actions if not isinstance(each, argparse._SubParsersAction)]
    by_place = enumerate((each for each in arguments if not each.option_strings), 1)
    named = {f"argument {place}": each for place, each in by_place}
    named |= {flag: each for each in arguments if each.dest != "help" for flag in each.option_strings}
    takes = {
        "properties": {
            flag: {"type": "boolean" if each.nargs == 0 else "string"}
            | ({"enum": list(each.choices)} if each.choices else {})
            for flag, each in named.items()
        },
        "required": [flag for flag, each in named.items() if each.required and each.nargs != "*"],
    }
    found = {name: {"takes": takes}}
    for word, command in parser.commands.items():
        found |= _commands(command, f"{name} {word}")
    return found


@dataclass
class _Field:
    parent: str | None
    required: bool
    values: set = field(default_factory=set)
    """Pairs of a type and one of its values, or None for any."""

    @property
    def types(self):
        return {kind for kind, _value in self.values}


def _fields(names, schema):
    """By path, such as `.messages[].text`."""
    found = {"": _Field(None, True)}

    def walk(schema, path, within):
        if (shape := schema.get("shape")) and shape not in within:
            walk(names[f"shape {shape}"], path, {*within, shape})
        for choice in schema.get("anyOf", ()):
            walk(choice, path, within)
        if "type" in schema:
            found[path].values |= {(schema["type"], value) for value in schema.get("enum", [None])}
        parts = {f".{name}": each for name, each in schema.get("properties", {}).items()}
        for step, part in (parts | ({"[]": schema["items"]} if "items" in schema else {})).items():
            found.setdefault(path + step, _Field(path, step[1:] in schema.get("required", ())))
            walk(part, path + step, within)

    walk(schema, "", set())
    return found


def broken(released, now):
    """A sentence for each thing that worked in the release and no longer does."""
    for name, old in released.items():
        if name.startswith("shape "):
            continue
        if (new := now.get(name)) is None:
            yield f"{name} is gone"
            continue
        if old.get("digest") != new.get("digest"):
            yield f"{name} was edited"
        if "audience" in old and WIDEST_FIRST.index(new["audience"]) > WIDEST_FIRST.index(old["audience"]):
            yield f"{name} is now only for {new['audience']}"
        for side, compare in (("takes", _broken_input), ("gives", _broken_output)):
            if side in old:
                for problem in compare(_fields(released, old[side]), _fields(now, new[side])):
                    yield f"{name}: {problem}"


def _broken_input(old, new):
    for path, now in new.items():
        was = old.get(path)
        if now.required and now.parent in old and not (was and was.required):
            yield f"input {path} is now required"
    for path, was in old.items():
        if path not in new:
            yield f"input {path} is gone"
            continue
        for kind, value in was.values:
            if new[path].values and not {(kind, value), (kind, None)} & new[path].values:
                yield f"input {path} no longer takes {kind if value is None else value}"


def _broken_output(old, new):
    for path, was in old.items():
        if path not in new or (was.required and not new[path].required):
            yield f"output {path} is gone"
        elif was.types and (others := new[path].types - was.types):
            yield f"output {path} may now be {min(others)}"
