"""Checks what a file draws: that its nodes are a tree, that its references hold, and that it can be drawn."""

from collections.abc import Mapping
from typing import Any

from crewroom.figures.contents import numbers
from crewroom.figures.glb import at_most, corrupt
from crewroom.figures.gltf import Gltf, Primitive, at

MOST_NODES = 10_000
MOST_DEPTH = 200
MOST_SCENES = 10
MOST_LIGHTS = 16
MOST_SKIN_JOINTS = 200_000
MOST_PARTS = 2_000
MOST_ATTRIBUTES = 200_000
MOST_TRIANGLES = 2_000_000
MOST_VERTICES = 50_000_000


def check(gltf: Gltf, binary: memoryview) -> None:
    at_most(MOST_NODES, len(gltf.nodes), "nodes")
    at_most(MOST_SCENES, len(gltf.scenes), "scenes")
    at_most(MOST_LIGHTS, sum("KHR_lights_punctual" in node.extensions for node in gltf.nodes), "lights")
    _check_tree(gltf)
    at_most(MOST_SKIN_JOINTS, sum(len(skin.joints) for skin in gltf.skins), "joints in all its skins")
    for skin in gltf.skins:
        for joint in skin.joints:
            at(gltf.nodes, joint, "a joint")
        if skin.inverse_bind_matrices is not None:
            matrices = at(gltf.accessors, skin.inverse_bind_matrices, "an accessor")
            if matrices.count < len(skin.joints):
                raise corrupt("a skin has more joints than matrices")
    at_most(MOST_PARTS, len(gltf.materials), "materials")
    for material in gltf.materials:
        for holder in (material, material.get("pbrMetallicRoughness")):
            _check_textures_of(gltf, holder)
    _check_meshes(gltf, binary)


def _check_tree(gltf: Gltf) -> None:
    children = [child for node in gltf.nodes for child in node.children]
    for child in children:
        at(gltf.nodes, child, "a node")
    roots = set(range(len(gltf.nodes))).difference(children)
    if len(set(children)) < len(children):
        raise corrupt("a node has two parents, or is its own ancestor")
    level, reached, depth = [*roots], 0, 0
    while level:
        reached, depth = reached + len(level), depth + 1
        level = [child for node in level for child in gltf.nodes[node].children]
    if reached < len(gltf.nodes):
        raise corrupt("a node is its own ancestor")
    at_most(MOST_DEPTH, depth, "levels of nodes")
    at(gltf.scenes, gltf.scene, "a scene")
    for scene in gltf.scenes:
        if len(roots.intersection(scene.nodes)) < len(scene.nodes):
            raise corrupt("a scene lists a node that is missing, repeated or another's child")


def _check_textures_of(gltf: Gltf, holder: Any) -> None:
    for name, value in holder.items() if isinstance(holder, Mapping) else ():
        if name.endswith("Texture") and isinstance(value, Mapping):
            at(gltf.textures, value.get("index"), "a texture")


def _check_meshes(gltf: Gltf, binary: memoryview) -> None:
    """A mesh counts once for each node that shows it."""
    meshes = [at(gltf.meshes, node.mesh, "a mesh") for node in gltf.nodes if node.mesh is not None]
    at_most(MOST_PARTS, sum(len(mesh.primitives) for mesh in meshes), "mesh parts")
    for node in gltf.nodes:
        if node.skin is not None:
            at(gltf.skins, node.skin, "a skin")
    parts = [part for mesh in meshes for part in mesh.primitives]
    at_most(MOST_ATTRIBUTES, sum(len(part.attributes) + len(part.targets) for part in parts), "attributes")
    counted = [(part, _vertices_in(gltf, part)) for part in parts]
    shaped = sum(vertices * (1 + len(part.targets)) for part, vertices in counted)
    at_most(MOST_VERTICES, shaped, "vertices in all its shapes")
    indexed = [(at(gltf.accessors, p.indices, "an accessor"), n) for p, n in counted if p.indices is not None]
    corners = sum(indices.count for indices, _ in indexed) + sum(n for p, n in counted if p.indices is None)
    at_most(MOST_TRIANGLES, corners // 3, "triangles")
    for indices, vertices in indexed:
        # A generator lets other threads run meanwhile, as `max` would not.
        if any(index >= vertices for index in numbers(gltf, indices, binary)):
            raise corrupt("a triangle's corner is out of its mesh's range")


def _vertices_in(gltf: Gltf, part: Primitive) -> int:
    if part.material is not None:
        at(gltf.materials, part.material, "a material")
    shapes = [
        each for target in part.targets for each in (target.position, target.normal) if each is not None
    ]
    counts = {at(gltf.accessors, each, "an accessor").count for each in (*part.attributes.values(), *shapes)}
    if len(counts) != 1:
        raise corrupt("a mesh's attributes differ in length")
    return counts.pop()
