"""A process that imports the daemon once, and forks one for each order on its stdin. See `daemons.py`."""

import gc
import importlib
import json
import os
import runpy
import signal
import socket
import sys

HEAVY = ["daemon", "engines.managed", "engines.claude", "engines.codex", "engines.acp"]


def until_forked(channel):
    """Returns only in a child, with its order."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        order, descriptors, *_ = socket.recv_fds(channel, 65_536, 4)
        if not order:
            sys.exit()
        if not (pid := os.fork()):
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            return json.loads(order), descriptors
        channel.send(b"%d" % pid)
        for descriptor in descriptors:
            os.close(descriptor)


def be_the_daemon(order, descriptors):
    *standard, alive = descriptors
    os.set_inheritable(alive, False)
    for place, descriptor in enumerate(standard):
        os.dup2(descriptor, place)
        os.close(descriptor)
    os.environ.clear()
    os.environ.update(order["environment"])
    for name, value in order["constants"].items():
        module, _, constant = name.replace("__", ".").rpartition(".")
        setattr(importlib.import_module(f"crewroom.computer.{module}"), constant, value)
    sys.argv[1:] = order["flags"]
    runpy.run_module("crewroom.computer", run_name="__main__")


if __name__ == "__main__":
    for module in HEAVY:
        importlib.import_module(f"crewroom.computer.{module}")
    # A client loads much of its library only as it is made.
    importlib.import_module("httpx2").AsyncClient(verify=False)
    gc.freeze()
    with socket.socket(fileno=os.dup(0)) as channel:
        ordered = until_forked(channel)
    be_the_daemon(*ordered)
