"""Screenshots, and the way back from their pixels to the screen's."""

import base64
import io
from dataclasses import dataclass

from PIL import Image

from crewroom.computer.desktop.own_windows import is_crewroom
from crewroom.computer.desktop.parts import Box, Point, Refused, Window

# Providers shrink a larger picture before their model sees it, which would put its coordinates off.
LARGEST = (1366, 768)
_QUALITY = 85
_COVER = "#8b8d98"


@dataclass(frozen=True)
class Screenshot:
    part: Box
    """Of the screen."""
    size: tuple[int, int]
    windows: list[Window]
    jpeg: str

    def on_screen(self, x: int, y: int) -> Point:
        (width, height), part = self.size, self.part
        if x >= width or y >= height:
            raise Refused("outside_screenshot", f"({x}, {y}) is outside the {width}×{height} screenshot.")
        return part.left + int((x + 0.5) * part.width / width), part.top + int(
            (y + 0.5) * part.height / height
        )


def screenshot(whole: Image.Image, screen: Box, part: Box, windows: list[Window], sign: Box) -> Screenshot:
    def in_picture(box: Box) -> tuple[int, int, int, int]:
        return box._replace(left=box.left - screen.left, top=box.top - screen.top).corners

    hidden = Image.new("1", whole.size)
    for window in reversed(windows):
        if window.shown:
            hidden.paste(is_crewroom(window), in_picture(window.box))
    hidden.paste(False, in_picture(sign))
    picture = whole.convert("RGB")
    picture.paste(_COVER, mask=hidden)
    picture = picture.crop(in_picture(part))
    picture.thumbnail(LARGEST, Image.Resampling.LANCZOS)
    picture.save(file := io.BytesIO(), "JPEG", quality=_QUALITY)
    return Screenshot(part, picture.size, windows, base64.b64encode(file.getvalue()).decode())
