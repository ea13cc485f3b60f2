"""Screenshots, and the way back from their pixels to the screen's."""

import base64
import io
from dataclasses import dataclass

from PIL import Image, ImageChops

from crewroom.computer.desktop.own_windows import is_crewroom
from crewroom.computer.desktop.parts import Box, Point, Refused, Window

# Providers shrink a larger picture before their model sees it, which would put its coordinates off.
LARGEST = (1366, 768)
_QUALITY = 85
_COVER = "#8b8d98"
# About a word, in a screenshot's pixels. A caret is a smaller share of it, and a hover's tint is fainter.
_SPOT, _CHANGED_SHARE, _CHANGED_SHADES = (64, 24), 0.04, 64


@dataclass(frozen=True)
class Screenshot:
    part: Box
    """Of the screen."""
    size: tuple[int, int]
    windows: list[Window]
    jpeg: str
    grey: Image.Image
    """The part at its real size."""

    def windows_at(self, point: Point) -> list[Window]:
        return [each for each in self.windows if each.shown and each.box.holds(point)]

    def spot(self, point: Point) -> Box:
        """What a person would say is at that point of the screen."""
        width, height = (side * self.part.width // self.size[0] for side in _SPOT)
        return Box(point[0] - width // 2, point[1] - height // 2, width, height).within(self.part)

    def differs(self, spot: Box, whole: Image.Image, screen: Box) -> bool:
        then, now = self.grey.crop(_inside(self.part, spot)), whole.crop(_inside(screen, spot)).convert("L")
        changed = sum(ImageChops.difference(then, now).histogram()[_CHANGED_SHADES:])
        return changed > spot.area * _CHANGED_SHARE

    def on_screen(self, x: int, y: int) -> Point:
        (width, height), part = self.size, self.part
        if x >= width or y >= height:
            raise Refused("outside_screenshot", f"({x}, {y}) is outside the {width}×{height} screenshot.")
        return part.left + int((x + 0.5) * part.width / width), part.top + int(
            (y + 0.5) * part.height / height
        )


def screenshot(whole: Image.Image, screen: Box, part: Box, windows: list[Window], sign: Box) -> Screenshot:
    hidden = Image.new("1", whole.size)
    for window in reversed(windows):
        if window.shown:
            hidden.paste(is_crewroom(window), _inside(screen, window.box))
    hidden.paste(False, _inside(screen, sign))
    picture = whole.convert("RGB")
    picture.paste(_COVER, mask=hidden)
    picture = picture.crop(_inside(screen, part))
    grey = picture.convert("L")
    picture.thumbnail(LARGEST, Image.Resampling.LANCZOS)
    picture.save(file := io.BytesIO(), "JPEG", quality=_QUALITY)
    return Screenshot(part, picture.size, windows, base64.b64encode(file.getvalue()).decode(), grey)


def _inside(outer: Box, box: Box) -> tuple[int, int, int, int]:
    return box._replace(left=box.left - outer.left, top=box.top - outer.top).corners
