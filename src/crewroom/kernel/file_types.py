"""What a file is taken to be, by its name, and how a browser may safely be given it."""

import mimetypes
from pathlib import PurePosixPath
from urllib.parse import quote

# Only these are ever shown in a page. SVG is left out because it can hold a script.
IMAGE_TYPES = frozenset({"image/png", "image/jpeg", "image/gif", "image/webp", "image/avif"})

_BYTES = "application/octet-stream"
_MEDIA_TYPES = mimetypes.MimeTypes()
_MEDIA_TYPES.add_type("image/webp", ".webp")


def media_type_of(name: str) -> str:
    return _MEDIA_TYPES.types_map[True].get(PurePosixPath(name).suffix.lower(), _BYTES)


def safe_headers(name: str) -> dict[str, str]:
    """All but plain pictures are saved rather than shown."""
    media_type, quoted = media_type_of(name), quote(name, safe="")
    shown = media_type in IMAGE_TYPES
    named = f'filename="{name}"' if quoted == name else f"filename*=utf-8''{quoted}"
    return {
        "Content-Type": media_type if shown else _BYTES,
        "Content-Disposition": f"{'inline' if shown else 'attachment'}; {named}",
        "Cache-Control": "private, max-age=3600",
    }
