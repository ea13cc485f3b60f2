"""`crewroom up`."""

from crewroom.cli.admin import sign_in_link
from crewroom.cli.home import Home
from crewroom.cli.launch import Launch, checked, sign_in_providers
from crewroom.cli.listener import listen, listen_for_mail
from crewroom.cli.node import run_node
from crewroom.cli.stopping import until_stopped
from crewroom.kernel.settings import Settings


def up(
    home: str | None,
    port: str | None,
    smtp_port: str | None,
    host: str | None,
    public_url: str | None,
    no_browser: bool | None,
) -> None:
    launch = checked(Launch, no_browser=no_browser)
    folder = Home(home)
    with until_stopped(), folder.claimed():
        settings = checked(
            Settings,
            home=folder.path,
            database_url=launch.database_url.strip(),
            secret_key=launch.secret_key or folder.secret_key(),
            port=port,
            smtp_port=smtp_port,
            # To a socket, an empty address means every address.
            host=(host or "").strip("[] ") or None,
            public_url=public_url,
            sign_in_providers=sign_in_providers(),
        )
        with listen(settings.host, settings.port) as listener, listen_for_mail(settings) as smtp:
            run_node(settings, listener, sign_in_link, open_browser=not launch.no_browser, smtp=smtp)
