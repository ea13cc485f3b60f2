"""`crewroom SERVICE VERB`: every verb as a command, read from the server's OpenAPI document."""

import json
import os
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

from crewroom.cli import command_line, installed_api
from crewroom.cli.client import Client, Refused
from crewroom.cli.home import Home
from crewroom.cli.operations import IN_WORDS
from crewroom.cli.tables import as_json
from crewroom.cli.terminal import Mistyped, Problem, say
from crewroom.cli.verb_flags import Operation, connection_flags, given_fields, operations_in, parser_for

NO_SERVER = "Start `crewroom up`, or name a server with --url or CREWROOM_URL."
_NOT_RUNNING = f"Crewroom is not running on this machine. {NO_SERVER}"
_NO_TOKEN = "This needs a token. Pass --token or set CREWROOM_TOKEN; `crewroom admin token` prints one."


def list_verbs(url: str | None) -> None:
    _print_table({each.command: each.summary for each in _operations(connect(url, None))})


def call_verb(words: Sequence[str]) -> None:
    connection, rest = connection_flags().parse_known_args(words)
    if not rest or rest[0].startswith("-"):
        raise Mistyped("Name a command first, as in `crewroom up --port 8000`. See `crewroom --help`.")
    token = connection.token or os.environ.get("CREWROOM_TOKEN", "").strip()
    client = connect(connection.url, token)
    service, *rest = rest
    operations = _of_service(service.lower(), _operations(client))
    if not rest or rest[0] in ("-h", "--help"):
        print(f"usage: crewroom {service} VERB [--FIELD VALUE ...]\n")
        _print_table({f"{service} {verb}": about for verb, about in _summaries(operations).items()})
        return
    operation = _named(rest[0].lower().replace("_", "-"), operations)
    in_words = IN_WORDS.get(operation.command)
    parser = parser_for(operation, by_hand=in_words is not None)
    options = parser.parse_args(_with_json_filled_in(rest[1:]) if in_words else rest[1:])
    if client is None:
        raise Problem(_NOT_RUNNING)
    body = _whole_input(options.json) | given_fields(options)
    if in_words and options.handle is not None:
        if "agent" in body:
            raise Mistyped("Name the agent only once.")
        body["agent"] = options.handle
    if in_words and operation.service == "agent" and "agent" not in body:
        raise Mistyped(f"Name the agent, as in `crewroom {operation.command} scout`.")
    try:
        answer = client.post(operation.path, body, options.idempotency_key)
    except Refused as refusal:
        if refusal.status == 401 and not token:
            raise Problem(_NO_TOKEN) from refusal
        if refusal.body.get("data") and refusal.status == 409:
            say(as_json(refusal.body["data"]))
        raise
    print(
        in_words(client, body, answer) if in_words and options.json is None else as_json(answer), flush=True
    )
    if in_words and answer.get("ok") is False:
        sys.exit(1)


def signed_in(url: str | None, token: str | None) -> Client:
    token = token or os.environ.get("CREWROOM_TOKEN", "").strip()
    if (client := connect(url, token)) is None:
        raise Problem(_NOT_RUNNING)
    if not token:
        raise Problem(_NO_TOKEN)
    return client


def _with_json_filled_in(words: list[str]) -> list[str]:
    """A bare `--json` must not take the handle after it for its value."""
    return [
        "--json={}"
        if word == "--json" and following != "-" and not following.lstrip().startswith("{")
        else word
        for word, following in pairwise([*words, ""])
    ]


def connect(url: str | None, token: str | None) -> Client | None:
    if url := url or os.environ.get("CREWROOM_URL", "").strip():
        return Client(url, token)
    running = Home().running()
    return Client(running.url, token, local=True) if running else None


def _operations(client: Client | None) -> list[Operation]:
    """With no server to ask, help describes the verbs of the installed version."""
    return operations_in(client.get("/api/v1/openapi.json") if client else installed_api.document())


def _of_service(service: str, operations: list[Operation]) -> list[Operation]:
    if found := [operation for operation in operations if operation.service == service]:
        return found
    known = {*command_line.parser().commands, *(operation.service for operation in operations)}
    guess = "".join(f" Did you mean `{name}`?" for name in get_close_matches(service, known, 1))
    raise Mistyped(f"There is no command `{service}`.{guess} See `crewroom --help` and `crewroom verbs`.")


def _named(verb: str, operations: list[Operation]) -> Operation:
    for operation in operations:
        if operation.verb == verb:
            return operation
    service = operations[0].service
    verbs = ", ".join(_summaries(operations))
    raise Mistyped(f"`crewroom {service}` has no verb `{verb}`. It has: {verbs}.")


def _whole_input(text: str | None) -> dict[str, Any]:
    if text is None:
        return {}
    try:
        body = json.loads(sys.stdin.read() if text == "-" else text)
    except (ValueError, RecursionError) as error:
        raise Mistyped(f"--json is not valid JSON ({error}).") from error
    if not isinstance(body, dict):
        raise Mistyped("""--json takes an object, as in '{"room": "general"}'.""")
    return body


def _summaries(operations: list[Operation]) -> dict[str, str]:
    """Of one service's verbs, after the commands that share its name."""
    group = command_line.parser().commands.get(operations[0].service)
    own = {name: each.description or "" for name, each in group.commands.items()} if group else {}
    return own | {each.verb: each.summary for each in operations if each.verb not in own}


def _print_table(summaries: dict[str, str]) -> None:
    width = max(map(len, summaries), default=0)
    for name, summary in summaries.items():
        print(f"  {name:{width}}  {summary}")
