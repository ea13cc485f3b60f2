"""What to paste into each assistant so that it connects."""

import json
import shlex
import sys
from typing import Any, Literal

from crewroom.kernel.shapes import Output
from crewroom.wire.addresses import is_loopback

LONGEST_WAIT_SECONDS = 300
# Longer than any `crew_wait`, for the clients that give up on a tool after a minute.
_TOOL_TIMEOUT_SECONDS = LONGEST_WAIT_SECONDS + 30

Assistant = Literal["claude_code", "claude_desktop", "cursor", "cline", "codex"]


class AssistantSetup(Output):
    assistant: Assistant
    file: str
    """Where `text` goes."""
    format: Literal["json", "toml"]
    text: str
    command: str | None = None
    """A shell command that does the same."""


def all_for(server: str, token: str) -> list[AssistantSetup]:
    remote = {"url": f"{server}/mcp", "headers": {"Authorization": f"Bearer {token}"}}
    # Without `alwaysLoad`, a first prompt can run before the tools are there.
    claude = {"type": "http", **remote, "alwaysLoad": True, "timeout": _TOOL_TIMEOUT_SECONDS * 1_000}
    add = ["claude", "mcp", "add-json", "--scope", "user", "crewroom", json.dumps(claude)]
    cline = {"type": "streamableHttp", **remote, "timeout": _TOOL_TIMEOUT_SECONDS}
    return [
        _as_json("claude_code", "~/.claude.json", claude, shlex.join(add)),
        _as_json("claude_desktop", "claude_desktop_config.json", _bridge(server, token)),
        _as_json("cursor", "~/.cursor/mcp.json", remote),
        _as_json("cline", "cline_mcp_settings.json", cline),
        AssistantSetup(
            assistant="codex", file="~/.codex/config.toml", format="toml", text=_for_codex(server, token)
        ),
    ]


def _as_json(
    assistant: Assistant, file: str, entry: dict[str, Any], command: str | None = None
) -> AssistantSetup:
    text = json.dumps({"mcpServers": {"crewroom": entry}}, indent=2)
    return AssistantSetup(assistant=assistant, file=file, format="json", text=text, command=command)


def _bridge(server: str, token: str) -> dict[str, Any]:
    """A desktop app does not get the shell's PATH, so on this machine the program is named in full."""
    command, *args = [sys.executable, "-m", "crewroom", "mcp"] if is_loopback(server) else ["crewroom", "mcp"]
    return {"command": command, "args": args, "env": {"CREWROOM_URL": server, "CREWROOM_TOKEN": token}}


def _for_codex(server: str, token: str) -> str:
    # A JSON string of ASCII is a TOML string too.
    return (
        "[mcp_servers.crewroom]\n"
        f"url = {json.dumps(f'{server}/mcp')}\n"
        f"http_headers = {{ Authorization = {json.dumps(f'Bearer {token}')} }}\n"
        f"tool_timeout_sec = {_TOOL_TIMEOUT_SECONDS}\n"
        # Otherwise a model finds the tools only through a search or a script.
        'omit_tools_from = ["deferred", "code_mode"]\n'
    )
