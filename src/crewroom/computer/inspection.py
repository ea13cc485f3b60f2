"""What this computer has: its engines and its sandbox. Finding out makes no model call."""

import asyncio
import platform
from pathlib import Path

from crewroom.computer.desktop.obstacles import obstacle
from crewroom.computer.engines.acp.known import acp_facts
from crewroom.computer.engines.claude.status import claude_facts
from crewroom.computer.engines.codex.status import codex_facts
from crewroom.computer.site import Site
from crewroom.computer.tools.sandbox import probe
from crewroom.wire.link import ComputerFacts, EngineFacts


async def inspect_computer(site: Site) -> ComputerFacts:
    claude, codex, acp, sandbox_problem = await asyncio.gather(
        claude_facts(), codex_facts(), acp_facts(), probe(site.bubblewrap)
    )
    return ComputerFacts(
        name=platform.node(),
        platform=platform.system(),
        engines=[EngineFacts(name="managed", installed=True), claude, codex, *acp],
        sandbox=not sandbox_problem,
        sandbox_problem=sandbox_problem,
        desktop_obstacle=obstacle(),
        start_folder=str(Path.home()),
    )
