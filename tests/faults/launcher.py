"""`python -m tests.faults.launcher [SABOTAGE]` loads Crewroom once, and forks a command for each input line.

A node that was killed is then back in a moment. When the input ends, all that was started is killed.
"""

import gc
import importlib
import json
import os
import signal
import sys
import traceback
from contextlib import suppress

import psutil

from tests.faults import patches

PRELOADED = (
    "crewroom.cli.main",
    "crewroom.cli.computer.run",
    "crewroom.server.serve",
    "crewroom.models.attempt",
    "openai.resources.chat",
    "pydantic_ai.models.openai",
    "genai_prices.data",
    "valkey.asyncio",
)


def become(words, environment, log):
    os.setsid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    output = os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.environ.update(environment)
    os.chdir(os.environ["HOME"])
    sys.argv = ["crewroom", *words]
    sys.modules["crewroom.cli.main"].main()


def main():
    for module in PRELOADED:
        importlib.import_module(module)
    patches.hasten()
    for name in sys.argv[1:]:
        patches.sabotage(name)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for line in sys.stdin:
        if pid := os.fork():
            print(pid, flush=True)
            continue
        try:
            become(**json.loads(line))
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            child.kill()


if __name__ == "__main__":
    main()
