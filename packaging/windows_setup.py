"""A set-up program, made by Inno Setup 6.3 or newer. It is not signed."""

from pathlib import Path

import bundle
from crewroom import __version__

_COMMAND = '@"%~dp0python\\python.exe" -X utf8 -s -P -m crewroom %*\n'


def build(scratch: Path, into: Path) -> Path:
    app, name = scratch / "app", f"Crewroom-{__version__}-setup"
    bundle.fill(app / "python")
    bundle.write(app / "crewroom.cmd", _COMMAND)
    bundle.save_icon(app / "crewroom.ico", 256)
    script = Path(__file__).with_name("crewroom.iss")
    bundle.run("iscc", "/Q", f"/DVersion={__version__}", f"/DApp={app}", f"/O{into}", f"/F{name}", script)
    return into / f"{name}.exe"
