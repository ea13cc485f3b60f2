"""A program that prints the files, or their lines, that match an order in JSON. It follows no link."""

import codecs
import json
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from pathspec import GitIgnoreSpec

from crewroom.system.folders import Folder, kind_of

MOST_LINES = 200
MOST_BYTES = 20_000
LINE_CHARACTERS = 300
LARGEST_FILE = 20_000_000
DEEPEST = 100
MOST_ALTERNATIVES = 100

_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")

Rules = list[tuple[str, GitIgnoreSpec]]
"""Each `.gitignore` on the way down, with its folder's path."""


@dataclass
class Order:
    root: str
    start: list[str]
    prefix: str
    covered: list[str]
    glob: str
    regex: str | None = None
    context: int = 0


def results(order: Order) -> Iterator[str]:
    regex = None if order.regex is None else re.compile(order.regex)
    glob = order.glob.removeprefix(order.root + os.sep).removeprefix("./") or "*"
    wanted = GitIgnoreSpec.from_lines(islice(_alternatives(glob), MOST_ALTERNATIVES))
    start = "".join(f"{name}/" for name in order.start)
    for folder, name, path in _files(order, Folder(order.root), "", []):
        if not (wanted.match_file(path.removeprefix(start)) or wanted.match_file(path)):
            continue
        if regex is None:
            yield order.prefix + path
        elif (text := _text(folder, name)) is None:
            yield f"[{order.prefix}{path} is too large, and was not searched.]"
        else:
            yield from _lines(order.prefix + path, text, regex, order.context)


def _alternatives(glob: str) -> Iterator[str]:
    if braces := _BRACES.search(glob):
        for choice in braces[1].split(","):
            yield from _alternatives(glob[: braces.start()] + choice + glob[braces.end() :])
    else:
        yield glob


def _files(order: Order, folder: Folder, above: str, rules: Rules) -> Iterator[tuple[Folder, str, str]]:
    depth = above.count("/")
    if ignored := _text(folder, ".gitignore"):
        with suppress(ValueError, re.error):
            rules = [*rules, (above, GitIgnoreSpec.from_lines(ignored.splitlines()))]
    # What was asked for by name is searched even if it is ignored.
    named = depth < len(order.start)
    for name in [order.start[depth]] if named else _names(folder):
        path = above + name
        with suppress(OSError):
            is_folder = kind_of(folder.stat(name)) == stat.S_IFDIR
            if not named and (name == ".git" or _is_ignored(path + "/" * is_folder, rules)):
                continue
            if not is_folder:
                yield folder, name, path
            elif depth < DEEPEST and os.path.join(order.root, *path.split("/")) not in order.covered:  # noqa: PTH118
                kept = [] if named and _is_ignored(f"{path}/", rules) else rules
                with Folder(name, folder) as inner:
                    yield from _files(order, inner, f"{path}/", kept)


def _names(folder: Folder) -> list[str]:
    with folder.entries() as entries:
        return sorted(entry.name for entry in entries)


def _is_ignored(path: str, rules: Rules) -> bool:
    verdicts = (spec.check_file(path.removeprefix(folder)).include for folder, spec in reversed(rules))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _text(folder: Folder, name: str) -> str | None:
    """Empty for what is not text, and None for text that is too large."""
    with suppress(OSError):
        with os.fdopen(folder.open_file(name), "rb") as file:
            head = file.read(8_000)
            wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            if b"\0" in head and not wide:
                return ""
            if os.fstat(file.fileno()).st_size > LARGEST_FILE:
                return None
            content = head + file.read(LARGEST_FILE)
        return content.decode("utf-16" if wide else "utf-8-sig", "replace").replace("\r\n", "\n")
    return ""


def _lines(path: str, text: str, regex: re.Pattern[str], context: int) -> Iterator[str]:
    lines = text.removesuffix("\n").split("\n") if text else []
    done = 0
    for number, line in enumerate(lines):
        if regex.search(line):
            for near in range(max(number - context, done), min(number + context + 1, len(lines))):
                found = regex.search(lines[near])
                mark = ":" if found else "-"
                yield f"{path}{mark}{near + 1}{mark}{_around(lines[near], found.start() if found else 0)}"
                done = near + 1


def _around(line: str, at: int) -> str:
    if len(line) <= LINE_CHARACTERS:
        return line
    start = max(at - LINE_CHARACTERS // 3, 0)
    return f"{'…' * bool(start)}{line[start : start + LINE_CHARACTERS]}…"


def main() -> str | None:
    space = MOST_BYTES
    try:
        for count, line in enumerate(results(Order(**json.loads(sys.argv[1])))):
            if count == MOST_LINES or space < 0:
                os.write(1, b"[There are more. Narrow the pattern or the path.]")
                break
            space -= os.write(1, f"{line}\n".encode(errors="replace"))
    except (re.error, ValueError, OverflowError, RecursionError) as error:
        return f"That pattern is not valid: {error}. Escape special characters with a backslash."
    return None


if __name__ == "__main__":
    sys.exit(main())
