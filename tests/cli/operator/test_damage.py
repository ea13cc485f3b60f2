"""What a restore refuses, before it changes anything."""

import asyncio
import io
import json
import random
import shutil
import subprocess
import tarfile
from types import SimpleNamespace

import pytest

from crewroom.cli.operator import archive, encryption, installation, restore, verifying
from crewroom.cli.operator.contents import Reading
from crewroom.cli.operator.dumping import dump
from crewroom.cli.terminal import Problem
from crewroom.kernel.file_stores import FolderStore
from tests.support.backups import admin, furnish, operator_of, refusal
from tests.support.crew import SECRET_KEY
from tests.support.up import Up

PASSPHRASE = "correct horse battery"


@pytest.fixture
async def whole(crew):
    await furnish(crew)
    saved = io.BytesIO()
    async with installation.connected(crew.database_url) as db:
        await dump(db, SECRET_KEY, FolderStore(crew.home / "files"), saved.write, with_key=True)
    return saved.getvalue()


def members_of(backup):
    with tarfile.open(fileobj=io.BytesIO(backup)) as tar:
        return {each.name: tar.extractfile(each).read() for each in tar if each.name != "SHA256SUMS"}


def packed(members):
    """With checksums that are right."""
    saved = io.BytesIO()
    with archive.writing(saved.write) as out:
        for name, content in members.items():
            if content is not None:
                out.add(name, content)
    return saved.getvalue()


async def test_a_backup_that_cannot_be_restored_is_refused_and_nothing_is_made(whole, tmp_path, monkeypatch):
    home, members = tmp_path / "new", members_of(whole)
    monkeypatch.setattr(installation, "interrupt_on_stop", lambda: None)

    def refused(backup):
        (tmp_path / "backup").write_bytes(backup)
        with pytest.raises(Problem) as problem:
            restore.restore(str(tmp_path / "backup"), str(home))
        assert not any(each.name != "up.lock" for each in home.glob("*"))
        return str(problem.value)

    def with_manifest(**changed):
        return packed(
            members | {"manifest.json": json.dumps(json.loads(members["manifest.json"]) | changed).encode()}
        )

    chance = random.Random(1)
    for at in [*chance.sample(range(len(whole)), 25), 200, len(whole) - 1]:
        for broken in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            assert refused(broken).startswith(("This backup is damaged", "This is not a backup")), at
    assert "not a backup" in refused(b"")
    assert "does not end" in refused(whole + b"more")
    assert "summary" in refused(packed(members | {"tables/messages/000001.gz": None}))
    for name in ("files/../../outside", "/outside", "files/a/..", "files/a/b/c", "computer/x"):
        assert "has no place" in refused(packed(members | {name: b"x"}))
    assert "newer format" in refused(with_manifest(format=2, tables="of another shape"))
    assert "A newer Crewroom" in refused(with_manifest(migrations={"9999_later": "0"}))
    assert "holds no secret key" in refused(packed(members | {"secret-key": None}))
    with monkeypatch.context() as patch:
        patch.setenv("CREWROOM_SECRET_KEY", "x" * 32)
        assert "not the key" in refused(whole)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _path: SimpleNamespace(free=50 * 10**6))
        assert "has 50.0 MB free" in refused(whole)

    (home / "secret-key").write_text("another's")
    with pytest.raises(Problem, match="is not empty"):
        restore.restore(str(tmp_path / "backup"), str(home))
    assert (home / "secret-key").read_text() == "another's"

    await asyncio.to_thread(subprocess.run, ["tar", "-xf", "backup", "-C", "new"], cwd=tmp_path, check=True)
    await asyncio.to_thread(
        subprocess.run, ["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=home, check=True
    )


@pytest.mark.full
@pytest.mark.parametrize("size", [0, 1, 2**20 - 1, 2**20, 2**21 + 5])
def test_encryption_gives_back_all_or_refuses(size):
    content, saved = random.Random(size).randbytes(size), io.BytesIO()
    with encryption.encrypting(saved.write, PASSPHRASE) as write:
        write(content)
    sealed = saved.getvalue()

    assert encryption.plain(io.BytesIO(sealed), lambda: PASSPHRASE)(size + 1) == content
    for broken in (sealed[:-1], sealed[: -16 - size % 2**20], sealed + b"x"):
        with pytest.raises(archive.Damaged):
            encryption.plain(io.BytesIO(broken), lambda: PASSPHRASE)(size + 1)


async def test_an_encrypted_backup_shows_nothing_without_its_passphrase(whole):
    saved = io.BytesIO()
    with encryption.encrypting(saved.write, PASSPHRASE) as write:
        write(whole)

    assert SECRET_KEY.encode() in whole and SECRET_KEY.encode() not in saved.getvalue()
    assert verifying.checked(Reading(encryption.plain(saved, lambda: PASSPHRASE))).key == SECRET_KEY


@pytest.mark.full
async def test_the_commands_take_a_passphrase_and_leave_a_used_database_alone(crew, elsewhere, tmp_path):
    made, up = await furnish(crew), operator_of(crew)
    assert encryption.VARIABLE in await refusal(up, "backup", "--encrypt", tmp_path)
    assert "too short" in await refusal(up, "backup", tmp_path, CREWROOM_BACKUP_PASSPHRASE="short")
    backup = (await admin(up, "backup", tmp_path, CREWROOM_BACKUP_PASSPHRASE=PASSPHRASE)).strip()

    new = Up(tmp_path / "new", env={"CREWROOM_BACKUP_PASSPHRASE": PASSPHRASE})
    assert "not this backup's passphrase" in await refusal(
        new, "verify", backup, CREWROOM_BACKUP_PASSPHRASE="no"
    )
    assert "is not empty" in await refusal(new, "restore", backup, CREWROOM_DATABASE_URL=crew.database_url)
    assert [each.name for each in new.home.iterdir()] == ["up.lock"]
    assert len(await made.maya.read(made.dev)) == 2
    assert "Workspaces: 2." in await admin(new, "restore", backup, CREWROOM_DATABASE_URL=elsewhere)
