"""Opens the binary glTF container that .vrm and .vrma files are."""

import json
import struct
from typing import Any

from crewroom.kernel.refusals import BadInput, TooLarge

MOST_JSON_BYTES = 8 * 1024 * 1024

_HEADER, _CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
_JSON, _BINARY = b"JSON", b"BIN\0"


def corrupt(cause: str) -> BadInput:
    return BadInput("corrupt_figure", f"This file is damaged: {cause}. Export or download it again.")


def not_vrm(cause: str) -> BadInput:
    return BadInput("not_vrm", f"This file cannot be used: {cause}. Export it as a plain .vrm or .vrma file.")


def at_most(most: int, found: int, what: str) -> None:
    if found > most:
        raise TooLarge(
            "figure_too_large",
            f"This file has {found:,} {what}, and the limit is {most:,}. Export a lighter version.",
        )


def unpack(content: bytes) -> tuple[dict[str, Any], memoryview]:
    """Its JSON, and the bytes that the JSON describes."""
    if len(content) < _HEADER.size or content[:4] != b"glTF":
        raise not_vrm("it is not binary glTF, as every VRM file is")
    _, version, length = _HEADER.unpack_from(content)
    if version != 2:
        raise not_vrm(f"it is glTF {version}, and VRM is glTF 2")
    if length > len(content):
        raise corrupt(f"it is cut off after {len(content):,} of {length:,} bytes")
    text, rest = _chunk(memoryview(content)[_HEADER.size : length], _JSON)
    binary, rest = _chunk(rest, _BINARY) if rest else (rest, rest)
    # A browser would read a later chunk in place of the one that is checked here.
    if rest:
        raise corrupt("it goes on after its binary part")
    at_most(MOST_JSON_BYTES, len(text), "bytes of JSON")
    try:
        document = json.loads(str(text, "utf-8"), parse_constant=int)
    except (ValueError, RecursionError):
        raise corrupt("its JSON cannot be read") from None
    if not isinstance(document, dict):
        raise corrupt("its JSON is not an object")
    return document, binary


def _chunk(rest: memoryview, expected: bytes) -> tuple[memoryview, memoryview]:
    size, kind = _CHUNK.unpack_from(rest) if len(rest) >= _CHUNK.size else (0, b"")
    end = _CHUNK.size + size
    if kind != expected or end > len(rest):
        raise corrupt(f"its {'JSON' if expected == _JSON else 'binary'} part is missing or cut off")
    return rest[_CHUNK.size : end], rest[end:]
