"""Starts the demo in a throwaway folder."""

import secrets
import tempfile
from pathlib import Path

from pydantic import AnyUrl

from crewroom.cli.demo import post
from crewroom.cli.demo.cast import HANDLES
from crewroom.cli.demo.model import scripted_model
from crewroom.cli.demo.sample import create_project
from crewroom.cli.demo.seed import seed
from crewroom.cli.home import Home, Running
from crewroom.cli.launch import Launch, checked
from crewroom.cli.listener import listen
from crewroom.cli.node import run_node
from crewroom.cli.stopping import until_stopped
from crewroom.cli.terminal import say
from crewroom.kernel.settings import Settings
from crewroom.mail.incoming.smtp_port import SmtpPort

_SECONDS_PER_WORD = 0.035


def demo(port: int | None, no_browser: bool | None) -> None:
    launch = checked(Launch, no_browser=no_browser)
    with until_stopped(), tempfile.TemporaryDirectory(prefix="crewroom-demo-") as throwaway:
        say("This is a demo. The agents' words and edits are scripted; commands, checks and merges are real.")
        say("No mail leaves this machine, and all of it is deleted when you stop it.")
        home = Home(Path(throwaway, "home"))
        project = home.path.with_name("tipjar")
        create_project(project)
        # Variables that are meant for a real Crewroom, such as its database, must not reach this one.
        settings = Settings.model_construct(
            home=home.path, database_url="", secret_key=secrets.token_urlsafe(32), demo=True
        )
        with (
            home.claimed(),
            listen(settings.host, port or 0) as listener,
            listen(settings.host, 0) as for_mail,
            post.dead_end() as way_out,
            scripted_model(HANDLES) as model,
        ):
            settings.port = listener.getsockname()[1]
            settings.smtp_port = smtp_port = for_mail.getsockname()[1]
            settings.smtp_url = AnyUrl(way_out)
            # A scripted model has no limits to keep to.
            settings.computer_start_gap_ms, settings.computer_max_turns = 0, 12

            def slow_down() -> None:
                model.seconds_per_word = _SECONDS_PER_WORD

            def seeded(running: Running) -> str:
                say("Setting the crew to work…")
                return seed(running, model.base_url, project, smtp_port, settled=slow_down)

            run_node(
                settings, listener, seeded, open_browser=not launch.no_browser, smtp=SmtpPort(for_mail, None)
            )
