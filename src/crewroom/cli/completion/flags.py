"""The command line of `crewroom completion`."""

import argparse

from crewroom.cli.flags import Commands, add_command

_HOW = """\
add its line to your shell's start-up file:
  ~/.bashrc                    eval "$(crewroom completion bash)"
  ~/.zshrc                     eval "$(crewroom completion zsh)"
  ~/.config/fish/config.fish   crewroom completion fish | source
  $PROFILE                     crewroom completion powershell | Out-String | Invoke-Expression
"""


def add_completion(commands: Commands) -> None:
    about = "Print the script that gives a shell Tab completion."
    completion = add_command(commands, "completion", "completion.command:completion", about)
    completion.epilog, completion.formatter_class = _HOW, argparse.RawDescriptionHelpFormatter
    completion.add_argument("shell", choices=("bash", "zsh", "fish", "powershell"), help="which shell")
    completion.add_argument("--line", action="store_true", help=argparse.SUPPRESS)
