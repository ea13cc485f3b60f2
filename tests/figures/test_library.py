"""Importing models and motions, and what becomes of them."""

import io
import json
import zipfile

from tests.support import retention
from tests.support.puppets import imported, motion, puppet

GESTURES = ["talk", "nod", "shake", "greet", "wave", "shrug", "bow", "clap", "celebrate", "sad"]


async def fetched(member, figure):
    return await member.crew.http.get(f"/api/v1/figures/{figure['id']}", headers=member.headers)


async def test_a_model_can_do_what_its_bones_and_expressions_allow_and_states_its_terms(crew):
    maya = await crew.person("maya")
    assert await maya.call("figure_list") == {"figures": []}
    new, old = [await imported(maya, puppet(version, custom=["smug", "two\nlines"])) for version in (1, 0)]
    assert [(each["name"], each["version"]) for each in (new, old)] == [("Pip", "1"), ("Pip 2", "0")]
    assert new["motions"] == old["motions"] == GESTURES
    assert new["expressions"] == old["expressions"] == ["happy", "sad", "smug"]

    stated = {"authors": ["Ada Maker", "Bo Rigger"], "performers": "everyone", "commercial": "individuals"}
    by_default = {"credit_required": True, "redistribution": False, "modification": "no", "violent": False}
    assert (stated | by_default).items() <= new["terms"].items()
    stated = {"licence": "CC_BY_NC", "performers": "author", "commercial": "no", "violent": True}
    assert (stated | {"sexual": None, "redistribution": None}).items() <= old["terms"].items()

    lacking = ["leftShoulder", "rightShoulder", "aa", "happy", "leftMiddleProximal"]
    await imported(maya, puppet(without=lacking), name="Stiff")
    await imported(maya, motion(), "wave.vrma")
    await imported(maya, motion("leftMiddleProximal"), "point.vrma")
    listed = {each["name"]: each for each in (await maya.call("figure_list"))["figures"]}
    assert listed["Pip"]["motions"] == [*GESTURES, "point", "wave 2"]
    assert set(listed["Pip"]["motions"]) - set(listed["Stiff"]["motions"]) == {"talk", "shrug", "point"}
    assert listed["Stiff"]["expressions"] == ["sad"]
    assert (await maya.refused("figure_rename", figure="point", name="NOD")).reason == "figure_name_taken"
    assert (await maya.call("figure_rename", figure="point", name="Point"))["name"] == "Point"


async def test_a_model_is_the_workspaces_until_it_is_deleted(crew):
    maya, ben, rival = await crew.person("maya"), await crew.person("ben"), await crew.person("eve", "rival")
    cat, glb = await crew.person("cat"), puppet()
    model, room = await imported(ben, glb), await ben.room("stage", cat)
    await imported(ben, motion(), "hail.vrma")
    assert (await ben.call("room_get", room=room))["figure"] is None
    assert (await maya.refused("room_figure", room=room, figure="pip")).reason == "not_in_room"
    assert (await cat.refused("room_figure", room=room, figure="hail")).reason == "not_a_model"
    assert (await cat.call("room_figure", room=room, figure="pip"))["figure"] == model["id"]

    await retention.grow_old(maya, 31)
    await retention.prune(maya)
    assert sorted(await retention.rows(maya, "SELECT name FROM files")) == [("model.vrm",), ("motion.vrma",)]
    assert (await fetched(cat, model)).content == bytes(glb)
    assert (await fetched(rival, model)).status_code == 404
    assert (await crew.http.get(f"/api/v1/figures/{model['id']}")).status_code == 401

    export = await crew.http.get((await maya.call("workspace_export"))["path"], headers=maya.headers)
    with zipfile.ZipFile(io.BytesIO(export.content)) as archive:
        row = json.loads(archive.read("figures.jsonl").splitlines()[0])
        assert archive.read(f"files/{row['file']}/model.vrm") == bytes(glb)

    assert (await cat.refused("figure_delete", figure="Pip")).reason == "not_your_figure"
    async with cat.socket() as socket:
        await maya.call("figure_delete", figure="Pip")
        await socket.next("room.updated", id=room, figure=None)
        await socket.next("figures.changed")
    assert (await fetched(cat, model)).status_code == 404
    assert not [*crew.home.rglob(row["file"])]
