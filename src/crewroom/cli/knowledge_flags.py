"""The command lines that move memory and skills between files and a workspace."""

from crewroom.cli.flags import Commands, add_command, add_group, add_server


def add_memory(commands: Commands) -> None:
    steps = add_group(commands, "memory", "Import, export and edit the crew's memory.", has_verbs=True)

    about = "List the entries in a CLAUDE.md, an AGENTS.md or an export, and save them once you agree."
    take = add_command(steps, "import", "memory_files:import_file", about)
    take.add_argument("file", metavar="FILE", help="a Markdown file, or - to read stdin")
    answer = take.add_mutually_exclusive_group()
    answer.add_argument("--dry-run", action="store_true", help="only list them")
    answer.add_argument("--yes", action="store_true", help="save them without asking")
    take.add_argument("--json", action="store_true", help="print the list as JSON")

    give = add_command(steps, "export", "memory_files:export_scope", "Print a scope's entries as Markdown.")
    give.add_argument("--file", help="write them to this new file instead")
    give.add_argument("--with-retired", action="store_true", help="also retired and superseded entries")
    for command in (take, give):
        command.add_argument("--scope", default="global", help="global (the default), private, or a project")
        add_server(command)


def add_skill(commands: Commands) -> None:
    steps = add_group(commands, "skill", "Import, export and edit agents' skills.", has_verbs=True)

    about = "Add the skills in a folder, a zip or a SKILL.md. By default they are for the whole workspace."
    take = add_command(steps, "import", "skill_files:import_skills", about)
    take.add_argument("path", metavar="PATH", help="the folder, the zip or the SKILL.md")
    scope = take.add_mutually_exclusive_group()
    scope.add_argument("--project", metavar="NAME", help="only for this project")
    scope.add_argument("--agent", metavar="HANDLE", help="only for this agent")
    take.add_argument("--replace", action="store_true", help="replace skills of the same names")

    give = add_command(steps, "export", "skill_files:export_skill", "Save a skill as a zip.")
    give.add_argument("skill", metavar="SKILL", help="its name or id")
    give.add_argument("--file", help="a new file; by default NAME.zip")
    for command in (take, give):
        add_server(command)
