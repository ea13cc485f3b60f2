"""Runs the checks together, each within its time."""

import asyncio
from collections.abc import Coroutine

from crewroom.admin.checkup import address, crews, services
from crewroom.admin.checkup.findings import Diagnosis, found
from crewroom.kernel.calls import Node
from crewroom.kernel.outages import CONNECTION_LOST, refusal_for
from crewroom.kernel.settings import Settings

SECONDS = 25

Checks = dict[str, Coroutine[None, None, list[Diagnosis]]]


def of_settings(settings: Settings, *, serving: bool) -> Checks:
    return {
        "public_url": address.public_url(settings, serving=serving),
        "files": services.files(settings),
        "valkey": services.valkey(settings),
        "mail": services.mail(settings),
    }


def of_the_database(node: Node) -> Checks:
    return {
        "database": services.database(node),
        "providers": crews.providers(node),
        "mailboxes": crews.mailboxes(node),
    }


async def of_a_node(node: Node) -> list[Diagnosis]:
    return await together(
        of_settings(node.settings, serving=True) | of_the_database(node) | {"agents": crews.agents(node)}
    )


async def together(checks: Checks, seconds: int = SECONDS) -> list[Diagnosis]:
    tasks = {check: asyncio.create_task(work) for check, work in checks.items()}
    try:
        # Not a timeout, which would wait for a frozen database to hear that the query is off.
        await asyncio.wait(tasks.values(), timeout=seconds)
        return [finding for check, task in tasks.items() for finding in _outcome(check, task)]
    finally:
        for task in tasks.values():
            task.cancel()


def _outcome(check: str, task: asyncio.Task[list[Diagnosis]]) -> list[Diagnosis]:
    if not task.done():
        why = "It did not answer in time. Check that it is running, and the network on the way to it."
        return [found(check, "failed", why)]
    try:
        return task.result()
    except CONNECTION_LOST as error:
        if check == "database":
            return [found(check, "failed", f"{refusal_for(error).message} If it lasts, see its own log.")]
        return [found(check, "skipped", "This needs the database.")]
