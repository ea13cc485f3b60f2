"""The parts of the macOS code that are only about text, and so run anywhere."""

from pathlib import Path
from types import SimpleNamespace

from crewroom.system import paths


def test_a_guard_knows_a_folder_by_any_spelling_that_the_disk_does(monkeypatch):
    monkeypatch.setattr(paths, "sys", SimpleNamespace(platform="darwin"))
    home = Path("/Users/maya/Caf\u00e9")
    assert paths.may_be_within(Path("/users/MAYA/CAFE\u0301/secret-key"), home)
    assert not paths.may_be_within(Path("/Users/maya/Cafe/notes"), home)
