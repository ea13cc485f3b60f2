"""Read-only copies of the server's skills. Each version is downloaded once, and linked into conversations."""

import json
import os
import shutil
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from crewroom.computer.engines.base import Setup
from crewroom.computer.site import file_name
from crewroom.system.files import remove_tree
from crewroom.system.paths import objection
from crewroom.wire import skill_archives
from crewroom.wire.addresses import is_loopback
from crewroom.wire.skills import MAIN_FILE, SKILLS_PATH, BadSkill, SkillVersion, read_instructions

TIMEOUT_SECONDS = 60
_changing = threading.Lock()


def place_in(root: Path) -> Path:
    """Where Claude Code looks, in any folder that it is given."""
    return root / ".claude" / "skills"


def bring(wanted: list[SkillVersion], root: Path, store: Path, setup: Setup) -> list[str]:
    """Make `root` hold these skills and no others. Returns the names of those that could not be had."""
    record, keys = root / "versions.json", [file_name(f"{each.id}.{each.version}") for each in wanted]
    with suppress(OSError, ValueError):
        if json.loads(record.read_text()) == keys:
            return []
    import httpx2

    missing = []
    with _changing:
        record.unlink(missing_ok=True)
        # The root stays, since a running sandbox has it mounted.
        remove_tree(place_in(root), ignore_errors=True)
        place_in(root).mkdir(parents=True, exist_ok=True)
        for skill, key in zip(wanted, keys, strict=True):
            try:
                if not (store / key).exists():
                    _keep(_download(skill, setup), store / key)
                shutil.copytree(store / key, place_in(root) / file_name(skill.name), copy_function=os.link)
            except (httpx2.HTTPError, OSError, BadSkill):
                missing.append(skill.name)
        for main in list(store.glob(f"*/{MAIN_FILE}")):
            if main.stat().st_nlink == 1:
                remove_tree(main.parent)
        if not missing:
            record.write_text(json.dumps(keys))
    return missing


def _download(skill: SkillVersion, setup: Setup) -> skill_archives.Files:
    import httpx2

    response = httpx2.get(
        f"{setup.server}{SKILLS_PATH}/{quote(skill.id, safe='')}?version={skill.version}",
        headers={"Authorization": f"Bearer {setup.token}"},
        timeout=TIMEOUT_SECONDS,
        trust_env=not is_loopback(setup.server),
    )
    files, *_ = skill_archives.by_skill(skill_archives.unpack(response.raise_for_status().content)).values()
    return files


def _keep(files: skill_archives.Files, folder: Path) -> None:
    draft = folder.with_name(".draft")
    remove_tree(draft, ignore_errors=True)
    for path, content in files.items():
        if why := objection(path):
            raise BadSkill(why)
        if path == MAIN_FILE:
            content = read_instructions(content).as_file().encode()
        elif (script := content.removeprefix(b"\xef\xbb\xbf")).startswith(b"#!"):
            # As Windows saves it, it would not start.
            content = script.replace(b"\r\n", b"\n")
        (file := draft / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        file.chmod(0o555)
    draft.rename(folder)
