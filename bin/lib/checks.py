"""The part of bin/test that runs inside .venv. Every check runs, even after one has failed."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from crewroom.cli import programs
from crewroom.cli.terminal import Problem
from crewroom.desktop.libraries import ON_DEBIAN
from crewroom.system.identity import is_root
from steps import CHECKOUT, VENV, announce, one_at_a_time, succeeds
from web_app import WEB, install_packages, with_node

CORES = 2
# The tests can do without the second, but are quicker with it.
BROWSERS = ["chromium", "chromium-headless-shell"]
# Debian's packages, each with a file that shows it is installed.
DOCUMENT_READERS = {
    "poppler-utils": "/usr/bin/pdftotext",
    "fonts-noto-cjk": "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
}
DESKTOP = {
    "xvfb": "/usr/bin/Xvfb",
    "openbox": "/usr/bin/openbox",
    "xdotool": "/usr/bin/xdotool",
    "dbus": "/usr/bin/dbus-daemon",
    "at-spi2-core": "/usr/libexec/at-spi-bus-launcher",
    "python3-gi": "/usr/lib/python3/dist-packages/gi",
    "gir1.2-gtk-3.0": "/usr/share/doc/gir1.2-gtk-3.0",
    "dunst": "/usr/bin/dunst",
    "xcompmgr": "/usr/bin/xcompmgr",
    "trayer": "/usr/bin/trayer",
    **{library: f"/usr/share/doc/{library}" for library in ON_DEBIAN},
}
SHELLS = {shell: f"/usr/bin/{shell}" for shell in ("zsh", "fish")}
LIBREOFFICE = {f"libreoffice-{part}": f"/usr/bin/lo{part}" for part in ("writer", "calc", "impress")}
WINE = {"wine64": "/usr/lib/wine/wine64", "binutils": "/usr/bin/ld"}
# A test spends much of its time waiting, so it takes two workers to fill a core.
PYTEST = ["pytest", "-n", str(2 * CORES), "--dist", "worksteal"]
CHECKS = [
    (CHECKOUT, ["mypy"]),
    (CHECKOUT, ["ruff", "check"]),
    (CHECKOUT, ["ruff", "format", "--check"]),
    (CHECKOUT, ["lint-imports", "--no-logo"]),
    (WEB, ["npm", "run", "lint"]),
    (WEB, ["npm", "run", "types"]),
    (WEB, ["npm", "test"]),
    (WEB, ["npm", "run", "mobile"]),
]
PLATFORMS = ["win32", "darwin"]
ELSEWHERE = [(CHECKOUT, ["python", "bin/lib/other_platforms.py", name]) for name in PLATFORMS]
ELSEWHERE_IN_FULL = [
    (
        CHECKOUT,
        ["mypy", "--platform", name, "--cache-dir", f".mypy_cache/{name}", "src", "bin/lib", "packaging"],
    )
    for name in PLATFORMS
]


def tried_with_apt(packages: list[str]) -> bool:
    """One by one, so that a package which this system lacks does not keep out the others."""
    if not (is_root() and shutil.which("apt-get")):
        return False
    announce(f"Installing {', '.join(packages)} with apt…")
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    succeeds("apt-get", "update")
    for package in packages:
        succeeds("apt-get", "install", "--yes", "--no-install-recommends", package)
    return True


def install_chromium() -> None:
    if not all(map(shutil.which, BROWSERS)):
        tried_with_apt(BROWSERS)
    if shutil.which("chromium"):
        return
    announce("Getting Playwright's Chromium…")
    if not succeeds(VENV / "bin/playwright", "install", "chromium"):
        raise Problem(
            "The browser tests need Chromium, and Playwright could not download it. "
            "Put `chromium` on PATH (`sudo apt install chromium`), then try again."
        )


def install_for(tests: str, wanted: dict[str, str]) -> None:
    missing = [package for package, path in wanted.items() if not Path(path).exists()]
    if missing and not tried_with_apt(missing):
        announce(f"The tests of {tests} need these, or their like: sudo apt install {' '.join(missing)}")


def install_dovecot() -> None:
    if shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin"):
        return
    if tried_with_apt(["dovecot-imapd"]):
        # Debian starts it as a service. The tests run their own, on loopback.
        succeeds("systemctl", "disable", "--now", "dovecot.service", "dovecot.socket")
    else:
        announce("The tests of IMAP need Dovecot 2.3: sudo apt install dovecot-imapd")


def failed_checks(*, full: bool) -> list[str]:
    environment = with_node()
    environment["PATH"] = f"{VENV / 'bin'}{os.pathsep}{environment['PATH']}"
    # Without cached bytecode, each of the many processes that the tests start compiles its imports again.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    run = partial(subprocess.run, env=environment, stdin=subprocess.DEVNULL, text=True)
    results = []
    with ThreadPoolExecutor(CORES) as pool:
        checks = [
            pool.submit(run, command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            for folder, command in CHECKS + (ELSEWHERE_IN_FULL if full else ELSEWHERE)
        ]
        # Or else all of pytest's workers would compile the same modules at once.
        pool.submit(run, ["pytest", "--collect-only"], cwd=CHECKOUT, capture_output=True)
        with one_at_a_time():
            install_packages(CHECKOUT / "tests/engines")
            install_chromium()
            install_dovecot()
            install_for("Tab completion", SHELLS)
            install_for("Windows", WINE if full else {})
            install_for("documents", DOCUMENT_READERS | (LIBREOFFICE if full else {}))
            install_for("the desktop", DESKTOP)
        for check in checks:
            results.append(done := check.result())
            announce(f"\n$ {subprocess.list2cmdline(done.args)}\n{done.stdout.rstrip()}")
    pytest = [*PYTEST, *([] if full else ["-m", "not full"])]
    announce(f"\n$ {subprocess.list2cmdline(pytest)}")
    results.append(run(pytest, cwd=CHECKOUT))
    return [subprocess.list2cmdline(done.args) for done in results if done.returncode]


if __name__ == "__main__":
    try:
        with one_at_a_time():
            programs.fetched(programs.POSTGRES)
            programs.fetched(programs.MAILPIT)
            programs.fetched(programs.VALKEY)
            programs.fetched(programs.SEAWEEDFS)
            install_packages(WEB)
            install_packages(CHECKOUT / "mobile")
        failed = failed_checks(full="--full" in sys.argv)
    except Problem as problem:
        sys.exit(str(problem))
    if failed:
        sys.exit(f"\nFailed: {'; '.join(failed)}")
