"""The OpenAPI document, derived from the registry. Run this module to print it."""

import json
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from crewroom import __version__
from crewroom.kernel.calls import Guest
from crewroom.kernel.files import File
from crewroom.kernel.refusals import RefusalBody
from crewroom.kernel.verbs import Verb
from crewroom.server.registry import EVENT_TYPES, VERBS

Json = dict[str, Any]

_REFUSALS = {
    "401": "No valid token.",
    "403": "Not allowed.",
    "404": "Absent, or not yours to know of.",
    "409": "A conflict with the current state.",
    "413": "Too large.",
    "422": "Bad input.",
    "429": "Too fast.",
}
_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "A repeated key replays the first answer.",
    "schema": {"type": "string"},
}
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


def _as_json(schema: Json) -> Json:
    return {"application/json": {"schema": schema}}


def _responses(content: Json) -> Json:
    refusals = {status: {"$ref": f"#/components/responses/{status}"} for status in _REFUSALS}
    return {"200": {"description": "Success.", "content": content}, **refusals}


def _operation(verb: Verb, takes: Json, gives: Json) -> Json:
    return {
        "operationId": verb.name,
        "tags": [verb.name.partition("_")[0]],
        "description": verb.description,
        "x-risk": verb.risk,
        "x-audience": "guests" if verb.takes is Guest else verb.audience,
        **({"security": []} if verb.takes is Guest else {"parameters": [_IDEMPOTENCY_KEY]}),
        "requestBody": {"required": True, "content": _as_json(takes)},
        "responses": _responses(_as_json(gives)),
    }


def _file_paths(file: Json) -> Json:
    def parameter(name: str, place: str) -> list[Json]:
        return [{"name": name, "in": place, "required": True, "schema": {"type": "string"}}]

    upload = {
        "operationId": "uploadFile",
        "description": "Store the body as a file, to attach with `chat_post`.",
        "parameters": parameter("name", "query"),
        "requestBody": {"required": True, "content": _BYTES},
        "responses": _responses(_as_json(file)),
    }
    download = {
        "operationId": "downloadFile",
        "description": "Get a file's bytes. With S3 this redirects, unless you add `?relay=1`.",
        "parameters": parameter("file", "path"),
        "responses": _responses({"*/*": {}}),
    }
    export = {
        "operationId": "downloadSkill",
        "description": "Get a skill's folder as a zip.",
        "parameters": parameter("skill", "path"),
        "responses": _responses({"application/zip": {}}),
    }
    figure = {
        "operationId": "downloadFigure",
        "description": "Get a 3D avatar's .vrm or .vrma file.",
        "parameters": parameter("figure", "path"),
        "responses": _responses(_BYTES),
    }
    workspace = {
        "operationId": "downloadExport",
        "description": "Get the zip whose path `workspace_export` gave.",
        "parameters": parameter("ticket", "path"),
        "responses": _responses({"application/zip": {}}),
    }
    return {
        "/api/v1/export/{ticket}": {"get": workspace},
        "/api/v1/figures/{figure}": {"get": figure},
        "/api/v1/files": {"post": upload},
        "/api/v1/files/{file}": {"get": download},
        "/api/v1/skills/{skill}": {"get": export},
    }


def document() -> Json:
    events = {
        name: kind.data for name, kind in sorted(EVENT_TYPES.items()) if not (kind.internal or kind.local)
    }
    outputs: list[type[BaseModel]] = [
        RefusalBody,
        File,
        *events.values(),
        *(verb.output for verb in VERBS.values()),
    ]
    models: list[tuple[type[BaseModel], JsonSchemaMode]] = [
        *((verb.input, "validation") for verb in VERBS.values()),
    ]
    models += ((model, "serialization") for model in outputs)
    refs, schemas = models_json_schema(models, ref_template="#/components/schemas/{model}")
    verbs = {
        verb.path: {
            "post": _operation(verb, refs[verb.input, "validation"], refs[verb.output, "serialization"])
        }
        for _, verb in sorted(VERBS.items())
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Crewroom", "version": __version__},
        "security": [{"bearer": []}],
        "paths": verbs | _file_paths(refs[File, "serialization"]),
        "x-events": {name: refs[data, "serialization"] for name, data in events.items()},
        "components": {
            "schemas": schemas["$defs"],
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
            "responses": {
                status: {"description": meaning, "content": _as_json(refs[RefusalBody, "serialization"])}
                for status, meaning in _REFUSALS.items()
            },
        },
    }


if __name__ == "__main__":
    print(json.dumps(document(), indent=1))
