"""Claude Code's tool calls as people see them: a title, the exact effect, and the risk."""

import difflib
import json
import os
from pathlib import Path
from urllib.parse import urlsplit

from crewroom.computer.engines.base import Setup
from crewroom.computer.engines.json_lines import Message
from crewroom.computer.engines.vendor import MCP_NAME
from crewroom.computer.risk import edit_risk, narrow_kind, one_line, read_risk, shell_risk
from crewroom.computer.tools.mcp.launch import risk_of
from crewroom.wire.steps import ApprovalAsked, Risk, Step

OUR_PREFIX = f"mcp__{MCP_NAME}__"
EDITORS = {"Edit", "Write", "NotebookEdit"}
READERS = {"Read", "Glob", "Grep"}
WEB = {"WebFetch", "WebSearch"}
PATH_FIELDS = ("file_path", "notebook_path", "path")
SUBJECT_FIELDS = ("pattern", "url", "query", "skill", "description", "subject")


def tool_step(key: str, tool: str, arguments: Message, folder: Path) -> Step:
    return Step(
        key=key,
        kind="tool",
        tool=tool.removeprefix(OUR_PREFIX),
        title=_title(tool, arguments, folder),
        input=_detail(tool, arguments),
        status="running",
    )


def approval(key: str, tool: str, arguments: Message, setup: Setup) -> ApprovalAsked:
    risk, kind = _risk(tool, arguments, setup)
    title = _title(tool, arguments, setup.folder)
    return ApprovalAsked(
        key=key, tool=tool, risk=risk, kind=kind, title=title, detail=_detail(tool, arguments)
    )


def _risk(tool: str, arguments: Message, setup: Setup) -> tuple[Risk, str]:
    if tool == "Bash":
        return shell_risk(arguments["command"], setup.folder, setup)
    if tool in EDITORS:
        return edit_risk([arguments["notebook_path" if tool == "NotebookEdit" else "file_path"]], setup)
    if tool == "Read":
        return read_risk(arguments["file_path"], setup)
    if tool in READERS:
        # A glob can name its own root.
        pattern = arguments["pattern"] if tool == "Glob" else ""
        return read_risk(str(Path(_path(arguments), pattern)), setup)
    if tool == "WebFetch":
        return "dangerous", narrow_kind(f"fetch: {urlsplit(arguments['url']).netloc}")
    return risk_of(tool, setup, "mcp__{}__"), narrow_kind(f"tool: {tool}")


def _title(tool: str, arguments: Message, folder: Path) -> str:
    if tool == "Bash":
        return one_line(str(arguments.get("command", tool)))
    subject = next((str(arguments[field]) for field in SUBJECT_FIELDS if arguments.get(field)), "")
    name = tool.removeprefix(OUR_PREFIX).removeprefix("mcp__").replace("__", ": ")
    return one_line(f"{name} {subject} {_path(arguments).removeprefix(f'{folder}{os.sep}')}")


def _detail(tool: str, arguments: Message) -> str:
    match tool, arguments:
        case "Bash", {"command": str(command)}:
            return command
        case "Write", {"content": str(content)}:
            return _diff(f"{_path(arguments)} (the whole file)", "", content)
        case "Edit", {"old_string": str(old), "new_string": str(new)}:
            scope = " (every occurrence)" if arguments.get("replace_all") else ""
            return _diff(_path(arguments) + scope, old, new)
    return json.dumps(arguments, ensure_ascii=False, indent=2)


def _path(arguments: Message) -> str:
    return next((str(arguments[field]) for field in PATH_FIELDS if arguments.get(field)), "")


def _diff(name: str, old: str, new: str) -> str:
    return (
        "\n".join(difflib.unified_diff(old.splitlines(), new.splitlines(), name, name, lineterm="")) or name
    )
