"""Checks a file's data: that all of it is inside the file, and that a browser has room for it."""

import io
from struct import calcsize

from PIL import Image

from crewroom.figures.glb import at_most, corrupt, not_vrm
from crewroom.figures.gltf import COMPONENTS, WIDTHS, Accessor, Gltf, Slice, View, at, object_in
from crewroom.kernel.refusals import BadInput, TooLarge

MOST_DATA_BYTES = 512 * 1024 * 1024
MOST_TEXTURES = 500
MOST_TEXTURE_SIDE = 8192
MOST_PIXELS = 200_000_000

# The first three need a decoder that the page would have to fetch, and the last draws without bound.
_UNSUPPORTED = {
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "EXT_mesh_gpu_instancing",
}


def check(gltf: Gltf, binary: memoryview) -> None:
    if any("uri" in source.model_fields_set for source in (*gltf.buffers, *gltf.images)):
        raise BadInput(
            "outside_address",
            "This file keeps a texture or other data at an address, which Crewroom never fetches. "
            "Export it with everything embedded.",
        )
    # The loader obeys a node's extension whether or not the file declares it.
    if used := _UNSUPPORTED & set(gltf.extensions_used).union(*(node.extensions for node in gltf.nodes)):
        raise not_vrm(f"it uses {min(used)}")
    for place, view in enumerate(gltf.buffer_views):
        at(gltf.buffers, view.buffer, "a buffer")
        if view.byte_offset + view.byte_length > len(binary):
            raise corrupt(f"buffer view {place} reaches past the end of the file")
    for place, accessor in enumerate(gltf.accessors):
        if not _is_in_range(gltf, accessor):
            raise corrupt(f"accessor {place} is out of its buffer view's range")
    # Views may overlap, and an accessor with no view is filled with zeros, so a small file can ask for much.
    unpacked = sum(view.byte_length for view in gltf.buffer_views)
    unpacked += sum(accessor.count * _item_size(accessor) for accessor in gltf.accessors)
    at_most(MOST_DATA_BYTES, unpacked, "bytes of data once unpacked")
    _check_textures(gltf, binary)


def _item_size(accessor: Accessor) -> int:
    return calcsize(COMPONENTS[accessor.component_type]) * WIDTHS[accessor.type]


def _is_in_range(gltf: Gltf, accessor: Accessor) -> bool:
    def fits(part: Slice, count: int, component: int, width: int) -> bool:
        view, unit = at(gltf.buffer_views, part.buffer_view, "a buffer view"), calcsize(COMPONENTS[component])
        end = part.byte_offset + (view.byte_stride or unit * width) * (count - 1) + unit * width
        return end <= view.byte_length and part.byte_offset % unit == 0

    item = accessor.component_type, WIDTHS[accessor.type]
    if (sparse := accessor.sparse) and not (
        sparse.count <= accessor.count
        and fits(sparse.indices, sparse.count, sparse.indices.component_type, 1)
        and fits(sparse.values, sparse.count, *item)
    ):
        return False
    return accessor.buffer_view is None or fits(accessor, accessor.count, *item)


def _bytes_of(view: View, binary: memoryview) -> memoryview:
    return binary[view.byte_offset :][: view.byte_length]


def numbers(gltf: Gltf, accessor: Accessor, binary: memoryview) -> memoryview:
    """Of an accessor that `check` has passed, and that glTF wants tightly packed."""
    view = at(gltf.buffer_views, accessor.buffer_view, "a buffer view")
    size = accessor.count * _item_size(accessor)
    if len(packed := _bytes_of(view, binary)[accessor.byte_offset :][:size]) < size:
        raise corrupt("an accessor is out of its buffer view's range")
    return packed.cast(COMPONENTS[accessor.component_type])  # type: ignore[call-overload, no-any-return]


def _check_textures(gltf: Gltf, binary: memoryview) -> None:
    at_most(MOST_TEXTURES, max(len(gltf.images), len(gltf.textures)), "textures")
    views = [at(gltf.buffer_views, image.buffer_view, "a buffer view") for image in gltf.images]
    at_most(MOST_DATA_BYTES, sum(view.byte_length for view in views), "bytes of textures")
    sizes = [_pixels_in(place, _bytes_of(view, binary)) for place, view in enumerate(views)]
    at_most(MOST_PIXELS, sum(sizes), "pixels of textures")
    # A browser keeps a copy of an image for each sampler. An extension can name another image.
    copies = {}
    for texture in gltf.textures:
        others = (object_in(each).get("source") for each in texture.extensions.values())
        for source in (texture.source, *(each for each in others if each is not None)):
            size = at(sizes, source, "an image")
            copies[source, texture.sampler] = size
    at_most(MOST_PIXELS, sum(copies.values()), "pixels of textures")


def _pixels_in(place: int, content: memoryview) -> int:
    """By its header and checksums. Nothing is decoded."""
    too_large = TooLarge(
        "figure_too_large",
        f"Image {place} in this file is over {MOST_TEXTURE_SIDE:,} pixels wide or high. "
        "Export it with smaller textures.",
    )
    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP")) as image:
            width, height = image.size
            if max(width, height) > MOST_TEXTURE_SIDE:
                raise too_large
            image.verify()
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_large from None
    except (OSError, SyntaxError, ValueError, IndexError):
        raise corrupt(f"image {place} is not a whole PNG, JPEG or WebP") from None
    return width * height
