"""Verbs for skills. Only people change them."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated

from pydantic import StringConstraints

from crewroom.agents import roster
from crewroom.chat import attachments
from crewroom.kernel.calls import Call
from crewroom.kernel.files import read_bytes
from crewroom.kernel.refusals import BadInput, Conflict, Refusal, TooLarge
from crewroom.kernel.shapes import Done, Id, Input, Output, Position
from crewroom.kernel.verbs import verb
from crewroom.knowledge.skills import giving, skills
from crewroom.knowledge.skills.skills import SKILLS_CHANGED, Scope, Skill
from crewroom.people.handles import Handle
from crewroom.wire import skill_archives
from crewroom.wire.skill_archives import MOST_BYTES, Files
from crewroom.wire.skills import MAIN_BYTES, MAIN_FILE, BadSkill, Instructions, read_instructions

FilePath = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=250)]
FileText = Annotated[str, StringConstraints(max_length=MAIN_BYTES)]


class SkillScope(Input):
    project: Id | None = None
    agent: Handle | None = None
    """With neither this nor `project`, the whole workspace."""


class CreateSkill(SkillScope):
    text: FileText
    """Its SKILL.md."""


class ImportSkills(SkillScope):
    file: Id
    """An uploaded SKILL.md, or a zip of one or more skills' folders."""
    replace: bool = False
    """Whether one may take the place of a skill of the same name."""


class WhichSkill(Input):
    skill: Id
    """Its id or name."""


class ReadSkill(WhichSkill):
    path: FilePath = MAIN_FILE


class WriteSkill(ReadSkill):
    text: FileText | None
    """Null deletes the file."""
    base_version: Position | None = None
    """If the skill has a newer version, it is left as it is."""


class ListedSkill(Skill):
    may_change: bool
    withheld_from: list[str]
    """Agents that do not get it, since its last author may not command their computer."""


class SkillListing(Output):
    skills: list[ListedSkill]


class ImportedSkills(Output):
    skills: list[Skill]


class SkillFile(Output):
    path: str
    size: int


class OpenedSkill(Skill):
    files: list[SkillFile]
    text: str | None
    """Of the file that was asked for. Null if it is not text, or too large to edit here."""


@contextmanager
def _refusing(where: str = "") -> Iterator[None]:
    try:
        yield
    except BadSkill as problem:
        raise BadInput("bad_skill", f"In {where}: {problem}" if where else str(problem)) from None


@verb("skill_list", risk="safe", audience="members")
async def list_skills(call: Call, args: SkillScope) -> SkillListing:
    """List every skill, or those of the workspace with a project's and an agent's."""
    scope = await skills.scope_named(call, args.project, args.agent)
    found = await skills.select(
        call,
        "($1::text, $2::text) IS NULL OR project = $1 OR agent = $2 OR (project, agent) IS NULL",
        *(scope.project, scope.agent),
    )
    agents = await roster.everyone(call)
    trusted = {
        computer: {each.id for each in await giving.trusted_on(call, computer, found)}
        for computer in {agent.computer for agent in agents}
    }
    mine = {each for each in {Scope(s.project, s.agent) for s in found} if await _has_say(call, each)}
    return SkillListing(
        skills=[
            ListedSkill(
                **dict(skill),
                may_change=Scope(skill.project, skill.agent) in mine,
                withheld_from=[
                    agent.handle
                    for agent in agents
                    if skill.agent in (None, agent.handle) and skill.id not in trusted[agent.computer]
                ],
            )
            for skill in found
        ]
    )


async def _has_say(call: Call, scope: Scope) -> bool:
    with suppress(Refusal):
        await skills.require_say(call, scope)
        return call.caller.kind == "person"
    return False


@verb("skill_get", risk="safe", audience="members")
async def get_skill(call: Call, args: ReadSkill) -> OpenedSkill:
    """Get a skill, the list of its files, and the text of one."""
    skill = await skills.named(call, args.skill)
    with _refusing():
        content = await skills.content_of(call, skill, skill_archives.checked_path(args.path))
    text = None
    with suppress(UnicodeDecodeError):
        text = content.decode() if len(content) <= MAIN_BYTES and b"\x00" not in content else None
    files = [SkillFile(path=path, size=size) for path, size in (await skills.sizes(call, skill)).items()]
    return OpenedSkill(**dict(skill), files=files, text=text)


@verb("skill_create", risk="dangerous")
async def create_skill(call: Call, args: CreateSkill) -> Skill:
    """Add a skill for the workspace, a project or an agent, from the text of its SKILL.md."""
    scope = await skills.scope_named(call, args.project, args.agent)
    await skills.require_say(call, scope)
    with _refusing():
        instructions = await asyncio.to_thread(read_instructions, args.text.encode())
    await skills.lock(call)
    return await skills.save(call, scope, None, instructions, {MAIN_FILE: args.text.encode()})


@verb("skill_import", risk="dangerous")
async def import_skills(call: Call, args: ImportSkills) -> ImportedSkills:
    """Add the skills in an uploaded file: all of them, or none."""
    scope = await skills.scope_named(call, args.project, args.agent)
    await skills.require_say(call, scope)
    file = await attachments.for_member(call, args.file)
    if file.size > MOST_BYTES:
        raise TooLarge("too_large", f"Skills may take {MOST_BYTES // 10**6} MB at a time. Leave some out.")
    found = await asyncio.to_thread(_skills_in, await read_bytes(call.node, call.workspace, file.id))
    await skills.lock(call)
    there, saved = await skills.in_scope(call, scope), []
    for instructions, files in found:
        if old := there.pop(instructions.name, None):
            if not args.replace:
                raise skills.name_taken(old.name)
            await call.db.execute("DELETE FROM skill_files WHERE skill = $1", old.id)
        saved.append(await skills.save(call, scope, old, instructions, files))
    return ImportedSkills(skills=saved)


def _skills_in(content: bytes) -> list[tuple[Instructions, Files]]:
    with _refusing():
        files = skill_archives.unpack(content) if content.startswith(b"PK") else {MAIN_FILE: content}
        folders = skill_archives.by_skill(files)
    found: dict[str, tuple[Instructions, Files]] = {}
    for folder, its_files in folders.items():
        with _refusing(folder):
            instructions = read_instructions(its_files[MAIN_FILE])
            if instructions.name in found:
                raise BadSkill(f"Another skill in this upload is named {instructions.name} too. Rename one.")
        found[instructions.name] = instructions, its_files
    return list(found.values())


@verb("skill_write", risk="dangerous")
async def write_skill(call: Call, args: WriteSkill) -> Skill:
    """Add, change or delete one text file of a skill. Agents have it from their next turn."""
    skill = await skills.to_change(call, args.skill)
    if args.base_version not in (None, skill.version):
        raise Conflict(
            "stale_version",
            f"@{skill.updated_by} has changed this skill since. Read it again, then edit that version.",
            version=skill.version,
        )
    with _refusing():
        path = skill_archives.checked_path(args.path)
        if args.text is None and path == MAIN_FILE:
            raise BadSkill(f"A skill needs its {MAIN_FILE}. Delete the whole skill instead.")
        if skill_archives.is_left_out(path):
            raise BadSkill(f"{path} is of a kind that skills leave out. Pick another name.")
        written = {} if args.text is None else {path: args.text.encode()}
        sizes = await skills.sizes(call, skill) | {name: len(each) for name, each in written.items()}
        skill_archives.check_together(sizes, sum(sizes.values()))
        main = written[path] if path == MAIN_FILE else await skills.content_of(call, skill, MAIN_FILE)
        instructions = await asyncio.to_thread(read_instructions, main)
    if args.text is None:
        await skills.content_of(call, skill, path)
        await call.db.execute("DELETE FROM skill_files WHERE (skill, path) = ($1, $2)", skill.id, path)
    return await skills.save(call, Scope(skill.project, skill.agent), skill, instructions, written)


@verb("skill_delete", risk="dangerous")
async def delete_skill(call: Call, args: WhichSkill) -> Done:
    """Delete a skill and all its files."""
    skill = await skills.to_change(call, args.skill)
    await call.db.execute("DELETE FROM skills WHERE id = $1", skill.id)
    await call.emit(SKILLS_CHANGED, Done())
    return Done()
