import json

from tests.knowledge.entries import SAMPLE


def test_a_file_is_listed_imported_on_request_and_exported(running, tmp_path):
    token = running.token("memory-files", "maya")
    source, export = tmp_path / "CLAUDE.md", tmp_path / "memory.md"
    source.write_text(SAMPLE, encoding="utf-8-sig", newline="\r\n")

    def types(*words, stdin=""):
        env = {"CREWROOM_TOKEN": token, "PYTHONIOENCODING": "ascii"}
        return running.run("memory", *map(str, words), env=env, stdin=stdin)

    unasked = types("import", source)
    assert unasked.returncode == 2 and "--yes" in unasked.stderr
    listed = types("import", source, "--dry-run").stdout
    assert "glossary" in listed and "Import that one too" in listed
    assert running.call(token, "memory_query")["memories"] == []

    assert types("import", source, "--yes").stderr == "Added 17 entries to global.\n"
    assert types("export", "--file", export).returncode == 0
    text = export.read_text(encoding="utf-8")
    assert "## Glossary\n\n- SKU: One thing that can be sold\n" in text
    copied = types("import", "-", "--scope", "private", "--yes", "--json", stdin=text)
    assert json.loads(copied.stdout)["added"] == 17
