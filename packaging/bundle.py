"""What every installer holds: a real Python with Crewroom in it.

It is not frozen into one program, because Crewroom starts its parts with `python -m`.
"""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import rattler

from crewroom.cli.places import cache_folder
from crewroom.cli.terminal import Problem, say
from crewroom.system import identity

CHECKOUT = Path(__file__).resolve().parents[1]
PYTHON = "python 3.13.*"
SUMMARY = "A team chat where people and AI agents are one crew"
COMMAND = """\
#!/bin/sh
exec "$(dirname "$(readlink -f "$0")")/python/bin/python3" -s -P -m crewroom "$@"
"""

# Qt's wheels hold all of Qt. These are its large parts that the app never loads.
_UNUSED_IN_QT = re.compile(
    r"qml|include|metatypes|typesystems|doc|glue|scripts|assistant|designer|linguist|lupdate|lrelease|qmlls"
    r"|qmlformat|qtwebengine_devtools_resources\.pak|.*\.pyi|(lib)?(av|sw)(codec|format|util|scale|resample).*"
    r"|(lib)?Qt6?(3D|Quick3D|QuickControls2|QuickDialogs2|QuickTemplates2|Designer|Charts|Graphs|DataVis|Help"
    r"|Multimedia|SpatialAudio|ShaderTools|Location|Bluetooth|RemoteObjects|Scxml|Sensors|Serial|QmlCompiler).*"
    r"|sqldrivers|multimedia|assetimporters|sceneparsers|geometryloaders|renderers|renderplugins|qmltooling"
)


def run(*command: str | Path) -> None:
    try:
        done = subprocess.run(command, cwd=CHECKOUT, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    except FileNotFoundError:
        raise Problem(f"Building this installer needs `{command[0]}` on PATH.") from None
    if done.returncode:
        raise Problem(f"`{' '.join(map(str, command))}` failed. Fix the cause above, then try again.")


def fill(prefix: Path, installed_at: str | None = None) -> None:
    """`installed_at` is for the few paths that are written into Python's libraries, such as OpenSSL's."""
    say("Fetching Python…")
    asyncio.run(_fetch_python(prefix, installed_at))
    python = prefix / ("python.exe" if identity.NAME == "windows" else "bin/python3")
    uv = Path(sys.executable).with_name("uv")
    say("Installing Crewroom and its packages…")
    # A link to uv's cache could change while the installer is being packed.
    into = ["--python", str(python), "--link-mode", "copy"]
    run(uv, "pip", "install", "--quiet", *into, "-r", "requirements/desktop.txt", ".")
    for place in [prefix / "include", prefix / "conda-meta", prefix / "share/man", prefix / "share/doc"]:
        shutil.rmtree(place, ignore_errors=True)
    (qt,) = prefix.glob("[Ll]ib/**/site-packages/PySide6")
    _prune(qt)
    say("Compiling…")
    # Nobody can write where it is installed, so Python could not do this later. Some packages hold
    # templates that do not compile.
    compiling = ["-m", "compileall", "-qq", "-j0", "--invalidation-mode", "unchecked-hash"]
    subprocess.run([python, *compiling, "-s", prefix, qt.parents[1]], check=False)
    run(python, "-I", "-c", "import crewroom.desktop.app, crewroom.server.serve")


def save_icon(file: Path, size: int = 512) -> None:
    """In the format that the name ends in."""
    from PIL import Image

    with Image.open(CHECKOUT / "web/public/icon-512.png") as icon:
        file.parent.mkdir(parents=True, exist_ok=True)
        icon.resize((size, size)).save(file)


def write(file: Path, text: str, *, executable: bool = False) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    file.chmod(0o755 if executable else 0o644)


async def _fetch_python(prefix: Path, installed_at: str | None) -> None:
    downloads = cache_folder() / "downloads"
    packages = await rattler.solve(
        [os.environ.get("CREWROOM_CONDA_CHANNEL", "").strip() or "conda-forge"],
        [PYTHON],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        packages, prefix, downloads / "packages", show_progress=False, alternative_target_prefix=installed_at
    )


def _prune(folder: Path) -> None:
    for entry in folder.iterdir():
        if not _UNUSED_IN_QT.fullmatch(entry.name.removesuffix(".exe")):
            if entry.is_dir():
                _prune(entry)
        elif entry.is_dir():
            shutil.rmtree(entry)
        else:
            entry.unlink()
