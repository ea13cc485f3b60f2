"""Codex with none of its own tools, and nothing of its owner's in the prompt."""

import asyncio
import json
from collections.abc import Awaitable, Callable

from crewroom.computer.engines.base import EngineFailure, Setup
from crewroom.computer.engines.codex.launch import CODEX
from crewroom.computer.engines.json_lines import WRONG_SHAPE, JsonLines, Message
from crewroom.computer.engines.rpc import Rpc

# No setting turns off the tools that a model's entry in the catalog brings.
NO_TOOLS: Message = {
    "tool_mode": None,
    "apply_patch_tool_type": None,
    "multi_agent_version": None,
    "experimental_supported_tools": [],
    "supports_search_tool": False,
    "default_service_tier": None,
}
FEATURES = [
    *("apps", "plugins", "hooks", "memories", "goals", "shell_tool", "shell_snapshot", "view_image"),
    *("image_generation", "sleep_tool", "tool_suggest", "code_mode", "code_mode_only", "multi_agent_v2"),
    "unbounded_connection_retries",
]
SETTINGS = {
    **{f"features.{name}": False for name in FEATURES},
    "agents.enabled": False,
    "tools.experimental_request_user_input.enabled": False,
    "tools.update_plan.enabled": False,
    "web_search": "disabled",
    "notify": [],
    "project_doc_max_bytes": 0,
    "skills.include_instructions": False,
    "include_environment_context": False,
    "include_permissions_instructions": False,
}


async def catalog(
    start: Callable[..., Awaitable[JsonLines]], setup: Setup
) -> tuple[list[Message], list[str]]:
    """Its models, and the flags with which they bring no tools. `start` runs it with some arguments."""
    process = await start("debug", "models")
    try:
        models = [entry | NO_TOOLS for entry in (await process.read())["models"]]
    except WRONG_SHAPE:
        raise EngineFailure(CODEX.crashed("gave an unreadable list of models")) from None
    finally:
        await process.close()
    file = setup.state / "models.json"
    await asyncio.to_thread(file.write_text, json.dumps({"models": models}))
    return models, ["--config", f"model_catalog_json={file}"]


async def settings(rpc: Rpc, setup: Setup) -> Message:
    config = (await rpc.call("config/read", {"cwd": str(setup.folder)})).get("config") or {}
    theirs = {name: {"enabled": False} for name in config.get("mcp_servers") or {}}
    return SETTINGS | {"mcp_servers": theirs}
