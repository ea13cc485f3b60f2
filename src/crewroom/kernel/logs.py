"""Log lines, as JSON or text. Errors and libraries quote what they were given, so their words are cut."""

import json
import logging
import os
import re
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

import asyncpg

REQUEST_ID = ContextVar("request_id", default="")

_OWN = "crewroom"
_BEFORE_ANY_VALUE = re.compile(r"[A-Za-z ,;-]*(?![\w/@])")
_MOST_CAUSES = 5


def start(form: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Json() if form == "json" else _Text())
    # Below a warning, libraries tell of URLs, headers and frames.
    handler.addFilter(lambda record: record.levelno >= logging.WARNING or _is_own(record))
    logging.basicConfig(level=logging.ERROR if level == "error" else logging.WARNING, handlers=[handler])
    logging.getLogger(_OWN).setLevel(level.upper())
    logging.captureWarnings(True)
    # Its report of a line that it could not write holds the line's arguments.
    logging.raiseExceptions = False


def _is_own(record: logging.LogRecord) -> bool:
    return record.name.partition(".")[0] == _OWN


def _named(error: BaseException) -> str:
    facts: list[object] = []
    if isinstance(error, asyncpg.PostgresError):
        facts = [getattr(error, name, None) for name in ("sqlstate", "table_name", "constraint_name")]
    elif isinstance(error, OSError) and isinstance(error.errno, int) and error.errno > 0:
        facts = [os.strerror(error.errno)]
    return ", ".join(map(str, [type(error).__name__, *filter(None, facts)]))


def _trace(error: BaseException | None) -> list[str]:
    lines: list[str] = []
    for _ in range(_MOST_CAUSES):
        if error is None:
            break
        lines.append(f"caused by {_named(error)}" if lines else _named(error))
        for frame, number in traceback.walk_tb(error.__traceback__):
            lines.append(f"  {frame.f_globals.get('__name__')}:{number} in {frame.f_code.co_name}")
        inner = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else None
        error = inner or error.__cause__ or error.__context__
    return lines


def _message(record: logging.LogRecord) -> str:
    if not _is_own(record):
        opening = _BEFORE_ANY_VALUE.match(str(record.msg))
        return f"{opening[0].strip() if opening else ''} ({record.module}:{record.lineno})".strip()
    if record.args and isinstance(record.args, tuple):
        safe = tuple(_named(each) if isinstance(each, BaseException) else each for each in record.args)
        return str(record.msg) % safe
    return record.getMessage()


def _entry(record: logging.LogRecord) -> dict[str, object]:
    entry: dict[str, object] = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": _message(record),
    }
    if request := REQUEST_ID.get():
        entry["request_id"] = request
    return entry | getattr(record, "fields", {})


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        if record.exc_info:
            entry["error"] = "\n".join(_trace(record.exc_info[1]))
        return json.dumps(entry)


class _Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        words = [entry.pop("time"), record.levelname, f"{record.name}:", entry["message"]]
        words += [f"{name}={value}" for name, value in list(entry.items())[3:]]
        trace = _trace(record.exc_info[1]) if record.exc_info else []
        return "\n".join([" ".join(map(str, words)), *trace])
