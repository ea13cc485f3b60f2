"""tipjar, the little project that the demo's crew works on. It has one bug, which its tests miss."""

import os
import subprocess
from pathlib import Path

from crewroom.cli.demo.features import Edit
from crewroom.cli.terminal import Problem
from crewroom.system.shells import PYTHON

CHECK = f"{PYTHON} -B -m unittest"

_README = """\
# tipjar

Splits a bill between friends: `python3 tipjar.py 87.50 4`
"""

_PROGRAM = """\
import sys
from decimal import Decimal


def split(cents, people):
    share = cents // people
    return [share] * people


def dollars(cents):
    return f"${cents // 100}.{cents % 100:02}"


if __name__ == "__main__":
    bill = int(Decimal(sys.argv[1]) * 100)
    shares = split(bill, int(sys.argv[2]))
    print(" + ".join(map(dollars, shares)), "=", dollars(sum(shares)))
"""

_TESTS = """\
import unittest

from tipjar import dollars, split


class Splitting(unittest.TestCase):
    def test_an_even_bill(self):
        self.assertEqual(split(9000, 3), [3000, 3000, 3000])

    def test_cents_have_two_digits(self):
        self.assertEqual(dollars(1205), "$12.05")
"""

_API = """\
import sqlite3
from pathlib import Path
from urllib.parse import unquote


def connect(place):
    db = sqlite3.connect(place, isolation_level=None)
    (version,) = db.execute("PRAGMA user_version").fetchone()
    migrations = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
    for number, migration in enumerate(migrations[version:], version + 1):
        db.executescript(f"{migration.read_text()} PRAGMA user_version = {number};")
    return db


def add_friend(db, name, body):
    added = db.execute("INSERT OR IGNORE INTO friends (name) VALUES (?)", (name,))
    return (201, "Added.") if added.rowcount else (409, "That name is taken.")


ROUTES = {
    ("POST", "/friends"): add_friend,
}


def handle(db, method, path, body=b""):
    route, _, name = path.rpartition("/")
    if (method, route) not in ROUTES:
        return 404, "Nothing is here."
    return ROUTES[method, route](db, unquote(name), body)
"""

_API_TESTS = """\
import unittest

from api import connect, handle


class Friends(unittest.TestCase):
    def test_a_name_is_taken_once(self):
        db = connect(":memory:")
        self.assertEqual([handle(db, "POST", "/friends/ana")[0] for _ in range(2)], [201, 409])
"""

_EVEN_BILL = "        self.assertEqual(split(9000, 3), [3000, 3000, 3000])\n"
FIX = [
    Edit(
        "tipjar.py",
        old="def split(cents, people):\n    share = cents // people\n    return [share] * people\n",
        new="def split(cents, people):\n    share, spare = divmod(cents, people)\n"
        "    return [share + 1] * spare + [share] * (people - spare)\n",
    ),
    Edit(
        "test_tipjar.py",
        old=_EVEN_BILL,
        new=f"{_EVEN_BILL}\n    def test_no_cent_is_lost(self):\n"
        "        self.assertEqual(sum(split(10000, 3)), 10000)\n",
    ),
]

_HISTORY = {
    "Split a bill between friends": {
        ".gitignore": "__pycache__/\n",
        "README.md": _README,
        "tipjar.py": _PROGRAM,
        "test_tipjar.py": _TESTS,
    },
    "Keep a list of friends": {
        "migrations/001_friends.sql": "CREATE TABLE friends (name TEXT PRIMARY KEY);\n",
        "api.py": _API,
        "test_api.py": _API_TESTS,
    },
}


def create_project(folder: Path) -> None:
    folder.mkdir()
    _git(folder, "init", "--initial-branch", "main")
    for subject, files in _HISTORY.items():
        for name, text in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(text.encode())
        _git(folder, "add", ".")
        _git(folder, "commit", "--message", subject)


def _git(folder: Path, *words: str) -> None:
    # The person's own hooks and signing key stay out of it.
    environment = {"PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_NOSYSTEM": "1"}
    environment["GIT_CONFIG_GLOBAL"] = os.devnull
    command = ["git", "-c", "user.name=Maya", "-c", "user.email=maya@example.com", *words]
    try:
        subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise Problem(f"The demo needs git for its sample project ({error}). Install git.") from error
