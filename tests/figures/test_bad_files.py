"""A damaged, oversized or prying file is refused with its cause, and nothing of it is kept."""

import random
import struct

import pytest

from crewroom.figures import verbs, vrm
from crewroom.kernel.refusals import Refusal
from tests.support import retention
from tests.support.puppets import motion, picture, puppet

VRM = "extensions", "VRMC_vrm"


def with_value(glb, path, value):
    holder = glb.json
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return glb


def spoiled(*path, to):
    return with_value(puppet(), path, to)


def with_textures(*contents):
    glb = puppet()
    glb.json["images"] = [{"bufferView": glb.view(content)} for content in contents]
    return glb


def with_nodes(children_of, count):
    glb = puppet()
    first = len(glb.json["nodes"])
    glb.json["nodes"] += [{"children": [first + each for each in children_of(n)]} for n in range(count)]
    return glb


def bad_files(address):
    whole, zeros = bytes(puppet()), {"componentType": 5126, "type": "MAT4", "count": 2**31}
    second_json = whole + struct.pack("<I4s", 4, b"JSON") + b"{}  "
    nested = struct.pack("<4sIII4s", b"glTF", 2, 20 + 10**6, 10**6, b"JSON") + b"[" * 10**6
    stray_corner = puppet()
    stray_corner.json["meshes"][0]["primitives"][0]["indices"] = stray_corner.accessor([(60_000,)] * 3, "H")
    copies, lit = [{"source": 0, "sampler": each} for each in range(12)], puppet()
    lit.json["nodes"] += [{"extensions": {"KHR_lights_punctual": {"light": 0}}}] * 17
    hair = {"boneGroups": [{"bones": [0] * 500}]}
    collisions = {
        "springs": [{"joints": [{"node": 4}] * 1000, "colliderGroups": [0]}],
        "colliderGroups": [{"colliders": [0] * 1000}],
    }
    return {
        "not_vrm": [
            (b"", "not binary glTF"),
            (picture(), "not binary glTF"),
            (spoiled("extensions", to={}), "no VRM model"),
            (spoiled(*VRM, "specVersion", to="2.0"), "is not 1.0"),
            (spoiled("extensionsUsed", 0, to="KHR_draco_mesh_compression"), "KHR_draco"),
            (spoiled("nodes", 0, "extensions", to={"EXT_mesh_gpu_instancing": {}}), "gpu_instancing"),
        ],
        "outside_address": [
            (spoiled("images", 0, to={"uri": address}), "never fetches"),
            (spoiled("images", 0, "uri", to="shirt.png"), "never fetches"),
            (spoiled("buffers", 0, "uri", to=address), "never fetches"),
            (with_value(motion(), ("buffers", 0, "uri"), address), "never fetches"),
        ],
        "corrupt_figure": [
            (whole[:-100], "cut off"),
            (second_json[:8] + struct.pack("<I", len(second_json)) + second_json[12:], "goes on after"),
            (nested, "JSON cannot be read"),
            (spoiled("nodes", 0, "translation", to=[0, float("nan"), 0]), "JSON cannot be read"),
            (spoiled("nodes", 3, "children", to="4"), "nodes.3.children is not valid"),
            (spoiled("nodes", 4, "children", to=[0]), "its own ancestor"),
            (with_nodes(lambda n: [1 - n], 2), "its own ancestor"),
            (spoiled("nodes", 4, "children", to=[5]), "two parents"),
            (spoiled("nodes", 4, "children", to=[999]), "a node that it does not have"),
            (spoiled("accessors", 0, "count", to=10**6), "accessor 0 is out of"),
            (spoiled("bufferViews", 0, "byteOffset", to=10**8), "past the end"),
            (stray_corner, "corner is out of"),
            (spoiled("textures", 0, "source", to=7), "an image that it does not have"),
            (with_textures(b"<svg xmlns='http://www.w3.org/2000/svg'/>"), "not a whole PNG"),
            (with_textures(picture()[:-20]), "not a whole PNG"),
            (puppet(0, without=["rightHand"]), "rightHand"),
            (spoiled(*VRM, "meta", to=None), "licence are missing"),
            (with_value(motion(), ("animations",), []), "an animation that it does not have"),
        ],
        "figure_too_large": [
            (with_textures(picture((8193, 1))), "8,192 pixels"),
            (with_textures(*[picture((4096, 4096))] * 12), "pixels of textures"),
            (with_value(with_textures(picture((4096, 4096))), ("textures",), copies), "pixels of textures"),
            (lit, "17 lights"),
            (spoiled("accessors", 0, to=zeros), "once unpacked"),
            (with_nodes(lambda n: [n + 1] * (n < 299), 300), "levels of nodes"),
            (with_nodes(lambda _: [], 10_000), "nodes, and the limit is 10,000"),
            (with_value(puppet(0), ("extensions", "VRM", "secondaryAnimation"), hair), "spring joints"),
            (spoiled("extensions", "VRMC_springBone", to=collisions), "a collider"),
            (motion(seconds=601), "seconds of motion"),
        ],
    }


async def test_each_fault_is_named(crew, monkeypatch):
    maya = await crew.person("maya")

    async def refusal_of(content):
        return await maya.refused("figure_import", file=(await maya.upload("bad.vrm", bytes(content)))["id"])

    for reason, cases in bad_files(f"{crew.model.url}/shirt.png").items():
        for content, cause in cases:
            refusal = await refusal_of(content)
            assert refusal.reason == reason and cause in refusal.message, (cause, refusal)
    monkeypatch.setattr(verbs, "MOST_MB", 1)
    assert (await refusal_of(bytes(puppet()) + bytes(2**20))).status == 413
    assert await maya.call("figure_list") == {"figures": []}
    assert await retention.rows(maya, "SELECT DISTINCT name FROM files") == [("bad.vrm",)]


def places_in(value, path=()):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield *path, key
        if key not in ("min", "max"):
            yield from places_in(value[key], (*path, key))


@pytest.mark.parametrize("tries", [60, pytest.param(3_000, marks=pytest.mark.full)])
def test_any_wrong_value_gives_a_refusal_or_a_figure(tries):
    chance, refused = random.Random(9), 0
    wrong = [None, -1, 0, 1, 2**40, 0.5, True, "", "\ud800\0", [], [[]], {}, {"node": []}]
    for glb in (puppet(1), puppet(0), motion()):
        places = [*places_in(glb.json)]
        for _ in range(tries):
            *path, last = chance.choice(places)
            holder = glb.json
            for key in path:
                holder = holder[key]
            right, holder[last] = holder[last], chance.choice(wrong)
            try:
                vrm.inspect(bytes(glb))
            except Refusal as refusal:
                refused += bool(refusal.body())
            holder[last] = right
    assert refused > tries
