"""Checks what the window needs, and opens it or raises the one that is open."""

import logging
import os
import sys
from importlib.util import find_spec

from crewroom.cli.desktop.servers import Servers
from crewroom.cli.home import Home
from crewroom.cli.terminal import Mistyped, Problem, say
from crewroom.desktop import instance
from crewroom.desktop.addresses import as_address, origin_of, page_of
from crewroom.desktop.instance import Wish
from crewroom.desktop.libraries import ON_DEBIAN
from crewroom.desktop.preferences import Local, Preferences, Remote, folder
from crewroom.system import identity

_LIBRARIES = f"On Debian or Ubuntu, it needs: sudo apt install {' '.join(ON_DEBIAN)}"


def desktop(
    home: str | None, url: str | None, port: int | None, hidden: bool, release_feed: str | None
) -> None:
    wish = Wish(hidden=hidden, release_feed=_feed(release_feed))
    if url is not None:
        if port:
            raise Mistyped("--port is for a home on this computer. Put a server's port in its --url.")
        address = _address(url, "--url")
        wish.target, wish.page = Remote(url=origin_of(address) or ""), page_of(address)
    elif home is not None or port:
        wish.target = Local(home=str(Home(home).path), port=port)
    _require_a_screen()
    try:
        with instance.claimed(wish) as is_first:
            if is_first:
                _open(wish)
            else:
                say("Crewroom is open already.")
    except TimeoutError:
        raise Problem("Crewroom is open already, and does not answer. End that process first.") from None
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise Problem(f"Cannot keep the app's settings in {folder()} ({error.strerror}).") from error


def _open(wish: Wish) -> None:
    if sys.stderr is None:
        # pythonw.exe has no console.
        sys.stdout = sys.stderr = (folder() / "desktop.log").open("w", encoding="utf-8", buffering=1)
    logging.basicConfig(format="%(message)s")
    preferences, servers = Preferences.load(), Servers(dict(os.environ))
    if not (wish.target or preferences.target) and (
        os.environ.get("CREWROOM_HOME") or Home().key_file.exists()
    ):
        wish.target = servers.usual_home()
    try:
        from crewroom.desktop import app
    except ImportError as error:
        raise Problem(f"The desktop app cannot load Qt ({error}). {_LIBRARIES}") from error

    def refuse(cause: str) -> None:
        say(f"Cannot open a window ({cause.rstrip('.')}). Run this from a desktop session. {_LIBRARIES}")

    app.run(wish, preferences, servers, refuse)


def _require_a_screen() -> None:
    if not (find_spec("webview") and find_spec("PySide6")):
        raise Problem(
            "The desktop app needs packages that are not installed. In the checkout, run bin/desktop, "
            "or: pip install '.[desktop]'"
        )
    if not identity.has_desktop():
        raise Problem(
            "There is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set. "
            "Run this from a desktop session, or run `crewroom up` and open its link in a browser."
        )


def _feed(given: str | None) -> str | None:
    if given is None:
        return None
    return "" if given == "off" else _address(given, "--release-feed")


def _address(typed: str, flag: str) -> str:
    if address := as_address(typed):
        return address
    raise Mistyped(f"{flag} is not a web address. Write it like https://crew.example.com.")
