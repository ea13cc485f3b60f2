"""Runs the database, the server and the built-in computer together, until told to stop."""

import asyncio
import gc
import logging
import os
import socket
import threading
import webbrowser
from collections.abc import Callable, Coroutine
from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path

from crewroom.cli import programs
from crewroom.cli.home import Home, Running
from crewroom.cli.postgres import Cluster, running_cluster
from crewroom.cli.shared_parts import check_files_folder, check_shared_parts
from crewroom.cli.supervision import keep_computer, keep_database
from crewroom.cli.terminal import Problem, say
from crewroom.computer.loading import loading_for_good
from crewroom.kernel import logs
from crewroom.kernel.migrate import UnusableDatabase
from crewroom.kernel.secrets import Keys
from crewroom.kernel.settings import Settings
from crewroom.mail.incoming.smtp_port import SmtpPort
from crewroom.system import event_loop, identity, limits
from crewroom.system.stopping import unless_stopped

_log = logging.getLogger(__name__)

FirstLink = Callable[[Running], str]
"""Runs in a thread once the server answers, and returns the link to print."""


def run_node(
    settings: Settings,
    listener: socket.socket,
    link: FirstLink,
    *,
    open_browser: bool,
    smtp: SmtpPort | None = None,
) -> None:
    """With an empty `database_url`, it runs a private cluster in the home."""
    _start_logging(settings)
    say(f"Starting Crewroom from {settings.home}")
    if not files("crewroom").joinpath("server/static/index.html").is_file():
        say("The web app is not built, so only the API will answer. Run bin/setup in the checkout.")
        open_browser = False
    with ExitStack() as stack:
        cluster = None
        if not settings.database_url:
            cluster = stack.enter_context(running_cluster(settings.home / "postgres"))
            settings = settings.model_copy(update={"database_url": cluster.url})
        node = _Node(settings, listener, cluster, programs.bubblewrap_if_possible(), link, open_browser, smtp)
        _run_until_stopped(node.run())


def run_server(settings: Settings, listener: socket.socket, smtp: SmtpPort | None) -> None:
    """The server alone. What it prints ends up in logs, so that holds no sign-in link."""

    async def serve() -> None:
        with loading_for_good():
            from crewroom.server.serve import serving

        await check_shared_parts(settings)
        if not settings.s3_bucket:
            await asyncio.to_thread(check_files_folder, settings.home / "files")
        async with serving(settings, listener, smtp):
            gc.freeze()
            _log.info("Crewroom is serving %s", settings.url)
            _log.info("For a sign-in link, run: crewroom admin link --url %s", settings.local_url)
            try:
                await asyncio.Future()
            finally:
                _log.info("Draining.")

    _start_logging(settings)
    _run_until_stopped(serve())


def _start_logging(settings: Settings) -> None:
    logs.start(settings.log_format or "text", settings.log_level or "warning")


def _run_until_stopped(work: Coroutine[None, None, None]) -> None:
    limits.allow_many_sockets()
    try:
        event_loop.run(unless_stopped(work))
    except* (Problem, UnusableDatabase) as errors:
        raise Problem(str(errors.exceptions[0])) from None


class _Node:
    def __init__(
        self,
        settings: Settings,
        listener: socket.socket,
        cluster: Cluster | None,
        bubblewrap: Path | None,
        link: FirstLink,
        open_browser: bool,
        smtp: SmtpPort | None,
    ) -> None:
        self._settings = settings
        self._listener = listener
        self._cluster = cluster
        self._bubblewrap = bubblewrap
        self._link = link
        self._open_browser = open_browser
        self._smtp = smtp

    async def run(self) -> None:
        with loading_for_good():
            from crewroom.server.serve import serving

        await check_shared_parts(self._settings)
        async with serving(self._settings, self._listener, self._smtp) as node, asyncio.TaskGroup() as parts:
            if self._cluster:
                parts.create_task(keep_database(self._cluster, node.pool))
            if self._settings.built_in_computer == "on":
                parts.create_task(keep_computer(self._settings, self._bubblewrap))
            # What start-up made lives for ever, so no collection need walk it again.
            gc.freeze()
            await asyncio.to_thread(self._welcome)
            await asyncio.Future()

    def _welcome(self) -> None:
        settings = self._settings
        running = Running(settings.local_url, os.getpid(), Keys(settings.secret_key).operator_credential)
        Home(settings.home).announce(running)
        link = self._link(running)
        for provider in settings.sign_in_providers:
            say(f"To sign people in, {provider.label} must allow {settings.url}{provider.return_path}")
        if self._smtp:
            say(f"Mail to HANDLE@WORKSPACE.{settings.mail_domain} is taken in on port {settings.smtp_port}.")
        say("\nCrewroom is running. Sign in with this one-time link:\n")
        print(link, flush=True)
        say("\nPress Ctrl-C to stop.")
        if self._open_browser and _has_a_desktop():
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()


def _has_a_desktop() -> bool:
    """Without one, a text browser would take over the terminal and spend the link."""
    return identity.has_desktop() or bool(os.environ.get("BROWSER"))
