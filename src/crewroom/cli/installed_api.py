"""The installed version's OpenAPI document. Deriving it loads the whole server, so the cache keeps it."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import crewroom
from crewroom.cli.places import cache_folder


def document() -> dict[str, Any]:
    kept, source = cache_folder() / "openapi.json", _source()
    with suppress(OSError, ValueError, LookupError):
        described: dict[str, Any] = json.loads(kept.read_bytes())[source]
        return described
    from crewroom.server import openapi

    described = openapi.document()
    # One that is cut off or cannot be written is only derived again.
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps({source: described}), "utf-8")
    return described


def _source() -> str:
    """In a checkout, the code changes while the version stays."""
    package = Path(crewroom.__file__).parent
    return (
        f"{crewroom.__version__} {package} {max(each.stat().st_mtime_ns for each in package.rglob('*.py'))}"
    )
