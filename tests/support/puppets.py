"""VRM files made from nothing: a jointed puppet in either version, and a motion for it."""

import io
import json
import math
import struct
from itertools import product

from PIL import Image

# In sRGB. No other part is red or green, so a test can find each hand in a picture.
COLOURS = {
    "skin": (245, 205, 170),
    "dark": (45, 40, 60),
    "trousers": (70, 80, 120),
    "right": (255, 0, 0),
    "left": (0, 255, 0),
    "shirt": (255, 255, 255),
}
SHIRT = (40, 110, 255)
"""Of its texture."""
SHAPES = ["blink", "aa", "happy", "sad"]
_OLD_PRESETS = {"blink": "blink", "aa": "a", "happy": "joy", "sad": "sorrow"}
_KINDS = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def _skeleton():
    """Each bone's parent and place, in VRM 1's T-pose: facing +Z, with the left arm along +X."""
    bones = {
        "hips": (None, (0, 0.85, 0)),
        "spine": ("hips", (0, 0.95, 0)),
        "chest": ("spine", (0, 1.1, 0)),
        "neck": ("chest", (0, 1.33, 0)),
        "head": ("neck", (0, 1.4, 0)),
    }
    limbs = [
        ("chest", {"Shoulder": (0.04, 1.28), "UpperArm": (0.16, 1.28), "LowerArm": (0.41, 1.28)}),
        (
            "LowerArm",
            {"Hand": (0.64, 1.28), "MiddleProximal": (0.72, 1.28), "MiddleIntermediate": (0.76, 1.28)},
        ),
        ("hips", {"UpperLeg": (0.08, 0.82), "LowerLeg": (0.08, 0.45), "Foot": (0.08, 0.08)}),
    ]
    for (side, sign), (root, chain) in product((("left", 1), ("right", -1)), limbs):
        parent = root if root in bones else side + root
        for name, (x, y) in chain.items():
            bones[side + name] = parent, (x * sign, y, 0)
            parent = side + name
    return bones


def _flesh():
    """Ellipsoids, each with its bone, colour, centre and radii."""
    yield "hips", "trousers", (0, 0.87, 0), (0.15, 0.12, 0.1)
    yield "spine", "shirt", (0, 1.03, 0), (0.13, 0.16, 0.09)
    yield "chest", "shirt", (0, 1.19, 0), (0.145, 0.15, 0.1)
    yield "neck", "skin", (0, 1.37, 0), (0.04, 0.07, 0.04)
    yield "head", "skin", (0, 1.52, 0), (0.125, 0.14, 0.125)
    yield "head", "dark", (0, 1.57, -0.03), (0.137, 0.125, 0.135)
    for side, x in (("left", 1), ("right", -1)):
        yield f"{side}Shoulder", "shirt", (0.12 * x, 1.28, 0), (0.09, 0.05, 0.055)
        yield f"{side}UpperArm", "shirt", (0.28 * x, 1.28, 0), (0.155, 0.045, 0.045)
        yield f"{side}LowerArm", "skin", (0.52 * x, 1.28, 0), (0.14, 0.036, 0.036)
        yield f"{side}Hand", side, (0.685 * x, 1.28, 0), (0.058, 0.018, 0.047)
        yield f"{side}Hand", side, (0.68 * x, 1.275, 0.055), (0.018, 0.014, 0.035)
        yield f"{side}MiddleProximal", side, (0.74 * x, 1.28, 0), (0.035, 0.015, 0.044)
        yield f"{side}MiddleIntermediate", side, (0.78 * x, 1.28, 0), (0.035, 0.013, 0.04)
        yield f"{side}UpperLeg", "trousers", (0.08 * x, 0.64, 0), (0.07, 0.24, 0.07)
        yield f"{side}LowerLeg", "trousers", (0.08 * x, 0.27, 0), (0.055, 0.23, 0.055)
        yield f"{side}Foot", "dark", (0.08 * x, 0.04, 0.04), (0.05, 0.04, 0.11)


_FEATURES = [
    *(("head", "dark", (x, 1.52, 0.115), (0.015, 0.024, 0.012)) for x in (0.047, -0.047)),
    ("head", "dark", (0, 1.455, 0.113), (0.036, 0.006, 0.012)),
]


def _shaped(shape, point):
    """How far a point of the eyes or the mouth moves."""
    x, y, _ = point
    if y > 1.48:
        return 0, -(y - 1.52) * {"blink": 0.9, "happy": 0.4, "sad": 0.4}.get(shape, 0), 0
    return 0, {"aa": (y - 1.457) * 3, "happy": 16 * x * x - 0.006, "sad": -16 * x * x}.get(shape, 0), 0


def _sphere(rings=8, around=12):
    points = [
        (math.sin(down) * math.cos(turn), math.cos(down), math.sin(down) * math.sin(turn))
        for down in (math.pi * ring / rings for ring in range(rings + 1))
        for turn in (math.tau * step / around for step in range(around))
    ]
    corners = []
    for ring, step in product(range(rings), range(around)):
        a, b = ring * around + step, ring * around + (step + 1) % around
        corners += [a, b, a + around, b, b + around, a + around]
    return points, corners


def picture(size=(8, 8)):
    stream = io.BytesIO()
    image = Image.new("P", size)
    image.putpalette(SHIRT)
    image.save(stream, "PNG", bits=1)
    return stream.getvalue()


class Glb:
    """`json` and `binary` may be changed, to spoil it, before `bytes()` packs them."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": [], "buffers": [{}]}
        self.binary = b""

    def view(self, content):
        self.json["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(content)}
        )
        self.binary += content + bytes(-len(content) % 4)
        self.json["buffers"][0]["byteLength"] = len(self.binary)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, rows, code="f"):
        flat, columns = [number for row in rows for number in row], [*zip(*rows, strict=True)]
        self.json["accessors"].append(
            {
                "bufferView": self.view(struct.pack(f"<{len(flat)}{code}", *flat)),
                "componentType": {"f": 5126, "H": 5123}[code],
                "count": len(rows),
                "type": _KINDS[len(columns)],
                "min": [*map(min, columns)],
                "max": [*map(max, columns)],
            }
        )
        return len(self.json["accessors"]) - 1

    def skeleton(self, flip=1):
        """Returns each bone's node."""
        bones = _skeleton()
        nodes = {name: index for index, name in enumerate(bones)}
        self.json["nodes"] = [
            {
                "name": name,
                "translation": _turned(
                    [a - b for a, b in zip(place, bones[parent][1] if parent else (0, 0, 0), strict=True)],
                    flip,
                ),
                "children": [nodes[child] for child, (its_parent, _) in bones.items() if its_parent == name],
            }
            for name, (parent, place) in bones.items()
        ]
        self.json["scenes"] = [{"nodes": [0]}]
        return nodes

    def extend(self, name, value):
        self.json.setdefault("extensionsUsed", []).append(name)
        self.json.setdefault("extensions", {})[name] = value

    def __bytes__(self):
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def _turned(point, flip):
    """VRM 0 faces the other way."""
    return point[0] * flip, point[1], point[2] * flip


def _primitive(glb, parts, nodes, flip, shapes=()):
    ball, its_corners = _sphere()
    points, normals, joints, corners = [], [], [], []
    for bone, _, centre, radii in parts:
        corners += [(len(points) + corner,) for corner in its_corners]
        points += [[c + r * u for c, r, u in zip(centre, radii, unit, strict=True)] for unit in ball]
        normals += ball
        joints += [(nodes[bone], 0, 0, 0)] * len(ball)

    def turned(rows):
        return glb.accessor([_turned(row, flip) for row in rows])

    attributes = {"POSITION": turned(points), "NORMAL": turned(normals)}
    attributes |= {
        "TEXCOORD_0": glb.accessor([(0.5, 0.5)] * len(points)),
        "JOINTS_0": glb.accessor(joints, "H"),
    }
    attributes["WEIGHTS_0"] = glb.accessor([(1, 0, 0, 0)] * len(points))
    targets = [{"POSITION": turned([_shaped(shape, point) for point in points])} for shape in shapes]
    primitive = {"attributes": attributes, "indices": glb.accessor(corners, "H")}
    return primitive | {"material": [*COLOURS].index(parts[0][1])} | ({"targets": targets} if targets else {})


def puppet(version=1, *, title="Pip", without=(), custom=(), toon=False):
    """`without` names bones and expressions to leave out, and `custom` more expressions. `toon` is MToon."""
    glb, flip = Glb(), 1 if version else -1
    nodes = glb.skeleton(flip)
    body = [_primitive(glb, [p for p in _flesh() if p[1] == colour], nodes, flip) for colour in COLOURS]
    glb.json["meshes"] = [
        {"primitives": body},
        {"primitives": [_primitive(glb, _FEATURES, nodes, flip, SHAPES)]},
    ]
    glb.json["nodes"] += [{"mesh": 0, "skin": 0}, {"mesh": 1, "skin": 0}]
    glb.json["scenes"][0]["nodes"] += [len(nodes), face := len(nodes) + 1]
    unbinding = [
        (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *(-each for each in _turned(place, flip)), 1)
        for _, place in _skeleton().values()
    ]
    glb.json["skins"] = [{"joints": [*nodes.values()], "inverseBindMatrices": glb.accessor(unbinding)}]
    _dress(glb, version, toon)

    bones = {name: node for name, node in nodes.items() if name not in without}
    shapes = {name: index for index, name in enumerate(SHAPES) if name not in without}
    shapes |= dict.fromkeys(custom, SHAPES.index("happy"))
    if version:
        glb.extend("VRMC_vrm", _version_1(title, bones, shapes, face))
    else:
        glb.extend("VRM", _version_0(title, bones, shapes, toon))
    return glb


def _dress(glb, version, toon):
    shading = "VRMC_materials_mtoon" if toon and version else "KHR_materials_unlit"
    glb.json["extensionsUsed"] = [shading]
    glb.json["images"] = [{"bufferView": glb.view(picture()), "mimeType": "image/png"}]
    glb.json["textures"] = [{"source": 0}]
    glb.json["materials"] = []
    for name, colour in COLOURS.items():
        linear = [(each / 255) ** 2.2 for each in colour]
        shade = {
            "specVersion": "1.0",
            "shadeColorFactor": [each * 0.4 for each in linear],
            "shadingToonyFactor": 0,
        }
        textured = {"baseColorTexture": {"index": 0}} if name == "shirt" else {}
        glb.json["materials"].append(
            {
                "name": name,
                "pbrMetallicRoughness": {"baseColorFactor": [*linear, 1], **textured},
                "extensions": {shading: shade if "mtoon" in shading else {}},
            }
        )


def _version_1(title, bones, shapes, face):
    bound = {
        name: {"morphTargetBinds": [{"node": face, "index": i, "weight": 1}]} for name, i in shapes.items()
    }
    return {
        "specVersion": "1.0",
        "meta": {
            "name": title,
            "authors": ["Ada Maker", "Bo Rigger"],
            "licenseUrl": "https://vrm.dev/licenses/1.0/",
            "avatarPermission": "everyone",
            "commercialUsage": "personalProfit",
        },
        "humanoid": {"humanBones": {name: {"node": node} for name, node in bones.items()}},
        "expressions": {
            # As exporters do, it lists a preset that is bound to nothing.
            "preset": {"angry": {}} | {name: each for name, each in bound.items() if name in SHAPES},
            "custom": {name: each for name, each in bound.items() if name not in SHAPES},
        },
    }


def _version_0(title, bones, shapes, toon):
    groups = [
        {
            "name": name,
            "presetName": _OLD_PRESETS.get(name, "unknown"),
            "binds": [{"mesh": 1, "index": index}],
        }
        for name, index in shapes.items()
    ]
    materials = [
        {
            "name": name,
            "shader": "VRM/MToon",
            "floatProperties": {"_ShadeToony": 0},
            "vectorProperties": {
                "_Color": [*(each / 255 for each in colour), 1],
                "_ShadeColor": [*(each / 400 for each in colour), 1],
            },
            "textureProperties": {"_MainTex": 0} if name == "shirt" else {},
        }
        for name, colour in COLOURS.items()
    ]
    return {
        "specVersion": "0.0",
        "meta": {
            "title": title,
            "author": "Ada Maker",
            "licenseName": "CC_BY_NC",
            "allowedUserName": "OnlyAuthor",
            "commercialUssageName": "Disallow",
            "violentUssageName": "Allow",
        },
        "humanoid": {"humanBones": [{"bone": name, "node": node} for name, node in bones.items()]},
        "blendShapeMaster": {
            "blendShapeGroups": [*groups, {"name": "Angry", "presetName": "angry", "binds": []}]
        },
        "materialProperties": materials if toon else [],
    }


def motion(bone="leftUpperArm", seconds=2):
    """A .vrma that turns one bone about Z and holds it there, which raises the left arm."""
    glb = Glb()
    nodes = glb.skeleton()
    raised = (0, 0, math.sin(0.6), math.cos(0.6))
    times = glb.accessor([(0,), (seconds / 4,), (seconds,)])
    glb.json["animations"] = [
        {
            "channels": [{"sampler": 0, "target": {"node": nodes[bone], "path": "rotation"}}],
            "samplers": [{"input": times, "output": glb.accessor([(0, 0, 0, 1), raised, raised])}],
        }
    ]
    bones = {name: {"node": node} for name, node in nodes.items()}
    glb.extend("VRMC_vrm_animation", {"specVersion": "1.0", "humanoid": {"humanBones": bones}})
    return glb


async def imported(person, glb, file="pip.vrm", **args):
    return await person.call("figure_import", file=(await person.upload(file, bytes(glb)))["id"], **args)
