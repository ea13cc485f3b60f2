"""The command line of `crewroom admin`."""

from crewroom.cli.flags import Commands, add_command, add_group, add_home


def add_admin(commands: Commands) -> None:
    about = "For the operator: let someone in, back up, restore, export, and change the key."
    admin = add_group(commands, "admin", about)
    _add_doors(admin)
    _add_data(admin)


def _add_doors(admin: Commands) -> None:
    link = add_command(admin, "link", "admin:print_link", "Print a new one-time sign-in link.")
    link.add_argument("--workspace", metavar="SLUG", help="default: the first one")
    link.add_argument("--member", metavar="HANDLE", help="default: its owner")

    token = add_command(admin, "token", "admin:print_token", "Print a bearer token for a person.")
    token.add_argument("--workspace", metavar="SLUG", required=True, help="created if absent")
    token.add_argument("--member", metavar="HANDLE", required=True, help="created if absent")

    about = "Show every node and workspace, in numbers."
    overview = add_command(admin, "overview", "overview:print_overview", about)
    overview.add_argument("--link", action="store_true", help="print a link to the same as a page")
    overview.add_argument("--json", action="store_true", help="print every figure as JSON")

    for command in (link, token, overview):
        add_home(command)
        command.add_argument("--url", help="a node to call with CREWROOM_SECRET_KEY, in place of a home")


def _add_data(admin: Commands) -> None:
    about = "Save the database, the files and the key in one file. Crewroom may be running."
    backup = add_command(admin, "backup", "operator.backup:backup", about)
    backup.add_argument("file", metavar="FILE", help="a new file, a folder to make one in, or - for stdout")
    backup.add_argument("--without-key", action="store_true", help="leave out the secret key")
    about = "encrypt it with a passphrase, which is asked for unless CREWROOM_BACKUP_PASSPHRASE is set"
    backup.add_argument("--encrypt", action="store_true", help=about)
    backup.add_argument("--allow-missing-files", action="store_true", help="go on if uploads have been lost")

    about = "Check that a backup is whole and can be restored by this Crewroom. Changes nothing."
    verify = add_command(admin, "verify", "operator.verifying:verify", about)
    verify.add_argument("file", metavar="FILE", help="what `crewroom admin backup` made")

    about = "Fill an empty home, and CREWROOM_DATABASE_URL if it is set, from a backup."
    restore = add_command(admin, "restore", "operator.restore:restore", about)
    restore.add_argument("file", metavar="FILE", help="what `crewroom admin backup` made")

    about = "Save a workspace as a zip of JSON lines and files, with no secret and no private memory."
    export = add_command(admin, "export", "operator.export:export", about)
    export.add_argument("file", metavar="FILE", help="a new file, or - for stdout")
    export.add_argument("--workspace", metavar="SLUG", required=True, help="which one")
    export.add_argument("--private-rooms", action="store_true", help="also all private rooms, DMs and mail")

    about = "Replace the secret key, with CREWROOM_NEW_SECRET_KEY if that is set. Stop every node first."
    rotate = add_command(admin, "rotate-key", "operator.rotation:rotate_key", about)

    about = "Move the home's own database to the empty one at CREWROOM_DATABASE_URL. Stop Crewroom first."
    move = add_command(admin, "move-database", "operator.moving:move_database", about)

    about = "Move the home's own database to the PostgreSQL that this Crewroom runs. Stop Crewroom first."
    upgrade = add_command(admin, "upgrade-database", "operator.moving:upgrade_database", about)

    copy = add_command(admin, "copy-files", "copy_files:copy_files", "Copy a home's files to S3.")

    for command in (backup, restore, export, rotate, move, upgrade, copy):
        add_home(command)
