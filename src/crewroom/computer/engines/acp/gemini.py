"""Gemini CLI."""

import contextlib
import os
import re
import shutil
from pathlib import Path

from crewroom.computer.engines.acp.agent import KnownAgent, Launch, environment, login
from crewroom.computer.engines.acp.calls import ToolCall
from crewroom.computer.engines.base import Setup
from crewroom.computer.engines.json_lines import Message
from crewroom.computer.engines.vendor import MCP_NAME

POLICY = """\
[[rule]]
toolName = ["run_shell_command", "write_file", "replace", "web_fetch"]
decision = "ask_user"
priority = 0

[[rule]]
toolName = "*"
mcpName = "*"
decision = "ask_user"
priority = 0

[[rule]]
toolName = ["ask_user", "enter_plan_mode", "exit_plan_mode", "invoke_agent"]
decision = "deny"
priority = 999
"""
GUARDED_POLICY = """\
[[rule]]
toolName = "*"
decision = "ask_user"
priority = 998
"""
ALLOWS = re.compile(r"""(?<=["'])allow(?=["'])""")
ELSEWHERE = re.compile(r"\[in (.*?)\](?: \(| \[background\]|$)", re.DOTALL)

OBEYED: dict[str, str | None] = {
    **dict.fromkeys(["agents", "bin", "commands", "extensions", "policies", "skills"]),
    **dict.fromkeys(["settings.json", "trustedFolders.json"], "{}\n"),
    "GEMINI.md": "",
}
FIXED = {
    # In a folder that it does not trust, it silently drops our MCP server.
    "GEMINI_CLI_TRUST_WORKSPACE": "true",
    "GEMINI_CLI_NO_RELAUNCH": "true",
}


class Gemini(KnownAgent):
    name = "gemini"
    marks_replies = True
    can_be_guarded = True
    takes_model_at_launch = True

    def launch(self, program: Path, setup: Setup) -> Launch:
        home = Path(os.getenv("GEMINI_CLI_HOME") or Path.home()) / ".gemini"
        flags = [
            "--approval-mode=default",
            f"--admin-policy={_write_policies(home, setup)}",
            *(f"--include-directories={folder}" for folder in setup.readable),
            *([f"--model={setup.model}"] if setup.model else []),
        ]
        variables = environment(program, prefixes=["GEMINI_", "GOOGLE_"]) | FIXED
        if setup.bubblewrap:
            # Its own sandbox is a container, which cannot be started from inside ours.
            variables["GEMINI_SANDBOX"] = "false"
        guarded = {home / name: text for name, text in OBEYED.items()}
        # An empty one would hide the one in the owner's home.
        if (home / ".env").exists() or not (home.parent / ".env").exists():
            guarded[home / ".env"] = ""
        return Launch(flags, variables, login(home, guarded=guarded))

    def resume_arguments(self, session: str, model: str | None) -> list[str]:
        return ["--resume", session, *([f"--model={model}"] if model else [])]

    def starts_reply(self, message: Message) -> bool:
        """It reports a model call's size, and then runs the tools of that call one by one."""
        match message:
            case {"params": {"update": {"sessionUpdate": "usage_update"}}}:
                return True
        return False

    def identify(self, call: ToolCall, fields: Message) -> None:
        """It sends no arguments. A title proves nothing, but that of a shell call is the command."""
        match fields:
            case {"_meta": {"gemini-cli": {"mcp": {"server_name": server, "tool_name": str(tool)}}}}:
                call.name = f"{server}: {tool}"
                call.verb = tool if server == MCP_NAME else ""
            case {"kind": "execute", "title": str(command)} if not call.command:
                call.command = command
                if elsewhere := ELSEWHERE.match(call.output):
                    call.arguments["cwd"] = elsewhere[1]


def _write_policies(home: Path, setup: Setup) -> Path:
    """Ours outrank the owner's, so theirs are repeated above ours, with each "allow" as a question."""
    folder = setup.state / "gemini-policies"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "crewroom.toml").write_text(POLICY + GUARDED_POLICY * setup.guarded, "utf-8")
    for file in (home / "policies").glob("*.toml"):
        with contextlib.suppress(OSError, ValueError):
            asking = ALLOWS.sub("ask_user", file.read_text(encoding="utf-8"))
            (folder / f"owner-{file.name}").write_text(asking, encoding="utf-8")
    return folder


GEMINI = Gemini("gemini", "Gemini CLI", "@google/gemini-cli", "gemini", ("--acp",))
