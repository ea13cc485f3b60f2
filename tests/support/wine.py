"""Crewroom's Windows code under Wine, on conda-forge's Windows builds and PyPI's Windows wheels.

async with Windows(tmp_path) as windows:
    up = await windows.start("-m", "crewroom", "up")
    print(await windows.run("-c", "import sys; print(sys.platform)"))
"""

import asyncio
import ensurepip
import io
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import rattler

import crewroom
from crewroom.cli.places import cache_folder
from tests.support.crew import eventually

WINE = Path("/usr/lib/wine/wine64")
SOURCE = Path(crewroom.__file__).parents[1]
KIT = cache_folder() / "windows"
PYTHON = KIT / "python/python.exe"
NODE = KIT / "node"
# Later ones ask Wine 8 for a function that it lacks.
_PYTHON_VERSION = "3.11"
_PACKAGES = {"python": f"python {_PYTHON_VERSION}.*", "node": "nodejs 22.*", "shell": "m2-bash"}
# Rust's libraries want a function that Wine 8 has only under its older name.
_RANDOM_BYTES = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


class Program:
    """Wine can write only to a pipe, so this keeps reading it."""

    def __init__(self, process):
        self.process, self.output = process, ""
        self._reading = asyncio.create_task(self._read())

    async def ended(self):
        await eventually(lambda: self.process.returncode is not None, 400)
        # Under Wine, whatever it has left running keeps the pipe open.
        await asyncio.wait([self._reading], timeout=2)
        return self.process.returncode

    async def _read(self):
        async for line in self.process.stdout:
            self.output += line.decode(errors="replace")


class Windows:
    def __init__(self, folder):
        self.disk = folder / "wine/drive_c"
        self.environment = {
            "HOME": str(folder),
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(self.disk.parent),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
        }

    async def __aenter__(self):
        await _fetch_kit()
        self.disk.parent.mkdir()
        await self._server("--persistent")
        # What this starts in the background would keep a pipe open.
        await self._quietly(WINE, "winecfg", "-v", "win10")
        shutil.copytree(KIT / "shell/Library/usr/bin", self.disk / "Program Files/Git/bin")
        (self.disk / "Program Files/tmp").mkdir()
        return self

    async def __aexit__(self, *_):
        await self._server("--kill")
        await self._server("--wait")

    async def start(self, *arguments, program=PYTHON, **variables):
        process = await asyncio.create_subprocess_exec(
            *(WINE, program, *map(str, arguments)),
            cwd=self.disk,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        return Program(process)

    async def run(self, *arguments, status=0, **options):
        started = await self.start(*arguments, **options)
        assert await started.ended() == status, started.output
        return started.output

    def processes(self, word):
        """As Linux sees them, so this does not depend on what is being tested."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if word in process.cmdline() and process.environ().get("WINEPREFIX") == str(self.disk.parent):
                    found.append(process)
        return found

    async def _server(self, flag):
        await self._quietly(WINE.with_name("wineserver64"), flag)

    async def _quietly(self, *command):
        nowhere = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        await (await asyncio.create_subprocess_exec(*command, env=self.environment, **nowhere)).wait()


async def _fetch_kit():
    system = rattler.GenericVirtualPackage(
        rattler.PackageName("__win"), rattler.Version("10"), rattler.BuildString("0")
    )
    for name, spec in _PACKAGES.items():
        if not (KIT / name / ".complete").exists():
            shutil.rmtree(KIT / name, ignore_errors=True)
            gateway, platform = rattler.Gateway(cache_dir=KIT / "index"), rattler.Platform("win-64")
            records = await rattler.solve(
                ["conda-forge"], [spec], gateway, platforms=["win-64", "noarch"], virtual_packages=[system]
            )
            await rattler.install(
                records, KIT / name, KIT / "packages", platform=platform, show_progress=False
            )
            (KIT / name / ".complete").touch()
    await asyncio.to_thread(_furnish_python)


def _furnish_python():
    packages, exports = PYTHON.parent / "Lib/site-packages", KIT / "exports.def"
    command = [Path(sys.executable).with_name("uv"), "pip", "install", "--quiet", "--target", packages]
    command += ["--python-platform", "windows", "--python-version", _PYTHON_VERSION]
    subprocess.run([*command, "-r", SOURCE.parent / "requirements/run.txt"], check=True)
    (packages / "crewroom.pth").write_text(on_windows(SOURCE))
    exports.write_text(_RANDOM_BYTES)
    library = PYTHON.with_name("bcryptprimitives.dll")
    subprocess.run(["ld", "-m", "i386pep", "--dll", "-e", "0", "-o", library, exports], check=True)


def make_program(path, script):
    """An .exe as pip makes them: a launcher, a line that names Python, and a zip."""
    (pip,) = Path(ensurepip.__file__).parent.glob("_bundled/pip-*.whl")
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(code := io.BytesIO(), "w") as archive:
        archive.write(script, "__main__.py")
    launcher = zipfile.Path(pip, "pip/_vendor/distlib/t64.exe").read_bytes()
    path.write_bytes(launcher + f"#!{on_windows(PYTHON)}\n".encode() + code.getvalue())
