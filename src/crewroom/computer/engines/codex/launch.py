"""The environment and the thread settings that Codex is started with."""

import os
import tomllib
from collections.abc import Iterator
from pathlib import Path

from crewroom.computer.engines.base import Setup
from crewroom.computer.engines.contained import Login
from crewroom.computer.engines.json_lines import Message
from crewroom.computer.engines.utterance import GATED
from crewroom.computer.engines.vendor import MCP_NAME, MCP_TIMEOUT_SECONDS, Vendor, reachable_from
from crewroom.computer.environment import allowed_environment
from crewroom.wire.steps import Failed

CODEX = Vendor("codex", "Codex", "@openai/codex", "codex login")

# Long enough for a held answer to be revised with the thread still loaded.
RELEASE_SECONDS = 5
SERVE = ["app-server", "--config", f"thread_unload_delay_secs={RELEASE_SECONDS}"]
KEYRING = ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"]
# Set when Crewroom itself was started from inside Codex.
OF_ANOTHER_CONVERSATION = ("CODEX_SANDBOX", "CODEX_THREAD_ID")

OBEYED: dict[str, str | None] = {
    **dict.fromkeys(["agents", "plugins", "prompts", "rules", "skills"]),
    **dict.fromkeys([".env", "AGENTS.md", "AGENTS.override.md", "config.toml"], ""),
    "hooks.json": '{"hooks": {}}\n',
}
OF_RUNNING_SESSIONS = [".tmp", "app-server-control", "app-server-daemon", "shell_snapshots", "tmp"]


def read_config() -> Message:
    """The owner's settings. Codex itself explains a broken file when it starts."""
    try:
        with (_home() / "config.toml").open("rb") as file:
            return tomllib.load(file)
    except (OSError, ValueError):
        return {}


def login() -> Login:
    home = _home()
    guarded = {home / name: text for name, text in OBEYED.items()}
    return Login((home,), guarded, tuple(home / name for name in OF_RUNNING_SESSIONS))


def signed_out(setup: Setup) -> Failed:
    """Reads the disk, so use a thread."""
    if not setup.bubblewrap or read_config().get("cli_auth_credentials_store") not in ("keyring", "auto"):
        return CODEX.signed_out()
    fix = f'Set `cli_auth_credentials_store = "file"` in {_home() / "config.toml"}, then run `{CODEX.login}`.'
    return Failed(reason="signed_out", message=f"Codex cannot reach the keyring from the sandbox. {fix}")


def _home() -> Path:
    return Path(os.getenv("CODEX_HOME") or Path.home() / ".codex")


def environment(program: Path, config: Message) -> dict[str, str]:
    allowed = allowed_environment(
        names=[*KEYRING, *_variables_named_in(config)], prefixes=["OPENAI_", "CODEX_"]
    )
    own = {name: value for name, value in allowed.items() if not name.startswith(OF_ANOTHER_CONVERSATION)}
    return reachable_from(program, own)


def thread_settings(setup: Setup, *, wait_for_verbs: bool) -> Message:
    """Sent on a resume too, which would otherwise lose them."""
    verbs = {
        "url": f"{setup.server}/mcp",
        "http_headers": {"Authorization": f"Bearer {setup.token}"},
        "required": wait_for_verbs,
        "default_tools_approval_mode": "approve",
        # The daemon answers these itself, since only it knows what else the utterance holds.
        "tools": {verb: {"approval_mode": "prompt"} for verb in GATED},
        # The daemon must hear of one call's hold before it is asked about the next.
        "supports_parallel_tool_calls": False,
        # Otherwise real models find our verbs only through a search or a script.
        "omit_tools_from": ["deferred", "code_mode"],
        "tool_timeout_sec": MCP_TIMEOUT_SECONDS,
    }
    return {
        "model": setup.model,
        "cwd": str(setup.folder),
        "developerInstructions": setup.standing_prompt,
        "approvalPolicy": "untrusted",
        "approvalsReviewer": "user",
        "sandbox": "workspace-write",
        "config": {
            f"mcp_servers.{MCP_NAME}": verbs,
            # A goal starts turns unasked, and endless retries keep a turn from ending.
            "features.goals": False,
            "features.unbounded_connection_retries": False,
            # Otherwise a steer cuts off the model call in progress, whose usage is then never told.
            "features.instant_interrupt": False,
        },
    }


def turn_settings(setup: Setup) -> Message:
    """Its own sandbox cannot start inside ours where namespaces do not nest, as on Ubuntu."""
    ours = {"sandboxPolicy": {"type": "externalSandbox", "networkAccess": "enabled"}}
    return {"summary": "auto", **(ours if setup.bubblewrap else {})}


def _variables_named_in(table: Message) -> Iterator[str]:
    for key, value in table.items():
        match key, value:
            case "env_key" | "bearer_token_env_var", str(name):
                yield name
            case "env_vars", list(names):
                yield from map(str, names)
            case "env_http_headers", dict(headers):
                yield from map(str, headers.values())
            case _, dict(inner):
                yield from _variables_named_in(inner)
