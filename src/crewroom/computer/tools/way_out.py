"""How a wrapped engine runs a command outside its sandbox.

It asks to run `PROGRAM 'command'`. Once that is allowed, the daemon runs the command itself and leaves the
result where the sandbox can read it. Only then does the engine run PROGRAM, which prints that result. So
nothing in the sandbox has a socket or a pipe through which it could have a command run.
"""

import asyncio
import re
import shlex
import shutil
import uuid
from pathlib import Path

from crewroom.computer.engines.base import Setup
from crewroom.computer.tools import shell
from crewroom.computer.tools.mounts import Mount

PLACE = Path("/run/crewroom")
PROGRAM = PLACE / "unsandboxed"
SECONDS = 30 * 60
# A longer one could be shortened on the wire, and a person must see all that they allow.
LONGEST_COMMAND = 16_000
TIMED_OUT, CANNOT_RUN = 124, 126

# One argument, in which the shell expands nothing.
_CALL = re.compile(rf"""{re.escape(str(PROGRAM))} +(?:'[^'\0]*'|\\'|"[^"$`\\\0]*")+""")
_SCRIPT = f"""\
#!/bin/sh
for result in {PLACE}/results/*; do
  [ $# = 1 ] && [ -f "$result/code" ] && [ "$(printf %s "$1")" = "$(cat "$result/command")" ] || continue
  mkdir "/tmp/.shown-${{result##*/}}" 2>/dev/null || continue
  cat "$result/output"
  exit "$(cat "$result/code")"
done
echo "Nothing ran. Make {PROGRAM} 'COMMAND' the whole of a call in your working folder: one" \\
  "argument of at most {LONGEST_COMMAND:,} characters in single quotes, with nothing before or after." >&2
exit {CANNOT_RUN}
"""


def mount(setup: Setup) -> Mount:
    """Writes to the disk, so use a thread."""
    program = _folder(setup) / PROGRAM.name
    program.parent.mkdir(exist_ok=True)
    program.write_text(_SCRIPT)
    program.chmod(0o700)
    return Mount("--ro-bind", PLACE, program.parent)


def command_in(call: str) -> str | None:
    """The command that a shell call wants run outside, if that is all that it does."""
    if len(call) > LONGEST_COMMAND or not _CALL.fullmatch(call.strip()):
        return None
    return shlex.split(call)[1]


async def run(command: str, setup: Setup) -> None:
    try:
        outcome = await shell.run(
            command, folder=setup.folder, sandbox=None, seconds=SECONDS, variables=setup.variables
        )
    except OSError as error:
        outcome = shell.Outcome(f"The command could not start: {error}\n", CANNOT_RUN)
    if outcome.exit_code is None:
        outcome = shell.Outcome(f"{outcome.output}\n[stopped after {SECONDS // 60} minutes]\n", TIMED_OUT)
    await asyncio.to_thread(_leave, _folder(setup) / "results" / uuid.uuid4().hex, command, outcome)


async def forget_results(setup: Setup) -> None:
    await asyncio.to_thread(shutil.rmtree, _folder(setup) / "results", ignore_errors=True)


def _leave(result: Path, command: str, outcome: shell.Outcome) -> None:
    result.mkdir(parents=True)
    for name, text in {"command": command, "output": outcome.output, "code": outcome.exit_code}.items():
        (result / name).write_text(str(text), encoding="utf-8")


def _folder(setup: Setup) -> Path:
    return setup.state / "way-out"
