"""Which tools a conversation has, in groups, and in an order that never changes so that caches hit."""

import base64
import json
from dataclasses import dataclass, replace
from functools import partial

from crewroom.computer.engines.managed.client import Client
from crewroom.computer.skills.loading import load_skill
from crewroom.computer.tools import shell_tools
from crewroom.computer.tools.browser import browsing, fetching
from crewroom.computer.tools.fs import tools as fs_tools
from crewroom.computer.tools.kit import Result, Tool, Use, Workbench
from crewroom.computer.tools.mcp import offer
from crewroom.computer.tools.office import tools as office_tools
from crewroom.wire import link
from crewroom.wire.desktop import in_words
from crewroom.wire.gateway import Image

_WRITING = ("fs_write", "fs_edit", "fs_move", "fs_delete", "office_create", "office_edit")


@dataclass(frozen=True)
class Group:
    name: str
    purpose: str
    tools: list[Tool]


async def for_conversation(bench: Workbench, client: Client) -> list[Group]:
    servers = await offer.tools_by_server(bench)
    verbs = [_of(each, client) for each in bench.setup.tools]
    parallel = [each for each in verbs if each.name.startswith("subagent_")]
    desktop = [each for each in verbs if each.name.startswith("desktop_")]
    rest = [each for each in verbs if not each.name.startswith(("subagent_", "desktop_"))]
    groups = [
        Group("files", "Read, find and change files.", fs_tools.TOOLS),
        Group("shell", "Run commands.", shell_tools.TOOLS),
        Group("web", "Read a web page, or download a file.", fetching.TOOLS),
        Group("office", "Word, Excel, PowerPoint and PDF files.", office_tools.TOOLS),
        Group("browser", "Use pages in Chromium: click, type, take screenshots.", browsing.TOOLS),
        *([Group("skills", "Load a skill.", [load_skill])] if bench.setup.skills else []),
        Group("desktop", "See and use the programs on this computer's screen.", desktop),
        Group("subagents", "Work in parallel.", parallel),
        Group("crew", "Chat, tasks, memory and documents.", rest),
        *(Group(f"mcp__{name}", f"The MCP server {name}.", tools) for name, tools in servers.items()),
    ]
    return _without_writing(groups, bench) if bench.setup.read_only else groups


def _without_writing(groups: list[Group], bench: Workbench) -> list[Group]:
    """Only the sandbox keeps a command from writing."""
    withheld = (*_WRITING, *(() if bench.setup.bubblewrap else ("shell_",)))
    kept = [
        replace(group, tools=[tool for tool in group.tools if not tool.name.startswith(withheld)])
        for group in groups
    ]
    return [group for group in kept if group.tools]


def _of(verb: link.Tool, client: Client) -> Tool:
    return Tool(verb.name, verb.description, lambda: verb.parameters, partial(_call, verb, client))


async def _call(verb: link.Tool, client: Client, use: Use, arguments: str) -> Result:
    use.begin("")
    ok, text = await client.call_verb(verb, arguments)
    return await _with_picture(client, text) if ok and verb.has_picture else Result(text, ok)


async def _with_picture(client: Client, answer: str) -> Result:
    seen = json.loads(answer)
    picture = seen["screenshot"] and await client.fetch_file(seen["screenshot"])
    images = [Image(media_type="image/jpeg", data=base64.b64encode(picture).decode())] if picture else []
    return Result(in_words(seen["screenshot"], seen["text"]), images=images)
