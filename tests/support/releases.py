"""What is kept of each release in `tests/releases/VERSION/`, and how its stored data is read back."""

import json
import zlib
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "releases"
RELEASES = sorted(path.parent for path in FOLDER.glob("*/surface.json"))
PASSWORD = "a password that only tests use"

# What neither time nor a restore changes.
_LASTING = {
    *("id", "handle", "name", "title", "topic", "persona", "author", "text", "seq", "subject", "type"),
    *("description", "criteria", "answer", "commit", "summary", "input", "output", "command", "rrule"),
    *("size", "calls", "input_tokens", "cost", "base_url", "action"),
}
_LONGEST = 60


def load(path):
    return json.loads(path.read_text("utf-8"))


def lasting(answer, path=""):
    """Each of its lasting values with its path. A long one ends in its checksum."""
    if isinstance(answer, dict):
        return {fact for key, each in answer.items() for fact in lasting(each, f"{path}.{key}")}
    if isinstance(answer, list):
        return {fact for each in answer for fact in lasting(each, path)}
    if answer in (None, "") or path.rpartition(".")[2] not in _LASTING:
        return set()
    text = str(answer)
    return {f"{path} {text[:_LONGEST]}" + f"… {zlib.crc32(text.encode()):x}" * (len(text) > _LONGEST)}


async def read(person, verb, args):
    """`verb` may also be the path of a download."""
    if not verb.startswith("/"):
        return lasting(await person.call(verb, **args))
    response = await person.crew.http.get(verb, headers=person.headers)
    assert response.status_code == 200, response.text
    return {f"{len(response.content)} bytes {zlib.crc32(response.content):x}"}
