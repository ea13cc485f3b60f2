"""The checks of a running node, for the operator."""

import asyncio
from importlib import import_module

from crewroom.admin.checkup.findings import Checkup
from crewroom.kernel.calls import Guest
from crewroom.kernel.shapes import Nothing
from crewroom.kernel.verbs import verb
from crewroom.people import operator


@verb("operator_checkup", risk="safe")
async def check_up(guest: Guest, args: Nothing) -> Checkup:
    """With the operator's credential: check the database, files, providers, agents, mail and public URL."""
    operator.admit(guest)
    running = await asyncio.to_thread(import_module, "crewroom.admin.checkup.running")
    return Checkup(findings=await running.of_a_node(guest.node))
