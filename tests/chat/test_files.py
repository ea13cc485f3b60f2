import base64

import pytest

from crewroom.kernel.file_stores import store_of

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
)


@pytest.fixture(autouse=True, params=["home", pytest.param("s3", marks=pytest.mark.full)])
def store(request, monkeypatch):
    if request.param == "s3":
        for name, value in request.getfixturevalue("s3").env().items():
            monkeypatch.setenv(name, value)


async def kept(crew):
    return [each async for each in store_of(crew.settings).listing()]


async def fetch(crew, person, file):
    return await crew.http.get(f"/api/v1/files/{file['id']}", headers=person.headers)


async def test_a_file_is_its_uploaders_until_it_is_attached_and_then_the_rooms(crew):
    maya, ben, cy = await crew.person("maya"), await crew.person("ben"), await crew.person("cy")
    room = await ben.room("plans", cy, private=True)
    file = await ben.upload("C:\\Users\\ben\\截图 1.PNG", PNG)
    assert (file["name"], file["image"], file["size"]) == ("截图 1.PNG", True, len(PNG))
    assert (await fetch(crew, cy, file)).status_code == 404

    await ben.post(room, "", attachments=[file["id"]])

    shown = await fetch(crew, cy, file)
    assert (shown.content, shown.headers["content-type"]) == (PNG, "image/png")
    assert (await fetch(crew, maya, file)).status_code == 404
    own = await maya.room("own")
    assert (await maya.refused("chat_post", room=own, text="x", attachments=[file["id"]])).status == 404


@pytest.mark.parametrize("name", ["a.html", "a.svg", "a.js", 'a"\r\nset-cookie: x.xml', "fake.png"])
async def test_a_file_that_could_hold_a_script_stays_inert(crew, name):
    maya = await crew.person("maya")
    file = await maya.upload(name, b"<script>alert(1)</script>")
    linked = (await fetch(crew, maya, file)).headers
    headers = (await crew.http.get(f"/api/v1/files/{file['id']}?relay=1", headers=maya.headers)).headers

    for each in (linked, headers):
        assert each["content-type"] == ("image/png" if name == "fake.png" else "application/octet-stream")
        assert each["content-disposition"].startswith("inline" if name == "fake.png" else "attachment")
    assert headers["x-content-type-options"] == "nosniff"
    assert "sandbox" in headers["content-security-policy"]
    assert "set-cookie" not in headers


async def test_an_upload_past_the_limit_is_refused_and_leaves_nothing(crew):
    await crew.restart_server(upload_limit_mb=1)
    maya = await crew.person("maya")

    async def undeclared():
        yield b"x" * 2**20
        yield b"x"

    for content in (b"x" * (2**20 + 1), undeclared()):
        response = await crew.http.post("/api/v1/files?name=big", content=content, headers=maya.headers)
        assert (response.status_code, "1 MB" in response.json()["message"]) == (413, True)
    assert await kept(crew) == []


async def test_a_script_writes_and_reads_a_text_file_by_verbs(crew):
    maya = await crew.person("maya")
    text = "一行中文\r\n" * 10_000
    file = await maya.call("file_upload", name="notes.txt", content="\ufeff" + text)

    pages, offset = [], 0
    while offset is not None:
        page = await maya.call("file_read", file=file["id"], offset=offset)
        pages.append(page["text"])
        offset = page["next_offset"]

    assert len(pages) > 1 and "".join(pages) == text
    picture = await maya.call(
        "file_upload", name="a.png", content=base64.b64encode(PNG).decode(), encoding="base64"
    )
    assert (await maya.refused("file_read", file=picture["id"])).reason == "not_text"
    assert (await maya.refused("file_upload", name="a", content="é!", encoding="base64")).status == 422


async def test_an_avatar_is_a_picture_of_your_own_that_everyone_sees(crew):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    picture, drawing = await maya.upload("me.png", PNG), await maya.upload("me.svg", b"<svg/>")

    assert (await ben.refused("member_update", avatar=picture["id"])).status == 404
    assert (await maya.refused("member_update", avatar=drawing["id"])).reason == "bad_avatar"
    await maya.call("member_update", avatar=picture["id"])
    assert (await fetch(crew, ben, picture)).content == PNG
    assert (await maya.call("member_update", avatar=None))["avatar"] is None
