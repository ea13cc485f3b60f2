"""Showing a picture to a model. It is decoded by `shrinker.py`, in the sandbox."""

import asyncio
import base64
import re
import sys
from pathlib import Path

from crewroom.computer.engines.base import Setup
from crewroom.computer.engines.contained import CREWROOM
from crewroom.computer.tools import mounts, short_runs
from crewroom.computer.tools.kit import Result, ToolError
from crewroom.computer.tools.paths import Place
from crewroom.wire.gateway import Image

LARGEST_BYTES = 50_000_000
SECONDS = 60

_SIGNATURE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0{4}", re.DOTALL
)


def is_picture(head: bytes) -> bool:
    return _SIGNATURE.match(head) is not None


async def look_at(place: Place, setup: Setup) -> Result:
    content = await asyncio.to_thread(place.read, LARGEST_BYTES)
    command = await asyncio.to_thread(_command, setup)
    ran = await short_runs.run(command, SECONDS, given=content, folder=setup.folder)
    if not (ran and ran.succeeded and ran.output):
        raise ToolError(f"{place.shown} is a damaged image, or has too many pixels to be shown.")
    size, _, picture = ran.output.partition(b"\n")
    image = Image(
        media_type="image/png" if picture.startswith(b"\x89PNG") else "image/jpeg",
        data=base64.b64encode(picture).decode(),
    )
    return Result(f"{place.shown} is an image of {size.decode()}.", images=[image])


def _command(setup: Setup) -> list[str]:
    command = [sys.executable, "-I", str(Path(__file__).with_name("shrinker.py"))]
    if not setup.bubblewrap:
        return command
    ours = tuple(mounts.uncovering(CREWROOM, [setup.folder]))
    return setup.sandbox(extra=ours, read_only=True).wrap(command)
