"""OpenCode. A plugin of ours makes it ask before it acts, and reports each of its model calls."""

import contextlib
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from crewroom.computer.engines.acp.agent import KnownAgent, Launch, environment, login, xdg_folder
from crewroom.computer.engines.acp.calls import ToolCall
from crewroom.computer.engines.base import EngineFailure, Setup
from crewroom.computer.engines.json_lines import WRONG_SHAPE, Message
from crewroom.computer.engines.vendor import MCP_NAME, MCP_TIMEOUT_SECONDS

PLUGIN = Path(__file__).with_name("opencode_plugin.js")
INLINE_CONFIG = "OPENCODE_CONFIG_CONTENT"
CONFIG_FILES = ("config.json", "opencode.json", "opencode.jsonc")
PROVIDERS = ["ANTHROPIC", "OPENAI", "OPENROUTER", "GEMINI", "GOOGLE_GENERATIVE_AI", "DEEPSEEK", "GROQ"]
PROVIDERS += ["MISTRAL", "MOONSHOT", "XAI", "ZHIPU", "DASHSCOPE"]


class OpenCode(KnownAgent):
    name = "opencode"
    ready_signal = "_crewroom/ready"
    marks_replies = True
    marks_before_words = True
    asks_early = True
    can_be_guarded = True
    takes_standing_prompt_at_launch = True
    compaction = "compact"

    def launch(self, program: Path, setup: Setup) -> Launch:
        settings = xdg_folder("CONFIG", ".config") / "opencode"
        _make_settings_folder(settings)
        names = [*(f"{provider}_API_KEY" for provider in PROVIDERS), *_variables_named_in(settings)]
        variables = environment(program, names, ["OPENCODE_"]) | {
            INLINE_CONFIG: json.dumps(self._config(setup)),
            "CREWROOM_MCP_SERVERS": " ".join([MCP_NAME, *(server.name for server in setup.mcp_servers)]),
            "CREWROOM_GUARDED": "1" if setup.guarded else "",
            # It also listens on loopback, where any program could answer its permission requests.
            "OPENCODE_SERVER_PASSWORD": secrets.token_urlsafe(),
        }
        folders = xdg_folder("DATA", ".local/share"), xdg_folder("STATE", ".local/state")
        return Launch([], variables, login(*(folder / "opencode" for folder in folders)))

    def resume_arguments(self, session: str, model: str | None) -> list[str]:
        return ["--session", session, *([f"--model={model}"] if model else [])]

    def starts_reply(self, message: Message) -> bool:
        return message.get("method") == "_crewroom/reply"

    def identify(self, call: ToolCall, fields: Message) -> None:
        """It announces a call under the name of its tool."""
        if fields.get("sessionUpdate") == "tool_call" and call.kind == "other":
            call.name = call.title
        super().identify(call, fields)

    def _config(self, setup: Setup) -> Message:
        """OpenCode lays this over its owner's files, and joins the lists."""
        plugin = Path(shutil.copyfile(PLUGIN, setup.state / PLUGIN.name))
        standing_prompt = setup.state / "opencode-prompt.md"
        standing_prompt.write_text(setup.standing_prompt, encoding="utf-8")
        try:
            config: Message = json.loads(os.getenv(INLINE_CONFIG) or "{}")
            config.setdefault("plugin", []).append(plugin.as_uri())
            config.setdefault("instructions", []).append(str(standing_prompt))
            # Naming a conversation is a model call that nobody would read, or be charged for.
            config.setdefault("agent", {})["title"] = {"disable": True}
            config.setdefault("experimental", {}).update(
                continue_loop_on_deny=True, mcp_timeout=MCP_TIMEOUT_SECONDS * 1000
            )
        except WRONG_SHAPE:
            raise EngineFailure(self.crashed(f"needs {INLINE_CONFIG} to be plain JSON")) from None
        return config


def _make_settings_folder(folder: Path) -> None:
    """It is read-only in the sandbox, where OpenCode would fail to make these."""
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / ".gitignore").open("x") as file:
            file.write("node_modules\npackage.json\npackage-lock.json\nbun.lock\n.gitignore\n")


def _variables_named_in(settings: Path) -> Iterator[str]:
    """Not those that a project's settings name: an agent can write these."""
    files = [
        *(settings / name for name in CONFIG_FILES),
        *map(Path, filter(None, [os.getenv("OPENCODE_CONFIG")])),
    ]
    texts = [os.getenv(INLINE_CONFIG, "")]
    for file in files:
        with contextlib.suppress(OSError):
            texts.append(file.read_text("utf-8", errors="replace"))
    yield from re.findall(r"\{env:(\w+)\}", "\n".join(texts))


OPENCODE = OpenCode("opencode", "OpenCode", "opencode-ai", "opencode auth login", ("acp",))
