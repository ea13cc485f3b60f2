"""Builds this system's installer. After bin/setup: .venv/bin/python packaging/build.py [--into DIR]"""

import argparse
import sys
import tempfile
from pathlib import Path

import debian_package
import macos_image
import windows_setup
from bundle import CHECKOUT
from crewroom.cli.terminal import Problem
from crewroom.system import identity

BUILDERS = {"linux": debian_package.build, "macos": macos_image.build, "windows": windows_setup.build}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=CHECKOUT / "dist", metavar="DIR", help="default: dist")
    into = parser.parse_args().into.resolve()
    into.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=into, prefix="building-") as scratch:
            print(BUILDERS[identity.NAME](Path(scratch), into))
    except Problem as problem:
        sys.exit(str(problem))
