"""The command line of `crewroom doctor`."""

from crewroom.cli.flags import Commands, add_command, add_listening

SECONDS = 45


def add_doctor(commands: Commands) -> None:
    about = "Check the database, engines, logins, sandbox, providers and mail, and say how to fix each."
    doctor = add_command(commands, "doctor", "doctor.command:doctor", about)
    doctor.epilog = (
        f"It changes nothing, calls no model, and ends within {SECONDS} seconds. "
        "The exit status is 1 if a check failed. "
        "While Crewroom is stopped, give it the flags and variables that you start Crewroom with."
    )
    add_listening(doctor)
    doctor.add_argument("--url", help="only ask this node, with CREWROOM_SECRET_KEY")
    doctor.add_argument("--json", action="store_true", help="print the findings as JSON")
