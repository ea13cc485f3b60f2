"""The command lines, which are read before anything heavy is imported."""

from crewroom.cli.flags import Commands, add_command


def add_operator(admin: Commands) -> None:
    about = "Save the database, the files and the key in one file. Crewroom may be running."
    backup = add_command(admin, "backup", "operator.backup:backup", about)
    backup.add_argument("file", metavar="FILE", help="a new file, a folder to make one in, or - for stdout")
    backup.add_argument("--without-key", action="store_true", help="leave out the secret key")
    about = "with a passphrase, which is asked for unless CREWROOM_BACKUP_PASSPHRASE is set"
    backup.add_argument("--encrypt", action="store_true", help=about)
    backup.add_argument("--allow-missing-files", action="store_true", help="go on if uploads have been lost")

    about = "Check that a backup is whole and can be restored by this Crewroom. Changes nothing."
    verify = add_command(admin, "verify", "operator.verifying:verify", about)
    verify.add_argument("file", metavar="FILE")

    about = "Fill an empty home, and CREWROOM_DATABASE_URL if it is set, from a backup."
    restore = add_command(admin, "restore", "operator.restore:restore", about)
    restore.add_argument("file", metavar="FILE")

    about = "Save a workspace as a zip of JSON lines and files, with no secret and no private memory."
    export = add_command(admin, "export", "operator.export:export", about)
    export.add_argument("file", metavar="FILE", help="a new file, or - for stdout")
    export.add_argument("--workspace", metavar="SLUG", required=True)
    export.add_argument("--private-rooms", action="store_true", help="also all private rooms, DMs and mail")

    about = "Replace the secret key, with CREWROOM_NEW_SECRET_KEY if that is set. Stop every node first."
    rotate = add_command(admin, "rotate-key", "operator.rotation:rotate_key", about)

    about = "Move the home's own database to the empty one at CREWROOM_DATABASE_URL. Stop Crewroom first."
    move = add_command(admin, "move-database", "operator.moving:move_database", about)

    about = "Move the home's own database to the PostgreSQL that this Crewroom runs. Stop Crewroom first."
    upgrade = add_command(admin, "upgrade-database", "operator.moving:upgrade_database", about)

    for command in (backup, restore, export, rotate, move, upgrade):
        command.add_argument("--home", metavar="DIR", help="the folder that holds all of Crewroom's data")
