"""A disk image with Crewroom.app. It is not signed with a developer's certificate."""

import platform
import plistlib
from pathlib import Path

import bundle
from crewroom import __version__

_LAUNCHER = """\
#!/bin/sh
# The Finder's PATH has none of the engines, so this takes the login shell's.
PATH="$("${SHELL:-/bin/zsh}" -l -c /usr/bin/printenv | /usr/bin/sed -n 's/^PATH=//p'):$PATH"
exec "$(dirname "$0")/../Resources/crewroom" desktop
"""
_ABOUT = {
    "CFBundleName": "Crewroom",
    "CFBundleIdentifier": "crewroom.desktop",
    "CFBundleExecutable": "Crewroom",
    "CFBundleIconFile": "crewroom.icns",
    "CFBundlePackageType": "APPL",
    "CFBundleShortVersionString": __version__,
    "CFBundleVersion": __version__,
    # Or else an app that starts with a script may be run under Rosetta.
    "LSArchitecturePriority": [platform.machine()],
    "NSHighResolutionCapable": True,
}


def build(scratch: Path, into: Path) -> Path:
    volume = scratch / "volume"
    contents = volume / "Crewroom.app/Contents"
    bundle.fill(contents / "Resources/python", "/Applications/Crewroom.app/Contents/Resources/python")
    bundle.write(contents / "Resources/crewroom", bundle.COMMAND, executable=True)
    bundle.write(contents / "MacOS/Crewroom", _LAUNCHER, executable=True)
    bundle.write(contents / "Info.plist", plistlib.dumps(_ABOUT).decode())
    bundle.save_icon(contents / "Resources/crewroom.icns")
    (volume / "Applications").symlink_to("/Applications")
    image = into / f"Crewroom-{__version__}-{platform.machine()}.dmg"
    bundle.run(
        "hdiutil", "create", "-ov", "-volname", "Crewroom", "-srcfolder", volume, "-format", "ULFO", image
    )
    return image
