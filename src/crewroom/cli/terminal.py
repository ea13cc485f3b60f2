"""What the commands tell the person at the terminal. Results go to stdout, and all else to stderr."""

import argparse
import sys
from contextlib import suppress
from typing import Any, NoReturn


class Problem(Exception):
    """Ends a command. Its text names the cause and the fix."""

    exit_status = 1


class Mistyped(Problem):
    """The command line itself is wrong."""

    exit_status = 2


def say(text: str) -> None:
    # A terminal that was closed must not keep anything from stopping in order.
    with suppress(OSError):
        print(text, file=sys.stderr, flush=True)


class Parser(argparse.ArgumentParser):
    def __init__(self, *, has_verbs: bool = False, **options: Any) -> None:
        """With `has_verbs`, a word after it that is none of its own commands is a verb of the API."""
        # An abbreviation that works today would break when a flag is added.
        super().__init__(**options, allow_abbrev=False)
        self.has_verbs = has_verbs

    @property
    def commands(self) -> dict[str, "Parser"]:
        groups = (each for each in self._actions if isinstance(each, argparse._SubParsersAction))
        return {name: command for group in groups for name, command in group.choices.items()}

    def error(self, message: str) -> NoReturn:
        if self.commands and message.startswith("the following arguments are required"):
            self.exit(2, self.format_help())
        self.exit(2, f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.\n")
