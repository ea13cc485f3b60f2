"""What may come next on a command line, read from the parsers that will be given it."""

import argparse
import re
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal

from crewroom.cli import command_line
from crewroom.cli.terminal import Parser

if TYPE_CHECKING:
    from crewroom.cli.verb_flags import Operation

# The last word may have a quote that is still open.
_WORD = re.compile(r"""(?:\\.?|"(?:\\.|[^"\\])*"?|'[^']*'?|[^\s"'\\])+""", re.DOTALL)
_CONNECTION = ("--url", "--token")
_MANY = (argparse.ONE_OR_MORE, argparse.ZERO_OR_MORE)


@dataclass(frozen=True)
class Offer:
    words: dict[str, str] = field(default_factory=dict)
    """Each with what it means."""
    kind: Literal["words", "files", "folders"] = "words"


def offer_for(line: str) -> Offer:
    # The mark makes a word of the place at the cursor, even when nothing is typed there.
    _program, *words = _WORD.findall(line + "\0")
    if not words:
        return Offer()
    *before, typed = (word.removesuffix("\0") for word in words)
    offer = _after(before[1:] if before[:1] == ["help"] else before, typed)
    return Offer({word: about for word, about in offer.words.items() if word.startswith(typed)}, offer.kind)


def _after(words: list[str], typed: str) -> Offer:
    while words[:1] and words[0].partition("=")[0] in _CONNECTION:
        if words == [words[0]] and "=" not in words[0]:
            return Offer()
        words = words[1 if "=" in words[0] else 2 :]
    parser, path = command_line.parser(), list[str]()
    while words and words[0] in parser.commands:
        parser, path, words = parser.commands[words[0]], [*path, words[0]], words[1:]
    if parser.has_verbs and words:
        return _of_a_verb([*path, *words], typed)
    if parser.commands and not typed.startswith("-"):
        return Offer() if words else _commands(parser, path)
    return _arguments(parser, words, typed)


@cache
def _operations() -> list["Operation"]:
    from crewroom.cli import installed_api
    from crewroom.cli.verb_flags import operations_in

    return operations_in(installed_api.document())


def _verbs(service: str) -> dict[str, str]:
    return {each.verb: each.summary for each in _operations() if each.service == service}


def _commands(parser: Parser, path: list[str]) -> Offer:
    own = {name: command.description or "" for name, command in parser.commands.items()}
    if not parser.has_verbs:
        return Offer(own)
    if path:
        return Offer(_verbs(path[0]) | own)
    services = {each.service for each in _operations()}
    return Offer({service: ", ".join(_verbs(service)) for service in sorted(services)} | own)


def _of_a_verb(words: list[str], typed: str) -> Offer:
    from crewroom.cli.verb_flags import parser_for

    if len(words) == 1:
        return Offer(_verbs(words[0]))
    for operation in _operations():
        if [operation.service, operation.verb] == words[:2]:
            return _arguments(parser_for(operation), words[2:], typed)
    return Offer()


def _arguments(parser: Parser, words: list[str], typed: str) -> Offer:
    actions = [each for each in parser._actions if each.help != argparse.SUPPRESS]
    flags = {flag: action for action in actions for flag in action.option_strings}
    positionals = [action for action in actions if not action.option_strings]
    taking, has_value = None, False
    for word in words:
        if word.startswith("-") and word != "-":
            taking, has_value = flags.get(word), False
            taking = taking if taking and taking.nargs != 0 else None
        elif taking:
            taking, has_value = taking if taking.nargs in _MANY else None, True
        else:
            del positionals[:1]
    flag, equals, _ = typed.partition("=")
    if equals and flag in flags:
        return _values(flags[flag], f"{flag}=")
    if taking and not (typed.startswith("-") and has_value):
        return _values(taking)
    if positionals and not typed.startswith("-"):
        return _values(positionals[0])
    return Offer(
        {flag: (action.help or "").replace("%%", "%") for flag, action in flags.items() if flag != "-h"}
    )


def _values(action: argparse.Action, prefix: str = "") -> Offer:
    placeholder = str(action.metavar or action.dest.upper())
    if placeholder in ("DIR", "FILE", "PATH"):
        return Offer(kind="folders" if placeholder == "DIR" else "files")
    # A verb's choices are only shown, since the server is what checks them.
    choices = action.choices or (placeholder.strip("{}").split(",") if placeholder.startswith("{") else [])
    return Offer({f"{prefix}{choice}": "" for choice in choices})
