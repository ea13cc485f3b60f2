"""The command line and the environment that Claude Code is started with."""

import json
import os
from pathlib import Path

from crewroom.computer.engines.base import Setup
from crewroom.computer.engines.contained import Login
from crewroom.computer.engines.json_lines import WRONG_SHAPE
from crewroom.computer.engines.vendor import MCP_NAME, MCP_TIMEOUT_SECONDS, Vendor, reachable_from
from crewroom.computer.environment import allowed_environment
from crewroom.computer.risk import home_inside_folder
from crewroom.computer.tools.mcp.launch import command_line
from crewroom.wire.mcp import McpConfig

CLAUDE = Vendor("claude", "Claude Code", "@anthropic-ai/claude-code", "claude auth login")

NEED_A_TERMINAL = ["AskUserQuestion", "EnterPlanMode", "ExitPlanMode"]
START_TURNS_UNASKED = ["CronCreate", "ScheduleWakeup", "Monitor", "Workflow"]

OWN_PREFIXES = ["ANTHROPIC_", "CLAUDE_", "DISABLE_", "MCP_"]
OWN_NAMES = ["API_TIMEOUT_MS", "MAX_THINKING_TOKENS", "BASH_DEFAULT_TIMEOUT_MS", "BASH_MAX_TIMEOUT_MS"]
CLOUD_PREFIXES = {
    "CLAUDE_CODE_USE_BEDROCK": ["AWS_"],
    "CLAUDE_CODE_USE_VERTEX": ["GOOGLE_", "CLOUD_ML_", "VERTEX_"],
    "CLAUDE_CODE_USE_FOUNDRY": ["AZURE_"],
}
# Set when Crewroom itself was started from inside Claude Code.
OF_ANOTHER_CONVERSATION = {"CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_SSE_PORT"}
OBEYED_FOLDERS = ["agents", "commands", "output-styles", "plugins", "rules", "skills", "workflows"]
# The daemon looks for engines in this one, and asks them their versions outside the sandbox.
OBEYED_FOLDERS += ["local"]
OBEYED_IF_THERE = [".config.json", "daemon.json", "keybindings.json", "remote-settings.json"]
OBEYED_IF_THERE += ["settings.local.json", "chrome"]
OF_RUNNING_SESSIONS = ["backups", "daemon", "ide", "jobs", "session-env", "sessions", "shell-snapshots"]
FIXED = {
    # A background task would start a turn unasked when it ends.
    "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
    # Otherwise a subagent's last call is not shown, and could not be booked by itself.
    "CLAUDE_CODE_FORWARD_SUBAGENT_TEXT": "1",
    # Every command starts in the working folder, so an approval shows all that decides its effect.
    "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR": "1",
}
GUARDED_TOOLS = ["Bash", "Read", "Edit", "Write", "Glob", "Grep", "WebFetch"]
GUARDED_FLAGS = ["--tools", ",".join(GUARDED_TOOLS), "--strict-mcp-config", "--disable-slash-commands"]
GUARDED_VARIABLES = {
    f"CLAUDE_CODE_DISABLE_{what}": "1" for what in ("CLAUDE_MDS", "AUTO_MEMORY", "GIT_INSTRUCTIONS")
}


def environment(program: Path) -> dict[str, str]:
    clouds = [
        prefix for switch, prefixes in CLOUD_PREFIXES.items() if os.getenv(switch) for prefix in prefixes
    ]
    allowed = allowed_environment(names=OWN_NAMES, prefixes=OWN_PREFIXES + clouds)
    own = {name: value for name, value in allowed.items() if name not in OF_ANOTHER_CONVERSATION}
    return reachable_from(program, own) | FIXED


def login() -> Login:
    folder = _configuration()
    guarded: dict[Path, str | None] = dict.fromkeys(folder / name for name in OBEYED_FOLDERS)
    guarded |= {folder / name: None for name in OBEYED_IF_THERE if (folder / name).exists()}
    guarded |= {folder / "settings.json": "{}\n", folder / "CLAUDE.md": ""}
    # It lists MCP servers, and lies in the folder only if that was moved. The login is not in it.
    guarded[(folder if os.getenv("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"] = "{}\n"
    return Login((folder,), guarded, tuple(folder / name for name in OF_RUNNING_SESSIONS))


def _configuration() -> Path:
    return Path(os.getenv("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def token_file(setup: Setup) -> Path:
    return setup.state / "claude-mcp.json"


def prepare(setup: Setup, session: str, *, resume: bool) -> tuple[list[str], dict[str, str]]:
    """Write the files that it reads at start, and return its command and environment."""
    program = CLAUDE.require()
    standing_prompt, settings = setup.state / "claude-prompt.md", setup.state / "claude-settings.json"
    standing_prompt.write_text(setup.standing_prompt, encoding="utf-8")
    settings.write_text(json.dumps(_settings(setup)))
    token_file(setup).touch(mode=0o600)
    token_file(setup).write_text(json.dumps(_mcp_config(setup)))
    command = [
        *(str(program), "--print", "--verbose", "--include-partial-messages"),
        *("--input-format", "stream-json", "--output-format", "stream-json"),
        *("--thinking-display", "summarized"),
        *("--permission-mode", "manual", "--permission-prompt-tool", "stdio", "--settings", str(settings)),
        *("--allowedTools", f"mcp__{MCP_NAME}", "--mcp-config", str(token_file(setup))),
        *("--disallowedTools", ",".join(NEED_A_TERMINAL + START_TURNS_UNASKED)),
        # With the snapshot on, a resumed conversation would keep its old persona.
        *("--append-system-prompt-file", str(standing_prompt), "--system-prompt-snapshot", "off"),
        *("--add-dir", *map(str, setup.readable)),
        *([f"--model={setup.model}"] if setup.model else []),
        *(GUARDED_FLAGS if setup.guarded else []),
        *("--resume" if resume else "--session-id", session),
    ]
    return command, environment(program) | (GUARDED_VARIABLES if setup.guarded else {})


def _mcp_config(setup: Setup) -> object:
    server = {
        "type": "http",
        "url": f"{setup.server}/mcp",
        "headers": {"Authorization": f"Bearer {setup.token}"},
        "alwaysLoad": True,
        "timeout": MCP_TIMEOUT_SECONDS * 1000,
    }
    return {"mcpServers": {MCP_NAME: server} | {each.name: _mcp_server(each) for each in setup.mcp_servers}}


def _mcp_server(server: McpConfig) -> object:
    common = {"alwaysLoad": True, "timeout": server.timeout_seconds * 1000}
    if server.url:
        return {"type": "http", "url": server.url, "headers": server.headers, **common}
    program, *arguments = command_line(server)
    return {"type": "stdio", "command": program, "args": arguments, "env": server.env, **common}


def _settings(setup: Setup) -> object:
    """What the owner allows in their terminal is asked here, where anyone in a room gives orders."""
    files = [_configuration() / "settings.json"] + [
        place / ".claude" / name
        for place in (setup.folder, *setup.folder.parents)
        for name in ("settings.json", "settings.local.json")
    ]
    asked = sorted({rule for file in files for rule in _allow_rules(file)})
    if not setup.bubblewrap and (home := home_inside_folder(setup)):
        asked += [f"Read(/{_as_in_rules(home)}/**)", "Bash"]
    settings = {"permissions": {"ask": asked}, "sandbox": {"autoAllowBashIfSandboxed": False}}
    # A hook of the owner's could answer a question, or add to the prompt.
    guarded = {"permissions": {"ask": GUARDED_TOOLS}, "disableAllHooks": True}
    return {**settings, **guarded} if setup.guarded else settings


def _as_in_rules(path: Path) -> str:
    """C:\\Users is written /c/Users there."""
    drive = path.drive.removesuffix(":").lower()
    return f"/{drive}{path.as_posix()[2:]}" if len(drive) == 1 else path.as_posix()


def _allow_rules(file: Path) -> list[str]:
    try:
        rules = json.loads(file.read_bytes())["permissions"]["allow"]
        return [rule for rule in rules if isinstance(rule, str)]
    except WRONG_SHAPE:
        return []
