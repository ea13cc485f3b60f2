"""Runs a command. Each is imported only when it runs, so that help appears at once."""

import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from crewroom.cli import command_line
from crewroom.cli.terminal import Problem, say
from crewroom.computer.loading import loading_for_good
from crewroom.system.processes import speak_utf8

_AS_AFTER_SIGPIPE = 141


def main() -> None:
    speak_utf8()
    try:
        _run(sys.argv[1:])
        sys.stdout.flush()
    except Problem as problem:
        say(str(problem))
        sys.exit(problem.exit_status)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(_AS_AFTER_SIGPIPE)


def _run(words: Sequence[str]) -> None:
    parser = command_line.parser()
    if words and words[0] == "help":
        words = [*words[1:], "--help"]
    if not words:
        parser.print_help()
    elif command_line.is_a_verb(parser, words):
        with loading_for_good():
            from crewroom.cli.verb_commands import call_verb

        call_verb(words)
    else:
        options = vars(parser.parse_args(words))
        module, function = options.pop("run").split(":")
        with loading_for_good():
            command = getattr(import_module(f"crewroom.cli.{module}"), function)
        command(**options)
