"""Codex's items as people see them: a title, the exact effect, and the risk."""

import json
import os
import re
import shlex
from pathlib import Path

from crewroom.computer.engines.base import Setup
from crewroom.computer.engines.json_lines import Message
from crewroom.computer.engines.utterance import TOO_SOON
from crewroom.computer.engines.vendor import MCP_NAME
from crewroom.computer.risk import (
    OUT_OF_REACH,
    command_risk,
    edit_risk,
    narrow_kind,
    one_line,
    resolved,
    shell_risk,
)
from crewroom.computer.tools.mcp.launch import risk_of
from crewroom.wire.steps import ApprovalAsked, Step, StepStatus

# The model may name any program as its shell, so only the system's own are seen through.
SYSTEM_SHELL = re.compile(r"(?:/usr(?:/local)?|/opt/homebrew)?/bin/(?:ba|z|da)?sh")
EDIT_VERBS = {"add": "Write", "delete": "Delete", "update": "Edit"}
# All that Codex tells its model of an MCP call that we decline.
DECLINED = "user rejected MCP tool call"


def item_step(item: Message, setup: Setup, *, finished: bool) -> Step | None:
    fields = _fields(item, setup, finished)
    if fields is None:
        return None
    failed = item.get("status") in ("failed", "declined") or item.get("exitCode")
    status: StepStatus = "running" if not finished else "error" if failed else "ok"
    step = Step.model_validate({"key": item["id"], "kind": "tool", "status": status} | fields)
    step.changes &= finished and item.get("status") != "declined"
    return step


def command_approval(key: str, request: Message, setup: Setup) -> ApprovalAsked:
    """Codex runs an approved command outside its own sandbox if that is in its way, never outside ours."""
    command = _unwrapped(request.get("command") or "")
    start = resolved(request.get("cwd") or ".", setup.folder)
    risk, kind = shell_risk(command, start, setup)
    title, detail = command, command if start == setup.folder else f"cd {shlex.quote(str(start))}\n{command}"
    if network := request.get("networkApprovalContext"):
        risk, kind, title = "dangerous", narrow_kind(f"fetch: {network['host']}"), f"Reach {network['host']}"
    elif request.get("kind", "command") != "command" or request.get("additionalPermissions"):
        risk, kind, detail = command_risk(setup), "", _pretty(request)
    return ApprovalAsked(key=key, tool="shell", risk=risk, kind=kind, title=one_line(title), detail=detail)


def edit_approval(key: str, request: Message, changes: list[Message], setup: Setup) -> ApprovalAsked:
    paths = [path for change in changes for path in (change["path"], change["kind"].get("move_path")) if path]
    risk, kind = edit_risk(paths, setup)
    if request.get("grantRoot") and kind != OUT_OF_REACH:
        risk, kind = "dangerous", ""
    title = _edit_title(changes, setup.folder)
    return ApprovalAsked(key=key, tool="edit", risk=risk, kind=kind, title=title, detail=_diff(changes))


def permissions_approval(key: str, request: Message, setup: Setup) -> ApprovalAsked:
    title = one_line(f"Widen the sandbox for this turn: {request.get('reason') or 'no reason given'}")
    detail = _pretty(request["permissions"])
    kind = OUT_OF_REACH if setup.bubblewrap else ""
    return ApprovalAsked(key=key, tool="permissions", risk="dangerous", kind=kind, title=title, detail=detail)


def mcp_approval(key: str, request: Message, setup: Setup) -> ApprovalAsked:
    """Its question names the server and the tool."""
    question = request["message"]
    return ApprovalAsked(
        key=key,
        tool=request["serverName"],
        risk=risk_of(f"{request['serverName']}/", setup, "{}/"),
        kind=narrow_kind(f"tool: {question}"),
        title=one_line(question),
        detail=_pretty(request["_meta"].get("tool_params")),
    )


def _fields(item: Message, setup: Setup, finished: bool) -> Message | None:
    match item["type"]:
        case "agentMessage" | "plan" if finished and item["text"]:
            return {"kind": "text", "output": item["text"]}
        case "reasoning" if finished and (parts := item["summary"] or item["content"]):
            return {"kind": "thinking", "output": "\n\n".join(parts)}
        case "contextCompaction" if finished:
            return {"kind": "notice", "title": (title := "Compacted the conversation"), "output": title}
        case "commandExecution":
            command = _unwrapped(item["command"])
            start = resolved(item["cwd"], setup.folder)
            risk, _ = shell_risk(command, start, setup)
            output = "Denied." if item["status"] == "declined" else item["aggregatedOutput"] or ""
            return _tool("shell", command, command, output) | {"changes": risk != "safe"}
        case "fileChange":
            title, output = _edit_title(item["changes"], setup.folder), item["status"] if finished else ""
            return _tool("edit", title, _diff(item["changes"]), output) | {"changes": output == "completed"}
        case "mcpToolCall":
            ours = item["server"] == MCP_NAME
            name = item["tool"] if ours else f"{item['server']}: {item['tool']}"
            changes = not (ours or item.get("readOnlyHint"))
            return _tool(name, name, _pretty(item["arguments"]), mcp_output(item)) | {"changes": changes}
        case "webSearch":
            return _tool("web_search", f"Search {item['query']}", item["query"], "")
        case "imageView":
            return _tool("view_image", f"View {item['path']}", item["path"], "")
        case "subAgentActivity" if item.get("kind") == "started":
            return _tool("subagent", f"Subagent: {item['agentPath'].rpartition('/')[2]}", "", "")
        case "collabAgentToolCall":
            return _tool("subagent", f"Subagent: {item['tool']}", item.get("prompt") or "", "")
        case "sleep" | "imageGeneration":
            return _tool(item["type"], item["type"], "", "")
    return None


def _tool(name: str, title: str, given: str, output: str) -> Message:
    return {"tool": name, "title": one_line(title), "input": given, "output": output}


def _unwrapped(command: str) -> str:
    try:
        shell, flag, script = shlex.split(command)
    except ValueError:
        return command
    return script if SYSTEM_SHELL.fullmatch(shell) and flag in ("-c", "-lc") else command


def _edit_title(changes: list[Message], folder: Path) -> str:
    titles = [
        f"{EDIT_VERBS[change['kind']['type']]} {change['path'].removeprefix(f'{folder}{os.sep}')}"
        for change in changes
    ]
    return one_line(", ".join(titles) or "Edit files")


def _diff(changes: list[Message]) -> str:
    lines = []
    for change in changes:
        mark = {"add": "+", "delete": "-"}.get(change["kind"]["type"], "")
        lines += [f"--- {change['path']}", f"+++ {change['kind'].get('move_path') or change['path']}"]
        lines += [mark + line for line in change["diff"].splitlines()]
    return "\n".join(lines)


def mcp_output(item: Message) -> str:
    if item.get("error"):
        words = str(item["error"]["message"])
        return TOO_SOON if (item["server"], words) == (MCP_NAME, DECLINED) else words
    parts = (item.get("result") or {}).get("content", [])
    return "\n".join(part.get("text") or f"[{part.get('type')}]" for part in parts)


def _pretty(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)
