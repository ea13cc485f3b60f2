"""Bounds the physics of hair and clothes, which a browser works out anew for every frame."""

from typing import Any

from crewroom.figures.glb import at_most
from crewroom.figures.gltf import Gltf, list_in, objects_in

MOST_JOINTS = 10_000
MOST_COLLISIONS = 500_000


def check_version_1(springs: dict[str, Any]) -> None:
    groups = objects_in(springs.get("colliderGroups"))
    _check([(len(list_in(each.get("joints"))), each) for each in objects_in(springs.get("springs"))], groups)


def check_version_0(gltf: Gltf, springs: dict[str, Any]) -> None:
    """Here a spring names its roots, and every node below one is a joint."""
    counted, total = [], 0
    for spring in objects_in(springs.get("boneGroups")):
        joints = [n for n in list_in(spring.get("bones")) if type(n) is int and 0 <= n < len(gltf.nodes)]
        for joint in joints:
            joints += gltf.nodes[joint].children
            at_most(MOST_JOINTS, total + len(joints), "or more spring joints")
        counted.append((len(joints), spring))
        total += len(joints)
    _check(counted, objects_in(springs.get("colliderGroups")))


def _check(springs: list[tuple[int, dict[str, Any]]], groups: list[dict[str, Any]]) -> None:
    at_most(MOST_JOINTS, sum(joints for joints, _ in springs), "spring joints")
    sizes = {place: len(list_in(group.get("colliders"))) for place, group in enumerate(groups)}
    collisions = sum(
        joints * sizes.get(group, 0)
        for joints, spring in springs
        for group in list_in(spring.get("colliderGroups"))
        if type(group) is int
    )
    at_most(MOST_COLLISIONS, collisions, "pairs of a spring joint and a collider")
