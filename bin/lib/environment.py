"""Makes .venv and installs one of the lock files, `run`, `desktop` or `test`, into it.

With `test`, it also makes the environment of the OIDC provider that the tests sign in through.
"""

import os
import shutil
import subprocess
import sys
import venv

from steps import (
    CHECKOUT,
    LINKS_ARE_FREE,
    SCRIPTS,
    VENV,
    announce,
    fingerprint,
    holds,
    is_in_venv,
    one_at_a_time,
    run,
    succeeds,
)

PYTHON = SCRIPTS / "python"
UV = SCRIPTS / "uv"
OIDC_PROVIDER = VENV / "oidc-provider"
UV_PIN = "uv==0.13.15"


def make_environment() -> None:
    # Its scripts hold its own path, so it does not survive a move.
    place = VENV / "place.stamp"
    moved = place.exists() and not holds(place, str(VENV))
    if moved or not is_in_venv("python"):
        announce("Making .venv…")
        venv.create(VENV, clear=True, symlinks=LINKS_ARE_FREE)
    if not place.exists():
        place.write_text(str(VENV), "utf-8")
    if not is_in_venv("uv"):
        install_uv()


def install_uv() -> None:
    # Debian ships ensurepip apart from Python, so any other installer at hand will do.
    if succeeds(PYTHON, "-m", "ensurepip"):
        run(PYTHON, "-m", "pip", "install", UV_PIN)
    elif shutil.which("uv"):
        run("uv", "pip", "install", "--python", VENV, UV_PIN)
    elif shutil.which("pip3"):
        run("pip3", "--python", VENV, "install", UV_PIN)
    else:
        sys.exit("This Python came without pip. Add it (`sudo apt install python3-venv`), then try again.")


def with_pips_mirror() -> dict[str, str]:
    """uv does not read pip's settings, where people name their mirror."""
    asked = subprocess.run([PYTHON, "-m", "pip", "config", "get", "global.index-url"], capture_output=True)
    mirror = os.environ.get("PIP_INDEX_URL") or asked.stdout.decode().strip()
    return ({"UV_DEFAULT_INDEX": mirror} if mirror else {}) | dict(os.environ)


def install(name: str) -> None:
    lock_file = CHECKOUT / f"requirements/{name}.txt"
    stamp, wanted = VENV / f"{name}.stamp", fingerprint([lock_file, CHECKOUT / "pyproject.toml"])
    if not holds(stamp, wanted):
        announce(f"Installing the Python packages in requirements/{name}.txt…")
        run(UV, "pip", "install", "--python", VENV, "-r", lock_file, "-e", ".", env=with_pips_mirror())
        stamp.write_text(wanted)


def install_oidc_provider() -> None:
    lock_file = CHECKOUT / "requirements/oidc-provider.txt"
    stamp, wanted = OIDC_PROVIDER / "lock.stamp", fingerprint([lock_file])
    if not holds(stamp, wanted):
        announce("Installing the tests' OIDC provider…")
        venv.create(OIDC_PROVIDER, clear=True, symlinks=LINKS_ARE_FREE)
        run(UV, "pip", "install", "--python", OIDC_PROVIDER, "-r", lock_file, env=with_pips_mirror())
        stamp.write_text(wanted)


if __name__ == "__main__":
    try:
        with one_at_a_time():
            make_environment()
            install(sys.argv[1])
            if sys.argv[1] == "test":
                install_oidc_provider()
    except PermissionError as error:
        sys.exit(f"Cannot write {error.filename}. Run this as the user who owns the checkout.")
