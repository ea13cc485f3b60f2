"""The `crewroom` command lines in a text, held against the real parsers. None of them is run."""

import re
import shlex
from functools import cache

from crewroom.cli import command_line
from crewroom.cli.operations import IN_WORDS
from crewroom.cli.verb_flags import operations_in, parser_for
from crewroom.server import openapi

# As a command's first word: not the server's name in `codex mcp add crewroom`, or a namespace's.
_STARTS = re.compile(
    r"""(?mx) (?: ^ | \$\  | \$\( | [|&]\  | --\  | =\S+\  | (?:server|computer)\  | bin/ )
    crewroom \ (?= ( (?: "(?:[^"\\]|\\.)*" | '[^']*' | (?<=\w)\|(?=\w) | [^\n|&>\#)"'] )+ ) )"""
)


def command_lines(text):
    """The words after each `crewroom`."""
    return [shlex.split(rest) for rest in _STARTS.findall(text.replace("\\\n", " "))]


@cache
def root():
    return command_line.parser()


@cache
def operations():
    return {each.command: each for each in operations_in(openapi.document())}


def parser_of(words):
    """The parser that these words lead to, and the words that are left for it."""
    if command_line.is_a_verb(root(), words):
        command = " ".join(words[:2])
        assert command in operations(), f"There is no `crewroom {command}`."
        return parser_for(operations()[command], by_hand=command in IN_WORDS), words[2:]
    parser = root()
    while words and parser.commands and not words[0].startswith("-"):
        assert words[0] in parser.commands, f"There is no `{parser.prog} {words[0]}`."
        parser, words = parser.commands[words[0]], words[1:]
    return parser, words


def spelled_out(words):
    """`admin backup|verify` is two command lines."""
    for place, word in enumerate(words[:2]):
        if "|" in word:
            return [[*words[:place], each, *words[place + 1 :]] for each in word.split("|")]
    return [words]


def own_commands(parser=None):
    parser = parser or root()
    return [name for each in parser.commands.values() for name in own_commands(each)] or [parser.prog]
