"""The system's programs that the tests need, which root gets with apt."""

import os
import shutil
from pathlib import Path

from crewroom.cli.terminal import Problem
from crewroom.desktop.libraries import ON_DEBIAN
from crewroom.system.identity import is_root
from steps import VENV, announce, succeeds

# Debian's packages, each with a file that shows it is installed.
# The tests can do without the second browser, but are quicker with it.
BROWSERS = {name: f"/usr/bin/{name}" for name in ("chromium", "chromium-headless-shell")}
IMAP = {"dovecot-imapd": "/usr/sbin/dovecot"}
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
_INSTALL = ("apt-get", "install", "--yes", "--no-install-recommends")


def install(*, full: bool) -> None:
    wanted = BROWSERS | IMAP | DOCUMENT_READERS | DESKTOP | SHELLS | (LIBREOFFICE | WINE if full else {})
    missing = [package for package, path in wanted.items() if not Path(path).exists()]
    if missing and is_root() and shutil.which("apt-get"):
        _install_with_apt(missing)
    elif missing:
        announce(f"Some tests need these, or their like: sudo apt install {' '.join(missing)}")
    if not shutil.which("chromium"):
        _get_playwrights_chromium()


def _install_with_apt(packages: list[str]) -> None:
    announce(f"Installing {', '.join(packages)} with apt…")
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    succeeds("apt-get", "update")
    if not succeeds(*_INSTALL, *packages):
        # A package that this system lacks must not keep out the others.
        for package in packages:
            succeeds(*_INSTALL, package)
    if IMAP.keys() & packages:
        # Debian starts it as a service. The tests run their own, on loopback.
        succeeds("systemctl", "disable", "--now", "dovecot.service", "dovecot.socket")


def _get_playwrights_chromium() -> None:
    announce("Getting Playwright's Chromium…")
    if not succeeds(VENV / "bin/playwright", "install", "chromium"):
        raise Problem(
            "The browser tests need Chromium, and Playwright could not download it. "
            "Put `chromium` on PATH (`sudo apt install chromium`), then try again."
        )
