"""Where Crewroom keeps things unless it is told otherwise."""

import os
from pathlib import Path

from crewroom.system import places


def default_home() -> Path:
    return places.data()


def cache_folder() -> Path:
    if chosen := os.environ.get("CREWROOM_CACHE_DIR", "").strip():
        return Path(chosen).expanduser().absolute()
    return places.cache()
