"""What a .vrm or .vrma file holds, read as the web app's loader will read it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from crewroom.figures import contents, glb, scene, springs, terms
from crewroom.figures.glb import at_most, corrupt, not_vrm
from crewroom.figures.gltf import Gltf, at, list_in, object_in, objects_in, read
from crewroom.figures.shapes import FigureKind, FigureTerms

MOST_EXPRESSIONS = 500
MOST_BINDS = 10_000
MOST_CHANNELS = 1_000
MOST_KEYFRAMES = 2_000_000
MOST_SECONDS = 600

_SIDES = ("left", "right")
_LIMBS = ("UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand")
_REQUIRED_BONES = {"hips", "spine", "head", *(side + limb for side in _SIDES for limb in _LIMBS)}
_FINGERS = [
    *("ThumbMetacarpal", "ThumbProximal", "ThumbDistal"),
    *(
        finger + joint
        for finger in ("Index", "Middle", "Ring", "Little")
        for joint in ("Proximal", "Intermediate", "Distal")
    ),
]
_BONES = _REQUIRED_BONES | {"chest", "upperChest", "neck", "jaw"}
_BONES |= {side + part for side in _SIDES for part in ("Eye", "Toes", "Shoulder", *_FINGERS)}
_OLD_THUMBS = {
    side + old: side + new
    for side in _SIDES
    for old, new in (("ThumbProximal", "ThumbMetacarpal"), ("ThumbIntermediate", "ThumbProximal"))
}
_OLD_PRESETS = {
    **{"a": "aa", "i": "ih", "u": "ou", "e": "ee", "o": "oh"},
    **{"joy": "happy", "angry": "angry", "sorrow": "sad", "fun": "relaxed", "neutral": "neutral"},
    **{"blink": "blink", "blink_l": "blinkLeft", "blink_r": "blinkRight"},
    **{"lookup": "lookUp", "lookdown": "lookDown", "lookleft": "lookLeft", "lookright": "lookRight"},
}
_PRESETS = {*_OLD_PRESETS.values(), "surprised"}
_LONGEST_NAME = 64


@dataclass(frozen=True)
class Found:
    kind: FigureKind
    version: str
    terms: FigureTerms | None
    bones: list[str]
    expressions: list[str]


def inspect(content: bytes) -> Found:
    """Raises a refusal that names the first fault."""
    document, binary = glb.unpack(content)
    gltf = read(document)
    contents.check(gltf, binary)
    scene.check(gltf, binary)
    _check_animations(gltf)
    springs.check_version_1(object_in(gltf.extensions, "VRMC_springBone"))
    if vrm := _extension(gltf, "VRMC_vrm", "1.0", "1.0-beta"):
        return _model_1(gltf, vrm)
    if vrm := object_in(gltf.extensions, "VRM"):
        return _model_0(gltf, vrm)
    if animation := _extension(gltf, "VRMC_vrm_animation", "1.0", "1.0-draft", None):
        return _motion(gltf, animation, binary)
    raise not_vrm("it is a 3D file, but no VRM model or VRM animation")


def _extension(gltf: Gltf, name: str, *versions: str | None) -> dict[str, Any]:
    found = object_in(gltf.extensions, name) if name in gltf.extensions_used else {}
    if found and found.get("specVersion") not in versions:
        raise not_vrm(f"its version of {name} is not 1.0")
    return found


def _model_1(gltf: Gltf, vrm: dict[str, Any]) -> Found:
    presets, custom = (object_in(vrm, "expressions", group) for group in ("preset", "custom"))
    expressions = {name: object_in(each) for name, each in presets.items() if name in _PRESETS}
    expressions |= {name: object_in(each) for name, each in custom.items() if name not in _PRESETS}
    _count_expressions([*expressions.values()])
    shown = [
        name
        for name, each in expressions.items()
        if _shapes_1(gltf, each) or each.get("materialColorBinds") or each.get("textureTransformBinds")
    ]
    bones = _bones(gltf, _nodes_by_name(object_in(vrm, "humanoid", "humanBones")))
    return Found("model", "1", terms.of_version_1(_meta(vrm)), bones, _speakable(shown))


def _shapes_1(gltf: Gltf, expression: dict[str, Any]) -> bool:
    binds = objects_in(expression.get("morphTargetBinds"))
    meshes = [at(gltf.nodes, bind.get("node"), "a node").mesh for bind in binds]
    if None in meshes:
        raise corrupt("an expression is bound to a node with no mesh")
    return any(_has_shape(gltf, mesh, bind.get("index")) for mesh, bind in zip(meshes, binds, strict=True))


def _model_0(gltf: Gltf, vrm: dict[str, Any]) -> Found:
    groups = objects_in(object_in(vrm, "blendShapeMaster").get("blendShapeGroups"))
    _count_expressions(groups)
    springs.check_version_0(gltf, object_in(vrm, "secondaryAnimation"))
    expressions: dict[str, bool] = {}
    for group in groups:
        name = _OLD_PRESETS.get(str(group.get("presetName"))) or group.get("name")
        shapes = (
            _has_shape(gltf, bind.get("mesh"), bind.get("index")) for bind in objects_in(group.get("binds"))
        )
        if isinstance(name, str):
            expressions.setdefault(name, any(shapes) or bool(group.get("materialValues")))
    # An exporter marks a bone that the model lacks with -1.
    nodes = {
        _OLD_THUMBS.get(name := str(bone.get("bone")), name): bone["node"]
        for bone in objects_in(object_in(vrm, "humanoid").get("humanBones"))
        if bone.get("node") not in (None, -1)
    }
    shown = _speakable(name for name, shows in expressions.items() if shows)
    return Found("model", "0", terms.of_version_0(_meta(vrm)), _bones(gltf, nodes), shown)


def _count_expressions(expressions: list[dict[str, Any]]) -> None:
    at_most(MOST_EXPRESSIONS, len(expressions), "expressions")
    binds = sum(len(list_in(value)) for each in expressions for value in each.values())
    at_most(MOST_BINDS, binds, "bindings of expressions")


def _meta(vrm: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(vrm.get("meta"), dict):
        raise corrupt("its author and licence are missing")
    return object_in(vrm, "meta")


def _has_shape(gltf: Gltf, mesh: Any, shape: Any) -> bool:
    if type(mesh) is not int or type(shape) is not int or not 0 <= mesh < len(gltf.meshes):
        return False
    return any(0 <= shape < len(part.targets) for part in gltf.meshes[mesh].primitives[:1])


def _speakable(names: Iterable[str]) -> list[str]:
    """A name must reach the page and a prompt exactly as it is in the file, or not at all."""
    return [name for name in names if name.strip() and name.isprintable() and len(name) <= _LONGEST_NAME]


def _nodes_by_name(named: dict[str, Any]) -> dict[str, Any]:
    return {name: each["node"] for name, each in named.items() if "node" in object_in(each)}


def _bones(gltf: Gltf, nodes: dict[str, Any]) -> list[str]:
    for node in nodes.values():
        at(gltf.nodes, node, "a bone")
    if missing := _REQUIRED_BONES - nodes.keys():
        raise corrupt(f"it lacks bones that every VRM model has ({', '.join(sorted(missing))})")
    if not any(node.mesh is not None for node in gltf.nodes):
        raise corrupt("it has nothing to draw")
    return sorted(_BONES & nodes.keys())


def _check_animations(gltf: Gltf) -> None:
    channels = [(animation, channel) for animation in gltf.animations for channel in animation.channels]
    at_most(MOST_CHANNELS, len(channels), "animation channels")
    keyframes = 0
    for animation, channel in channels:
        at(gltf.nodes, channel.target.node, "a node")
        sampler = at(animation.samplers, channel.sampler, "a sampler")
        times, values = (at(gltf.accessors, each, "an accessor") for each in (sampler.input, sampler.output))
        expected = times.count * (3 if sampler.interpolation == "CUBICSPLINE" else 1)
        if not times.count or (channel.target.path != "weights" and values.count != expected):
            raise corrupt("an animation's times and values do not match")
        keyframes += values.count
    at_most(MOST_KEYFRAMES, keyframes, "keyframes")


def _motion(gltf: Gltf, vrma: dict[str, Any], binary: memoryview) -> Found:
    """Of several animations in a file, the first is played."""
    animation = at(gltf.animations, 0, "an animation")
    bones = _nodes_by_name(object_in(vrma, "humanoid", "humanBones"))
    faces = _nodes_by_name(
        object_in(vrma, "expressions", "preset") | object_in(vrma, "expressions", "custom")
    )
    for node in (*bones.values(), *faces.values()):
        at(gltf.nodes, node, "a node")
    moved, jointed = {channel.target.node for channel in animation.channels}, {*bones.values()}
    for channel in animation.channels:
        if channel.target.path not in ("rotation", "translation") and channel.target.node in jointed:
            raise corrupt("it scales a bone, which a VRM animation may not")
        times = contents.numbers(gltf, gltf.accessors[animation.samplers[channel.sampler].input], binary)
        if not 0 <= times[-1] < 2**32:
            raise corrupt("an animation's times are not valid")
        at_most(MOST_SECONDS, round(times[-1]), "seconds of motion")
    found = Found(
        "motion",
        "1",
        None,
        sorted(name for name, node in bones.items() if node in moved and name in _BONES),
        _speakable(name for name, node in faces.items() if node in moved)[:MOST_EXPRESSIONS],
    )
    if not (found.bones or found.expressions):
        raise corrupt("it moves no bone and no expression")
    return found
