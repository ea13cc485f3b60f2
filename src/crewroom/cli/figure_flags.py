"""The flags of `crewroom figure import`."""

from crewroom.cli.flags import Commands, add_command, add_group, add_server


def add_figure(commands: Commands) -> None:
    about = "Import 3D avatars. See `crewroom figure --help` for their other verbs."
    steps = add_group(commands, "figure", about, has_verbs=True)

    about = "Add .vrm models and .vrma motions, for the whole workspace."
    take = add_command(steps, "import", "figure_files:import_figures", about)
    take.add_argument("files", metavar="FILE", nargs="+", help="a .vrm or .vrma file")
    take.add_argument("--name", help="default: a model's own title, or else the file's name")
    add_server(take)
