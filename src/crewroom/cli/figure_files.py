"""`crewroom figure import`."""

from pathlib import Path

from crewroom.cli.client import Refused
from crewroom.cli.terminal import Mistyped, Problem
from crewroom.cli.verb_commands import signed_in


def import_figures(files: list[str], name: str | None, url: str | None, token: str | None) -> None:
    if name and len(files) > 1:
        raise Mistyped("--name is for one file. Import them one at a time.")
    client = signed_in(url, token)
    for path in map(Path, files):
        try:
            with path.open("rb") as content:
                upload = client.upload(path.name, content)
            figure = client.call("figure_import", file=upload["id"], name=name)
        except OSError as error:
            raise Problem(f"Cannot read {path} ({error.strerror}). Check its name.") from error
        except Refused as refusal:
            raise Problem(f"{path}: {refusal}") from refusal
        terms = figure["terms"]
        credit = (
            f" by {', '.join(terms['authors']) or 'unknown'}, licence {terms['licence']}" if terms else ""
        )
        # The file's own words must not steer the terminal.
        print("".join(filter(str.isprintable, f"{figure['name']}: {figure['kind']}{credit}")))
