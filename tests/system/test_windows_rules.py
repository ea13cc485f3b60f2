"""The parts of the Windows code that are only about text, and so run anywhere."""

import pytest

from crewroom.system import batch_files
from crewroom.system.paths import windows_objection

FROM_NPM = """IF EXIST "%dp0%\\node.exe" (\r\n SET "_prog=%dp0%\\node.exe"\r\n)\r
endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%" {flags} "%dp0%\\pkg\\cli.js" %*\r\n"""
FROM_PNPM = '@IF EXIST "%~dp0\\node.exe" (\r\n "%~dp0\\node.exe"  "%~dp0\\pkg\\cli.js" %*\r\n)'


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("docs/NUL", "device"),
        ("con.tar.gz", "device"),
        ("Com1 .txt", "device"),
        ("notes.txt:hidden", "':'"),
        (".git::$INDEX_ALLOCATION/config", "':'"),
        (".git./hooks", "dot or a space"),
        (".claude /settings.json", "dot or a space"),
        ("C:notes.txt", "starts with C:\\"),
        ("GIT~1", "short for"),
        ("what?.txt", "'?'"),
    ],
)
def test_a_name_that_windows_would_take_for_another_is_refused(path, words):
    assert words in windows_objection(path)


@pytest.mark.parametrize(
    "path", [".", "../a", "console.log", "~$报告.docx", r"C:\Users\RUNNER~1\a b.txt", r"\\nas\share\a"]
)
def test_ordinary_paths_are_not(path):
    assert windows_objection(path) == ""


@pytest.mark.parametrize(
    ("text", "needs_node", "words"),
    [
        (FROM_NPM.format(flags=""), True, ["pkg/cli.js"]),
        (FROM_NPM.format(flags="--no-warnings=DEP0040"), True, ["--no-warnings=DEP0040", "pkg/cli.js"]),
        (FROM_PNPM, True, ["pkg/cli.js"]),
        ('"%dp0%\\pkg\\claude.exe"   %*\r\n', False, ["pkg/claude.exe"]),
    ],
)
def test_a_package_managers_batch_file_is_seen_through(tmp_path, text, needs_node, words):
    (file := tmp_path / "engine.cmd").write_text(text)
    expected = [word if word.startswith("-") else str(tmp_path / word) for word in words]
    assert batch_files.target_of(file) == (needs_node, expected)


def test_any_other_batch_file_gets_only_plain_words(tmp_path):
    (file := tmp_path / "engine.cmd").write_text('"%dp0%\\python.exe" "%dp0%\\engine.py" %*')
    assert batch_files.target_of(file) is None
    assert batch_files.stays_text(r"--file=C:\my notes\笔记.md")
    assert not any(map(batch_files.stays_text, ['say "hi"', "R&D", "%PATH%", "two\nlines"]))
