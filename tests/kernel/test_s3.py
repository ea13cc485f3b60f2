"""Files in a real S3 server. `chat/test_files.py` runs its stories on it too."""

import asyncio
import random
from urllib.parse import parse_qs, urlsplit

import httpx2
import pytest

from crewroom.cli.shared_parts import check_shared_parts
from crewroom.cli.terminal import Problem
from crewroom.kernel.settings import Settings
from tests.support.computers import Relay
from tests.support.crew import Client, Crew
from tests.support.model_server import says
from tests.support.up import PLAIN_HTTP

MB = 2**20


async def ask_for(person, file, query=""):
    path = f"/api/v1/files/{file['id']}{query}"
    return await person.crew.http.get(path, headers=person.headers, follow_redirects=False)


async def test_another_node_gives_a_short_lived_link_to_those_who_may_have_the_file(crew, s3, tmp_path):
    settings, content = s3.settings(), random.Random(1).randbytes(6 * MB)
    await crew.restart_server(**settings)
    maya, ben = await crew.person("maya"), await crew.person("ben")
    file, empty = await maya.upload("报告.html", content), await maya.upload("empty.txt", b"")
    assert (await maya.call("file_read", file=empty["id"]))["text"] == ""
    assert (await ask_for(ben, file)).status_code == 404
    async with (
        Relay(urlsplit(s3.url).port) as public,
        Crew.running(crew.database_url, tmp_path / "far", **settings, s3_public_endpoint=public.url) as far,
        httpx2.AsyncClient(**PLAIN_HTTP) as anyone,
    ):
        link = (await ask_for(Client(far, "maya", maya.token), file)).headers["location"]
        assert link.startswith(public.url) and parse_qs(urlsplit(link).query)["X-Amz-Expires"] == ["300"]
        fetched = await anyone.get(link)
        assert fetched.content == content
        assert (
            fetched.headers["content-disposition"] == "attachment; filename*=utf-8''%E6%8A%A5%E5%91%8A.html"
        )
        for altered in (link.partition("?")[0], link.replace(file["id"], empty["id"])):
            assert (await anyone.get(altered)).status_code == 403
    assert (await ask_for(maya, file, "?relay=1")).content == content
    await crew.restart_server(**settings, s3_downloads="relay")
    assert (await ask_for(maya, file)).content == content
    assert not crew.home.exists()


@pytest.mark.full
async def test_a_computer_gets_an_attachment_though_it_cannot_reach_the_store(crew, s3):
    await crew.restart_server(**s3.settings(), s3_public_endpoint="http://127.0.0.1:1")
    maya = await crew.person("maya")
    await crew.agent(maya, "scout", [says("Read.")])
    file = await maya.upload("notes.txt", b"Some notes")
    await maya.ask(await maya.direct("scout"), "Read this.", attachments=[file["id"]])
    assert [path.read_bytes() for path in crew.home.rglob("*notes.txt")] == [b"Some notes"]


@pytest.mark.full
async def test_an_upload_that_fails_part_way_leaves_nothing_and_says_why(crew, s3):
    async def megabytes(count, then=None):
        for place in range(count):
            if then and place == 7:
                then()
            yield b"x" * MB

    async def upload(content):
        answer = await crew.http.post("/api/v1/files?name=a", content=content, headers=maya.headers)
        return answer.status_code, answer.json().get("reason")

    def give_up():
        raise InterruptedError

    async with Relay(urlsplit(s3.url).port) as wire:
        settings = s3.settings() | {"s3_endpoint": wire.url}
        await crew.restart_server(**settings, upload_limit_mb=12)
        maya = await crew.person("maya")
        file = await maya.upload("kept.txt", b"Kept")
        assert await upload(megabytes(13)) == (413, "too_large")
        with pytest.raises((InterruptedError, httpx2.TransportError)):
            await upload(megabytes(9, give_up))

        assert await upload(megabytes(9, wire.cut)) == (503, "storage_away")
        assert await upload(b"small") == (503, "storage_away")
        for answer in (await ask_for(maya, file), await maya.send("file_read", file=file["id"])):
            assert (answer.status_code, answer.json()["reason"]) == (503, "storage_away")
        await maya.post(await maya.room("ideas"), "Chat goes on.")

        wire.restore()
        assert (await maya.call("file_read", file=file["id"]))["text"] == "Kept"
        stored = await asyncio.to_thread(s3.bucket(settings["s3_prefix"]).list().collect)
        assert [each["size"] for each in stored] == [4]


@pytest.mark.parametrize(
    ("status", "code"), [(301, "PermanentRedirect"), (400, "AuthorizationHeaderMalformed")]
)
async def test_a_wrong_region_is_named_at_start(tmp_path, status, code):
    """SeaweedFS takes any region, so this store stands in for AWS."""

    async def refuse(reader, writer):
        await reader.readuntil(b"\r\n\r\ncrewroom")
        body = f"<Error><Code>{code}</Code></Error>"
        writer.write(f"HTTP/1.1 {status} No\r\ncontent-length: {len(body)}\r\n\r\n{body}".encode())
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as store:
        settings = Settings(
            home=tmp_path,
            database_url="",
            secret_key="x" * 32,
            s3_bucket="files",
            s3_endpoint=f"http://127.0.0.1:{store.sockets[0].getsockname()[1]}",
            s3_access_key_id="dummy",
            s3_secret_access_key="dummy",
        )
        with pytest.raises(Problem, match="set CREWROOM_S3_REGION"):
            await check_shared_parts(settings)
