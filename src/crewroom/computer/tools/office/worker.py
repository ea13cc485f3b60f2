"""The child process: one job, within a bound on memory. `child` describes the messages."""

import json
import sys
from importlib import import_module
from pathlib import PurePath
from typing import Any

from crewroom.computer.tools.office import formats, paging
from crewroom.computer.tools.office.jobs import Edit, Unusable, storable
from crewroom.system.limits import bound_memory
from crewroom.system.processes import how_to_add

MEMORY_BYTES = 1_500_000_000
_DAEMON = sys.stdout.buffer


def _send(message: dict[str, Any], content: bytes = b"") -> None:
    line = json.dumps(message | {"size": len(content)}, ensure_ascii=False)
    _DAEMON.write(line.encode(errors="replace") + b"\n" + content)
    _DAEMON.flush()


def _fetch(path: str) -> bytes:
    _send({"need": path[:4_000]})
    return sys.stdin.buffer.read(json.loads(sys.stdin.buffer.readline())["size"])


def _module(name: str) -> Any:
    """Each format's libraries are slow to import, so a job loads only its own."""
    return import_module(f"{__package__}.{name}")


def read(path: str, sheet: str | None, start: int, skip: int) -> tuple[str, bytes]:
    kind = formats.of(path, content := _fetch(path))
    return paging.page(_module(f"{kind}_read").read(content, start, sheet), start, skip), b""


def create(path: str, markdown: str | None, sheets: dict[str, Any] | None, **_: object) -> tuple[str, bytes]:
    kind = formats.CREATED.get(PurePath(path).suffix.lower())
    if kind is None:
        raise Unusable(f"The path must end in one of {', '.join(formats.CREATED)}.")
    if kind == "excel":
        if markdown or not sheets:
            raise Unusable("A workbook is made from `sheets`, with no `markdown`.")
        text, content = _module("excel_create").create(sheets)
    elif sheets or not (blocks := _module("markdown").parse(storable(markdown or ""), _fetch)):
        raise Unusable("This format is made from `markdown`, which must not be empty, with no `sheets`.")
    else:
        text, content = _module(f"{kind}_create").create(blocks)
    return text, content


def edit(path: str, edits: list[dict[str, Any]]) -> tuple[str, bytes]:
    kind = formats.of(path, content := _fetch(path))
    if kind in ("pdf", "csv"):
        raise Unusable("Only Word, Excel and PowerPoint files can be edited. Write this file anew.")
    editor = _module(f"{kind}_edit").Editor(content)
    said = []
    for number, each in enumerate(edits, 1):
        try:
            said.append(editor.apply(Edit(**each)))
        except Unusable as error:
            raise Unusable(f"Nothing was changed. Edit {number}: {error}") from None
    return " ".join(dict.fromkeys(filter(None, said)))[:2_000], editor.save()


def _outcome(job: str, arguments: dict[str, Any]) -> tuple[str, bytes]:
    try:
        jobs: dict[str, Any] = {"read": read, "create": create, "edit": edit}
        text, content = jobs[job](**arguments)
    except Unusable:
        raise
    except ModuleNotFoundError as error:
        raise Unusable(
            f"This computer lacks {error.name}. A person can add it: {how_to_add('office')}"
        ) from None
    except MemoryError:
        raise Unusable("The document needs too much memory. Work on a smaller one.") from None
    # The libraries raise every kind of exception on a damaged file.
    except Exception as error:
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        if job == "create":
            raise Unusable(f"The document could not be made ({cause}). Simplify it.") from None
        raise Unusable(f"The file is corrupt ({cause}). Ask for a fresh copy.") from None
    return text, content


def main() -> None:
    sys.stdout = sys.stderr
    bound_memory(MEMORY_BYTES)
    request = json.loads(sys.stdin.buffer.readline())
    try:
        text, content = _outcome(request["job"], request["arguments"])
    except Unusable as error:
        _send({"error": str(error)[:1_000]})
    else:
        _send({"text": text}, content)


if __name__ == "__main__":
    main()
