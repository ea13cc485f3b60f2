"""The parts of a glTF document that say what a browser will read, allocate and draw."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from crewroom.figures.glb import corrupt

Item = TypeVar("Item")
Items = Annotated[list[Item], Field(fail_fast=True)]
Count = Annotated[int, Field(ge=0, lt=2**32)]

# As `struct` writes them.
COMPONENTS = {5120: "b", 5121: "B", 5122: "h", 5123: "H", 5125: "I", 5126: "f"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}


class Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, strict=True, allow_inf_nan=False, defer_build=True)


class Asset(Part):
    version: Annotated[str, Field(pattern=r"^2\.")]


class Source(Part):
    """A buffer or an image."""

    uri: Any = None
    buffer_view: Count | None = None


class View(Part):
    buffer: Literal[0]
    byte_offset: Count = 0
    byte_length: Count
    byte_stride: Count = 0


class Slice(Part):
    buffer_view: Count | None = None
    byte_offset: Count = 0


class SparseIndices(Slice):
    component_type: Literal[5121, 5123, 5125]


class Sparse(Part):
    count: Count
    indices: SparseIndices
    values: Slice


class Accessor(Slice):
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    count: Count
    sparse: Sparse | None = None


class Target(Part):
    position: Count | None = Field(None, alias="POSITION")
    normal: Count | None = Field(None, alias="NORMAL")


class Primitive(Part):
    attributes: dict[str, Any]
    indices: Count | None = None
    material: Count | None = None
    targets: Items[Target] = []


class Mesh(Part):
    primitives: Items[Primitive]


class Node(Part):
    extensions: dict[str, Any] = {}
    children: Items[Count] = []
    mesh: Count | None = None
    skin: Count | None = None
    translation: Items[float] = Field([], min_length=3, max_length=3)
    rotation: Items[float] = Field([], min_length=4, max_length=4)
    scale: Items[float] = Field([], min_length=3, max_length=3)
    matrix: Items[float] = Field([], min_length=16, max_length=16)


class Scene(Part):
    nodes: Items[Count] = []


class Skin(Part):
    joints: Items[Count]
    inverse_bind_matrices: Count | None = None


class Texture(Part):
    sampler: Count | None = None
    extensions: dict[str, Any] = {}
    source: Count | None = None


class ChannelTarget(Part):
    node: Count
    path: str


class Channel(Part):
    sampler: Count
    target: ChannelTarget


class Sampler(Part):
    input: Count
    output: Count
    interpolation: str = "LINEAR"


class Animation(Part):
    channels: Items[Channel]
    samplers: Items[Sampler]


class Gltf(Part):
    asset: Asset
    extensions_used: Items[str] = []
    extensions: dict[str, Any] = {}
    buffers: Items[Source] = []
    buffer_views: Items[View] = []
    accessors: Items[Accessor] = []
    images: Items[Source] = []
    textures: Items[Texture] = []
    materials: Items[dict[str, Any]] = []
    meshes: Items[Mesh] = []
    nodes: Items[Node] = []
    skins: Items[Skin] = []
    scene: Count = 0
    scenes: Items[Scene] = []
    animations: Items[Animation] = []


def read(document: dict[str, Any]) -> Gltf:
    try:
        return Gltf.model_validate(document)
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        place = ".".join(map(str, first["loc"]))[:100]
        raise corrupt(f"{place} is {'missing' if first['type'] == 'missing' else 'not valid'}") from None


def at(items: Sequence[Item], index: Any, what: str) -> Item:
    if type(index) is not int or not 0 <= index < len(items):
        raise corrupt(f"it refers to {what} that it does not have")
    return items[index]


# VRM's own extensions are read as leniently as the loader reads them, since exporters differ.


def object_in(value: Any, *path: str) -> dict[str, Any]:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def list_in(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def objects_in(value: Any) -> list[dict[str, Any]]:
    return [each for each in list_in(value) if isinstance(each, dict)]
