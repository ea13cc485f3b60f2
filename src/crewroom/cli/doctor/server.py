"""The server. One that runs checks itself, since only it knows its settings."""

from collections.abc import Iterator

from crewroom.admin.checkup.findings import Checkup, Diagnosis, found
from crewroom.cli.client import Client
from crewroom.cli.computer.folder import PairedFolder
from crewroom.cli.doctor.home_folder import barred_in, is_anothers
from crewroom.cli.launch import Launch, checked


def findings(paired: PairedFolder, listening: dict[str, str | None]) -> Iterator[Diagnosis]:
    home = paired.home
    if running := home.running():
        yield from of_a_running_node(Client(running.url, running.operator_credential, local=True))
    elif paired.is_paired and not (home.key_file.exists() or checked(Launch).secret_key):
        return
    elif is_anothers(home):
        yield found("server", "skipped", "It is not running, and only the home's owner can check it.")
    elif barred_in(home):
        yield found("server", "skipped", "It is not running. Mend the home, and this checks the rest.")
    else:
        # Here, since it loads much of the server.
        from crewroom.cli.doctor import from_settings

        yield from from_settings.findings(home, listening)


def of_a_running_node(operator: Client) -> Iterator[Diagnosis]:
    checkup = Checkup.model_validate(operator.call("operator_checkup"))
    yield found("server", "ok", f"It is running at {operator.url}.")
    yield from checkup.findings
