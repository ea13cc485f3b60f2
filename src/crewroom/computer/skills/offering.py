"""Finds a turn's skills, and lists those that its engine would not find by itself."""

import asyncio
import itertools
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from crewroom.computer.engines.base import OfferedSkill, Setup
from crewroom.computer.site import Site
from crewroom.computer.skills import copies
from crewroom.computer.tools import paths
from crewroom.computer.tools.kit import ToolError
from crewroom.wire.link import StartTurn
from crewroom.wire.skills import MAIN_BYTES, MAIN_FILE, BadSkill, read_instructions
from crewroom.wire.steps import Step

OF_CLAUDE, OF_ALL = ".claude/skills", ".agents/skills"
MOST_IN_A_FOLDER = 100
MOST_LISTED = 30
DESCRIPTION_CHARACTERS = 3_000
"""Shared by all in a list."""
_TO_LOAD = "Skills: when a task fits one, call skill_load with its name first."
_TO_READ = f"Skills: when a task fits one, first read the {MAIN_FILE} in its folder, and follow it."


async def with_skills(setup: Setup, order: StartTurn, site: Site) -> tuple[Setup, Step | None]:
    """The step tells people of skills that had to be left out."""
    if order.guarded:
        return setup, None
    # A room's folder may be on a slow mount. The daemon's own are quicker to check than a thread is.
    if order.skills or order.folder or _has_skills(setup.folder):
        return await asyncio.to_thread(_with_skills, setup, order, site)
    return setup, None


def _has_skills(folder: Path) -> bool:
    return any(os.path.isdir(folder / place) for place in (OF_CLAUDE, OF_ALL))  # noqa: PTH112


def _with_skills(setup: Setup, order: StartTurn, site: Site) -> tuple[Setup, Step | None]:
    places, problems = [setup.folder / OF_CLAUDE, setup.folder / OF_ALL], []
    if order.skills:
        setup = replace(setup, skills_copy=(root := site.skills_folder(order.conversation)))
        missing = copies.bring(order.skills, root, site.skills_folder("store"), setup)
        problems += [f"{name}: It could not be downloaded. The next turn tries again." for name in missing]
        places.append(copies.place_in(root))
    found = [skill for place in places for skill in _skills_in(place, setup, problems)]
    # A stored skill wins, since an agent can write to its working folder.
    skills = tuple({skill.name: skill for skill in found}.values())
    # Codex can be given folders of skills too, but may then show its model their names alone.
    known = {
        skill.name for skill in found if order.engine == "claude" and skill.folder.parent.match(OF_CLAUDE)
    }
    unknown = sorted((skill for skill in skills if skill.name not in known), key=lambda skill: skill.name)
    prompt = "\n\n".join(filter(None, [setup.standing_prompt, listing(unknown, order.engine != "managed")]))
    notice = Step(key="skills", kind="notice", title="Some skills were left out", output="\n".join(problems))
    setup = replace(setup, standing_prompt=prompt, skills=skills, skill_versions=tuple(order.skills))
    return setup, notice if problems else None


def _skills_in(place: Path, setup: Setup, problems: list[str]) -> Iterator[OfferedSkill]:
    mains = place.glob("*/[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]")
    most = MOST_IN_A_FOLDER if place.is_relative_to(setup.folder) else None
    for main in itertools.islice(sorted(mains), most):
        try:
            instructions = read_instructions(paths.locate(setup, str(main)).read(MAIN_BYTES))
        except (BadSkill, ToolError, OSError) as problem:
            problems.append(f"{main.parent}: {problem}")
        else:
            yield OfferedSkill(instructions.name, instructions.description, main)


def listing(skills: list[OfferedSkill], with_folders: bool) -> str:
    """Bounded, since it is in every request, and a model's window may be small."""
    if not skills:
        return ""
    listed, others = skills[:MOST_LISTED], skills[MOST_LISTED:]
    share = DESCRIPTION_CHARACTERS // len(listed)
    lines = [_TO_READ if with_folders else _TO_LOAD]
    for skill in listed:
        about = skill.description if len(skill.description) <= share else f"{skill.description[:share]}…"
        lines.append(f"- {skill.name}{f' ({skill.folder})' if with_folders else ''}: {about}")
    if others:
        folders = " and ".join(sorted({str(skill.folder.parent) for skill in others}))
        way = f"Search {folders}." if with_folders else "Give skill_load a word to search for."
        lines.append(f"There are {len(others)} more. {way}")
    return "\n".join(lines)
