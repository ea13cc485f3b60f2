"""What the run changes in the processes that it starts. The product has no switch for any of it."""

import importlib
import sys
from datetime import timedelta

LEASE_SECONDS = 4
SWEEP_SECONDS = 0.5
PATIENCE = 240

# So that what is lost in a fault is noticed in seconds, and not in a minute.
HASTE = {
    "crewroom.agents.turns.LEASE": timedelta(seconds=LEASE_SECONDS),
    "crewroom.kernel.database.LONGEST_IDLE_SECONDS": LEASE_SECONDS - 1,
    "crewroom.server.link.PING_SECONDS": 1.0,
    "crewroom.server.workers._SWEEP_SECONDS": SWEEP_SECONDS,
    "crewroom.computer.link.LONGEST_PAUSE_SECONDS": 0.5,
    "crewroom.computer.engines.managed.client.RETRY_DELAYS": (0.2, 0.3, *[0.5] * 120),
    "crewroom.computer.git.merging_branch.LONGEST_PAUSE_SECONDS": 1.0,
}


def find(seam):
    module_name, _, name = seam.rpartition(".")
    module = importlib.import_module(module_name)
    if not hasattr(module, name):
        raise LookupError(f"{seam} is gone. Point {__file__} at what has taken its place.")
    return module, name


def hasten():
    for seam, value in HASTE.items():
        setattr(*find(seam), value)


def _replace(seam, make):
    """Also where it was imported by name."""
    real = getattr(*find(seam))
    fake = make(real)
    for module in [each for name, each in sys.modules.items() if name.startswith("crewroom.")]:
        vars(module).update({name: fake for name, value in vars(module).items() if value is real})


def _open_the_gate(_real):
    async def nothing_is_unseen(*_, **__):
        return None

    return nothing_is_unseen


def _take_any_receipt(real):
    from crewroom.work import claims, tasks

    async def held(call, args):
        task = await tasks.for_member(call, args.task, lock=True)
        if task.state != "active":
            return await real(call, args)
        newest = "task = $1 AND member = $2 ORDER BY started_at DESC"
        return task, (await claims.select(call, newest, task.id, call.caller.handle))[0]

    return held


def _forget_cursors(real):
    def create_app(*args, **options):
        app = real(*args, **options)

        async def from_now(scope, receive, send):
            await app(scope | {"query_string": b""} if scope["type"] == "websocket" else scope, receive, send)

        return from_now

    return create_app


SABOTAGE = {
    "gate": ("crewroom.chat.gate.first_unseen", _open_the_gate),
    "fencing": ("crewroom.work.dispatch._held", _take_any_receipt),
    "replay": ("crewroom.server.app.create_app", _forget_cursors),
}


def sabotage(name):
    _replace(*SABOTAGE[name])
